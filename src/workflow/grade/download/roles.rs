//! Decides what each entry of a folder is: one student's work, a folder of students, or neither.
//!
//! The decision goes by what most of the folder's entries look like, so that no single file can
//! change how the rest of the class is read.

use std::collections::{BTreeMap, HashSet};

use super::level::FolderLevel;
use super::platforms::are_from_whole_class;
use super::problem_names::{exact_problem, is_program_name};
use crate::submission::names::{
    ProblemNames, folded, match_problem, split_copy_number, stem, words,
};

pub enum EntryRole {
    /// The entry is one student's work, and its name says whose.
    Student,
    /// The entry is a folder of students. Its name may say which problem their work is for.
    Container { problem: Option<usize> },
    /// The entry belongs to no student, and is not graded.
    Stray { reason: String },
}

/// What the folders above a level say about everything in that level.
#[derive(Clone, Copy)]
pub struct LevelContext {
    /// The problem whose folder the level is in.
    pub problem: Option<usize>,
    /// Whether the download is one zip, and this level holds all the work in it.
    pub is_whole_zip: bool,
    /// Whether the level is in a folder of late work.
    pub is_late: bool,
}

/// The facts about a whole level on which the roles of its entries depend.
pub struct LevelSurvey<'a> {
    level: &'a FolderLevel<'a>,
    context: LevelContext,
    problems: &'a [ProblemNames],
    /// The entries that hold the class's work on one problem, each with that problem.
    problem_folders: BTreeMap<&'a str, usize>,
    /// The folded names of the students in those folders.
    known_students: HashSet<String>,
    /// The level's only entry with work, if it is a folder around the whole class.
    wrapper: Option<&'a str>,
    /// Whether most entries hold an export from Moodle or Canvas, and together they make a class.
    is_mostly_exports: bool,
}

impl<'a> LevelSurvey<'a> {
    pub fn new(
        level: &'a FolderLevel<'a>,
        context: LevelContext,
        problems: &'a [ProblemNames],
    ) -> Self {
        let problem_folders = match context.problem {
            Some(_) => BTreeMap::new(),
            None => find_problem_folders(level, problems),
        };
        let mut known_students = HashSet::new();
        for name in problem_folders.keys() {
            known_students.extend(student_names(&level.inside(name), problems));
        }
        let mut wrapper = None;
        if let [only] = level.work_names()[..]
            && level.is_plain_folder(only)
            && !problem_folders.contains_key(only)
            && wraps_class(level, only, context, problems)
        {
            wrapper = Some(only);
        }
        let is_mostly_exports = is_mostly_exports(level);
        Self {
            level,
            context,
            problems,
            problem_folders,
            known_students,
            wrapper,
            is_mostly_exports,
        }
    }

    /// Returns the role of the entry `name`. The first rule that applies decides.
    pub fn role_of(&self, name: &str) -> EntryRole {
        if let Some(&problem) = self.problem_folders.get(name) {
            return EntryRole::Container { problem: Some(problem) };
        }
        if self.wrapper == Some(name) || self.is_class_folder(name) {
            return EntryRole::Container { problem: None };
        }
        if self.is_export_folder(name) {
            let problem = match_problem(name, self.problems).map(|(problem, _)| problem);
            return EntryRole::Container { problem };
        }
        let is_readme = !self.level.is_folder(name) && folded(stem(name)) == "readme";
        if self.wrapper.is_some() || is_readme {
            return EntryRole::Stray { reason: "it lies beside the submissions".into() };
        }
        if self.is_for_another_problem(name) {
            let reason =
                format!("the folder {name} seems to be for a problem that is not being graded");
            return EntryRole::Stray { reason };
        }
        EntryRole::Student
    }

    /// Returns whether an entry is a folder such as `submissions` or `late` that holds students.
    fn is_class_folder(&self, name: &str) -> bool {
        is_class_folder_name(name)
            && self.level.is_plain_folder(name)
            && !looks_like_one_student(&self.level.inside(name), self.problems)
    }

    /// Returns whether an entry is to be read as an export from Moodle or Canvas.
    fn is_export_folder(&self, name: &str) -> bool {
        if !holds_export(self.level, name) {
            return false;
        }
        if self.is_mostly_exports {
            return true;
        }
        // An export can be in the minority, because late work may lie beside it. Inside a problem's
        // folder only a zip is read in this way, and a folder still belongs to one student.
        let may_be_export = self.context.problem.is_none() || self.level.is_zip(name);
        may_be_export && self.level.inside(name).is_surely_export()
    }

    /// Returns whether most of the work in an entry is by students who are also in the problems'
    /// folders beside it. The entry is then probably the folder of one more problem.
    fn is_for_another_problem(&self, name: &str) -> bool {
        if self.known_students.is_empty() {
            return false;
        }
        let inside = self.level.inside(name);
        let students = student_names(&inside, self.problems);
        2 * students.intersection(&self.known_students).count() > inside.work_names().len()
    }
}

/// Returns whether a folder of this name holds late work.
pub fn is_late_folder_name(name: &str) -> bool {
    is_class_folder_name(name) && folded(name).contains("late")
}

/// Returns whether a name consists of the word `submissions`, the word `late`, or both.
fn is_class_folder_name(name: &str) -> bool {
    let (original, _) = split_copy_number(name);
    let words = words(original);
    !words.is_empty() && words.iter().all(|word| word == "submissions" || word == "late")
}

/// Returns the entries that hold the class's work on one problem, each with that problem.
///
/// A student can have the same name as a problem. A folder that looks like one student's work
/// therefore only counts if the level has several entries, and most are named after problems.
fn find_problem_folders<'f>(
    level: &FolderLevel<'f>,
    problems: &[ProblemNames],
) -> BTreeMap<&'f str, usize> {
    let is_sorted_by_problem = level.work_names().len() > 1
        && level.is_mostly(|name| {
            level.is_plain_folder(name) && exact_problem(name, problems).is_some()
        });
    let mut folders = BTreeMap::new();
    for name in level.all_names() {
        if let Some(problem) = exact_problem(name, problems)
            && level.is_plain_folder(name)
            && (is_sorted_by_problem || !looks_like_one_student(&level.inside(name), problems))
        {
            folders.insert(name, problem);
        }
    }
    folders
}

/// Returns the folded names of the students that a level would have, if it were a folder of
/// students.
fn student_names(level: &FolderLevel, problems: &[ProblemNames]) -> HashSet<String> {
    let names = level.work_names().into_iter().filter(|name| !is_program_name(name, problems));
    names.map(|name| folded(stem(name))).collect()
}

/// Returns whether at least half of the work in a level consists of files that are named as one
/// student would name them, like `sum.c` or `main.c`.
fn looks_like_one_student(level: &FolderLevel, problems: &[ProblemNames]) -> bool {
    let names = level.work_names();
    let programs = names
        .iter()
        .filter(|name| !level.is_folder(name) && is_program_name(name, problems))
        .count();
    programs > 0 && 2 * programs >= names.len()
}

/// Returns whether `name`, the only folder with work in its level, holds the whole class. If not,
/// it is the work of the class's only student.
fn wraps_class(
    level: &FolderLevel,
    name: &str,
    context: LevelContext,
    problems: &[ProblemNames],
) -> bool {
    let inside = level.inside(name);
    if inside.looks_like_export() && are_from_whole_class(inside.work_names()) {
        return true;
    }
    if folded(name) == "submissions" {
        return true;
    }
    let is_packed = context.is_whole_zip || (level.is_zip(name) && inside.work_names().len() > 1);
    is_packed && !looks_like_one_student(&inside, problems)
}

/// Returns whether an entry is a folder whose content looks like an export from Moodle or Canvas.
fn holds_export(level: &FolderLevel, name: &str) -> bool {
    level.is_plain_folder(name) && level.inside(name).looks_like_export()
}

fn is_mostly_exports(level: &FolderLevel) -> bool {
    if !level.is_mostly(|name| holds_export(level, name)) {
        return false;
    }
    let exports = level.work_names().into_iter().filter(|name| holds_export(level, name));
    are_from_whole_class(exports.flat_map(|name| level.inside(name).work_names()))
}
