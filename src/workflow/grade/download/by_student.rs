//! The reader for entries that are named after students, as `ann.c`, `ann/` and `ann_sum.c` are.

use std::collections::HashSet;

use super::entry::{Entry, Label, Upload};
use super::majority::is_most;
use super::problem_names::{exact_or_copied_problem, split_student_and_problem};
use crate::submission::names::{ProblemNames, stem};

/// An entry, and what its name says about all of its files.
pub struct NamedEntry<'a> {
    pub entry: Entry<'a>,
    pub label: Label,
}

impl<'a> NamedEntry<'a> {
    pub fn student(&self) -> &str {
        &self.label.student
    }

    pub fn uploads(&self) -> Vec<Upload<'a>> {
        let entry = self.entry;
        let mut uploads = Vec::new();
        for file in entry.files {
            let file_name = entry.path_to(file).unwrap_or(entry.name).into();
            uploads.push(Upload { entry, file, label: Label { file_name, ..self.label.clone() } });
        }
        uploads
    }
}

/// Reads the name of each entry. A name may also say which of `problems` the entry is for.
pub fn read<'a>(
    entries: &[Entry<'a>],
    layout: &str,
    problems: &[ProblemNames],
) -> Vec<NamedEntry<'a>> {
    let splits_folders = most_name_a_problem(entries, problems);
    let mut named = Vec::new();
    for &entry in entries {
        let mut label = Label { layout: layout.into(), ..Label::default() };
        label.student = entry.stem().into();
        label.origin.is_named_for_author = !entry.is_folder();
        let split = if !entry.is_folder() {
            split_student_and_problem(entry.stem(), problems)
        } else if splits_folders {
            split_strictly(entry, problems)
        } else {
            None
        };
        if let Some((student, problem)) = split {
            label.student = student.into();
            label.origin.problem = Some(problem);
        }
        named.push(NamedEntry { entry, label });
    }
    named
}

/// Returns whether `STUDENT_PROBLEM` is the class's convention. It takes several students, so that
/// `Team A` and `Team B` are not read as the work of one student `Team` on the problems A and B.
fn most_name_a_problem(entries: &[Entry], problems: &[ProblemNames]) -> bool {
    let splits: Vec<_> =
        entries.iter().filter_map(|&entry| split_strictly(entry, problems)).collect();
    let students: HashSet<&str> = splits.iter().map(|&(student, _)| student).collect();
    let work_count = entries.iter().filter(|entry| entry.has_work()).count();
    students.len() > 1 && is_most(splits.len(), work_count)
}

/// Splits a name of the form `STUDENT_PROBLEM`, in which only a copy number may follow the problem.
/// An entry that holds a program for another problem does not count, such as `Team A` with `b.c`.
fn split_strictly<'a>(entry: Entry<'a>, problems: &[ProblemNames]) -> Option<(&'a str, usize)> {
    let (student, problem) = split_student_and_problem(entry.stem(), problems)?;
    exact_or_copied_problem(&entry.stem()[student.len()..], problems)?;
    for file in entry.files.iter().filter(|file| file.is_work) {
        for part in entry.path_to(file).unwrap_or_default().split('/') {
            if exact_or_copied_problem(stem(part), problems).is_some_and(|other| other != problem) {
                return None;
            }
        }
    }
    Some((student, problem))
}
