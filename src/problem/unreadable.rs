//! Finds the folders that a search for problems has to pass over, because it cannot read them.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::found::FoundProblem;
use crate::model::Error;
use crate::storage::is_junk_name;

/// Returns each folder at or below `root` that may hold problems but cannot be read, with the cause.
pub fn unreadable_folders(root: &Path) -> Vec<(PathBuf, Error)> {
    if !root.is_dir() || FoundProblem::detect(root).is_some() {
        return Vec::new();
    }
    if let Some(error) = why_unreadable(root) {
        return vec![(root.into(), error)];
    }
    let is_searched = |entry: &DirEntry| {
        entry.depth() == 0 || (entry.file_type().is_dir() && may_hold_problems(entry.path()))
    };
    let mut unreadable = Vec::new();
    // The walk's own errors do not name a link that leads to such a folder, so each child is tried.
    for folder in WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_searched) {
        let Ok(folder) = folder else { continue };
        let Ok(children) = folder.path().join(".").read_dir() else { continue };
        for child in children.flatten().map(|child| folder.path().join(child.file_name())) {
            if let Some(error) = why_unreadable(&child).filter(|_| may_hold_problems(&child)) {
                unreadable.push((child, error));
            }
        }
    }
    unreadable.sort_by(|a, b| a.0.cmp(&b.0));
    unreadable
}

fn may_hold_problems(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    // Many file systems have a `lost+found` at their top, which only root can read.
    !is_junk_name(&name) && name != "lost+found" && FoundProblem::detect(folder).is_none()
}

fn why_unreadable(folder: &Path) -> Option<Error> {
    // With the `.`, this needs the right to enter the folder as well as the right to list it.
    let cause = folder.join(".").read_dir().err()?;
    if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) {
        return None;
    }
    let error = Error::invalid(format!("cannot read the folder {}: {cause}", folder.display()));
    Some(error.help("let the user who runs ojudge read it, or move it away"))
}
