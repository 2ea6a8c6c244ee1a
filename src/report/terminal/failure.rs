//! Explains one failed test, within one screen.

use super::{BOLD, DIM, GREEN, Page, RED, paint, table, verdict};
use crate::model::{
    CheckResult, DiffRow, DiffSide, Excerpt, FailureDetails, TestResult, Verdict, printable,
};

/// Lines of stderr beside a diff, which needs the room more.
const STDERR_BESIDE_DIFF: usize = 2;

/// Lines under a label in the margin.
fn section(page: &mut Page, label: &str, lines: &[String]) {
    for (index, line) in lines.iter().enumerate() {
        let label = if index == 0 { label } else { "" };
        page.line(format!("  {}  {line}", paint(DIM, format!("{label:>8}"))));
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
    let row = |row: &DiffRow| {
        let (label, style) = match row.side {
            DiffSide::Both => ("", DIM),
            DiffSide::Answer => ("expected", GREEN),
            DiffSide::Output => ("got", RED),
        };
        let text = format!("{} {}", paint(DIM, "|"), paint(style, &row.text));
        vec![paint(style, format!("{label:>8}")), paint(DIM, row.line), text]
    };
    table::align(">><", &diff.iter().map(row).collect::<Vec<_>>())
}

pub fn explain(page: &mut Page, test: &TestResult) {
    explain_as(page, &format!("test {}", printable(&test.name)), test);
}

pub fn explained(test: &TestResult) -> String {
    let mut page = Page::default();
    explain(&mut page, test);
    page.0
}

pub fn explain_as(page: &mut Page, title: &str, test: &TestResult) {
    page.line(format!("{} {}: {}", verdict(test.verdict), paint(BOLD, title), test.message));
    let Some(FailureDetails { input, diff, notes: details, stderr, transcript, .. }) =
        test.failure.as_deref()
    else {
        return;
    };
    section(page, "input", &input_lines(input));
    page.lines("  ", diff_lines(diff));
    section(page, "", details);
    if let Some(lines) = transcript {
        let what = if lines.is_empty() {
            "in a replay, neither side wrote anything"
        } else {
            "the end of the conversation, from a replay:"
        };
        page.line(paint(DIM, format!("  {what}")));
        page.lines("  ", lines);
    }
    let room = if diff.is_empty() && details.is_empty() && transcript.is_none() {
        usize::MAX
    } else {
        STDERR_BESIDE_DIFF
    };
    let hidden = stderr.lines.len().saturating_sub(room);
    section(
        page,
        if stderr.complete && hidden == 0 { "stderr" } else { "stderr…" },
        &stderr.lines[hidden..],
    );
}

pub fn checked(checked: &CheckResult) -> String {
    let mut page = Page::default();
    let is_plain = checked.verdict == Verdict::Accepted && checked.message.is_empty();
    page.line(format!(
        "{} {}",
        verdict(checked.verdict),
        if is_plain { checked.verdict.meaning() } else { &checked.message }
    ));
    page.lines("  ", diff_lines(&checked.diff));
    page.lines("  ", &checked.notes);
    page.0
}
