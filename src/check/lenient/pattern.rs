//! The checker `regex`, which searches the output for a regular expression.
//!
//! The search never backtracks, so its time is linear in the size of the output.

use std::io;

use regex_automata::meta::{BuildError, Regex};
use regex_automata::util::syntax;

use super::rows::{answer_row, output_rows};
use crate::check::excerpt::quoted;
use crate::model::{Data, Diagnostic, Judgement, Verdict, printable};

/// Compiling takes memory in proportion to the pattern, so a larger one is refused.
const MAX_PATTERN_BYTES: u64 = 1 << 20;
/// This control character takes the place of each byte that is not UTF-8, so that `.` matches it.
const SUBSTITUTE: u8 = 0x1a;

pub struct Pattern {
    text: String,
    regex: Regex,
}

impl Pattern {
    /// The inner error says why the answer cannot be used.
    pub fn read(answer: &Data, ignore_case: bool) -> io::Result<Result<Self, Diagnostic>> {
        let bytes = answer.head(MAX_PATTERN_BYTES + 1)?;
        if bytes.len() as u64 > MAX_PATTERN_BYTES {
            return Ok(Err(Diagnostic::new("is too large to be a regular expression")));
        }
        let Ok(text) = String::from_utf8(bytes) else {
            return Ok(Err(Diagnostic::new("is not UTF-8, as a regular expression must be")));
        };
        let text = text.replace("\r\n", "\n").trim_end_matches('\n').to_owned();
        let syntax = syntax::Config::new().multi_line(true).case_insensitive(ignore_case);
        Ok(match Regex::builder().syntax(syntax).build(&text) {
            Ok(regex) => Ok(Self { text, regex }),
            Err(error) => Err(Diagnostic {
                help: Some(r"to match one of `\.+*?()|[]{}^$` itself, put `\` before it".into()),
                ..Diagnostic::new(format!("is not a regular expression: {}", cause_of(&error)))
            }),
        })
    }

    pub fn matches_empty_text(&self) -> bool {
        self.regex.is_match("")
    }

    /// Returns whether the pattern has no character with a special meaning.
    pub fn is_plain_text(&self) -> bool {
        !self.text.contains(|character| r"\.+*?()|[]{}^$".contains(character))
    }

    pub fn accepts(&self, output: &Data) -> io::Result<bool> {
        let mut text = output.head(u64::MAX)?;
        drop_carriage_returns(&mut text);
        substitute_invalid_bytes(&mut text);
        Ok(self.regex.is_match(&text))
    }

    /// Describes an output that `accepts` has rejected.
    pub fn explain(&self, output: &Data, answer: &Data) -> io::Result<Judgement> {
        let rows = output_rows(output, None)?;
        let pattern = quoted(self.text.as_bytes());
        let message = if rows.is_empty() {
            format!("the output is empty, but should match the regular expression {pattern}")
        } else {
            format!("nothing in the output matches the regular expression {pattern}")
        };
        let diff = [vec![answer_row(answer, 0)?], rows].concat();
        Ok(Judgement { diff, ..Judgement::new(Verdict::WrongAnswer, message) })
    }
}

fn cause_of(error: &BuildError) -> String {
    let Some(error) = error.syntax_error() else { return "it is too large".into() };
    // The lines before the last one only repeat the pattern.
    let description = error.to_string();
    printable(description.lines().last().unwrap_or_default().trim_start_matches("error: "))
}

/// Turns each CRLF into LF.
fn drop_carriage_returns(text: &mut Vec<u8>) {
    let Some(first) = memchr::memchr(b'\r', text) else { return };
    let mut kept = first;
    for index in first..text.len() {
        if !text[index..].starts_with(b"\r\n") {
            text[kept] = text[index];
            kept += 1;
        }
    }
    text.truncate(kept);
}

fn substitute_invalid_bytes(mut text: &mut [u8]) {
    while let Err(error) = str::from_utf8(text) {
        text[error.valid_up_to()] = SUBSTITUTE;
        text = &mut text[error.valid_up_to() + 1..];
    }
}
