//! Describes, for the teacher, which of a student's files were matched to which problem, and why
//! the other files were not graded.

use std::collections::HashSet;

use super::download::{Student, Ungraded, by_name};
use crate::submission::names::{ProblemNames, split_copy_number};
use crate::submission::{Choice, FileStatus, MAX_SOURCES, Selection, TieBreak};

pub struct StudentMatches {
    pub name: String,
    /// The student's program for each problem, or `None` if there is none.
    pub programs: Vec<Option<MatchedProgram>>,
    ungraded: Vec<Ungraded>,
}

pub struct MatchedProgram {
    /// The path of the main file within the download.
    pub file: String,
    /// The names of the program's other sources and headers.
    pub companions: Vec<String>,
    /// Why this file was chosen, if there were other candidates.
    pub choice: Option<String>,
    pub is_late: bool,
    /// How many other candidates there were.
    rivals: usize,
}

impl StudentMatches {
    /// `selections` and `choices` have one element for each problem.
    pub(super) fn new(
        student: &Student,
        selections: &[Selection],
        choices: &[Choice],
        problems: &[ProblemNames],
    ) -> Self {
        let mut matches =
            Self { name: student.name.clone(), programs: Vec::new(), ungraded: Vec::new() };
        let mut accounted_for = HashSet::new();
        for (selection, &choice) in selections.iter().zip(choices) {
            let Some(chosen) = selection.best.get(choice.index) else {
                matches.programs.push(None);
                continue;
            };
            accounted_for.extend(&chosen.used_files);
            let losers = selection.losers(choice);
            for (position, (loser, reason)) in losers.iter().enumerate() {
                accounted_for.insert(loser.index);
                if chosen.used_files.contains(&loser.index) {
                    continue;
                }
                let is_tied =
                    choice.tie_break == TieBreak::Undecided && position + 1 < selection.best.len();
                let outcome = if is_tied { "is tied with it" } else { "was graded in its place" };
                matches.add_ungraded(
                    &loser.label,
                    format!("{} {outcome}: {reason}", chosen.main.label),
                );
            }
            matches.programs.push(Some(MatchedProgram {
                file: chosen.main.label.clone(),
                companions: chosen.companions.clone(),
                choice: selection.explain(choice),
                is_late: student.files[chosen.main.index].origin.is_late,
                rivals: losers.len(),
            }));
        }
        for (index, file) in student.files.iter().enumerate() {
            if !accounted_for.contains(&index) {
                let statuses = selections.iter().map(|selection| selection.statuses[index]);
                matches.add_ungraded(&file.label, why_unused(statuses.collect(), problems));
            }
        }
        matches
    }

    fn add_ungraded(&mut self, file: &str, reason: String) {
        self.ungraded.push(Ungraded {
            file: file.into(),
            contestant: Some(self.name.clone()),
            reason,
        });
    }

    /// Returns the largest number of rejected candidates for any one problem.
    fn max_rivals(&self) -> usize {
        self.programs.iter().flatten().map(|program| program.rivals).max().unwrap_or(0)
    }
}

/// `statuses` are those of one file in the selection for each problem.
fn why_unused(statuses: Vec<FileStatus>, problems: &[ProblemNames]) -> String {
    if statuses.contains(&FileStatus::ReplacedByIncludedFile) {
        "the problem's own file of this name is used".into()
    } else if statuses.contains(&FileStatus::OverLimit) {
        format!("there are more than {MAX_SOURCES} sources")
    } else if statuses.contains(&FileStatus::NotASource) {
        "it is no source in a known language".into()
    } else if statuses.contains(&FileStatus::FitsNoProblem) {
        let ids: Vec<&str> = problems.iter().map(|problem| problem.id.as_str()).collect();
        format!("its name fits no one problem of {}", ids.join(", "))
    } else {
        "the program that was graded does not use it".into()
    }
}

/// Moves every student's ungraded files into `ungraded`, and sorts that list.
pub(super) fn collect_ungraded(students: &mut [StudentMatches], ungraded: &mut Vec<Ungraded>) {
    for student in students {
        ungraded.append(&mut student.ungraded);
    }
    ungraded.sort_by(|a, b| by_name(&a.file, &b.file));
}

/// Returns a warning for each sign that the download may have been misread.
pub(super) fn layout_warnings(students: &[StudentMatches], ungraded: &[Ungraded]) -> Vec<String> {
    let mut warnings = Vec::new();
    let names: HashSet<&str> = students.iter().map(|student| student.name.as_str()).collect();
    for StudentMatches { name, .. } in students {
        let (original, _) = split_copy_number(name);
        if name.ends_with(')') && original != name && names.contains(original) {
            warnings.push(format!(
                "`{name}` is graded as a contestant apart from `{original}`; if it is a copy, keep one"
            ));
        }
    }
    // If several people were taken for one student, that student has many programs for a problem.
    let with_rivals = students.iter().filter(|student| student.max_rivals() > 0).count();
    let advice = "if that is the class's folder, name it with --submissions";
    if let [only] = students
        && (with_rivals > 0 || ungraded.len() > 1)
    {
        warnings.push(format!("`{}` is the only contestant; {advice}", only.name));
    } else if 2 * with_rivals > students.len() {
        warnings.push("most contestants have several programs for one problem; if their folders are groups of people, grade each on its own".into());
    } else if let Some(student) =
        students.iter().find(|student| student.max_rivals() >= students.len())
    {
        let count = student.max_rivals() + 1;
        warnings.push(format!("`{}` has {count} programs for one problem; {advice}", student.name));
    }
    warnings
}
