//! Puts a difference into words, with a short diff around it.

use std::io;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use super::compare::{Difference, Spot};
use super::window::{Place, WIDTH, bytes_at, from_character, lines_from};
use super::{Comparison, float};
use crate::model::{CheckResult, Data, DiffRow, DiffSide, Verdict, is_blank, printable, truncated};

const TOKEN_WIDTH: usize = 30;
/// Bytes shown before the one that differs, in a long token and in a long line.
const TOKEN_LEAD: u64 = 12;
const LINE_LEAD: u64 = 24;
/// More lines are compared than shown, so that a dropped line shows as one and not as many changes.
const LINES_COMPARED: usize = 16;
const ROWS_SHOWN: usize = 5;

pub fn quoted(bytes: &[u8]) -> String {
    format!(
        "`{}`",
        truncated(&printable(&bytes[..bytes.len().min(4 * TOKEN_WIDTH + 4)]), TOKEN_WIDTH)
    )
}

/// One side of a difference.
struct Focus<'a> {
    data: &'a Data,
    place: Place,
    /// Counted from 1 on its line.
    token_number: u64,
    /// The token that differs, or the part of it that does.
    token: Option<Vec<u8>>,
    /// The line ends where the other side has a token.
    line_ended: bool,
}

impl<'a> Focus<'a> {
    fn new(data: &'a Data, spot: Spot, inside_token: bool, by_line: bool) -> io::Result<Self> {
        let stays = inside_token || by_line;
        let offset = spot.next_token.filter(|_| !stays).unwrap_or(spot.offset);
        let place = Place::find(data, offset)?;
        let start = if inside_token { Some(place.last_token) } else { spot.next_token };
        let read_token = |start: u64| -> io::Result<Vec<u8>> {
            let from = start.max(offset.saturating_sub(TOKEN_LEAD));
            let from =
                if offset.saturating_sub(start) < TOKEN_WIDTH as u64 - 4 { start } else { from };
            let bytes = bytes_at(data, from, 4 * TOKEN_WIDTH + 4)?;
            let token = bytes.split(|&byte| is_blank(byte)).next().unwrap_or_default();
            Ok(if from == start {
                token.to_vec()
            } else {
                ["…".as_bytes(), from_character(token)].concat()
            })
        };
        let gap = spot.next_token.filter(|_| by_line && !inside_token);
        Ok(Self {
            data,
            token_number: place.tokens_before + u64::from(!inside_token),
            token: start.map(read_token).transpose()?,
            line_ended: gap
                .map(|next| Place::find(data, next))
                .transpose()?
                .is_some_and(|next| next.line > place.line),
            place,
        })
    }

    /// Printable lines from the one that differs on. A long first line starts near the difference.
    fn lines(&self, count: usize, exact: bool) -> io::Result<Vec<String>> {
        let cut = self.place.column() > WIDTH as u64 - 16;
        let start = if cut { self.place.offset - LINE_LEAD } else { self.place.line_starts[0] };
        let mut lines = lines_from(self.data, start, count)?;
        if let Some(first) = lines.first_mut().filter(|_| cut) {
            *first = ["…".as_bytes(), from_character(first)].concat();
        }
        Ok(lines.iter().map(|line| show_line(line, exact)).collect())
    }
}

/// Blanks at the end of a line are hidden where they do not count, and marked where they do.
fn show_line(line: &[u8], exact: bool) -> String {
    let text = printable(if exact { line } else { line.trim_ascii_end() });
    let visible = text.trim_end_matches(' ');
    truncated(&format!("{visible}{}", "␣".repeat(text.len() - visible.len())), WIDTH)
}

pub fn explain(
    comparison: Comparison,
    difference: Difference,
    output: &Data,
    answer: &Data,
) -> io::Result<CheckResult> {
    let is_at_a_blank = |spot: Spot| spot.next_token != Some(spot.offset);
    let comparison = match comparison {
        Comparison::Spaced { .. }
            if is_at_a_blank(difference.output) || is_at_a_blank(difference.answer) =>
        {
            Comparison::Exact
        }
        Comparison::Spaced { tolerance: Some(tolerance), ignore_case } => {
            Comparison::Float { tolerance, ignore_case }
        }
        Comparison::Spaced { tolerance: None, ignore_case } => Comparison::Tokens { ignore_case },
        other => other,
    };
    let both_go_on = difference.output.next_token.and(difference.answer.next_token).is_some();
    let by_line = match comparison {
        Comparison::Exact => true,
        Comparison::Lines { .. } => both_go_on,
        _ => false,
    };
    let got = Focus::new(output, difference.output, difference.inside_token, by_line)?;
    let expected = Focus::new(answer, difference.answer, difference.inside_token, by_line)?;
    let message = match comparison {
        Comparison::Exact => describe_bytes(&got, &expected)?,
        _ => describe_tokens(comparison, &got, &expected),
    };
    let diff = diff(comparison, &got, &expected)?;
    Ok(CheckResult { diff, ..CheckResult::new(Verdict::WrongAnswer, message) })
}

fn describe_tokens(comparison: Comparison, got: &Focus, expected: &Focus) -> String {
    let position = |side: &Focus| format!("line {}, token {}", side.place.line, side.token_number);
    let at = position(got);
    match (&got.token, &expected.token) {
        (None, Some(wanted)) if got.place.offset == 0 => {
            format!("{}: expected {}, but the output is empty", position(expected), quoted(wanted))
        }
        (None, Some(wanted)) => {
            format!("{}: expected {}, but the output has ended", position(expected), quoted(wanted))
        }
        (Some(extra), None) => {
            format!("{at}: extra token {} after the end of the answer", quoted(extra))
        }
        (Some(_), Some(wanted)) if got.line_ended => {
            format!("{at}: expected {}, but the line has ended", quoted(wanted))
        }
        (Some(extra), Some(_)) if expected.line_ended => {
            format!("{at}: expected the end of the line, got {}", quoted(extra))
        }
        (Some(found), Some(wanted)) => {
            let remark = match comparison {
                Comparison::Float { .. } if float::is_number(wanted) && float::is_number(found) => {
                    ", which is outside the tolerance"
                }
                Comparison::Float { .. } if float::is_number(wanted) => ", which is not a number",
                _ if found != wanted && found.eq_ignore_ascii_case(wanted) => {
                    " (letter case counts)"
                }
                _ => "",
            };
            format!("{at}: expected {}, got {}{remark}", quoted(wanted), quoted(found))
        }
        (None, None) => format!("{at}: the output differs from the answer"),
    }
}

fn describe_bytes(got: &Focus, expected: &Focus) -> io::Result<String> {
    let describe = |side: &Focus| -> io::Result<String> {
        let bytes = bytes_at(side.data, side.place.offset, 8)?;
        Ok(match bytes.first() {
            None => "the end of the output".to_owned(),
            Some(b' ') => "a space".to_owned(),
            Some(b'\n') => "a line end".to_owned(),
            Some(_) => quoted(bytes.split(|&byte| byte == b'\n').next().unwrap_or_default()),
        })
    };
    let (line, byte) = (got.place.line, got.place.column() + 1);
    Ok(format!(
        "line {line}, byte {byte}: expected {}, got {}",
        describe(expected)?,
        describe(got)?
    ))
}

fn diff(comparison: Comparison, got: &Focus, expected: &Focus) -> io::Result<Vec<DiffRow>> {
    let exact = comparison == Comparison::Exact;
    // Where unlike text can be right, later lines would show differences that are none.
    let count = match comparison {
        Comparison::Float { .. }
        | Comparison::Tokens { ignore_case: true }
        | Comparison::Lines { ignore_case: true } => 1,
        _ => LINES_COMPARED,
    };
    let (new, old) = (got.lines(count, exact)?, expected.lines(count, exact)?);
    let row = |side: DiffSide, index: usize| {
        let (focus, lines) = if side == DiffSide::Answer { (expected, &old) } else { (got, &new) };
        DiffRow { side, line: focus.place.line + index as u64, text: lines[index].clone() }
    };
    let deadline = Some(Instant::now() + Duration::from_millis(100));
    let mut changes = Vec::new();
    for operation in similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline) {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            changes.extend(new_range.map(|index| row(DiffSide::Both, index)));
            continue;
        }
        // In pairs, so that both sides show however few rows there is room for.
        for step in 0..old_range.len().max(new_range.len()) {
            changes.extend(old_range.clone().nth(step).map(|index| row(DiffSide::Answer, index)));
            changes.extend(new_range.clone().nth(step).map(|index| row(DiffSide::Output, index)));
        }
    }
    let splits_a_pair = changes
        .get(ROWS_SHOWN - 1..=ROWS_SHOWN)
        .is_some_and(|rows| (rows[0].side, rows[1].side) == (DiffSide::Answer, DiffSide::Output));
    changes.truncate(ROWS_SHOWN - usize::from(splits_a_pair));

    let starts = &got.place.line_starts;
    let context = lines_from(got.data, starts[starts.len() - 1], starts.len() - 1)?;
    let numbered = (got.place.line + 1 - starts.len() as u64..).zip(context);
    let context = numbered.map(|(line, text)| DiffRow {
        side: DiffSide::Both,
        line,
        text: show_line(&text, exact),
    });
    Ok(context.chain(changes).collect())
}
