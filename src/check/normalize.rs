//! Rewrites a text so that lines with the same tokens have the same bytes.

use std::io::{self, BufRead};

use crate::model::is_blank;

/// Reads a text in blocks. In the result, the tokens of a line are joined by single spaces, and
/// every line ends in a line feed.
pub struct NormalizedText<'a> {
    source: &'a mut dyn BufRead,
    /// The last byte that was read from `source`.
    last_byte: u8,
    /// Whether the current line has had a token.
    line_has_token: bool,
}

impl<'a> NormalizedText<'a> {
    pub fn new(source: &'a mut dyn BufRead) -> Self {
        Self { source, last_byte: b'\n', line_has_token: false }
    }

    /// Appends the next block to `text`, and returns whether more may follow. A block can end
    /// anywhere in a line.
    pub fn append_to(&mut self, text: &mut Vec<u8>) -> io::Result<bool> {
        let block = self.source.fill_buf()?;
        if block.is_empty() {
            if self.last_byte != b'\n' {
                text.push(b'\n');
            }
            return Ok(false);
        }
        let mut rewrite = |bytes: &[u8], text: &mut Vec<u8>| {
            rewrite(bytes, &mut self.last_byte, &mut self.line_has_token, text);
        };
        // Most text needs no change, and copying it is several times faster than rewriting it. The
        // copied part lies between two bytes of tokens, so that it does not affect the state.
        let first = block.iter().position(|&byte| !is_blank(byte));
        let last = block.iter().rposition(|&byte| !is_blank(byte));
        match first.zip(last) {
            Some((first, last)) if is_normal(&block[first..=last]) => {
                rewrite(&block[..=first], text);
                text.extend_from_slice(&block[first + 1..=last]);
                rewrite(&block[last + 1..], text);
            }
            _ => rewrite(block, text),
        }
        let length = block.len();
        self.source.consume(length);
        Ok(true)
    }
}

/// Returns whether the only whitespace in `bytes` is line feeds, and single spaces between tokens.
/// It has no branches and no early exit, which lets the compiler use vector instructions.
fn is_normal(bytes: &[u8]) -> bool {
    let mut is_irregular = false;
    for (&byte, &next) in bytes.iter().zip(&bytes[1..]) {
        let is_other_blank = is_blank(byte) & (byte != b' ') & (byte != b'\n');
        let has_extra_space = ((byte == b' ') & ((next == b' ') | (next == b'\n')))
            | ((byte == b'\n') & (next == b' '));
        is_irregular |= is_other_blank | has_extra_space;
    }
    !is_irregular
}

/// Appends the normal form of `bytes` to `text`. The other arguments are the fields of
/// `NormalizedText`.
fn rewrite(bytes: &[u8], last_byte: &mut u8, line_has_token: &mut bool, text: &mut Vec<u8>) {
    let mut length = text.len();
    text.resize(length + bytes.len() + 2, 0);
    let text_bytes = text.as_mut_slice();
    let mut follows_blank = is_blank(*last_byte);
    let mut has_token = *line_has_token;
    // Each byte is written, and then kept only if `length` moves past it. Branches would be slower,
    // because the ends of tokens cannot be predicted.
    for &byte in bytes {
        let is_in_token = !is_blank(byte);
        let is_line_feed = byte == b'\n';
        text_bytes[length] = b' ';
        length += usize::from(is_in_token & follows_blank & has_token);
        text_bytes[length] = byte;
        length += usize::from(is_in_token | is_line_feed);
        has_token = (has_token | is_in_token) & !is_line_feed;
        follows_blank = !is_in_token;
    }
    text.truncate(length);
    *line_has_token = has_token;
    *last_byte = bytes.last().copied().unwrap_or(*last_byte);
}
