//! The library that one program is built with.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::access::{Access, without_dots};
use super::include_lines::{HeaderName, header_names};
use super::scan::{Scan, ScanResult};
use super::search_path::{SearchEntry, search_entries};
use crate::language::{Language, include_flags};
use crate::model::{Digest, UserLibrary};
use crate::submission::SourceTree;

/// Each header that only the compiler can name costs one more compilation.
const MAX_REQUESTED_HEADERS: usize = 8;

/// The default has no folders, and changes nothing in a build.
#[derive(Default)]
pub struct Library {
    entries: Vec<SearchEntry>,
    access: Access,
    is_for_user: bool,
    /// For a program of one source, the folder on this machine that its tree was copied from.
    source_folder: Option<PathBuf>,
    /// The names that the compiler has asked for and that no line spells out, as a macro made them.
    requested: Mutex<BTreeSet<PathBuf>>,
}

/// What one run of the compiler gets of a library.
#[derive(Clone, Default)]
pub struct ShownLibrary {
    pub flags: Vec<OsString>,
    pub readable: Vec<PathBuf>,
    /// The compiler searches these folders, but may read only those files in them that are `readable`.
    pub searchable: Vec<PathBuf>,
    /// Where the sources may look for a header, whether or not one is there.
    pub searched_paths: Vec<PathBuf>,
    /// It covers the flags, what is readable, and the content of every header that the sources may include. It is
    /// `None` if nothing is shown.
    pub digest: Option<Digest>,
}

impl Library {
    /// `configured` are the language's flags in `languages.yaml`, and `unreadable` are the folders
    /// that the sandbox hides from the compiler.
    pub fn new(
        language: &Language,
        configured: &[String],
        user: Option<&UserLibrary>,
        source_folder: Option<PathBuf>,
        unreadable: &[PathBuf],
    ) -> Self {
        let mut entries = search_entries(language, configured, user);
        let mut access = Access::default();
        if !entries.is_empty() {
            access = Access::new(language, user, unreadable);
            entries.retain(|entry| !entry.kind.is_folder() || access.add_folder(&entry.path));
        }
        let requested = Mutex::default();
        Self { entries, access, is_for_user: user.is_some(), source_folder, requested }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Returns whether the program is the user's own, in `run`, `exec` or `stress`.
    pub fn is_for_user(&self) -> bool {
        self.is_for_user
    }

    /// Removes the flags that `ShownLibrary::flags` replaces. What is left is the same in every
    /// folder, and so is the key of a precompiled header.
    pub fn remove_own_flags(&self, flags: &mut Vec<String>) {
        for (flag, words) in include_flags(flags).into_iter().rev() {
            if self.entries.iter().any(|entry| entry.flag.as_ref() == Some(&flag)) {
                flags.drain(words);
            }
        }
    }

    /// Returns the first of the files that flags put before the source.
    pub fn first_forced_file(&self) -> Option<&Path> {
        self.forced_files().next()
    }

    fn forced_files(&self) -> impl Iterator<Item = &Path> {
        let files = self.entries.iter().filter(|entry| !entry.kind.is_folder());
        files.map(|entry| entry.path.as_path())
    }

    /// Returns the tree as the compiler is to get it, and what it needs of the library for that.
    pub fn for_tree(&self, tree: &SourceTree, language: &Language) -> (SourceTree, ShownLibrary) {
        let mut new_tree = tree.clone();
        if self.is_empty() {
            return (new_tree, ShownLibrary::default());
        }
        let mut scan = Scan::new(&self.entries, &self.access);
        for file in self.forced_files() {
            if file.is_absolute() {
                scan.add_named_file(file);
            } else {
                scan.look_for(&HeaderName::new(file, true));
            }
        }
        for name in self.requested.lock().iter() {
            scan.look_for(&HeaderName::new(name, true));
        }
        for (name, text) in &mut new_tree.files {
            self.use_real_paths(name, text, tree, language);
            for header in header_names(text) {
                scan.look_for(&header);
            }
        }
        (new_tree, self.show(&scan.finish(), self.entries.iter()))
    }

    /// Takes note of a header that a compiler missed when it had `shown`. It returns whether `for_tree`
    /// will now show more.
    pub fn request(&self, name: &Path, shown: &ShownLibrary) -> bool {
        let mut scan = Scan::new(&self.entries, &self.access);
        scan.look_for(&HeaderName::new(name, true));
        let adds_a_file =
            scan.finish().single_files.iter().any(|file| !shown.readable.contains(file));
        let mut requested = self.requested.lock();
        adds_a_file && requested.len() < MAX_REQUESTED_HEADERS && requested.insert(name.into())
    }

    /// Returns the names under which the library's folders offer the file at `path`.
    pub(super) fn names_of<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a str> {
        let folders = self.entries.iter().filter(|entry| entry.kind.is_folder());
        folders.filter_map(|entry| path.strip_prefix(&entry.path).ok()?.to_str())
    }

    /// Returns what the compiler needs to precompile `header`, which is nothing unless the library has
    /// its own version of it. That has a digest of its files alone, which other folders in the flags
    /// do not change. It returns `None` if the library's version must not be precompiled.
    pub fn for_precompiling(&self, header: &str) -> Option<ShownLibrary> {
        let found = self.scan_names([header]);
        if found.headers.is_empty() {
            return Some(ShownLibrary::default());
        }
        let shown = self.show(&found, self.entries.iter().filter(|entry| entry.kind.is_folder()));
        // The effect of such a pragma would not last beyond the precompiled header.
        (!found.has_code_pragma).then(|| ShownLibrary { digest: Some(found.digest()), ..shown })
    }

    /// Returns the library's headers that these names in angle brackets lead to.
    pub(super) fn scan_names<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> ScanResult {
        let mut scan = Scan::new(&self.entries, &self.access);
        for name in names {
            scan.look_for(&HeaderName::new(name.as_ref(), false));
        }
        scan.finish()
    }

    pub(super) fn access(&self) -> &Access {
        &self.access
    }

    pub(super) fn source_folder(&self) -> Option<&Path> {
        self.source_folder.as_deref()
    }

    fn show<'a>(
        &self,
        found: &ScanResult,
        entries: impl Iterator<Item = &'a SearchEntry>,
    ) -> ShownLibrary {
        let flags: Vec<OsString> = entries
            .flat_map(|entry| [entry.kind.option().into(), entry.path.clone().into()])
            .collect();
        let mut readable = self.access.whole_folders.clone();
        readable.sort();
        readable.extend(found.single_files.iter().cloned());
        let paths: Vec<_> = readable.iter().map(|path| path.as_os_str()).collect();
        let digest = Some(Digest::of_key(&(&flags, paths, found.digest())));
        ShownLibrary {
            flags,
            readable,
            searchable: self.access.partial_folders.clone(),
            searched_paths: found.searched.clone(),
            digest,
        }
    }

    /// The compiler works on a copy of the source, so `"../lib/dsu.h"` would lead nowhere. And the copy
    /// of a header beside the source would be a second file to `#pragma once`. So where a name in
    /// quotes leads from the original into the library, this puts the absolute path in its place.
    fn use_real_paths(
        &self,
        name: &Path,
        text: &mut Vec<u8>,
        tree: &SourceTree,
        language: &Language,
    ) {
        let Some((top, folder)) = self.source_folder.as_ref().zip(name.parent()) else { return };
        let mut replacements = Vec::new();
        for header in header_names(text) {
            let Some(operand) = header.operand.filter(|_| header.is_quoted) else { continue };
            let path = top.join(folder).join(header.name);
            let plain = without_dots(&path);
            let Ok(real) = path.canonicalize() else { continue };
            if !real.is_file() || !self.access.is_in_library(&path, &real) {
                continue;
            }
            let Some(content) = self.access.read_header(&real) else { continue };
            // The tree may have the problem's own file of that name, or one in another encoding.
            let copy = plain.strip_prefix(top).ok().and_then(|name| tree.files.get(name));
            if copy.is_some_and(|copy| *copy != content || language.is_source(&plain)) {
                continue;
            }
            let is_same_file = plain.canonicalize().is_ok_and(|found| found == real);
            let written = if is_same_file { plain } else { real };
            let written = written.into_os_string().into_encoded_bytes();
            if !written.contains(&b'"') && !written.contains(&b'\n') {
                replacements.push((operand, written));
            }
        }
        for (operand, written) in replacements.into_iter().rev() {
            text.splice(operand, written);
        }
    }
}
