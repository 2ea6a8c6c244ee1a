//! The vocabulary that every other part shares.

mod data;
mod error;
mod event;
mod interrupt;
mod limits;
mod printable;
mod result;
mod source;
mod text;
pub mod units;
mod verdict;

pub use data::{Data, Spool};
pub use error::{Context, Diagnostic, Error, Location, Result, Span};
pub use event::{Event, EventSink};
pub use interrupt::Cancellation;
pub use limits::Limits;
pub use printable::{count_of, printable, printable_lines, truncated};
pub use result::{
    CheckResult, DiffRow, DiffSide, Excerpt, FailureDetails, GroupResult, SubmissionResult,
    TestResult, Usage,
};
pub use source::{BuildRules, Constants, ProgramPath, Source};
pub use text::{decode_text, is_blank};
pub use verdict::Verdict;
