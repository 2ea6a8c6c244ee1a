//! Collects the changes that have not been acted on yet, and decides when their files are complete.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::watcher::{Change, ChangeKind};

/// The events of one save arrive within this time of each other.
const AFTER_SAVE: Duration = Duration::from_millis(2);
/// An editor that has removed or emptied a file gets this long to write it again.
const AFTER_REMOVAL: Duration = Duration::from_millis(300);
/// A file that is never closed counts as complete once it has not been written to for this long.
const AFTER_WRITE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct PendingChanges {
    /// For each changed file that a run reads, when it counts as complete.
    files: HashMap<PathBuf, Instant>,
    last_file: Option<PathBuf>,
    /// When to load the problem again, because of a change that may not matter.
    reload: Option<Instant>,
}

impl PendingChanges {
    /// Adds a change to a file that a run reads.
    pub fn add_file(&mut self, Change { path, kind }: Change) {
        let is_empty = || path.metadata().is_ok_and(|file| file.len() == 0);
        let wait = match kind {
            ChangeKind::Saved if !is_empty() => AFTER_SAVE,
            ChangeKind::Saved | ChangeKind::Other => AFTER_REMOVAL,
            ChangeKind::Writing => AFTER_WRITE,
        };
        self.files.insert(path.clone(), Instant::now() + wait);
        self.last_file = Some(path);
    }

    /// Adds a change that may have brought a new file, such as a test. The wait lets an input's
    /// answer arrive too.
    pub fn add_other(&mut self) {
        self.reload.get_or_insert_with(|| Instant::now() + AFTER_REMOVAL);
    }

    /// Returns when to act on the changes, if there are any.
    pub fn due(&self) -> Option<Instant> {
        self.files.values().copied().max().or(self.reload)
    }

    /// Returns the file that changed last, if a file that a run reads has changed.
    pub fn last_file(&self) -> Option<&Path> {
        self.last_file.as_deref()
    }
}
