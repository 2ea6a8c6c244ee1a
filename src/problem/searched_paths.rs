//! Records where a problem was looked for, so that a caller can tell when to load it again.

use std::path::PathBuf;

use super::found::FoundProblem;

/// It is filled in even if no problem is found, or if the problem does not load.
#[derive(Default)]
pub struct SearchedPaths {
    /// The folders in which a new file could change the outcome.
    pub folders: Vec<PathBuf>,
    /// The files that were read, other than those of `problem`.
    pub files: Vec<PathBuf>,
    pub problem: Option<FoundProblem>,
}
