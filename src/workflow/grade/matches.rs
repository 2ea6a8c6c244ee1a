//! Describes, for the teacher, which of a student's files were matched to which problem, and why
//! the other files were not graded.

use std::collections::HashSet;

use super::download::{REPLACED, Ungraded, by_name};
use super::matched_program::MatchedProgram;
use super::review::Review;
use crate::submission::names::{ProblemNames, split_copy_number};
use crate::submission::{ChoiceBasis, FileStatus, MAX_SOURCES};

pub struct StudentMatches {
    pub name: String,
    /// The student's program for each problem, or `None` if there is none.
    pub programs: Vec<Option<MatchedProgram>>,
    pub(super) ungraded: Vec<Ungraded>,
}

impl StudentMatches {
    /// Describes the attempt that `review` is of.
    pub(super) fn new(review: &Review) -> Self {
        let Review { programs, problems, choices, .. } = *review;
        let (files, selections) = (programs.files(), &programs.selections);
        let mut matches = Self {
            name: programs.student.name.clone(),
            programs: Vec::new(),
            ungraded: Vec::new(),
        };
        for Ungraded { file, reason, .. } in &programs.student.ungraded {
            let is_outscored = reason == REPLACED && !review.skips_earlier_attempts;
            let reason =
                if is_outscored { "another attempt scores at least as well" } else { reason };
            matches.add_ungraded(file, reason.into());
        }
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
                let is_tied = choice.basis == ChoiceBasis::Undecided
                    && selection
                        .best
                        .get(position + 1)
                        .is_some_and(|other| other.rank.firm == chosen.rank.firm);
                let outcome = if is_tied { "is tied with it" } else { "was graded in its place" };
                matches.add_ungraded(
                    &loser.display_name,
                    format!("{} {outcome}: {reason}", chosen.main.display_name),
                );
            }
            matches.programs.push(Some(MatchedProgram {
                file: chosen.main.display_name.clone(),
                companions: chosen.companions.clone(),
                choice_reason: selection.explain(choice),
                is_late: files[chosen.main.index].origin.is_late,
                used_files: chosen
                    .used_files
                    .iter()
                    .map(|&index| files[index].display_name.clone())
                    .collect(),
                rivals: losers
                    .iter()
                    .filter(|(loser, _)| !chosen.used_files.contains(&loser.index))
                    .count(),
            }));
        }
        for (index, file) in files.iter().enumerate() {
            if !accounted_for.contains(&index) {
                let statuses = selections.iter().map(|selection| selection.statuses[index]);
                let reason = match programs.absent_languages.get(&index) {
                    Some(language) => format!("{language} is not installed"),
                    None => why_unused(statuses.collect(), problems),
                };
                matches.add_ungraded(&file.display_name, reason);
            }
        }
        matches
    }

    /// Replaces the program for one problem by that of an earlier attempt, for the given reason.
    pub(super) fn take_program(&mut self, problem: usize, earlier: &mut Self, reason: &str) {
        let mut program = earlier.programs[problem].take();
        let replaced = self.programs[problem].take();
        if let Some(program) = &mut program {
            self.ungraded.retain(|ungraded| !program.used_files.contains(&ungraded.file));
            program.choice_reason = Some(format!("taken from an earlier attempt: {reason}"));
            if let Some(replaced) = replaced {
                let reason = format!("{} was graded in its place: {reason}", program.file);
                self.add_ungraded(&replaced.file, reason);
            }
        }
        self.programs[problem] = program;
    }

    fn add_ungraded(&mut self, file: &str, reason: String) {
        self.ungraded.push(Ungraded::new(file, Some(&self.name), &reason));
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
        "no graded program uses it".into()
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
    for StudentMatches { name, programs, .. } in students {
        // A namesake from the roster, who handed in nothing, has an id in brackets too.
        if programs.iter().all(Option::is_none) {
            continue;
        }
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
        warnings.push("most contestants have several programs for one problem; if their folders are groups of people, describe them with --layout".into());
    } else if let Some(student) =
        students.iter().find(|student| student.max_rivals() >= students.len())
    {
        let count = student.max_rivals() + 1;
        warnings.push(format!("`{}` has {count} programs for one problem; {advice}", student.name));
    }
    warnings
}
