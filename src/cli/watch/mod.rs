//! `run --watch`.
//!
//! The main thread (`session.rs`) handles one `Message` after another. Each run has a thread and a
//! cancellation of its own (`judging.rs`), and starts from freshly loaded files (`snapshot.rs`).

mod judging;
mod message;
mod session;
mod snapshot;
mod start;

pub use start::watch;
