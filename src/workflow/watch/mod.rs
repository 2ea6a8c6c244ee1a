//! Tells `run --watch` when to run again.
//!
//! `files.rs` lists what a run depends on, `watcher.rs` has the system report changes near those
//! files, and `pending.rs` decides when a save is complete.

mod files;
mod headers;
mod inputs;
mod pending;
mod watcher;

pub use files::WatchedFiles;
pub use headers::{has_changed_since, users_headers};
pub use inputs::{add_problem, add_program, add_searched_paths};
pub use pending::PendingChanges;
pub use watcher::{Change, ChangeKind, FolderWatcher};
