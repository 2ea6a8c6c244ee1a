//! Finds the contests in a folder.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::contest_files::{belongs_to_contest, contest_file_in};
use super::found::FoundProblem;
use crate::storage::is_junk_name;

/// Returns the file of each contest that `path` leads to. `path` is a file of one contest, or a
/// folder. Hidden folders and the insides of problems are not searched.
pub fn find_contest_files(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        let folder = path.parent().filter(|_| path.exists() && belongs_to_contest(path));
        return folder.and_then(contest_file_in).into_iter().collect();
    }
    let mut files = Vec::new();
    let mut walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let Some(folder) = entry.ok().filter(|entry| entry.file_type().is_dir()) else { continue };
        let is_hidden = folder.depth() > 0 && is_junk_name(&folder.file_name().to_string_lossy());
        if !is_hidden {
            files.extend(contest_file_in(folder.path()));
        }
        if is_hidden || FoundProblem::detect(folder.path()).is_some() {
            walk.skip_current_dir();
        }
    }
    files
}
