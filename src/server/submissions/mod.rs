//! Submissions, and what a caller may see of them.
//!
//! A submission points at its current judging, so it has exactly one current result. All of its
//! judgings, those of rejudges included, are listed in the table `submission_judgings`.

mod accept;
mod contest_rules;
mod documents;
mod events;
mod request;
mod result;
pub mod result_schema;
mod source_file;
mod store;
mod visible;

pub use accept::accept;
pub use documents::{HistoryEntry, SubmissionDocument, visible_result};
pub use events::event_reply;
pub use request::{File, NewSubmission, Request};
pub use source_file::SourceFile;
pub use store::{Filter, Row, find, history, parse_files, record_judgings};
pub use visible::{find_visible, list, upcoming_prefixes};
