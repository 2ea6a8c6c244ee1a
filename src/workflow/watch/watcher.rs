//! Has the system report the changes in some folders.
//!
//! Folders are watched and not files, because many editors save by replacing the file.

use std::collections::BTreeSet;
use std::path::PathBuf;

use notify::event::{AccessKind, AccessMode, CreateKind, ModifyKind, RenameMode};
use notify::{Config, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

pub struct Change {
    pub path: PathBuf,
    pub kind: ChangeKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ChangeKind {
    /// The file was created or written to, and has not been closed yet.
    Writing,
    /// The file was closed after writing, or was moved into place.
    Saved,
    /// The file was removed or moved away, or it is not known what happened to it.
    Other,
}

pub struct FolderWatcher(RecommendedWatcher);

impl FolderWatcher {
    /// `listener` is called on another thread. Reading a file is not a change.
    pub fn new(listener: impl Fn(Change) + Send + 'static) -> notify::Result<Self> {
        // Events that are lost, as when the system's queue overflows, need no handling here. The
        // caller also compares the files from time to time.
        let handler = move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            let Some(kind) = kind_of(&event) else { return };
            for path in event.paths {
                listener(Change { path, kind });
            }
        };
        let kinds = EventKindMask::CREATE
            | EventKindMask::REMOVE
            | EventKindMask::MODIFY_DATA
            | EventKindMask::MODIFY_NAME
            | EventKindMask::ACCESS_CLOSE;
        RecommendedWatcher::new(handler, Config::default().with_event_kinds(kinds)).map(Self)
    }

    /// Watches `wanted` and no other folders. Returns whether any of them was not watched before.
    pub fn watch_only(&mut self, wanted: &BTreeSet<PathBuf>) -> notify::Result<bool> {
        // The list leaves out a folder that was removed, even if another now has its name.
        let watched: BTreeSet<PathBuf> =
            self.0.watched_paths()?.into_iter().map(|watch| watch.path).collect();
        for folder in watched.difference(wanted) {
            _ = self.0.unwatch(folder);
        }
        let mut has_new_folder = false;
        for folder in wanted.difference(&watched) {
            match self.0.watch(folder, RecursiveMode::NonRecursive) {
                Ok(()) => has_new_folder = true,
                Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                    return Err(error);
                }
                // The folder has just been removed, or cannot be read.
                Err(_) => {}
            }
        }
        Ok(has_new_folder)
    }
}

fn kind_of(event: &notify::Event) -> Option<ChangeKind> {
    let is_link = || event.paths.iter().any(|path| path.is_symlink());
    Some(match event.kind {
        // Each of the two paths has had an event of its own.
        EventKind::Modify(ModifyKind::Name(RenameMode::Both)) => return None,
        EventKind::Access(AccessKind::Close(AccessMode::Write))
        | EventKind::Modify(ModifyKind::Name(RenameMode::To))
        | EventKind::Create(CreateKind::Folder) => ChangeKind::Saved,
        EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_)) => return None,
        EventKind::Create(_) if is_link() => ChangeKind::Saved,
        // Only Linux reports that a file was closed.
        EventKind::Create(_) | EventKind::Modify(ModifyKind::Data(_))
            if cfg!(target_os = "linux") =>
        {
            ChangeKind::Writing
        }
        _ => ChangeKind::Other,
    })
}
