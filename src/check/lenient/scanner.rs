//! Splits a text of any size into items, in constant memory.

use std::io::{self, Read};

use super::item::{Item, ItemKind};
use super::number::{Preceding, is_minus_sign, number_length};
use super::word::{first_character, word_length};
use crate::model::Data;

/// A word or a number of this many bytes or more is `ItemKind::TooLong`.
pub const MAX_ITEM_BYTES: usize = 1 << 16;
/// This many bytes are enough to tell where any shorter item ends.
const WINDOW_BYTES: usize = MAX_ITEM_BYTES + 1024;
const READ_BYTES: usize = 4 * WINDOW_BYTES;
const MAX_TERMINAL_CODE_BYTES: usize = 40;

/// The power of one of these units, as in `12.5 cm^2` or `22.9 kg/m2`, is not a number.
const UNITS_WITH_POWERS: [&str; 13] =
    ["mm", "cm", "dm", "m", "km", "in", "ft", "s", "units", "meters", "metres", "inches", "feet"];

pub struct Scanner<'a> {
    source: Box<dyn Read + 'a>,
    has_read_all: bool,
    /// The bytes that have been read but not yet scanned are `buffer[start..]`.
    buffer: Vec<u8>,
    start: usize,
    /// The offset in `source` of the buffer's first byte.
    buffer_offset: u64,
    preceding: Preceding,
    /// Whether the last item was a number or a `/`, which a unit may follow.
    expects_unit: bool,
    /// Whether the last item was a word, with no blank after it so far.
    follows_word: bool,
    /// Whether the last item was too long, with no blank after it so far.
    is_in_long_item: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(data: &'a Data) -> io::Result<Self> {
        Ok(Self {
            source: data.open()?,
            has_read_all: false,
            buffer: Vec::new(),
            start: 0,
            buffer_offset: 0,
            preceding: Preceding::Other,
            expects_unit: false,
            follows_word: false,
            is_in_long_item: false,
        })
    }

    pub fn next_item(&mut self) -> io::Result<Option<Item<'_>>> {
        if !self.skip_to_item()? {
            return Ok(None);
        }
        let start = self.start;
        let window = &self.buffer[start..self.buffer.len().min(start + WINDOW_BYTES)];
        let exponent = if self.follows_word { exponent_length(window) } else { None };
        // An exponent counts as a word, so that `contains` still tells `x^2` from `x^3`.
        let (mut kind, length) = match exponent {
            Some(length) => (ItemKind::Word, length),
            None => first_item(window, self.preceding),
        };
        let (text, rest) = window.split_at(length);
        self.start += length;
        if kind == ItemKind::Word && self.expects_unit {
            self.start += unit_power_length(text, rest);
        }
        self.preceding = match (kind, text) {
            (ItemKind::Number, _) => Preceding::Number,
            _ if exponent.is_some() => Preceding::Number,
            (_, b",") if self.preceding == Preceding::Number => Preceding::NumberAndComma,
            (ItemKind::Word, _) | (_, b"." | b")" | b"]") => Preceding::Text,
            _ if is_minus_sign(text) && self.preceding != Preceding::Number => Preceding::Hyphen,
            _ => Preceding::Other,
        };
        self.follows_word = kind == ItemKind::Word && exponent.is_none();
        self.expects_unit = kind == ItemKind::Number || text == b"/";
        self.is_in_long_item = matches!(kind, ItemKind::Word | ItemKind::Number)
            && (self.is_in_long_item || length >= MAX_ITEM_BYTES);
        if self.is_in_long_item {
            kind = ItemKind::TooLong;
        }
        Ok(Some(Item { kind, text, offset: self.buffer_offset + start as u64 }))
    }

    /// Skips blanks and terminal codes, and returns whether an item follows them.
    fn skip_to_item(&mut self) -> io::Result<bool> {
        loop {
            if !self.has_read_all && self.buffer.len() - self.start < WINDOW_BYTES {
                self.read_more()?;
            }
            let rest = &self.buffer[self.start..];
            let skipped = match first_character(rest) {
                Some('\n' | '\r') => 0,
                Some('\x1b') => terminal_code_length(rest),
                Some(character) if character.is_whitespace() => character.len_utf8(),
                _ => 0,
            };
            if skipped == 0 {
                return Ok(!rest.is_empty());
            }
            self.start += skipped;
            self.preceding = Preceding::Other;
            self.follows_word = false;
            self.is_in_long_item = false;
        }
    }

    fn read_more(&mut self) -> io::Result<()> {
        self.buffer.drain(..self.start);
        self.buffer_offset += self.start as u64;
        self.start = 0;
        let length = (&mut self.source).take(READ_BYTES as u64).read_to_end(&mut self.buffer)?;
        self.has_read_all = length < READ_BYTES;
        Ok(())
    }
}

/// Returns the kind and the length of the item that `text` starts with.
fn first_item(text: &[u8], preceding: Preceding) -> (ItemKind, usize) {
    if let Some(length) = word_length(text) {
        return (ItemKind::Word, length);
    }
    if let Some(length) = number_length(text, preceding) {
        return (ItemKind::Number, length);
    }
    match text {
        [b'\r', b'\n', ..] => (ItemKind::LineEnd, 2),
        [b'\r' | b'\n', ..] => (ItemKind::LineEnd, 1),
        _ => (ItemKind::Symbol, first_character(text).map_or(1, char::len_utf8)),
    }
}

/// Returns the length of the exponent that `text` starts with, such as `^2` or `^-1`.
fn exponent_length(text: &[u8]) -> Option<usize> {
    // A comma after an exponent does not group digits.
    Some(1 + number_length(text.strip_prefix(b"^")?, Preceding::NumberAndComma)?)
}

/// Returns the length of the code that `text` starts with, such as `ESC[32m` for green, or 0.
fn terminal_code_length(text: &[u8]) -> usize {
    let Some(code) = text.strip_prefix(b"\x1b[") else { return 0 };
    let is_parameter = |byte: &&u8| matches!(byte, b'0'..=b'9' | b';' | b'?');
    let parameters = code.iter().take(MAX_TERMINAL_CODE_BYTES).take_while(is_parameter).count();
    let is_complete = code.get(parameters).is_some_and(u8::is_ascii_alphabetic);
    if is_complete { "\x1b[".len() + parameters + 1 } else { 0 }
}

/// If `word` is a unit and `rest` starts with its power, returns the length of the power, or else 0.
fn unit_power_length(word: &[u8], rest: &[u8]) -> usize {
    let power = rest.strip_prefix(b"^").unwrap_or(rest);
    let is_power = matches!(power, [b'2' | b'3', ..])
        && UNITS_WITH_POWERS.iter().any(|unit| unit.as_bytes() == word)
        && number_length(power, Preceding::Text) == Some(1);
    if is_power { rest.len() - power.len() + 1 } else { 0 }
}
