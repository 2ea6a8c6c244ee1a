//! Explains why one test failed, in no more than one screen. The report of `check` is here too,
//! because it shows the same diff.

use std::path::PathBuf;

use super::style::{BOLD, DIM, GREEN, RED, paint, show_verdict};
use super::table;
use super::text::ReportText;
use crate::model::{
    DiffRow, DiffSide, Excerpt, FailureDetails, Judgement, TestResult, Verdict, printable,
    printable_lines, printable_path,
};

/// Only this many lines of stderr are shown beside a diff, notes or a transcript, which need the
/// room more. The report of `run` chooses a number of its own.
const MAX_STDERR_LINES_WITH_DETAILS: usize = 2;
pub(super) const MAX_TRANSCRIPT_LINES: usize = 8;

/// Returns the report of `check`.
pub fn checked(checked: &Judgement) -> String {
    let message = if checked.verdict == Verdict::Accepted && checked.message.is_empty() {
        checked.verdict.meaning()
    } else {
        &checked.message
    };
    let mut report = ReportText::default();
    report.line(format!("{} {message}", show_verdict(checked.verdict)));
    report.lines("  ", diff_lines(&checked.diff));
    report.lines("  ", &checked.notes);
    report.into_string()
}

/// Returns the explanation of a test as a text of its own.
pub fn test_explanation(test: &TestResult) -> String {
    let mut report = ReportText::default();
    explain_test(&mut report, test);
    report.into_string()
}

/// Adds the explanation of a test to `report`, under the test's name.
pub fn explain_test(report: &mut ReportText, test: &TestResult) {
    explain_with_title(report, &title("test", &test.name), test);
}

/// Returns the name of a test or a group after its `kind`, unless it is one like `hidden test 2`.
pub(super) fn title(kind: &str, name: &str) -> String {
    let name = printable(name);
    if name.starts_with(&format!("hidden {kind} ")) { name } else { format!("{kind} {name}") }
}

/// Adds a test's verdict and message to `report`, and then the details of its failure.
pub fn explain_with_title(report: &mut ReportText, title: &str, test: &TestResult) {
    let stderr_lines = test.failure.as_deref().map_or(0, usual_stderr_lines);
    explain(report, title, test, stderr_lines);
}

/// Like `explain_test`, with up to `stderr_lines` lines of stderr whatever else is shown.
pub(super) fn explain_with_stderr_lines(
    report: &mut ReportText,
    test: &TestResult,
    stderr_lines: usize,
) {
    explain(report, &title("test", &test.name), test, stderr_lines);
}

/// Adds a test's verdict, its message and its hint, and of a failure the input, the diff and the
/// notes. `input` is shown in place of the failure's own excerpt.
pub(super) fn add_cause(
    report: &mut ReportText,
    title: &str,
    test: &TestResult,
    input: Option<&Excerpt>,
) {
    report.line(format!("{} {}: {}", show_verdict(test.verdict), paint(BOLD, title), test.message));
    if let Some(hint) = &test.hint {
        let lines: Vec<String> =
            printable_lines(hint.as_bytes()).lines().map(String::from).collect();
        add_labelled_lines(report, "hint", &lines);
    }
    let Some(failure) = &test.failure else { return };
    add_labelled_lines(report, "input", &input_lines(input.unwrap_or(&failure.input)));
    report.lines("  ", diff_lines(&failure.diff));
    add_labelled_lines(report, "", &failure.notes);
}

fn explain(report: &mut ReportText, title: &str, test: &TestResult, stderr_lines: usize) {
    add_cause(report, title, test, None);
    let Some(failure) = &test.failure else { return };
    if let Some(transcript) = &failure.transcript {
        let conversation = test.log.as_ref().and_then(|log| log.conversation.as_ref());
        let is_replay = !conversation.is_some_and(|recorded| recorded.is_from_judged_run);
        let heading = match (transcript.is_empty(), is_replay) {
            (true, true) => "in a replay, neither side wrote anything",
            (true, false) => "neither side wrote anything",
            (false, true) => "the end of the conversation, from a replay:",
            (false, false) => "the end of the conversation:",
        };
        report.line(paint(DIM, format!("  {heading}")));
        report.lines("  ", &transcript[transcript.len().saturating_sub(MAX_TRANSCRIPT_LINES)..]);
    }
    add_stderr(report, &failure.stderr, stderr_lines);
}

/// The files that hold the whole of what a report shows only in part.
#[derive(Clone, Default)]
pub struct SavedFiles {
    pub output: Option<PathBuf>,
    pub input: Option<PathBuf>,
    pub stderr: Option<PathBuf>,
    pub debug_report: Option<PathBuf>,
}

impl SavedFiles {
    /// Returns a line for each file, which says where it is.
    pub fn describe(&self) -> String {
        let mut report = ReportText::default();
        for (what, path) in [
            ("the whole output", &self.output),
            ("the whole input", &self.input),
            ("stderr", &self.stderr),
            ("the full report", &self.debug_report),
        ] {
            if let Some(path) = path {
                report.line(paint(DIM, format!("  {what} is saved in {}", printable_path(path))));
            }
        }
        report.into_string()
    }
}

/// Returns whether the explanation of a failure leaves out some of stderr.
pub fn is_stderr_cut(failure: &FailureDetails) -> bool {
    is_stderr_longer_than(failure, usual_stderr_lines(failure))
}

pub(super) fn is_stderr_longer_than(failure: &FailureDetails, lines: usize) -> bool {
    failure.stderr.is_cut() || failure.stderr.lines.len() > lines
}

/// Returns how many lines of the excerpt of stderr there is room for.
fn usual_stderr_lines(failure: &FailureDetails) -> usize {
    let has_other_details =
        !failure.diff.is_empty() || !failure.notes.is_empty() || failure.transcript.is_some();
    if has_other_details { MAX_STDERR_LINES_WITH_DETAILS } else { usize::MAX }
}

/// Adds the last lines of stderr. The label ends in an ellipsis if earlier lines are left out.
fn add_stderr(report: &mut ReportText, stderr: &Excerpt, max_lines: usize) {
    let left_out = stderr.lines.len().saturating_sub(max_lines);
    let label = if stderr.complete && left_out == 0 { "stderr" } else { "stderr…" };
    add_labelled_lines(report, label, &stderr.lines[left_out..]);
}

/// Adds lines with a margin, which holds `label` beside the first of them.
pub(super) fn add_labelled_lines(report: &mut ReportText, label: &str, lines: &[String]) {
    for (index, line) in lines.iter().enumerate() {
        let label = if index == 0 { label } else { "" };
        report.line(format!("  {}  {line}", paint(DIM, format!("{label:>8}"))));
    }
}

fn input_lines(input: &Excerpt) -> Vec<String> {
    let mut lines = input.lines.clone();
    match lines.last_mut() {
        None => lines.push(paint(DIM, "(empty)")),
        Some(last) if !input.complete => last.push_str(&paint(DIM, "  (and more lines)")),
        Some(_) => {}
    }
    lines
}

fn diff_lines(diff: &[DiffRow]) -> Vec<String> {
    let mut rows = Vec::new();
    for row in diff {
        let (label, style) = match row.side {
            DiffSide::Both => ("", DIM),
            DiffSide::Answer => ("expected", GREEN),
            DiffSide::Output => ("got", RED),
        };
        let text = format!("{} {}", paint(DIM, "|"), paint(style, &row.text));
        rows.push(vec![paint(style, format!("{label:>8}")), paint(DIM, row.line), text]);
    }
    table::align(">><", &rows)
}
