//! Chooses the lines of an answer or an output to show below the message of a failure.

use std::io;

use crate::check::excerpt::{MAX_LINE_WIDTH, read_lines_at, with_leading_ellipsis};
use crate::check::position::{TextPosition, end_of_last_token};
use crate::model::{Data, DiffRow, DiffSide, printable, truncated};

/// At most this many bytes of a line are shown before the place of interest. Prompts without a line
/// break make long lines that have the result at their end.
const MAX_BYTES_BEFORE: u64 = MAX_LINE_WIDTH as u64 - 16;

/// Returns the line of `answer` that has the byte at `offset`.
pub fn answer_row(answer: &Data, offset: u64) -> io::Result<DiffRow> {
    row_at(answer, &TextPosition::find(answer, offset)?, DiffSide::Answer)
}

/// Returns the line of `output` that has the byte at `offset`, after a few lines before it. Without
/// an offset, it returns the last lines. A blank output has no rows.
pub fn output_rows(output: &Data, offset: Option<u64>) -> io::Result<Vec<DiffRow>> {
    let offset = match offset {
        Some(offset) => Some(offset),
        None => end_of_last_token(output)?,
    };
    let Some(offset) = offset else { return Ok(Vec::new()) };
    let position = TextPosition::find(output, offset)?;
    let context = read_lines_at(output, position.context_start(), position.context_line_count())?;
    let mut rows = Vec::new();
    for (line, text) in (position.line - context.len() as u64..).zip(context) {
        rows.push(DiffRow { side: DiffSide::Output, line, text: show_line(&text) });
    }
    rows.push(row_at(output, &position, DiffSide::Output)?);
    Ok(rows)
}

fn row_at(data: &Data, position: &TextPosition, side: DiffSide) -> io::Result<DiffRow> {
    let left_out = position.column().saturating_sub(MAX_BYTES_BEFORE);
    let mut text =
        read_lines_at(data, position.line_start() + left_out, 1)?.pop().unwrap_or_default();
    if left_out > 0 {
        text = with_leading_ellipsis(&text);
    }
    Ok(DiffRow { side, line: position.line, text: show_line(&text) })
}

fn show_line(line: &[u8]) -> String {
    truncated(&printable(line.trim_ascii_end()), MAX_LINE_WIDTH)
}
