//! Reads the source files of a program, so that they can be searched for labels and for signs of
//! Python 2. Only a limited amount is read, because a package may hold anything.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::model::Data;
use crate::model::units::KIB;

const MAX_FILES: usize = 100;
const MAX_BYTES_PER_FILE: u64 = 64 * KIB;

pub struct SourceText {
    pub path: PathBuf,
    /// The start of the file.
    pub text: String,
}

/// Returns the start of each readable file of `program`, which is a file or a folder.
pub fn source_texts(program: &Path) -> impl Iterator<Item = SourceText> {
    let entries = WalkDir::new(program).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file()).take(MAX_FILES);
    files.filter_map(|file| {
        let path = file.into_path();
        let start = Data::File { path: path.clone(), text: true }.head(MAX_BYTES_PER_FILE).ok()?;
        Some(SourceText { path, text: String::from_utf8_lossy(&start).into_owned() })
    })
}
