//! A set of files and folders, each with the state that it had when it was added.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use crate::program::FileStamp;
use crate::storage::is_junk_name;

/// How many symbolic links in a row are followed.
const MAX_LINKS: usize = 8;

/// The folders in every path are real, so that a path equals the one in the system's events.
#[derive(Default)]
pub struct WatchedFiles {
    /// The files that a run reads, or would read if they existed.
    files: BTreeMap<PathBuf, Option<FileStamp>>,
    /// The folders in which a new file may turn out to be one of `files`.
    folders: BTreeMap<PathBuf, Option<FileStamp>>,
}

impl WatchedFiles {
    /// Adds a file, and what it leads to if it is a link.
    pub fn add_file(&mut self, path: &Path) {
        let mut path = with_real_folder(path);
        self.add_real_file(&path);
        for _ in 0..MAX_LINKS {
            let Ok(target) = path.read_link() else { break };
            path = with_real_folder(&path.parent().unwrap_or(&path).join(target));
            self.add_real_file(&path);
        }
    }

    /// Like `add_file`, but quicker, for a path that is known to have no links.
    pub(super) fn add_real_file(&mut self, path: &Path) {
        self.files.entry(path.into()).or_insert_with(|| stamp_of_file(path));
    }

    pub(super) fn add_folder(&mut self, path: &Path) {
        let path = path.canonicalize().unwrap_or_else(|_| with_real_folder(path));
        let stamp = FileStamp::of(&path);
        self.folders.insert(path, stamp);
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    /// Records the state that the files have now.
    pub fn update_stamps(&mut self) {
        for (path, stamp) in &mut self.files {
            *stamp = stamp_of_file(path);
        }
    }

    pub fn has_file(&self, path: &Path) -> bool {
        self.files.contains_key(path)
    }

    /// Returns whether a change at `path` could alter which files a run reads.
    pub fn may_depend_on(&self, path: &Path) -> bool {
        let leads_to_one_of = |paths: &BTreeMap<PathBuf, Option<FileStamp>>| {
            let mut from_here = paths.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
            from_here.next().is_some_and(|(next, _)| next.starts_with(path))
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_in_folder = path.parent().is_some_and(|folder| self.folders.contains_key(folder));
        // The names of cph's files may start with a dot.
        let is_junk = is_junk_name(&name) && !name.ends_with(".prob");
        (is_in_folder && !is_junk) || leads_to_one_of(&self.files) || leads_to_one_of(&self.folders)
    }

    /// Returns the folders whose events show every change. For a folder that does not exist, it is
    /// the nearest one above that does.
    pub fn folders_to_watch(&self) -> BTreeSet<PathBuf> {
        let parents = self.files.keys().filter_map(|file| file.parent());
        let wanted: BTreeSet<&Path> = parents.chain(self.folders.keys().map(Path::new)).collect();
        let existing = wanted.iter().filter_map(|path| path.ancestors().find(|path| path.is_dir()));
        existing.map(PathBuf::from).collect()
    }

    /// Returns a file that only one of the sets has, or that has another state in each.
    pub fn first_difference<'a>(&'a self, other: &'a Self) -> Option<&'a Path> {
        let missing_from = |one: &'a Self, other: &Self| {
            let mut files = one.files.iter();
            files.find(|(path, stamp)| other.files.get(*path) != Some(stamp)).map(|file| &**file.0)
        };
        missing_from(self, other).or_else(|| missing_from(other, self))
    }

    /// Returns a file or a folder that is no longer as it was when it was added.
    pub fn first_changed(&self) -> Option<&Path> {
        let file = self.files.iter().find(|(path, stamp)| stamp_of_file(path) != **stamp);
        let folder = || self.folders.iter().find(|(path, stamp)| FileStamp::of(path) != **stamp);
        file.or_else(folder).map(|(path, _)| path.as_path())
    }
}

fn stamp_of_file(path: &Path) -> Option<FileStamp> {
    FileStamp::of(path).filter(|_| path.is_file())
}

/// Makes `path` absolute, and resolves the links in those of its folders that exist.
fn with_real_folder(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let resolve =
        |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().skip(1).find_map(resolve).unwrap_or_else(|| path.clone())
}
