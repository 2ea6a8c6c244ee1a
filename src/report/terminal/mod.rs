//! Reports for people, as text with ANSI styles. The command line strips the styles where they
//! are not wanted. Anything that a user or a program wrote must go through `printable` before it
//! becomes part of a report.

mod diagnostic;
mod doctor;
mod exec;
mod export;
mod failure;
mod generate;
mod grading;
mod harden;
mod listen;
mod live_output;
mod matrix;
mod own_run;
mod problems;
mod stress;
mod style;
mod submission;
mod table;
mod text;
mod verify;
mod watch;

pub use diagnostic::{error, note, warning};
pub use doctor::diagnosis;
pub use exec::executed;
pub use export::exported;
pub use failure::{SavedFiles, checked, is_stderr_cut, test_explanation};
pub use generate::generated;
pub use grading::{graded, preview};
pub use harden::hardened;
pub use listen::{listening, received};
pub use live_output::LiveOutput;
pub use own_run::own_run;
pub use problems::{initialised, listing, problem};
pub use stress::stressed;
#[cfg(feature = "server")]
pub use submission::submission_with_hidden_tests;
pub use submission::{Verbosity, submission};
pub use verify::{verified, verified_summary};
pub use watch::{early_failure, run_cancelled, run_heading, waiting_for_changes};
