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
pub use error::{Context, Diagnostic, Error, Location, Place, Result};
pub use event::{Event, Sink};
pub use interrupt::Interrupt;
pub use limits::Limits;
pub use printable::{clipped, printable, printable_lines, quantity};
pub use result::{
    Checked, DiffRow, Evidence, Excerpt, GroupResult, Side, SubmissionResult, TestResult, Usage,
};
pub use source::{BuildRules, Constants, Files, Source};
pub use text::{decode_text, is_blank};
pub use verdict::Verdict;
