//! Follows `#include` lines through a library. It reads only the headers that they lead to, so
//! neither the size of the library nor its other files matter.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::access::{Access, without_dots};
use super::include_lines::{HeaderName, has_code_pragma, header_names};
use super::search_path::SearchEntry;
use crate::language::IncludeKind;
use crate::model::Digest;

pub struct Scan<'a> {
    entries: &'a [SearchEntry],
    access: &'a Access,
    /// Every path at which a header was looked for.
    searched: HashSet<OsString>,
    /// The headers that were found, and whose own lines are still to be followed. Each comes with the
    /// real path of the folder that it was found in.
    unread: Vec<(PathBuf, Vec<u8>)>,
    seen: HashSet<(PathBuf, Digest)>,
    result: ScanResult,
}

#[derive(Default)]
pub struct ScanResult {
    /// The path and the digest of each header that was found.
    pub headers: Vec<(PathBuf, Digest)>,
    /// The paths of those that the compiler cannot reach through a folder that is shown whole.
    pub single_files: Vec<PathBuf>,
    /// Every path at which a header was looked for, and the real paths of those that were found.
    pub searched: Vec<PathBuf>,
    pub has_code_pragma: bool,
}

impl ScanResult {
    pub fn digest(&self) -> Digest {
        let headers: Vec<(&OsStr, Digest)> =
            self.headers.iter().map(|(path, digest)| (path.as_os_str(), *digest)).collect();
        Digest::of_key(&headers)
    }
}

impl<'a> Scan<'a> {
    pub fn new(entries: &'a [SearchEntry], access: &'a Access) -> Self {
        let (searched, seen) = (HashSet::new(), HashSet::new());
        Self { entries, access, searched, unread: Vec::new(), seen, result: ScanResult::default() }
    }

    /// Looks for a header that a program names. It must be in the library.
    pub fn look_for(&mut self, header: &HeaderName) {
        for path in self.candidates(header) {
            let real = path.canonicalize();
            // A path that is refused here may still be reached from a header of the library.
            if real.is_ok_and(|real| !self.access.is_in_library(&path, &real)) {
                continue;
            }
            self.try_path(path);
        }
    }

    /// Adds a file that a flag names, whatever its name is and wherever it lies.
    pub fn add_named_file(&mut self, path: &Path) {
        self.searched.insert(path.into());
        self.result.searched.push(path.into());
        if let (Ok(real), Ok(text)) = (path.canonicalize(), std::fs::read(path)) {
            self.add_header(path.into(), real, text);
        }
    }

    /// Follows the lines of the headers that were found. Those are the user's, and so may also name
    /// headers outside the library's folders.
    pub fn finish(mut self) -> ScanResult {
        while let Some((folder, text)) = self.unread.pop() {
            self.result.has_code_pragma |= has_code_pragma(&text);
            for header in header_names(&text) {
                let beside = header.is_quoted.then(|| folder.join(header.name));
                for path in beside.into_iter().chain(self.candidates(&header)) {
                    self.try_path(path);
                }
            }
        }
        self.result
    }

    /// Returns the path in every folder, as `#include_next` goes on after the first that exists.
    fn candidates(&self, header: &HeaderName) -> Vec<PathBuf> {
        let is_searched = |kind: IncludeKind| {
            kind.is_folder() && (header.is_quoted || kind != IncludeKind::QuoteFolder)
        };
        if header.name.is_absolute() {
            return vec![header.name.into()];
        }
        let folders = self.entries.iter().filter(|entry| is_searched(entry.kind));
        folders.map(|entry| entry.path.join(header.name)).collect()
    }

    fn try_path(&mut self, path: PathBuf) {
        if !self.searched.insert(path.clone().into()) {
            return;
        }
        self.result.searched.push(without_dots(&path));
        if path.is_file()
            && let Ok(real) = path.canonicalize()
            && let Some(text) = self.access.read_header(&real)
        {
            self.add_header(path, real, text);
        }
    }

    fn add_header(&mut self, path: PathBuf, real: PathBuf, text: Vec<u8>) {
        let has_link = without_dots(&path) != real;
        if has_link || !self.access.is_shown_whole(&real) {
            self.result.single_files.push(path.clone());
        }
        // If the file itself is a link, the compiler looks beside the link and not beside its target.
        let folder = if has_link {
            path.parent().and_then(|folder| folder.canonicalize().ok())
        } else {
            real.parent().map(PathBuf::from)
        };
        let digest = Digest::of_bytes(&text);
        if let Some(folder) = folder
            && self.seen.insert((folder.clone(), digest))
        {
            self.unread.push((folder, text));
        }
        self.result.headers.push((path, digest));
        self.result.searched.push(real);
    }
}
