//! Splits an input into lines, tokens and integers for the validator, and notices irregular
//! whitespace.

use std::fmt::Display;

use crate::model::{is_blank, printable, truncated};

/// A token is cut to this many characters in a message.
const MAX_QUOTED_WIDTH: usize = 40;
/// No more than this many bytes of a token are needed to fill that width.
const MAX_QUOTED_BYTES: usize = 200;

/// Returns the start of a token as printable text in backticks.
pub fn quoted(token: &[u8]) -> String {
    let start = &token[..token.len().min(MAX_QUOTED_BYTES)];
    format!("`{}`", truncated(&printable(start), MAX_QUOTED_WIDTH))
}

/// Reads an input one line at a time. Its errors are messages about the current line.
pub struct TokenReader<'a> {
    /// The input after the current line.
    rest: &'a [u8],
    /// Whether the current line is beyond the end of the input.
    is_past_end: bool,
    /// The number of the current line, counted from 1.
    pub line_number: usize,
    /// The tokens of the current line that have not been read yet.
    tokens: std::vec::IntoIter<&'a [u8]>,
    /// A description of the first irregular whitespace so far.
    pub whitespace_warning: Option<String>,
}

impl<'a> TokenReader<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        Self {
            rest: input,
            is_past_end: false,
            line_number: 0,
            tokens: Vec::new().into_iter(),
            whitespace_warning: None,
        }
    }

    /// Moves on to the next line. One empty line can be read beyond the end of the input, because
    /// editors often remove an empty last line.
    pub fn start_line(&mut self) -> Result<(), String> {
        self.line_number += 1;
        if self.is_past_end {
            return Err("the input has ended".into());
        }
        self.is_past_end = self.rest.is_empty();
        let length = memchr::memchr(b'\n', self.rest).unwrap_or(self.rest.len());
        let line = &self.rest[..length];
        self.rest = self.rest.get(length + 1..).unwrap_or_default();

        let tokens: Vec<&[u8]> =
            line.split(|&byte| is_blank(byte)).filter(|token| !token.is_empty()).collect();
        if !has_regular_spacing(line, &tokens) {
            self.warn("has extra blanks");
        }
        self.tokens = tokens.into_iter();
        Ok(())
    }

    pub fn is_at_end_of_line(&self) -> bool {
        self.tokens.as_slice().is_empty()
    }

    pub fn expect_end_of_line(&mut self) -> Result<(), String> {
        if self.is_past_end {
            self.warn("should be there, and empty");
        }
        match self.tokens.next() {
            Some(extra) => Err(format!("expected the end of the line, found {}", quoted(extra))),
            None => Ok(()),
        }
    }

    /// Returns an error unless all the remaining lines are blank.
    pub fn expect_end_of_input(&mut self) -> Result<(), String> {
        while !self.rest.is_empty() {
            self.start_line()?;
            if let Some(extra) = self.tokens.next() {
                return Err(format!("expected the end of the input, found {}", quoted(extra)));
            }
            self.warn("is an extra blank line");
        }
        Ok(())
    }

    /// Returns the next token of the current line. An error message calls the token `name`.
    pub fn read_token(&mut self, name: &dyn Display) -> Result<&'a [u8], String> {
        self.tokens.next().ok_or_else(|| {
            let what = if self.is_past_end { "input" } else { "line" };
            format!("expected {name}, but the {what} has ended")
        })
    }

    /// Reads an integer that has no plus sign and no leading zeros, and is not `-0`.
    pub fn read_integer(&mut self, name: &dyn Display) -> Result<i128, String> {
        let token = self.read_token(name)?;
        let digits = match token {
            [b'-' | b'+', digits @ ..] => digits,
            digits => digits,
        };
        let fault = if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
            "not an integer"
        } else if token[0] == b'+' {
            "written with a plus sign"
        } else if digits[0] == b'0' && token != b"0" {
            "written with a leading zero or sign"
        } else if let Ok(text) = str::from_utf8(token)
            && let Ok(number) = text.parse()
        {
            return Ok(number);
        } else {
            "far outside its bounds"
        };
        Err(format!("{name} is {}, {fault}", quoted(token)))
    }

    /// Records a warning about the current line, unless there is a warning already.
    fn warn(&mut self, remark: &str) {
        if self.whitespace_warning.is_none() {
            self.whitespace_warning = Some(format!("line {} {remark}", self.line_number));
        }
    }
}

/// Returns whether the only whitespace in `line` is one space between each two of its `tokens`.
fn has_regular_spacing(line: &[u8], tokens: &[&[u8]]) -> bool {
    let token_bytes: usize = tokens.iter().map(|token| token.len()).sum();
    let gaps = tokens.len().saturating_sub(1);
    line.len() == token_bytes + gaps && !line.iter().any(|&byte| is_blank(byte) && byte != b' ')
}
