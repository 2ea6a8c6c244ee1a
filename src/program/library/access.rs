//! Decides which of a library's files the compiler may read.
//!
//! A folder is shown whole, or in part, which means only the headers that the program includes. It is
//! called mixed if it also holds something which the sandbox hides, such as the tests or the home folder.
//!
//! | The program is | A folder that is not mixed | A mixed folder |
//! |---|---|---|
//! | The user's own | Is shown whole | Is shown in part |
//! | Anyone else's | Is shown in part, as it may hold another problem's answers | Is refused |

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use super::include_lines::has_preprocessor_line;
use crate::language::{Language, has_extension};
use crate::model::UserLibrary;

/// The sandbox has its own versions of these folders, or none.
const KERNEL_FOLDERS: [&str; 3] = ["/dev", "/proc", "/sys"];
/// Libraries keep code in files with these extensions, and in those of the language.
const HEADER_EXTENSIONS: [&str; 6] = ["h", "hpp", "h++", "inc", "inl", "def"];
/// Such a file may be a teacher's solution, so only the user's own programs can include it.
const SOURCE_EXTENSIONS: [&str; 2] = ["c", "cpp"];

/// All paths in this are real paths.
#[derive(Default)]
pub struct Access {
    pub whole_folders: Vec<PathBuf>,
    pub partial_folders: Vec<PathBuf>,
    pub refused_folders: Vec<PathBuf>,
    home: Option<PathBuf>,
    /// The folders that the sandbox hides, other than the home folder.
    hidden: Vec<PathBuf>,
    test_folders: BTreeSet<PathBuf>,
    /// Whether the programs are the user's own.
    is_for_user: bool,
    extensions: Vec<String>,
}

impl Access {
    /// Returns the rules for a library that has no folder yet.
    pub fn new(language: &Language, user: Option<&UserLibrary>, unreadable: &[PathBuf]) -> Self {
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        let mut hidden: Vec<PathBuf> = unreadable.iter().flat_map(std::fs::canonicalize).collect();
        hidden.retain(|folder| Some(folder) != home.as_ref());
        let mut extensions = language.headers.clone();
        extensions.extend(HEADER_EXTENSIONS.map(String::from));
        if user.is_some() {
            extensions.extend_from_slice(language.source_extensions());
            extensions.extend(SOURCE_EXTENSIONS.map(String::from));
        }
        Self {
            home,
            hidden,
            test_folders: user.map(|user| user.test_folders.clone()).unwrap_or_default(),
            is_for_user: user.is_some(),
            extensions,
            ..Self::default()
        }
    }

    /// Adds a folder to the library. It returns false if the compiler may read nothing in it.
    pub fn add_folder(&mut self, folder: &Path) -> bool {
        match (self.is_for_user, self.is_mixed(folder)) {
            (true, false) => self.add_whole_folder(folder),
            (true, true) | (false, false) => self.partial_folders.push(folder.into()),
            (false, true) => {
                self.refused_folders.push(folder.into());
                return false;
            }
        }
        true
    }

    fn add_whole_folder(&mut self, folder: &Path) {
        self.whole_folders.push(folder.into());
        // People collect libraries by links, such as `include/boost`. Any deeper link is followed
        // only to the headers that are named.
        let entries = folder.read_dir().into_iter().flatten().flatten();
        for link in entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink())) {
            if let Ok(target) = link.path().canonicalize()
                && target.is_dir()
                && !self.is_mixed(&target)
                && !is_in_any(&target, &self.hidden)
            {
                self.whole_folders.push(target);
            }
        }
    }

    fn is_mixed(&self, folder: &Path) -> bool {
        let mut private = self.hidden.iter().chain(&self.home).chain(&self.test_folders);
        private.any(|path| path.starts_with(folder)) || is_in_any(folder, &KERNEL_FOLDERS)
    }

    pub fn is_shown_whole(&self, path: &Path) -> bool {
        is_in_any(path, &self.whole_folders)
    }

    /// Returns whether `path`, whose real path is `real`, is in one of the library's folders or is
    /// reached by a link in one.
    pub fn is_in_library(&self, path: &Path, real: &Path) -> bool {
        let is_in_a_folder =
            |path: &Path| self.is_shown_whole(path) || is_in_any(path, &self.partial_folders);
        // After a link, `..` leads somewhere else than the path suggests.
        let plain = without_dots(path);
        is_in_a_folder(real)
            || (is_in_a_folder(&plain) && plain.canonicalize().is_ok_and(|found| found == real))
    }

    /// Returns the content of the file at `real`, if the compiler may read it once it is named.
    pub fn read_header(&self, real: &Path) -> Option<Vec<u8>> {
        let read = || std::fs::read(real).ok();
        if self.is_shown_whole(real) {
            return read();
        }
        // A library may lie inside a hidden folder, but a link must not lead into one.
        let is_hidden = is_in_any(real, &self.hidden) && !is_in_any(real, &self.partial_folders);
        if is_in_any(real, &KERNEL_FOLDERS) || (is_hidden && !self.is_for_user) {
            return None;
        }
        if real.extension().is_some() {
            return has_extension(real, &self.extensions).then(read)?;
        }
        // Libraries have headers without an extension, but so do tests and private files.
        if self.test_folders.contains(real.parent()?) {
            return None;
        }
        let holds_home =
            |folder: &Path| self.home.as_ref().is_none_or(|home| home.starts_with(folder));
        let is_in_a_project = self.is_for_user
            && self
                .partial_folders
                .iter()
                .any(|folder| real.starts_with(folder) && !holds_home(folder));
        read().filter(|text| !text.contains(&0) && (is_in_a_project || has_preprocessor_line(text)))
    }
}

fn is_in_any(path: &Path, folders: &[impl AsRef<Path>]) -> bool {
    folders.iter().any(|folder| path.starts_with(folder))
}

/// Resolves `.` and `..` as if the path had no links.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = result.pop(),
            _ => result.push(part),
        }
    }
    result
}
