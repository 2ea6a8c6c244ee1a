//! Where the user keeps a library of headers, as told by one command line and its environment.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::PathBuf;

/// Only `run`, `exec` and `stress` make one. Without it, neither a flag of the command line nor an
/// environment variable shows a folder to a compiler.
#[derive(Debug, Default)]
pub struct UserLibrary {
    /// Relative paths start from here.
    pub current_folder: PathBuf,
    /// The words of `--flags`.
    pub flags: Vec<String>,
    /// The values of those `VARIABLES` that are set.
    pub variables: BTreeMap<&'static str, OsString>,
    /// The real paths of the problem's folder, and of those that directly hold an input or an answer.
    pub test_folders: BTreeSet<PathBuf>,
}

impl UserLibrary {
    pub const VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];
}
