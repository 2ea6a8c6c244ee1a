//! Grades a class. It reads the download (`download/`), selects each student's program for each
//! problem (`programs.rs`), judges those that have changed (`cached_judge.rs`, `store.rs`), applies
//! the teacher's configuration (`student_run.rs`), and adds up the gradebook (`run.rs`). The
//! programs are run by a `JudgingBackend` (`backend.rs`), on this machine or on workers.

pub mod backend;
mod cached_judge;
mod class;
mod concurrency;
mod config;
mod corrections;
mod download;
mod edited_file;
mod feedback_archive;
pub mod gradebook;
mod handed_in;
mod listing;
pub mod local_backend;
mod matched_program;
mod matches;
mod output_folder;
mod preview;
mod programs;
mod review;
mod roster;
mod run;
mod run_review;
mod settle;
mod store;
mod stored_result;
mod student_report;
mod student_run;
mod timing;
mod unmatched;
mod upload_file;
mod versioned_file;

pub use class::{Class, ClassProblem};
pub use config::{ConfiguredProblem, GradingConfig, Placed};
pub use download::{Ungraded, parse_layout};
#[cfg(feature = "server")]
pub use download::{participant_folder, submission_folder};
pub use edited_file::keep_if_edited;
pub use feedback_archive::write_feedback_archive;
pub use handed_in::programs_in_download;
pub use matched_program::MatchedProgram;
pub use matches::StudentMatches;
pub use output_folder::{INDEX, SPREADSHEET};
pub use preview::{Preview, preview};
pub use roster::Roster;
#[cfg(feature = "server")]
pub use roster::{AccountNames, NameColumn, read_account_names};
pub use run::{GradingOutcome, grade};
pub use settle::ReviewNote;
pub use student_report::{ProblemReport, StudentReport};
pub use upload_file::write_upload;
