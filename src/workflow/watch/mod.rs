//! Tells `run --watch` when to run again.
//!
//! `inputs.rs` lists the files that a run depends on, `watcher.rs` has the system report changes near
//! them, and `pending.rs` decides when a save is complete. `tracker.rs` joins the last two.

mod files;
mod headers;
mod inputs;
mod pending;
mod tracker;
mod watcher;

pub use files::WatchedFiles;
pub use inputs::{add_problem, add_program, add_searched_paths};
pub use tracker::ChangeTracker;
pub use watcher::Change;
