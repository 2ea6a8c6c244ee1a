//! Reads a program's source files, so that a page can show them.

use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::highlight::{Syntax, Token, highlight};
use crate::model::{Data, ProgramSpec, decode_text, printable_lines, printable_name};
use crate::storage::is_junk_name;

/// How many of a program's files are shown.
const MAX_LISTED_FILES: usize = 20;
/// How much of each file is shown.
const MAX_LISTED_BYTES: usize = 100_000;

/// The printable text of one source file.
pub struct SourceListing {
    pub name: String,
    text: String,
    /// Whether the text is over the size limit, so that the rest of the file is left out.
    pub is_cut: bool,
}

impl SourceListing {
    /// Returns `None` if the file cannot be read, or is not text.
    fn read(name: &Path, content: &Data) -> Option<Self> {
        let text = content.open().and_then(decode_text).ok()?;
        let mut bytes = Vec::new();
        // One more byte is read, to learn whether the file is longer.
        text.take(MAX_LISTED_BYTES as u64 + 1).read_to_end(&mut bytes).ok()?;
        let is_cut = bytes.len() > MAX_LISTED_BYTES;
        bytes.truncate(MAX_LISTED_BYTES);
        if bytes.contains(&0) {
            return None;
        }
        Some(Self {
            name: printable_name(name.to_string_lossy()),
            text: printable_lines(&bytes),
            is_cut,
        })
    }

    /// Returns the highlighted tokens of each line.
    pub fn lines(&self) -> Vec<Vec<Token<'_>>> {
        highlight(&self.text, Syntax::for_file(&self.name))
    }
}

/// Returns a listing of each file that is text, given the name and the content of each.
pub fn list_files(files: impl IntoIterator<Item = (PathBuf, Data)>) -> Vec<SourceListing> {
    files
        .into_iter()
        .filter_map(|(name, content)| SourceListing::read(&name, &content))
        .take(MAX_LISTED_FILES)
        .collect()
}

/// Returns the listings of the file or the folder that `source` names. Other sources have none.
pub fn list_source(source: &ProgramSpec) -> Vec<SourceListing> {
    let ProgramSpec::Files(program) = source else { return Vec::new() };
    let base = if program.path.is_dir() {
        &program.path
    } else {
        program.path.parent().unwrap_or(Path::new(""))
    };
    let entries =
        WalkDir::new(&program.path).sort_by_file_name().into_iter().filter_entry(|entry| {
            entry.depth() == 0 || !is_junk_name(&entry.file_name().to_string_lossy())
        });
    list_files(entries.flatten().filter_map(|entry| name_and_content(entry, base)))
}

/// Returns a file's path relative to `base`, and its content. It returns `None` for anything that
/// is not a file. A link is only followed if it is the path that the user named.
fn name_and_content(entry: DirEntry, base: &Path) -> Option<(PathBuf, Data)> {
    let is_file = entry.file_type().is_file() || (entry.depth() == 0 && entry.path().is_file());
    if !is_file {
        return None;
    }
    let name = entry.path().strip_prefix(base).ok()?.to_owned();
    Some((name, Data::File { path: entry.into_path(), text: false }))
}
