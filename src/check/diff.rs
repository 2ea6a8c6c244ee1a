//! Builds the short diff that is shown around the first difference. It never affects a verdict.
//!
//! The first wrong line is shown as expected against got, and the lines after it are paired in
//! order. A search for the shortest diff could pair the wrong line with an equal line further on,
//! and mark a right line instead.

use std::io;

use super::excerpt::{
    MAX_LINE_BYTES, MAX_LINE_WIDTH, read_bytes_at, read_lines_at, with_leading_ellipsis,
};
use super::position::{TextPosition, end_of_last_token};
use super::side::DifferenceSide;
use crate::model::{Data, DiffRow, DiffSide, is_blank, printable, truncated};

/// The limit on the rows that follow the lines of context.
const MAX_ROWS: usize = 5;
/// A line is shown from its start if the difference is at most this many bytes into it.
const MAX_LINE_PREFIX: u64 = MAX_LINE_WIDTH as u64 - 16;
/// Any other line is shown from this many bytes before the difference.
const LINE_CONTEXT_BYTES: u64 = 24;
/// The text of the row of a side that has ended before the wrong line.
pub const NO_MORE_LINES: &str = "(no more lines)";

#[derive(Clone, Copy)]
pub struct DiffOptions {
    /// Whether to leave out the lines after the one that has the difference.
    pub first_line_only: bool,
    /// Whether lines that differ only in whitespace count as different. If so, whitespace at the
    /// end of a line is made visible.
    pub whitespace_matters: bool,
}

/// What the diff shows of the output, or of the answer.
struct ShownLines {
    /// The lines just before the wrong one.
    context: Vec<Vec<u8>>,
    /// The number of the wrong line.
    first_number: u64,
    /// The wrong line and those after it. There are none if the text has ended before it.
    lines: Vec<Vec<u8>>,
}

/// Returns a few lines of context, followed by the rows that start at the difference.
pub fn diff_rows(
    output: &DifferenceSide,
    answer: &DifferenceSide,
    options: DiffOptions,
) -> io::Result<Vec<DiffRow>> {
    let (output, answer) =
        (shown_lines(output, answer, options)?, shown_lines(answer, output, options)?);
    let show = |line: &Vec<u8>| show_line(line, options.whitespace_matters);
    let mut rows = Vec::new();
    let first_context_number = output.first_number - output.context.len() as u64;
    for (line, text) in (first_context_number..).zip(&output.context) {
        rows.push(DiffRow { side: DiffSide::Both, line, text: show(text) });
    }
    let max_rows = rows.len() + MAX_ROWS;
    for (side, shown) in [(DiffSide::Answer, &answer), (DiffSide::Output, &output)] {
        let text = shown.lines.first().map_or(NO_MORE_LINES.into(), show);
        rows.push(DiffRow { side, line: shown.first_number, text });
    }

    for index in 1..output.lines.len().max(answer.lines.len()) {
        let row = |side, shown: &ShownLines| {
            let text = show(shown.lines.get(index)?);
            Some(DiffRow { side, line: shown.first_number + index as u64, text })
        };
        let next_rows = if lines_match(output.lines.get(index), answer.lines.get(index), options) {
            [row(DiffSide::Both, &output), None]
        } else {
            [row(DiffSide::Answer, &answer), row(DiffSide::Output, &output)]
        };
        if rows.len() + next_rows.iter().flatten().count() > max_rows {
            break;
        }
        rows.extend(next_rows.into_iter().flatten());
    }
    Ok(rows)
}

/// Returns the rows for a comparison in which the order of lines does not matter. The arguments are
/// the number and the text of a line that only the output has, and of one that only the answer has.
pub fn unordered_rows(
    surplus: Option<(u64, Vec<u8>)>,
    missing: Option<(u64, Vec<u8>)>,
) -> Vec<DiffRow> {
    let column = match (&surplus, &missing) {
        (Some((_, got)), Some((_, expected))) => {
            got.iter().zip(expected).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
        }
        _ => 0,
    };
    let row = |side, (line, mut text): (u64, Vec<u8>)| {
        if column as u64 > MAX_LINE_PREFIX {
            text = with_leading_ellipsis(&text[column - LINE_CONTEXT_BYTES as usize..]);
        }
        DiffRow { side, line, text: show_line(&text, false) }
    };
    let expected = missing.map(|line| row(DiffSide::Answer, line));
    expected.into_iter().chain(surplus.map(|line| row(DiffSide::Output, line))).collect()
}

/// Returns whether two lines after the wrong one match. A line is `None` if its text has ended.
fn lines_match(output: Option<&Vec<u8>>, answer: Option<&Vec<u8>>, options: DiffOptions) -> bool {
    fn tokens(line: Option<&Vec<u8>>) -> impl Iterator<Item = &[u8]> {
        let pieces = line.into_iter().flat_map(|line| line.split(|&byte| is_blank(byte)));
        pieces.filter(|token| !token.is_empty())
    }
    if options.whitespace_matters { output == answer } else { tokens(output).eq(tokens(answer)) }
}

fn shown_lines(
    side: &DifferenceSide,
    other: &DifferenceSide,
    options: DiffOptions,
) -> io::Result<ShownLines> {
    if side.token.is_some() || options.whitespace_matters {
        return lines_around(side.data, &side.position, options);
    }
    // This side has run out of tokens. Its last line is wrong if the other side's line goes on.
    let Some(end) = end_of_last_token(side.data)? else {
        return Ok(ShownLines { context: Vec::new(), first_number: 1, lines: Vec::new() });
    };
    let position = TextPosition::find(side.data, end)?;
    if other.token_number > 1 {
        return lines_around(side.data, &position, options);
    }
    let count = position.context_line_count() + 1;
    let context = read_lines_at(side.data, position.context_start(), count)?;
    Ok(ShownLines { context, first_number: position.line + 1, lines: Vec::new() })
}

/// Reads the lines around `position`. If that is far along its line, the start of the line is left
/// out.
fn lines_around(
    data: &Data,
    position: &TextPosition,
    options: DiffOptions,
) -> io::Result<ShownLines> {
    let context = read_lines_at(data, position.context_start(), position.context_line_count())?;
    let count = if options.first_line_only { 1 } else { MAX_ROWS };
    let omits_start = position.column() > MAX_LINE_PREFIX;
    let start =
        if omits_start { position.offset - LINE_CONTEXT_BYTES } else { position.line_start() };
    let mut lines = read_lines_at(data, start, count)?;
    if let Some(first) = lines.first_mut() {
        if omits_start {
            *first = with_leading_ellipsis(first);
        }
        // Without this, a line that only lacks its line feed would look the same on both sides.
        if options.whitespace_matters && read_bytes_at(data, position.offset, 1)?.is_empty() {
            first.extend(b"(no line end)");
        }
    }
    Ok(ShownLines { context, first_number: position.line, lines })
}

/// Returns a line as printable text of limited width. Trailing spaces are shown as `␣`, or else
/// removed.
fn show_line(line: &[u8], shows_trailing_whitespace: bool) -> String {
    let line = if shows_trailing_whitespace { line } else { line.trim_ascii_end() };
    let text = printable(&line[..line.len().min(MAX_LINE_BYTES)]);
    let trimmed = text.trim_end_matches(' ');
    let trailing_spaces = "␣".repeat(text.len() - trimmed.len());
    truncated(&format!("{trimmed}{trailing_spaces}"), MAX_LINE_WIDTH)
}
