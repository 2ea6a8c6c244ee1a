//! Turns a byte offset into a line number and a token number.

use std::io::{self, BufRead, Read};

use memchr::{memchr_iter, memrchr_iter};

use super::stream::OffsetReader;
use crate::model::{Data, is_blank};

/// How many lines a diff shows before the line that differs.
const CONTEXT_LINES: usize = 2;

/// An offset into a text, with the line and the token that it falls in.
pub struct TextPosition {
    pub offset: u64,
    /// The line number, counted from 1.
    pub line: u64,
    /// The offsets at which this line and up to `CONTEXT_LINES` earlier lines start, with this line
    /// first. The list is never empty.
    line_starts: Vec<u64>,
    /// The number of tokens that start on this line before `offset`.
    pub tokens_before: u64,
    /// The offset of the last of those tokens. It has no meaning if there are none.
    pub last_token_start: u64,
}

impl TextPosition {
    /// Reads `data` up to `offset`, in constant memory, and returns the position there.
    pub fn find(data: &Data, offset: u64) -> io::Result<Self> {
        let mut text_before = data.open()?.take(offset);
        let mut reader = OffsetReader::new(&mut text_before);
        let mut position =
            Self { offset, line: 1, line_starts: vec![0], tokens_before: 0, last_token_start: 0 };
        let mut follows_whitespace = true;
        loop {
            let chunk_offset = reader.offset();
            let chunk = reader.fill_buf()?;
            if chunk.is_empty() {
                return Ok(position);
            }
            position.line += memchr_iter(b'\n', chunk).count() as u64;
            let new_starts = memrchr_iter(b'\n', chunk).map(|end| chunk_offset + end as u64 + 1);
            position.line_starts =
                new_starts.chain(position.line_starts).take(CONTEXT_LINES + 1).collect();

            // Tokens only need to be counted on the last line of the chunk.
            let last_line_index = position.line_start().saturating_sub(chunk_offset) as usize;
            if last_line_index > 0 {
                position.tokens_before = 0;
                follows_whitespace = true;
            }
            for (byte_offset, &byte) in (chunk_offset..).zip(chunk).skip(last_line_index) {
                if follows_whitespace && !is_blank(byte) {
                    position.tokens_before += 1;
                    position.last_token_start = byte_offset;
                }
                follows_whitespace = is_blank(byte);
            }
            let length = chunk.len();
            reader.consume(length);
        }
    }

    /// Returns the offset at which this position's line starts.
    pub fn line_start(&self) -> u64 {
        self.line_starts[0]
    }

    /// Returns how many bytes come before this position on its line.
    pub fn column(&self) -> u64 {
        self.offset - self.line_start()
    }

    /// Returns how many earlier lines to show as context. There are fewer at the start of a text.
    pub fn context_line_count(&self) -> usize {
        self.line_starts.len() - 1
    }

    /// Returns the offset at which the first line of context starts.
    pub fn context_start(&self) -> u64 {
        self.line_starts[self.context_line_count()]
    }
}

/// Returns the offset just after the last token of `data`, if it has any.
pub fn end_of_last_token(data: &Data) -> io::Result<Option<u64>> {
    let mut source = data.open()?;
    let mut reader = OffsetReader::new(&mut source);
    let mut end = None;
    loop {
        let chunk_offset = reader.offset();
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            return Ok(end);
        }
        if let Some(last) = chunk.iter().rposition(|&byte| !is_blank(byte)) {
            end = Some(chunk_offset + last as u64 + 1);
        }
        let length = chunk.len();
        reader.consume(length);
    }
}
