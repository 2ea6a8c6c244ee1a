//! Grades a class. It reads the download (`download/`), selects each student's program for each
//! problem (`class.rs`), judges those that have changed (`cached_judge.rs`, `store.rs`), and adds up
//! the gradebook (`run.rs`, `gradebook.rs`).

mod cached_judge;
mod class;
mod download;
pub mod gradebook;
mod matches;
mod output_folder;
mod preview;
mod run;
mod store;
mod stored_result;
mod student_report;
mod versioned_file;

pub use class::{Class, ClassProblem};
pub use download::Ungraded;
pub use matches::{MatchedProgram, StudentMatches};
pub use output_folder::{INDEX, SPREADSHEET};
pub use preview::{Preview, preview};
pub use run::{Graded, grade};
pub use student_report::{ProblemReport, StudentReport};
