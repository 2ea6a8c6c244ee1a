//! Reports for people, as text with ANSI styles. The command line strips the styles where they
//! are not wanted. Anything that a user or a program wrote must go through `printable` before it
//! becomes part of a report.

mod diagnostic;
mod doctor;
mod failure;
mod generate;
mod grading;
mod matrix;
mod problems;
mod stress;
mod style;
mod submission;
mod table;
mod text;
mod verify;

pub use diagnostic::{error, note, warning};
pub use doctor::diagnosis;
pub use failure::{checked, test_explanation};
pub use generate::generated;
pub use grading::{graded, preview};
pub use problems::{initialised, listing, problem};
pub use stress::stressed;
pub use submission::{Verbosity, submission};
pub use verify::{verified, verified_summary};
