//! Lets workers do the judging of `grade --database`.
//!
//! The grading machine selects each program, and keeps the stored results and the gradebook. Its
//! `QueueBackend` sends each submission that has tests to run as a `GradingTask`, waits for the
//! reply, and removes the judging from the database once the result is in the store.

mod backend;
mod connection;
mod jobs;
mod known_workers;
mod sent_selection;
mod task;
mod toolchains;

pub use backend::QueueBackend;
pub use task::{GradingReply, GradingTask, run};
pub use toolchains::describe_toolchains;
