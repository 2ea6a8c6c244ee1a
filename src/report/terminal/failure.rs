//! Explains why one test failed, in no more than one screen. The report of `check` is here too,
//! because it shows the same diff.

use super::style::{BOLD, DIM, GREEN, RED, paint, show_verdict};
use super::table;
use super::text::ReportText;
use crate::model::{
    CheckResult, DiffRow, DiffSide, Excerpt, FailureDetails, TestResult, Verdict, printable,
};

/// Only this many lines of stderr are shown beside a diff, notes or a transcript, which need the
/// room more.
const MAX_STDERR_LINES_WITH_DETAILS: usize = 2;

/// Returns the report of `check`.
pub fn checked(checked: &CheckResult) -> String {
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
    explain_with_title(report, &format!("test {}", printable(&test.name)), test);
}

/// Adds a test's verdict and message to `report`, and then the details of its failure.
pub fn explain_with_title(report: &mut ReportText, title: &str, test: &TestResult) {
    report.line(format!("{} {}: {}", show_verdict(test.verdict), paint(BOLD, title), test.message));
    let Some(failure) = &test.failure else { return };
    add_labelled_lines(report, "input", &input_lines(&failure.input));
    report.lines("  ", diff_lines(&failure.diff));
    add_labelled_lines(report, "", &failure.notes);
    if let Some(transcript) = &failure.transcript {
        let heading = if transcript.is_empty() {
            "in a replay, neither side wrote anything"
        } else {
            "the end of the conversation, from a replay:"
        };
        report.line(paint(DIM, format!("  {heading}")));
        report.lines("  ", transcript);
    }
    add_stderr(report, failure);
}

/// Adds the last lines of stderr. The label ends in an ellipsis if earlier lines are left out.
fn add_stderr(report: &mut ReportText, failure: &FailureDetails) {
    let has_other_details =
        !failure.diff.is_empty() || !failure.notes.is_empty() || failure.transcript.is_some();
    let max_lines = if has_other_details { MAX_STDERR_LINES_WITH_DETAILS } else { usize::MAX };
    let stderr = &failure.stderr;
    let left_out = stderr.lines.len().saturating_sub(max_lines);
    let label = if stderr.complete && left_out == 0 { "stderr" } else { "stderr…" };
    add_labelled_lines(report, label, &stderr.lines[left_out..]);
}

/// Adds lines with a margin, which holds `label` beside the first of them.
fn add_labelled_lines(report: &mut ReportText, label: &str, lines: &[String]) {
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
