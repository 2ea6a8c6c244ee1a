//! Builds the short diff that is shown around the first difference. It never affects a verdict.

use std::io;
use std::time::{Duration, Instant};

use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::{DiffOp, DiffTag};

use super::excerpt::{MAX_LINE_WIDTH, read_lines_at, with_leading_ellipsis};
use super::side::DifferenceSide;
use crate::model::{DiffRow, DiffSide, printable, truncated};

/// More lines are compared than are shown, so that a missing line appears as one missing line, and
/// not as a change to every line after it.
const MAX_COMPARED_LINES: usize = 16;
/// The limit on the rows that follow the lines of context.
const MAX_ROWS: usize = 5;
/// A line is shown from its start if the difference is at most this many bytes into it.
const MAX_LINE_PREFIX: u64 = MAX_LINE_WIDTH as u64 - 16;
/// Any other line is shown from this many bytes before the difference.
const LINE_CONTEXT_BYTES: u64 = 24;
/// After this long, `similar` settles for a diff that may not be the shortest.
const DIFF_TIMEOUT: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub struct DiffOptions {
    /// Whether to leave out the lines after the one that has the difference.
    pub first_line_only: bool,
    /// Whether to make whitespace at the end of a line visible. Otherwise it is removed.
    pub show_trailing_whitespace: bool,
}

/// Returns a few lines of context, followed by the rows that start at the difference.
pub fn diff_rows(
    output: &DifferenceSide,
    answer: &DifferenceSide,
    options: DiffOptions,
) -> io::Result<Vec<DiffRow>> {
    let mut rows = context_rows(output, options)?;
    let mut changes = change_rows(output, answer, options)?;
    // The rows are not cut between a line of the answer and the output's version of that line.
    let would_split_pair = changes.len() > MAX_ROWS
        && changes[MAX_ROWS - 1].side == DiffSide::Answer
        && changes[MAX_ROWS].side == DiffSide::Output;
    changes.truncate(if would_split_pair { MAX_ROWS - 1 } else { MAX_ROWS });
    rows.extend(changes);
    Ok(rows)
}

/// Returns the lines of the output that come just before the line with the difference.
fn context_rows(output: &DifferenceSide, options: DiffOptions) -> io::Result<Vec<DiffRow>> {
    let count = output.position.context_line_count();
    let lines = read_lines_at(output.data, output.position.context_start(), count)?;
    let first_line_number = output.position.line - count as u64;
    let mut rows = Vec::new();
    for (line, text) in (first_line_number..).zip(lines) {
        rows.push(DiffRow { side: DiffSide::Both, line, text: show_line(&text, options) });
    }
    Ok(rows)
}

/// Returns the diff of the two sides, starting at the line with the difference.
fn change_rows(
    output: &DifferenceSide,
    answer: &DifferenceSide,
    options: DiffOptions,
) -> io::Result<Vec<DiffRow>> {
    let output_lines = lines_from_difference(output, options)?;
    let answer_lines = lines_from_difference(answer, options)?;
    let output_row = |side: DiffSide, index: usize| DiffRow {
        side,
        line: output.position.line + index as u64,
        text: output_lines[index].clone(),
    };
    let answer_row = |index: usize| DiffRow {
        side: DiffSide::Answer,
        line: answer.position.line + index as u64,
        text: answer_lines[index].clone(),
    };

    let operations = diff_operations(&answer_lines, &output_lines);
    let mut rows = Vec::new();
    for operation in operations {
        let (tag, answer_range, output_range) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            rows.extend(output_range.map(|index| output_row(DiffSide::Both, index)));
            continue;
        }
        // The two sides alternate, so that both are visible however few rows are kept.
        for step in 0..answer_range.len().max(output_range.len()) {
            if step < answer_range.len() {
                rows.push(answer_row(answer_range.start + step));
            }
            if step < output_range.len() {
                rows.push(output_row(DiffSide::Output, output_range.start + step));
            }
        }
    }
    Ok(rows)
}

/// Returns printable lines, starting with the one that has the difference. If the difference is far
/// along that line, the start of the line is left out.
fn lines_from_difference(side: &DifferenceSide, options: DiffOptions) -> io::Result<Vec<String>> {
    let count = if options.first_line_only { 1 } else { MAX_COMPARED_LINES };
    let position = &side.position;
    let omits_start = position.column() > MAX_LINE_PREFIX;
    let start =
        if omits_start { position.offset - LINE_CONTEXT_BYTES } else { position.line_start() };
    let mut lines = read_lines_at(side.data, start, count)?;
    if omits_start && let Some(first) = lines.first_mut() {
        *first = with_leading_ellipsis(first);
    }
    Ok(lines.iter().map(|line| show_line(line, options)).collect())
}

/// Returns a line as printable text of limited width. Any trailing spaces are shown as `␣`.
fn show_line(line: &[u8], options: DiffOptions) -> String {
    let line = if options.show_trailing_whitespace { line } else { line.trim_ascii_end() };
    let text = printable(line);
    let trimmed = text.trim_end_matches(' ');
    let trailing_spaces = "␣".repeat(text.len() - trimmed.len());
    truncated(&format!("{trimmed}{trailing_spaces}"), MAX_LINE_WIDTH)
}

/// Returns the edits that turn `old` into `new`. This names the algorithm directly, because the
/// shorter functions of `similar` compile all its algorithms into the binary.
fn diff_operations(old: &[String], new: &[String]) -> Vec<DiffOp> {
    let deadline = Some(Instant::now() + DIFF_TIMEOUT);
    let mut collector = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) =
        myers::diff_deadline(&mut collector, old, 0..old.len(), new, 0..new.len(), deadline);
    collector.into_inner().into_inner().into_ops()
}
