//! Tells the folders that hold students from the folders that belong to one student.
//!
//! It goes by what most of a folder's entries look like, so that no single file can change how the
//! rest of the class is read.

use super::entry::{Entry, Upload};
use super::majority::is_most;
use super::platforms;
use super::problem_names::{
    exact_problem, is_program_name, is_project_folder_name, is_support_folder_name,
};
use super::request::{BY_PROBLEM, BY_STUDENT, DownloadRequest};
use crate::submission::FileOrigin;
use crate::submission::names::{ProblemNames, match_problem, split_copy_number, words};

/// A folder that holds students.
#[derive(Clone, Copy)]
pub struct ClassFolder<'a> {
    pub entry: Entry<'a>,
    /// What its name and those of the folders above it say about all the work in it.
    pub origin: FileOrigin,
}

/// What is known about a folder when its subfolders are looked at one by one.
struct Survey<'a> {
    request: &'a DownloadRequest<'a>,
    origin: FileOrigin,
    /// The number of its entries that have work.
    work_count: usize,
    is_sorted_by_problem: bool,
    /// Whether most of its entries are downloads from platforms, which together make a class.
    is_mostly_downloads: bool,
}

/// Returns those of the `entries` of `parent` that hold students. They are the folders of problems,
/// the folders called `submissions` or `late`, and the downloads from platforms.
pub fn among<'a>(
    entries: &[Entry<'a>],
    parent: ClassFolder,
    request: &DownloadRequest,
) -> Vec<ClassFolder<'a>> {
    let folders: Vec<Entry> = entries.iter().copied().filter(|entry| entry.is_folder()).collect();
    let downloads: Vec<_> = folders.iter().map(|&folder| download_in(folder, request)).collect();
    let survey = Survey::new(parent, &folders, &downloads, request);
    let mut class_folders = Vec::new();
    for (entry, uploads) in folders.into_iter().zip(downloads) {
        if let Some(origin) = survey.origin_if_class(entry, &uploads) {
            class_folders.push(ClassFolder { entry, origin });
        }
    }
    class_folders
}

/// Returns the only entry with work in `parent`, if it is around the whole class and is not the
/// class's only student. Only packing an archive adds such a folder. `fills_archive` says that the
/// download is an archive, and that all its work is in `parent`.
pub fn wrapper_in<'a>(
    parent: ClassFolder<'a>,
    fills_archive: bool,
    request: &DownloadRequest,
) -> Option<ClassFolder<'a>> {
    let [only] = parent.entry.children_with_work()[..] else { return None };
    let work_count = only.children_with_work().len();
    let is_packed = (fills_archive && work_count > 0) || (only.is_archive() && work_count > 1);
    if !is_packed || is_one_student(only, request.problems) {
        return None;
    }
    Some(ClassFolder { entry: only, origin: parent.origin })
}

impl<'a> Survey<'a> {
    /// `downloads` has the result of `download_in` for each of the `folders` in `parent`.
    fn new(
        parent: ClassFolder,
        folders: &[Entry],
        downloads: &[Vec<Upload>],
        request: &'a DownloadRequest,
    ) -> Self {
        let work_count = parent.entry.children_with_work().len();
        // A student can have the name of a problem, but most of a class cannot.
        let problem_count = folders
            .iter()
            .filter_map(|folder| exact_problem(folder.name, request.problems))
            .count();
        let is_sorted_by_problem = request.layout == BY_PROBLEM
            || (problem_count > 1 && is_most(problem_count, work_count));
        let download_count = downloads.iter().filter(|uploads| !uploads.is_empty()).count();
        let is_mostly_downloads =
            is_most(download_count, work_count) && platforms::are_from_class(&downloads.concat());
        let origin = parent.origin;
        Self { request, origin, work_count, is_sorted_by_problem, is_mostly_downloads }
    }

    /// If a subfolder holds students, returns what its name adds to the origin of their files.
    /// `uploads` is the result of `download_in` for it.
    fn origin_if_class(&self, folder: Entry, uploads: &[Upload]) -> Option<FileOrigin> {
        let mut origin = self.origin;
        let name_words = words(split_copy_number(folder.name).0);
        if let Some(problem) = self.problem_of(folder) {
            origin.problem = Some(problem);
        } else if self.is_submissions_or_late(folder, &name_words) {
            origin.is_late |= name_words.iter().any(|word| word == "late");
        } else if self.is_download(folder, uploads) {
            let mentioned = match_problem(folder.name, self.request.problems);
            origin.problem = origin.problem.or(mentioned.map(|(problem, _)| problem));
        } else {
            return None;
        }
        Some(origin)
    }

    /// Returns the problem, if a folder holds the class's work on one.
    fn problem_of(&self, folder: Entry) -> Option<usize> {
        if self.origin.problem.is_some() || self.request.layout == BY_STUDENT {
            return None;
        }
        let problem = exact_problem(folder.name, self.request.problems)?;
        if !self.is_sorted_by_problem && is_one_student(folder, self.request.problems) {
            return None;
        }
        Some(problem)
    }

    fn is_submissions_or_late(&self, folder: Entry, name_words: &[String]) -> bool {
        if self.work_count == 1 && name_words == ["submissions"] {
            return true;
        }
        !name_words.is_empty()
            && name_words.iter().all(|word| word == "submissions" || word == "late")
            && !is_one_student(folder, self.request.problems)
    }

    fn is_download(&self, folder: Entry, uploads: &[Upload]) -> bool {
        let Some(first) = uploads.first() else { return false };
        if self.is_mostly_downloads {
            return true;
        }
        // A download can be in the minority, because late work may lie beside it. Inside a
        // problem's folder only an archive is read in this way, and a folder is one student's.
        let has_several_users = uploads.iter().any(|upload| upload.label.id != first.label.id);
        has_several_users
            && platforms::are_from_class(uploads)
            && (self.origin.problem.is_none() || folder.is_archive())
    }
}

/// Returns the uploads in a folder if platforms named most of its entries, and otherwise none.
fn download_in<'a>(folder: Entry<'a>, request: &DownloadRequest) -> Vec<Upload<'a>> {
    let (uploads, others) = platforms::read(folder, request);
    let recognised_count = folder.children().len() - others.len();
    let other_work_count = others.iter().filter(|entry| entry.has_work()).count();
    if recognised_count > other_work_count { uploads } else { Vec::new() }
}

/// Returns whether a folder looks like one student's. It does if at least half of its work is named
/// like `sum.c`, `main.c` or `src/`, or if it only has problems' folders with nothing else in them.
fn is_one_student(folder: Entry, problems: &[ProblemNames]) -> bool {
    let mut work = folder.children_with_work();
    // A folder such as `test` says nothing, because a class can have a student of that name.
    work.retain(|entry| !is_support_folder_name(entry.name));
    let part_count = work.iter().filter(|&&entry| is_part_of_project(entry, problems)).count();
    let has_only_own_problems = work.iter().all(|&entry| is_own_problem_folder(entry, problems));
    !work.is_empty() && (2 * part_count >= work.len() || has_only_own_problems)
}

fn is_part_of_project(entry: Entry, problems: &[ProblemNames]) -> bool {
    if entry.is_folder() {
        is_project_folder_name(entry.name)
    } else {
        is_program_name(entry.name, problems)
    }
}

/// Returns whether an entry is like `sum/` with only `main.c` in it, and so holds no students.
fn is_own_problem_folder(entry: Entry, problems: &[ProblemNames]) -> bool {
    let work = entry.children_with_work();
    exact_problem(entry.name, problems).is_some()
        && !work.is_empty()
        && work.iter().all(|&child| is_part_of_project(child, problems))
}
