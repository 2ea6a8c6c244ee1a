//! Reads bounded integers from text that nobody has checked, in constant memory.

use std::io::{self, BufRead, Read};
use std::ops::RangeInclusive;

use super::SolveError;

/// No valid number is this long, so reading a token stops here.
const LONGEST_TOKEN: usize = 24;

pub struct Numbers<'a> {
    text: &'a mut dyn BufRead,
}

impl<'a> Numbers<'a> {
    pub fn new(text: &'a mut dyn BufRead) -> Self {
        Self { text }
    }

    /// Reads the next integer; `name` says what it stands for when it is missing or wrong.
    pub fn read(&mut self, name: &str, range: RangeInclusive<usize>) -> Result<usize, SolveError> {
        let Some(token) = self.token()? else {
            return Err(SolveError::Input(format!("{name} is missing")));
        };
        let shown = token.escape_ascii();
        let digits = token.strip_prefix(b"-").unwrap_or(&token);
        if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
            return Err(SolveError::Input(format!("{name} is `{shown}`, not an integer")));
        }
        match String::from_utf8_lossy(&token).parse() {
            Ok(value) if token.len() < LONGEST_TOKEN && range.contains(&value) => Ok(value),
            _ => {
                let (low, high) = range.into_inner();
                Err(SolveError::Input(format!("{name} is {shown}, outside {low}..{high}")))
            }
        }
    }

    /// Requires that only white space is left.
    pub fn end(&mut self) -> Result<(), SolveError> {
        match self.token()? {
            None => Ok(()),
            Some(token) => Err(SolveError::Input(format!(
                "extra token `{}` after the last number",
                token.escape_ascii()
            ))),
        }
    }

    fn token(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut token = Vec::new();
        for byte in (&mut self.text).bytes() {
            match byte? {
                b' ' | b'\t'..=b'\r' if token.is_empty() => {}
                b' ' | b'\t'..=b'\r' => break,
                byte => token.push(byte),
            }
            if token.len() == LONGEST_TOKEN {
                break;
            }
        }
        Ok((!token.is_empty()).then_some(token))
    }
}
