//! The types that every other module uses: limits, verdicts, results, events and errors.

mod cancellation;
mod data;
mod debug_finding;
mod digest;
mod error;
mod event;
mod feedback;
mod judgement;
mod limits;
mod location;
mod printable;
mod program_spec;
mod redact;
mod result;
mod scoring;
mod test_log;
mod text;
pub mod units;
mod user_library;
#[cfg(feature = "server")]
mod user_name;
pub mod utf8;
mod verdict;
mod written_time;

pub use cancellation::Cancellation;
pub use data::{Data, Spool};
pub use debug_finding::{DebugFinding, SourceLine};
pub use digest::Digest;
pub use error::{Context, Diagnostic, Error, Result};
pub use event::{Activity, Event, EventSink, Stage};
pub use feedback::Feedback;
pub use judgement::{DiffRow, DiffSide, Judgement};
pub use limits::Limits;
pub use location::{Location, Span};
pub use printable::{
    count_of, from_current_folder, printable, printable_lines, printable_name, printable_path,
    truncated,
};
pub use program_spec::{
    BuildMode, BuildRules, Constants, ProblemFolders, ProgramPath, ProgramSpec,
    has_source_extension, source_link,
};
pub use redact::{JUDGE_ERROR_NOTICE, Viewer, redact};
#[cfg(feature = "server")]
pub use redact::{keep_only_samples, redact_test, round_hidden_usage};
pub use result::{
    Compilation, Excerpt, FailureDetails, GroupResult, RunData, SampleSecrets, SubmissionResult,
    TestResult, Usage,
};
pub use scoring::{GroupRules, ScoringRules};
pub use test_log::{Conversation, LongText, TestLog};
pub use text::{decode_text, is_blank};
pub use user_library::UserLibrary;
#[cfg(feature = "server")]
pub use user_name::{UserName, name_key};
pub use verdict::Verdict;
pub use written_time::WrittenTime;
