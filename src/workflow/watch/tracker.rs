//! Keeps watch over the files that a run reads, and collects their changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::files::WatchedFiles;
use super::headers::{has_changed_since, users_headers};
use super::pending::PendingChanges;
use super::watcher::{Change, ChangeKind, FolderWatcher};
use crate::model::{Diagnostic, Event, EventSink};

pub struct ChangeTracker {
    /// The files that are known without building anything. After setting this, call `watch_folders`.
    pub files: WatchedFiles,
    pub pending: PendingChanges,
    /// The paths at which builds have looked for headers.
    headers: WatchedFiles,
    /// Without it, only `poll` finds changes.
    watcher: Option<FolderWatcher>,
    events: EventSink,
}

impl ChangeTracker {
    /// `listener` is called on another thread, and must get each change to `note`.
    pub fn new(listener: impl Fn(Change) + Send + 'static, events: EventSink) -> Self {
        Self {
            files: WatchedFiles::default(),
            pending: PendingChanges::default(),
            headers: WatchedFiles::default(),
            watcher: FolderWatcher::new(listener).inspect_err(|error| warn(&events, error)).ok(),
            events,
        }
    }

    /// Adds a change to `pending` if it may matter. Returns whether a run reads the file.
    pub fn note(&mut self, change: Change) -> bool {
        let is_header_or_its_folder = self.headers.may_depend_on(&change.path);
        if self.files.has_file(&change.path) || is_header_or_its_folder {
            self.pending.add_file(change);
            return true;
        }
        // A log that is being written, such as our own output, must not cause constant reloading.
        if change.kind != ChangeKind::Writing && self.files.may_depend_on(&change.path) {
            self.pending.add_other();
        }
        false
    }

    /// Returns a change that the system has not reported, if there is one.
    pub fn poll(&self) -> Option<Change> {
        let path = self.files.first_changed().or_else(|| self.headers.first_changed())?;
        Some(Change { path: path.into(), kind: ChangeKind::Other })
    }

    /// Returns the changes so far, for a caller that is about to read all the files again.
    pub fn take_pending(&mut self) -> PendingChanges {
        self.headers.update_stamps();
        std::mem::take(&mut self.pending)
    }

    pub fn headers(&self) -> BTreeSet<PathBuf> {
        self.headers.paths().map(PathBuf::from).collect()
    }

    /// Watches `headers` in place of the earlier ones. If one of them was saved after `build_start`
    /// while it was not yet watched, it returns that change.
    pub fn set_headers(
        &mut self,
        headers: BTreeSet<PathBuf>,
        build_start: SystemTime,
    ) -> Option<Change> {
        let before = std::mem::replace(&mut self.headers, users_headers(headers));
        self.watch_folders();
        let is_new = |path: &&Path| !before.has_file(path) && !self.files.has_file(path);
        let mut new = self.headers.paths().filter(is_new);
        let saved = new.find(|path| has_changed_since(path, build_start))?;
        Some(Change { path: saved.into(), kind: ChangeKind::Other })
    }

    /// Watches the folders of all the files. Returns whether any of them was not watched before.
    pub fn watch_folders(&mut self) -> bool {
        let Some(watcher) = &mut self.watcher else { return false };
        let mut folders = self.files.folders_to_watch();
        folders.extend(self.headers.folders_to_watch());
        watcher.watch_only(&folders).unwrap_or_else(|error| {
            warn(&self.events, &error);
            self.watcher = None;
            false
        })
    }
}

fn warn(events: &EventSink, error: &notify::Error) {
    let message =
        format!("saves are only noticed once a second, as files cannot be watched: {error}");
    events(Event::warning(Diagnostic::new(message)));
}
