//! Splits an input into lines, tokens and numbers for the validator, in constant memory, and
//! notices irregular whitespace.

use std::fmt::Display;
use std::io::{self, Read};

use super::real::parse_real;
use crate::model::{is_blank, printable, truncated};

/// A token is cut to this many characters in a message.
const MAX_QUOTED_WIDTH: usize = 40;
/// The reader looks this far ahead. That is enough to fill that width, and for any valid number.
const LOOKAHEAD: usize = 200;
const MAX_BUFFER_SIZE: usize = 1 << 16;
/// An integer with this many digits always fits in an `i64`.
const MAX_SHORT_DIGITS: usize = 18;

/// Returns the start of a token as printable text in backticks.
pub fn quoted(token: &[u8]) -> String {
    let start = &token[..token.len().min(LOOKAHEAD)];
    format!("`{}`", truncated(&printable(start), MAX_QUOTED_WIDTH))
}

/// Reads an input one line at a time. Its errors are messages about the current line.
///
/// Within a line, each method leaves the reader at the start of a token or at the end of the line.
pub struct TokenReader<'a> {
    source: &'a mut dyn Read,
    /// The bytes that have been read but not yet consumed are `buffer[start..end]`.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The offset in the input of the buffer's first byte.
    buffer_offset: u64,
    has_source_ended: bool,
    /// The error that ended the source, if one did. Any other result is then meaningless.
    pub read_error: Option<io::Error>,
    /// Whether the current line is beyond the end of the input.
    is_past_end: bool,
    /// The number of the current line, counted from 1.
    pub line_number: u64,
    /// A description of the first irregular whitespace so far.
    pub whitespace_warning: Option<String>,
}

impl<'a> TokenReader<'a> {
    /// `size` is about how many bytes `source` has. A small input gets a small buffer.
    pub fn new(source: &'a mut dyn Read, size: u64) -> Self {
        Self {
            source,
            buffer: vec![0; size.min(MAX_BUFFER_SIZE as u64) as usize + LOOKAHEAD],
            start: 0,
            end: 0,
            buffer_offset: 0,
            has_source_ended: false,
            read_error: None,
            is_past_end: false,
            line_number: 0,
            whitespace_warning: None,
        }
    }

    /// Returns how many bytes have been consumed.
    pub fn offset(&self) -> u64 {
        self.buffer_offset + self.start as u64
    }

    /// Moves on to the next line. One empty line can be read beyond the end of the input, because
    /// editors often remove an empty last line.
    pub fn start_line(&mut self) -> Result<(), String> {
        self.line_number += 1;
        if self.is_past_end {
            return Err("the input has ended".into());
        }
        self.is_past_end = self.peek().is_empty();
        self.skip_blanks();
        Ok(())
    }

    #[inline]
    pub fn is_at_end_of_line(&mut self) -> bool {
        matches!(self.peek(), [] | [b'\n', ..])
    }

    /// Consumes the end of the current line, or returns an error if a token comes first.
    pub fn expect_end_of_line(&mut self) -> Result<(), String> {
        if self.is_past_end {
            self.warn("should be there, and empty");
        }
        self.expect_no_token("line")
    }

    /// Returns an error unless all the remaining lines are blank.
    pub fn expect_end_of_input(&mut self) -> Result<(), String> {
        while !self.peek().is_empty() {
            self.start_line()?;
            self.expect_no_token("input")?;
            self.warn("is an extra blank line");
        }
        Ok(())
    }

    /// Returns an error, which calls the token `name`, unless the current line has another token.
    #[inline]
    pub fn expect_token(&mut self, name: &dyn Display) -> Result<(), String> {
        if !self.is_at_end_of_line() {
            return Ok(());
        }
        let what = if self.is_past_end { "input" } else { "line" };
        Err(format!("expected {name}, but the {what} has ended"))
    }

    /// Returns the next character of the current token, or `None` once the token has ended. Invalid
    /// UTF-8 is read as the replacement character.
    #[inline]
    pub fn read_character(&mut self) -> Option<char> {
        let bytes = self.peek();
        let (character, length) = match bytes.first() {
            Some(&byte) if !byte.is_ascii() => first_character(bytes),
            Some(&byte) if !is_blank(byte) => (char::from(byte), 1),
            _ => {
                self.finish_token();
                return None;
            }
        };
        self.start += length;
        Some(character)
    }

    /// Reads an integer that has no plus sign and no leading zeros, and is not `-0`.
    #[inline]
    pub fn read_integer(&mut self, name: &dyn Display) -> Result<i128, String> {
        self.expect_token(name)?;
        let (number, length) = match short_integer(self.peek()) {
            Some(found) => found,
            None => {
                let token = self.peek_token();
                let number = parse_integer(token)
                    .map_err(|fault| format!("{name} is {}, {fault}", quoted(token)))?;
                (number, token.len())
            }
        };
        self.start += length;
        self.finish_token();
        Ok(number)
    }

    /// Reads an integer, or if `decimals` is not 0, a real number with at most that many decimals,
    /// which is returned multiplied by `10^decimals`.
    #[inline]
    pub fn read_number(&mut self, name: &dyn Display, decimals: u32) -> Result<i128, String> {
        if decimals == 0 {
            return self.read_integer(name);
        }
        self.expect_token(name)?;
        let token = self.peek_token();
        let length = token.len();
        let number = parse_real(token, decimals)
            .map_err(|fault| format!("{name} is {}, {fault}", quoted(token)))?;
        self.start += length;
        self.finish_token();
        Ok(number)
    }

    /// Consumes a line feed, if there is one. `what` is the part of the input that should end here.
    fn expect_no_token(&mut self, what: &str) -> Result<(), String> {
        if !self.is_at_end_of_line() {
            return Err(format!(
                "expected the end of the {what}, found {}",
                quoted(self.peek_token())
            ));
        }
        self.start = self.end.min(self.start + 1);
        Ok(())
    }

    /// Skips the whitespace after a token. One space before another token is regular.
    #[inline]
    fn finish_token(&mut self) {
        match self.peek() {
            [b' ', next, ..] if !is_blank(*next) => self.start += 1,
            _ => self.skip_blanks(),
        }
    }

    /// Skips any whitespace before the next token or the end of the line, with a warning.
    #[inline]
    fn skip_blanks(&mut self) {
        while self.peek().first().is_some_and(|&byte| is_blank(byte) && byte != b'\n') {
            self.start += 1;
            self.warn("has extra blanks");
        }
    }

    /// Returns the next token, or its first `LOOKAHEAD` bytes.
    fn peek_token(&mut self) -> &[u8] {
        let bytes = self.peek();
        let length = bytes.iter().take(LOOKAHEAD).take_while(|&&byte| !is_blank(byte)).count();
        &bytes[..length]
    }

    /// Returns the next bytes. There are at least `LOOKAHEAD`, unless the input ends sooner.
    #[inline]
    fn peek(&mut self) -> &[u8] {
        if self.end - self.start < LOOKAHEAD && !self.has_source_ended {
            self.refill();
        }
        &self.buffer[self.start..self.end]
    }

    #[inline(never)]
    fn refill(&mut self) {
        self.buffer.copy_within(self.start..self.end, 0);
        self.buffer_offset += self.start as u64;
        self.end -= self.start;
        self.start = 0;
        while self.end < LOOKAHEAD && !self.has_source_ended {
            let length = self.source.read(&mut self.buffer[self.end..]).unwrap_or_else(|error| {
                self.read_error = Some(error);
                0
            });
            self.end += length;
            self.has_source_ended = length == 0;
        }
    }

    /// Records a warning about the current line, unless there is a warning already.
    fn warn(&mut self, remark: &str) {
        if self.whitespace_warning.is_none() {
            self.whitespace_warning = Some(format!("line {} {remark}", self.line_number));
        }
    }
}

/// Returns the first character of `bytes`, and how many bytes it takes.
fn first_character(bytes: &[u8]) -> (char, usize) {
    let chunk = bytes[..bytes.len().min(4)].utf8_chunks().next();
    match chunk.as_ref().and_then(|chunk| chunk.valid().chars().next()) {
        Some(character) => (character, character.len_utf8()),
        None => (char::REPLACEMENT_CHARACTER, chunk.map_or(1, |chunk| chunk.invalid().len())),
    }
}

/// If `bytes` starts with a well-formed integer of a few digits, returns it and its length. This is
/// a faster way to the result of `parse_integer` for nearly every token.
#[inline]
fn short_integer(bytes: &[u8]) -> Option<(i128, usize)> {
    let is_negative = bytes.first() == Some(&b'-');
    let digits = &bytes[usize::from(is_negative)..];
    let mut magnitude: i64 = 0;
    let mut length = 0;
    for &digit in digits.iter().take(MAX_SHORT_DIGITS).take_while(|byte| byte.is_ascii_digit()) {
        magnitude = magnitude * 10 + i64::from(digit - b'0');
        length += 1;
    }
    let has_ended = digits.get(length).is_none_or(|&byte| is_blank(byte));
    if length == 0 || !has_ended || (digits[0] == b'0' && (length > 1 || is_negative)) {
        return None;
    }
    let number = if is_negative { -magnitude } else { magnitude };
    Some((number.into(), length + usize::from(is_negative)))
}

/// Returns the value of a token, or what is wrong with it.
fn parse_integer(token: &[u8]) -> Result<i128, &'static str> {
    let digits = match token {
        [b'-' | b'+', digits @ ..] => digits,
        digits => digits,
    };
    if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
        Err("not an integer")
    } else if token[0] == b'+' {
        Err("written with a plus sign")
    } else if digits[0] == b'0' && token != b"0" {
        Err("written with a leading zero or sign")
    } else {
        String::from_utf8_lossy(token).parse().map_err(|_| "far outside its bounds")
    }
}
