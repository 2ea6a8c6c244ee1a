//! Recognises the files that make a folder a contest. `src/contest/` reads them.

use std::path::{Path, PathBuf};

use crate::yaml::Document;

const CONTEST_FILES: [&str; 3] = ["contest.yaml", "contest.yml", "contest.json"];
/// The files in which DOMjudge and BAPCtools list a contest's problems, in DOMjudge's order of
/// preference.
const PROBLEM_LISTS: [&str; 3] = ["problems.yaml", "problems.json", "problemset.yaml"];

/// Returns the file that describes the contest in `folder`, if the folder is one.
pub fn contest_file_in(folder: &Path) -> Option<PathBuf> {
    // Many unrelated tools write a `contest.json`, so that one counts only beside a list.
    first_existing(folder, &CONTEST_FILES)
        .filter(|file| !file.ends_with("contest.json") || problem_list_in(folder).is_some())
}

pub fn problem_list_in(folder: &Path) -> Option<PathBuf> {
    first_existing(folder, &PROBLEM_LISTS)
}

/// Returns whether `file` is a contest's file or its list of problems. A native problem may have
/// such a name too, but it always has the key `tests`.
pub fn belongs_to_contest(file: &Path) -> bool {
    CONTEST_FILES.iter().chain(&PROBLEM_LISTS).any(|name| file.ends_with(name))
        && !Document::read(file).is_ok_and(|document| document.root.get("tests").is_some())
}

/// A broken link counts, so that it gets an error and the folder is not taken for plain problems.
fn first_existing(folder: &Path, names: &[&str]) -> Option<PathBuf> {
    names.iter().map(|name| folder.join(name)).find(|file| file.symlink_metadata().is_ok())
}
