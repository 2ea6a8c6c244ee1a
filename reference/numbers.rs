//! Reads integers from untrusted text and checks their bounds, in constant memory.

use std::io::{self, BufRead, Read};
use std::ops::RangeInclusive;

use super::error::SolveError;

/// No valid number is this long, so no more than this many bytes of a token are read.
const MAX_TOKEN_LENGTH: usize = 24;

pub struct NumberReader<'a> {
    text: &'a mut dyn BufRead,
}

impl<'a> NumberReader<'a> {
    pub fn new(text: &'a mut dyn BufRead) -> Self {
        Self { text }
    }

    /// Reads the next integer, which must be in `range`. An error message calls it `name`.
    pub fn read(&mut self, name: &str, range: RangeInclusive<usize>) -> Result<usize, SolveError> {
        let Some(token) = self.next_token()? else {
            return Err(SolveError::Input(format!("{name} is missing")));
        };
        let shown = token.escape_ascii();
        let digits = token.strip_prefix(b"-").unwrap_or(&token);
        if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
            return Err(SolveError::Input(format!("{name} is `{shown}`, not an integer")));
        }
        match String::from_utf8_lossy(&token).parse() {
            Ok(value) if token.len() < MAX_TOKEN_LENGTH && range.contains(&value) => Ok(value),
            _ => {
                let (low, high) = range.into_inner();
                Err(SolveError::Input(format!("{name} is {shown}, outside {low}..{high}")))
            }
        }
    }

    /// Returns an error unless only whitespace is left.
    pub fn expect_end(&mut self) -> Result<(), SolveError> {
        match self.next_token()? {
            None => Ok(()),
            Some(token) => Err(SolveError::Input(format!(
                "extra token `{}` after the last number",
                token.escape_ascii()
            ))),
        }
    }

    /// Returns the next token, cut to `MAX_TOKEN_LENGTH`, or `None` at the end of the text.
    fn next_token(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut token = Vec::new();
        for byte in (&mut self.text).bytes() {
            let byte = byte?;
            let is_whitespace = matches!(byte, b' ' | b'\t'..=b'\r');
            if !is_whitespace {
                token.push(byte);
            }
            if (is_whitespace && !token.is_empty()) || token.len() == MAX_TOKEN_LENGTH {
                break;
            }
        }
        Ok(if token.is_empty() { None } else { Some(token) })
    }
}
