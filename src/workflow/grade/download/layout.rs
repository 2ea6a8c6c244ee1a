//! Finds, for each file, the part of its path that names a student.
//!
//! The search starts at the top of the download, and descends into every folder that `roles.rs`
//! takes for a folder of students. It never descends into a student's own folder, so the folders in
//! there cannot become further students.

use std::collections::HashSet;

use super::files::DownloadedFile;
use super::level::FolderLevel;
use super::platforms::{ParsedName, parse_canvas};
use super::problem_names::{exact_or_copied_problem, is_program_name, split_student_and_problem};
use super::roles::{EntryRole, LevelContext, LevelSurvey, is_late_folder_name};
use super::ungraded::Ungraded;
use crate::submission::names::{ProblemNames, stem};

/// A student's file, with what is needed to read the student's name from its path.
pub struct PlacedFile {
    pub file: DownloadedFile,
    /// The index of the part of the path that names the student.
    pub student_depth: usize,
    /// The problem whose folder the file is in.
    pub problem: Option<usize>,
    /// Whether that part is to be read as a name from Canvas, if it has the form of one.
    pub may_be_canvas: bool,
    /// Whether that part names both the student and a problem, as a folder `alice_sum` does.
    pub names_student_and_problem: bool,
    /// Whether the file is in a folder of late work.
    pub is_late: bool,
}

/// Returns the files that belong to students, and adds the others to `ungraded`. `is_zipped` says
/// that the whole download is one zip.
pub fn place_files(
    files: &[DownloadedFile],
    is_zipped: bool,
    problems: &[ProblemNames],
    ungraded: &mut Vec<Ungraded>,
) -> Vec<PlacedFile> {
    let mut placed = Vec::new();
    let top_context = LevelContext { problem: None, is_whole_zip: is_zipped, is_late: false };
    let mut pending = vec![(FolderLevel::top(files), top_context)];
    while let Some((level, context)) = pending.pop() {
        let survey = LevelSurvey::new(&level, context, problems);
        let may_be_canvas = may_be_canvas(&level, problems);
        let combined_names = names_of_student_and_problem(&level, problems);
        let has_one_entry = level.work_names().len() == 1;
        for name in level.all_names() {
            match survey.role_of(name) {
                EntryRole::Container { problem } => {
                    let inner_context = LevelContext {
                        problem: context.problem.or(problem),
                        is_whole_zip: context.is_whole_zip && has_one_entry && problem.is_none(),
                        is_late: context.is_late || is_late_folder_name(name),
                    };
                    pending.push((level.inside(name), inner_context));
                }
                EntryRole::Student => {
                    for &file in level.files_of(name) {
                        placed.push(PlacedFile {
                            file: file.clone(),
                            student_depth: level.depth,
                            problem: context.problem,
                            may_be_canvas,
                            names_student_and_problem: combined_names.contains(name),
                            is_late: context.is_late,
                        });
                    }
                }
                EntryRole::Stray { reason } => {
                    for file in level.files_of(name) {
                        ungraded.push(Ungraded::without_owner(&file.path.label, &reason));
                    }
                }
            }
        }
    }
    placed
}

/// Returns the entries whose names have the form `STUDENT_PROBLEM`, provided that most of the level
/// is named in this way and that the names are of several students. `Team A` and `Team B` are thus
/// not taken for the work of one student `Team` on the problems A and B.
fn names_of_student_and_problem<'f>(
    level: &FolderLevel<'f>,
    problems: &[ProblemNames],
) -> HashSet<&'f str> {
    let mut names = HashSet::new();
    let mut students = HashSet::new();
    for name in level.all_names() {
        if let Some(student) = student_before_problem(level, name, problems) {
            names.insert(name);
            students.insert(student);
        }
    }
    let is_convention = students.len() > 1 && level.is_mostly(|name| names.contains(name));
    if is_convention { names } else { HashSet::new() }
}

/// Returns the student's name, if the entry `name` has the form `STUDENT_PROBLEM`. An entry that
/// holds a program for another problem does not count, such as `Team A` with a file `b.c`.
fn student_before_problem<'n>(
    level: &FolderLevel,
    name: &'n str,
    problems: &[ProblemNames],
) -> Option<&'n str> {
    let without_extension = if level.is_folder(name) { name } else { stem(name) };
    let (student, problem) = split_student_and_problem(without_extension, problems)?;
    let names_another_problem = |part: &String| {
        exact_or_copied_problem(stem(part), problems).is_some_and(|other| other != problem)
    };
    for file in level.files_of(name) {
        let inner_parts = &file.path.parts[level.depth + 1..];
        if file.is_program && inner_parts.iter().any(names_another_problem) {
            return None;
        }
    }
    // Nothing but a copy number may follow the problem's name.
    let after_student = &without_extension[student.len()..];
    exact_or_copied_problem(after_student, problems).map(|_| student)
}

/// Returns whether the names in a level that have Canvas's form are to be read as Canvas's.
///
/// `cs101_2024_17_alice.c` and `cs101_2024_18_bob.c` have that form, but they are not two uploads
/// by one user `cs101`. Several names of a single user are therefore only believed if one of the
/// files is named as a program is.
fn may_be_canvas(level: &FolderLevel, problems: &[ProblemNames]) -> bool {
    let names: Vec<ParsedName> = level.all_names().filter_map(parse_canvas).collect();
    let are_of_one_user =
        names.windows(2).all(|pair| pair[0].student == pair[1].student && pair[0].id == pair[1].id);
    if names.len() > 1 && are_of_one_user {
        return names.iter().any(|name| is_program_name(name.file_name, problems));
    }
    true
}
