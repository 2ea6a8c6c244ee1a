//! What `run --watch` prints around the report of each run.

use std::path::Path;

use super::failure::test_explanation;
use super::style::{BOLD, DIM, paint};
use crate::model::{TestResult, printable_path};

/// Returns the line that separates a run from the one before. `cause` is a file that has changed.
pub fn run_heading(number: u64, cause: Option<&Path>) -> String {
    let cause = cause.map(|file| format!(": {} changed", printable_path(file)));
    let title = format!("==== run {number}{} ====", cause.unwrap_or_default());
    let gap = if number > 1 { "\n" } else { "" };
    format!("{gap}{}\n", paint(BOLD, title))
}

/// Returns the explanation of a failed test, for a run that has not finished.
pub fn early_failure(test: &TestResult) -> String {
    format!("{}{}\n", test_explanation(test), paint(DIM, "the other tests are still running"))
}

pub fn run_cancelled() -> String {
    paint(DIM, "cancelled, as a file has changed") + "\n"
}

pub fn waiting_for_changes() -> String {
    paint(DIM, "watching for changes; Ctrl-C stops") + "\n"
}
