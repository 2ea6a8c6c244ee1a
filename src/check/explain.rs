//! Turns a difference into a wrong-answer result, with a message that says where and what it is.

use std::io;

use super::diff::{DiffOptions, diff_rows};
use super::difference::Difference;
use super::excerpt::{quoted, read_bytes_at};
use super::side::DifferenceSide;
use super::tolerance::is_number;
use crate::model::{Data, Judgement, Verdict};

/// A message about an exact comparison quotes up to this many bytes of each side.
const MAX_QUOTED_BYTES: usize = 8;

/// The terms in which a difference is described.
#[derive(Clone, Copy, PartialEq)]
pub enum ExplanationStyle {
    /// The message names a byte, which may be whitespace.
    Bytes,
    /// Like `Bytes`, for a checker under which only the whitespace must be identical.
    Whitespace,
    /// The message names a token.
    Tokens { ignore_case: bool },
    /// The message names a token, or says that a line ends too early or too late.
    Lines { ignore_case: bool },
    /// The message names a token, and says whether it is a number that is outside the tolerance.
    Numbers,
}

impl ExplanationStyle {
    fn diff_options(self) -> DiffOptions {
        // If a correct line may be spelled differently from the answer, a diff of the later lines
        // would show differences that are not errors.
        let first_line_only = match self {
            Self::Bytes => false,
            Self::Tokens { ignore_case } | Self::Lines { ignore_case } => ignore_case,
            Self::Whitespace | Self::Numbers => true,
        };
        let whitespace_matters = matches!(self, Self::Bytes | Self::Whitespace);
        DiffOptions { first_line_only, whitespace_matters }
    }
}

/// Returns a `WA` result with a message and a diff for `difference`.
pub fn explain(
    difference: Difference,
    style: ExplanationStyle,
    output: &Data,
    answer: &Data,
) -> io::Result<Judgement> {
    let line_ends_matter = match style {
        ExplanationStyle::Bytes | ExplanationStyle::Whitespace => true,
        // If one side has ended, the message is about the other side's next token, on whichever
        // line that is.
        ExplanationStyle::Lines { .. } => {
            difference.output.has_tokens_left() && difference.answer.has_tokens_left()
        }
        ExplanationStyle::Tokens { .. } | ExplanationStyle::Numbers => false,
    };
    let inside_token = difference.inside_token;
    let output = DifferenceSide::read(output, difference.output, inside_token, line_ends_matter)?;
    let answer = DifferenceSide::read(answer, difference.answer, inside_token, line_ends_matter)?;
    let message = match style {
        ExplanationStyle::Bytes | ExplanationStyle::Whitespace => describe_bytes(&output, &answer)?,
        _ => describe_tokens(style, &output, &answer),
    };
    let diff = diff_rows(&output, &answer, style.diff_options())?;
    Ok(Judgement { diff, ..Judgement::new(Verdict::WrongAnswer, message) })
}

fn describe_tokens(
    style: ExplanationStyle,
    output: &DifferenceSide,
    answer: &DifferenceSide,
) -> String {
    let location_in =
        |side: &DifferenceSide| format!("line {}, token {}", side.position.line, side.token_number);
    let location = location_in(output);
    match (&output.token, &answer.token) {
        (None, Some(expected)) => {
            let state = if output.position.offset == 0 { "is empty" } else { "has ended" };
            let location = location_in(answer);
            format!("{location}: expected {}, but the output {state}", quoted(expected))
        }
        (Some(extra), None) => {
            format!("{location}: extra token {} after the end of the answer", quoted(extra))
        }
        (Some(_), Some(expected)) if output.line_ended => {
            format!("{location}: expected {}, but the line has ended", quoted(expected))
        }
        (Some(extra), Some(_)) if answer.line_ended => {
            format!("{location}: expected the end of the line, got {}", quoted(extra))
        }
        (Some(found), Some(expected)) => {
            let remark = mismatch_remark(style, found, expected);
            format!("{location}: expected {}, got {}{remark}", quoted(expected), quoted(found))
        }
        (None, None) => format!("{location}: the output differs from the answer"),
    }
}

/// Returns text to append to the message, if it may not be obvious why two tokens do not match.
fn mismatch_remark(style: ExplanationStyle, found: &[u8], expected: &[u8]) -> &'static str {
    let expects_number = style == ExplanationStyle::Numbers && is_number(expected);
    if expects_number && is_number(found) {
        ", which is outside the tolerance"
    } else if expects_number {
        ", which is not a number"
    } else if found != expected && found.eq_ignore_ascii_case(expected) {
        " (letter case counts)"
    } else {
        ""
    }
}

fn describe_bytes(output: &DifferenceSide, answer: &DifferenceSide) -> io::Result<String> {
    let line = output.position.line;
    let byte = output.position.column() + 1;
    let expected = describe_next_bytes(answer)?;
    let found = describe_next_bytes(output)?;
    Ok(format!("line {line}, byte {byte}: expected {expected}, got {found}"))
}

/// Quotes the first few bytes at the difference, or names the first one if it would be invisible.
fn describe_next_bytes(side: &DifferenceSide) -> io::Result<String> {
    let bytes = read_bytes_at(side.data, side.position.offset, MAX_QUOTED_BYTES)?;
    Ok(match bytes.first() {
        None => "the end of the output".to_owned(),
        Some(b' ') => "a space".to_owned(),
        Some(b'\n') => "a line end".to_owned(),
        Some(_) => quoted(bytes.split(|&byte| byte == b'\n').next().unwrap_or_default()),
    })
}
