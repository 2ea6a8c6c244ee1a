//! The types that every other module uses: limits, verdicts, results, events and errors.

mod cancellation;
mod check_result;
mod data;
mod digest;
mod error;
mod event;
mod limits;
mod location;
mod printable;
mod redact;
mod result;
mod source;
mod text;
pub mod units;
mod verdict;

pub use cancellation::Cancellation;
pub use check_result::{CheckResult, DiffRow, DiffSide};
pub use data::{Data, Spool};
pub use digest::Digest;
pub use error::{Context, Diagnostic, Error, Result};
pub use event::{Activity, Event, EventSink, Stage};
pub use limits::Limits;
pub use location::{Location, Span};
pub use printable::{count_of, printable, printable_lines, printable_path, truncated};
pub use redact::{JUDGE_ERROR_NOTICE, Viewer, redact};
pub use result::{
    Compilation, Excerpt, FailureDetails, GroupResult, SubmissionResult, TestResult, Usage,
};
pub use source::{BuildRules, Constants, ProgramPath, Source};
pub use text::{decode_text, is_blank};
pub use verdict::Verdict;
