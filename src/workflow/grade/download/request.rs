//! What the caller says about a download that is to be read.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use crate::language::Languages;
use crate::submission::names::ProblemNames;

pub const AUTO: &str = "auto";
pub const BY_STUDENT: &str = "by-student";
pub const BY_PROBLEM: &str = "by-problem";

/// Where the submissions are, and which problems they are for.
pub struct DownloadRequest<'a> {
    /// The folder or the archive of submissions.
    pub submissions: &'a Path,
    /// The name of a layout, or a pattern.
    pub layout: &'a str,
    /// The encoding of file names that are not UTF-8.
    pub encoding: Option<&'static Encoding>,
    pub problems: &'a [ProblemNames],
    /// Folders that are skipped if they are among the submissions, such as the results folder.
    pub excluded: Vec<PathBuf>,
    /// An empty folder into which archives are unpacked.
    pub temporary_folder: &'a Path,
    pub languages: &'a Languages,
    /// Returns whether a source is to be treated as any other file that is not a program.
    pub is_stray: &'a dyn Fn(&Path) -> bool,
}

impl DownloadRequest<'_> {
    pub(super) fn is_source(&self, path: &Path) -> bool {
        self.languages.by_extension(path).is_some() && !(self.is_stray)(path)
    }

    /// Returns whether the teacher left it to us to recognise the layout.
    pub fn is_auto(&self) -> bool {
        self.layout == AUTO
    }
}
