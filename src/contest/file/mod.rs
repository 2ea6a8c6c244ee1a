//! Reads a contest's folder, which is in our own format or in that of DOMjudge and BAPCtools.

mod contents;
mod foreign;
mod foreign_problems;
mod length;
mod moment;
mod names;
mod native;
mod problem_list;
mod read;
mod schedule;

pub use contents::{ContestFile, ListedProblem};
pub use length::{Length, show_length};
pub use moment::show_moment;
pub use read::{contest_folder, contest_id, read_contest};
