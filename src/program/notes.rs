//! What builds record for a job that will build the same program again after each edit.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use super::library::Library;
use super::toolchain::Toolchain;
use crate::language::Language;
use crate::submission::SourceTree;

#[derive(Default)]
pub struct BuildNotes {
    headers: Mutex<BTreeSet<PathBuf>>,
    postponed: Mutex<Vec<PostponedWork>>,
}

/// A precompilation that a build has left for later, so that its own result comes sooner.
pub struct PostponedWork {
    pub(super) language: Language,
    pub(super) toolchains: Vec<Toolchain>,
    pub(super) tree: SourceTree,
    pub(super) unreadable: Vec<PathBuf>,
    pub(super) library: Option<Arc<Library>>,
}

impl BuildNotes {
    /// Returns the absolute paths of the headers that a compiler has named, whether they exist or
    /// not. It leaves out those that were given to the compiler without its asking.
    pub fn take_headers(&self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut self.headers.lock())
    }

    pub fn take_postponed(&self) -> Vec<PostponedWork> {
        std::mem::take(&mut self.postponed.lock())
    }

    pub(super) fn add_headers(&self, paths: impl IntoIterator<Item = PathBuf>) {
        self.headers.lock().extend(paths);
    }

    pub(super) fn postpone(&self, work: PostponedWork) {
        self.postponed.lock().push(work);
    }
}
