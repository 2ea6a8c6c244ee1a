//! A view of one folder of the download, which says what the entries of that folder look like.

use std::collections::{BTreeMap, HashSet};

use super::files::{DownloadedFile, FileContent};
use super::platforms::{are_from_whole_class, is_platform_name, parse_platform_name};

/// The entries of one folder or zip. Methods that take a `name` need the name of an entry.
pub struct FolderLevel<'f> {
    /// The index that the entries' names have among the parts of a path.
    pub depth: usize,
    /// The name of each entry, with all the files at or below that entry.
    entries: BTreeMap<&'f str, Vec<&'f DownloadedFile>>,
}

impl<'f> FolderLevel<'f> {
    /// Returns the top level of a download that has these files.
    pub fn top(files: &'f [DownloadedFile]) -> Self {
        Self::new(files, 0)
    }

    fn new(files: impl IntoIterator<Item = &'f DownloadedFile>, depth: usize) -> Self {
        let mut entries: BTreeMap<&str, Vec<&DownloadedFile>> = BTreeMap::new();
        for file in files {
            if let Some(name) = file.path.parts.get(depth) {
                entries.entry(name).or_default().push(file);
            }
        }
        Self { depth, entries }
    }

    /// Returns the level inside an entry. It is empty if the entry is a file.
    pub fn inside(&self, name: &str) -> Self {
        Self::new(self.files_of(name).iter().copied(), self.depth + 1)
    }

    /// Returns the files at or below an entry.
    pub fn files_of(&self, name: &str) -> &[&'f DownloadedFile] {
        &self.entries[name]
    }

    /// Returns the names of all the entries, in sorted order.
    pub fn all_names(&self) -> impl Iterator<Item = &'f str> {
        self.entries.keys().copied()
    }

    /// Returns the names of the entries that could be somebody's work: those that Moodle or Canvas
    /// named, and those that are or hold a program.
    pub fn work_names(&self) -> Vec<&'f str> {
        let could_be_work = |name: &&str| {
            is_platform_name(name) || self.files_of(name).iter().any(|file| file.is_program)
        };
        self.all_names().filter(could_be_work).collect()
    }

    /// Returns whether `condition` holds for more than half of the `work_names`.
    pub fn is_mostly(&self, condition: impl Fn(&str) -> bool) -> bool {
        let names = self.work_names();
        2 * names.iter().filter(|name| condition(name)).count() > names.len()
    }

    /// Returns whether an entry is a folder. An unpacked zip counts as one.
    pub fn is_folder(&self, name: &str) -> bool {
        self.files_of(name).iter().any(|file| {
            file.path.parts.len() > self.depth + 1
                || matches!(file.content, FileContent::EmptyFolder)
        })
    }

    /// Returns whether an entry is a folder that neither Moodle nor Canvas named.
    pub fn is_plain_folder(&self, name: &str) -> bool {
        self.is_folder(name) && !is_platform_name(name)
    }

    /// Returns whether an entry is an unpacked zip.
    pub fn is_zip(&self, name: &str) -> bool {
        self.files_of(name).iter().any(|file| file.path.zip_depths.contains(&self.depth))
    }

    /// Returns whether most of the work is named as in an export from Moodle or Canvas.
    pub fn looks_like_export(&self) -> bool {
        self.is_mostly(is_platform_name)
    }

    /// Returns whether all of the work has a student id from Moodle or Canvas in its name, and the
    /// ids are not all the same. Such names cannot be mistaken for those of students without ids.
    pub fn is_surely_export(&self) -> bool {
        let names = self.work_names();
        let mut ids = HashSet::new();
        for name in &names {
            match parse_platform_name(name) {
                Some(parsed) if !parsed.id.is_empty() => ids.insert(parsed.id),
                _ => return false,
            };
        }
        ids.len() > 1 && are_from_whole_class(names)
    }
}
