//! A program's source files, ready to show.

use std::path::{Path, PathBuf};

use crate::model::{Data, Source, printable, printable_lines};
use crate::storage::is_junk_name;

const MOST_FILES: usize = 20;
const LONGEST_FILE: u64 = 100_000;

pub struct Listing {
    pub name: String,
    pub lines: Vec<String>,
    pub is_cut: bool,
}

/// Of the files that are text, each given as its name and its path.
pub fn listings(files: &[(PathBuf, PathBuf)]) -> Vec<Listing> {
    let read = |(name, path): &(PathBuf, PathBuf)| {
        let content = Data::File { path: path.clone(), text: true };
        let bytes = content.head(LONGEST_FILE).ok().filter(|bytes| !bytes.contains(&0))?;
        Some(Listing {
            name: printable(name.as_os_str().as_encoded_bytes()),
            lines: printable_lines(&bytes).lines().map(Into::into).collect(),
            is_cut: bytes.len() as u64 == LONGEST_FILE,
        })
    };
    files.iter().filter_map(read).take(MOST_FILES).collect()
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
        Some((entry.path().strip_prefix(base).ok()?.into(), entry.into_path()))
    });
    listings(&named.collect::<Vec<_>>())
}
