//! A program's source files, ready to show.

use std::path::{Path, PathBuf};

use crate::model::{Data, Source, decode_text, printable, printable_lines};
use crate::storage::is_junk_name;
use std::io::Read;

const MOST_FILES: usize = 20;
const LONGEST_FILE: u64 = 100_000;

pub struct Listing {
    pub name: String,
    pub lines: Vec<String>,
    pub is_cut: bool,
}

/// Returns a listing of each file that is text, given the name and the content of each.
pub fn listings(files: impl IntoIterator<Item = (PathBuf, Data)>) -> Vec<Listing> {
    let read = |(name, content): (PathBuf, Data)| {
        let mut bytes = Vec::new();
        decode_text(content.open().ok()?).ok()?.take(LONGEST_FILE).read_to_end(&mut bytes).ok()?;
        if bytes.contains(&0) {
            return None;
        }
        Some(Listing {
            name: printable(name.as_os_str().as_encoded_bytes()),
            lines: printable_lines(&bytes).lines().map(Into::into).collect(),
            is_cut: bytes.len() as u64 == LONGEST_FILE,
        })
    };
    files.into_iter().filter_map(read).take(MOST_FILES).collect()
}

pub fn listings_of(source: &Source) -> Vec<Listing> {
    let Source::Files(program) = source else { return Vec::new() };
    let base = if program.path.is_dir() {
        &program.path
    } else {
        program.path.parent().unwrap_or(Path::new(""))
    };
    let walk = walkdir::WalkDir::new(&program.path).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| {
        entry.depth() == 0 || !is_junk_name(&entry.file_name().to_string_lossy())
    });
    let files = entries.flatten().filter(|entry| {
        entry.file_type().is_file() || entry.depth() == 0 && entry.path().is_file()
    });
    let named = files.filter_map(|entry| {
        Some((
            entry.path().strip_prefix(base).ok()?.into(),
            Data::File { path: entry.into_path(), text: false },
        ))
    });
    listings(named)
}
