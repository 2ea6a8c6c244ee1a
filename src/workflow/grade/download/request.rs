//! What the caller says about a download that is to be read.

use std::path::{Path, PathBuf};

use crate::language::Languages;
use crate::submission::names::ProblemNames;

/// Where the submissions are, and which problems they are for.
pub struct DownloadRequest<'a> {
    /// The folder or the zip of submissions.
    pub submissions: &'a Path,
    pub problems: &'a [ProblemNames],
    /// Folders that are skipped if they are among the submissions, such as the results folder.
    pub excluded: Vec<PathBuf>,
    /// An empty folder into which zips are unpacked.
    pub scratch: &'a Path,
    pub languages: &'a Languages,
}
