//! How a program is named, before it is built.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt::{self, Display};
use std::path::PathBuf;

#[derive(Clone, Debug)]
pub enum Source {
    /// The id of a built-in solver.
    Builtin(&'static str),
    Files(Files),
    Command(Vec<OsString>),
}

/// A source file, a folder of them, or an executable.
#[derive(Clone, Debug, Default)]
pub struct Files {
    pub path: PathBuf,
    /// Overrides detection.
    pub language: Option<String>,
    /// The folder that its own headers and links must stay in.
    pub root: Option<PathBuf>,
    /// For each language, files that are built with it.
    pub included: BTreeMap<String, Vec<PathBuf>>,
}

impl Files {
    /// A program that a user names, which brings the headers in and below its own folder.
    pub fn named(path: PathBuf, language: Option<String>) -> Self {
        let real = path.canonicalize().ok().filter(|real| real.is_file());
        let root = real.and_then(|real| Some(real.parent()?.to_owned()));
        Self { path, language, root, ..Self::default() }
    }
}

impl Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Builtin(id) => write!(out, "builtin:{id}"),
            Self::Files(files) => files.path.display().fmt(out),
            Self::Command(words) => words.join(" ".as_ref()).display().fmt(out),
        }
    }
}
