//! Checks that each entry which was taken for a student holds the programs of only one person.
//!
//! `group1/ann/sum.c` and `group1/bob/sum.c` first look like two programs of a student `group1`.
//! What gives them away is that they differ by names, `ann` and `bob`, which no other student uses.

use std::collections::{BTreeSet, HashMap};

use super::majority::is_most;
use super::problem_names::{is_program_name, is_usual_work_name};
use super::students::Student;
use crate::submission::Selection;
use crate::submission::names::{ProblemNames, stem, words};

pub struct ContentCheck<'a> {
    problems: &'a [ProblemNames],
    class_size: usize,
    /// The students who are known only from the name of a file or a folder.
    students: Vec<CheckedStudent<'a>>,
    has_any_program: bool,
}

struct CheckedStudent<'a> {
    student: &'a mut Student,
    /// The names of the folders that hold rival programs, and of the files that are tied as rivals.
    rivals: BTreeSet<String>,
    /// The names of the other rivals, which lost by their names and are not part of the winner.
    losers: BTreeSet<String>,
}

/// One of a student's several programs for a problem.
struct Rival<'s> {
    /// The first part of its path in which the rivals differ. A file's name has no extension here,
    /// and a folder's ends in a slash.
    name: &'s str,
    /// Whether neither names nor imports rank it below the best program.
    is_tied: bool,
    is_part_of_best: bool,
}

impl<'a> ContentCheck<'a> {
    pub fn new(problems: &'a [ProblemNames]) -> Self {
        Self { problems, class_size: 0, students: Vec::new(), has_any_program: false }
    }

    /// A platform says whose files are whose, so its students only count towards the class's size.
    pub fn add_platform_student(&mut self) {
        self.class_size += 1;
    }

    /// `selections` has the selection from the student's files for each problem.
    pub fn add_student(&mut self, student: &'a mut Student, selections: &[Selection]) {
        let (mut rival_names, mut losers) = (BTreeSet::new(), BTreeSet::new());
        for (problem, selection) in selections.iter().enumerate() {
            self.has_any_program |= !selection.best.is_empty();
            let rivals = rivals_in(selection);
            if let Some(reason) = doubt_about_attempts(&rivals) {
                student.add_doubt(Some(problem), reason);
            }
            for rival in rivals {
                if is_program_name(rival.name, self.problems) || is_signed(rival.name, student) {
                    continue;
                }
                if is_folder(rival.name) || rival.is_tied {
                    rival_names.insert(rival.name.to_owned());
                } else if !rival.is_part_of_best {
                    losers.insert(rival.name.to_owned());
                }
            }
        }
        self.class_size += 1;
        self.students.push(CheckedStudent { student, rivals: rival_names, losers });
    }

    /// Marks the students who may be several people. An error is the reason to refuse the download.
    pub fn finish(mut self) -> Result<(), String> {
        let has_files = self.students.iter().any(|checked| !checked.student.files.is_empty());
        if self.students.len() == self.class_size && has_files && !self.has_any_program {
            return Err("no file is a program for one of the problems".into());
        }
        self.mark_larger_than_class();
        self.forget_shared_names();
        self.refuse_if_most_are_groups()?;

        let with_rivals = self.students.iter().filter(|checked| checked.rivals.len() > 1).count();
        let most_have_rivals = is_most(with_rivals, self.class_size);
        for CheckedStudent { student, rivals, losers } in self.students {
            let mut names = personal_names(&rivals, self.problems);
            if most_have_rivals && rivals.len() > 1 {
                names = rivals.iter().map(String::as_str).collect();
            } else if self.class_size == 1 {
                // In the folder of a whole class, a stray `main.c` beats all the students' files.
                names.extend(personal_names(&losers, self.problems));
            }
            if let [first, second, ..] = names[..] {
                let reason = several_people(student, first, second);
                student.add_doubt(None, reason);
            }
        }
        Ok(())
    }

    /// Marks a student who has as many rivals as the class has students, even if others use the same
    /// names. The names may be those of the real class, as in `week1/ann.c` and `week2/ann.c`.
    fn mark_larger_than_class(&mut self) {
        for CheckedStudent { student, rivals, .. } in &mut self.students {
            let names = personal_names(rivals, self.problems);
            if names.len() > 1 && names.len() >= self.class_size {
                let reason = several_people(student, names[0], names[1]);
                student.add_doubt(None, reason);
            }
        }
    }

    /// A name that several students use, such as `starter`, is not that of a person.
    fn forget_shared_names(&mut self) {
        let mut user_counts: HashMap<String, usize> = HashMap::new();
        for name in self.students.iter().flat_map(|checked| &checked.rivals) {
            *user_counts.entry(name.clone()).or_default() += 1;
        }
        for checked in &mut self.students {
            checked.rivals.retain(|name| user_counts[name] == 1);
        }
    }

    fn refuse_if_most_are_groups(&self) -> Result<(), String> {
        let mut reasons = Vec::new();
        for CheckedStudent { student, rivals, .. } in &self.students {
            let names = personal_names(rivals, self.problems);
            let [first, second, ..] = names[..] else { continue };
            // A lone folder with two files is as likely to be one student's as a class of two.
            let is_lone_pair = self.class_size == 1 && names.len() == 2 && !is_folder(first);
            if !is_lone_pair {
                reasons.push(several_people(student, first, second));
            }
        }
        if is_most(reasons.len(), self.class_size) { Err(reasons.remove(0)) } else { Ok(()) }
    }
}

fn several_people(student: &Student, first: &str, second: &str) -> String {
    format!("`{}` may hold several people or attempts, such as {first} and {second}", student.name)
}

/// Returns those of `names` that could be the names of people.
fn personal_names<'n>(names: &'n BTreeSet<String>, problems: &[ProblemNames]) -> Vec<&'n str> {
    names.iter().map(String::as_str).filter(|name| !is_usual_work_name(name, problems)).collect()
}

fn is_folder(rival_name: &str) -> bool {
    rival_name.ends_with('/')
}

/// Returns whether a student put their own name on a file, as in `ann/ann_1.c`. It does not count
/// if the student's name was itself read from a file's name, as `hw` is from `hw_sum_ann.c`.
fn is_signed(rival_name: &str, student: &Student) -> bool {
    !is_folder(rival_name)
        && !student.files[0].origin.is_named_for_author
        && words(rival_name).starts_with(&words(&student.name))
}

/// Folders that are tied or numbered could be attempts, of which only the latest should count.
fn doubt_about_attempts(rivals: &[Rival]) -> Option<String> {
    let mut folders = BTreeSet::new();
    for rival in rivals {
        let is_numbered = rival.name.contains(|character: char| character.is_ascii_digit());
        if is_folder(rival.name) && (rival.is_tied || is_numbered) {
            folders.insert(rival.name);
        }
    }
    let (first, second) = (folders.pop_first()?, folders.pop_first()?);
    Some(format!("both {first} and {second} hold a program"))
}

/// Returns a selection's programs if it has several, except for those in a folder of tests.
fn rivals_in(selection: &Selection) -> Vec<Rival<'_>> {
    let [best, _, ..] = &selection.best[..] else { return Vec::new() };
    let paths: Vec<&str> = selection.best.iter().map(|program| &*program.main.name).collect();
    let common_length = common_folder(&paths).len();
    let mut rivals = Vec::new();
    for (program, path) in selection.best.iter().zip(paths) {
        let rest = &path[common_length..];
        let name = match rest.find('/') {
            Some(slash) => &rest[..=slash],
            None => stem(rest),
        };
        if name == "test/" || name == "tests/" {
            continue;
        }
        let is_tied = program.rank.firm == best.rank.firm
            && program.rank.is_importer == best.rank.is_importer;
        let is_part_of_best =
            program.main.index != best.main.index && best.used_files.contains(&program.main.index);
        rivals.push(Rival { name, is_tied, is_part_of_best });
    }
    rivals
}

/// Returns the deepest folder that holds all of `paths`. It ends in a slash, or is empty.
fn common_folder<'p>(paths: &[&'p str]) -> &'p str {
    let first = paths[0];
    let mut folders = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
    folders.find(|folder| paths.iter().all(|path| path.starts_with(folder))).unwrap_or("")
}
