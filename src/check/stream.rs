//! A buffered reader that keeps track of its offset, and can read tokens.

use std::io::{self, BufRead, Read};

use crate::model::is_blank;

/// The buffer starts small, because most tests are tiny. It grows each time that a read fills it.
const MIN_BUFFER_SIZE: usize = 1 << 10;
const MAX_BUFFER_SIZE: usize = 1 << 17;

pub struct OffsetReader<'a> {
    source: &'a mut dyn Read,
    /// The bytes that have been read but not yet consumed are `buffer[start..end]`.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The offset in `source` of the buffer's first byte.
    buffer_offset: u64,
}

impl<'a> OffsetReader<'a> {
    pub fn new(source: &'a mut dyn Read) -> Self {
        Self { source, buffer: vec![0; MIN_BUFFER_SIZE], start: 0, end: 0, buffer_offset: 0 }
    }

    /// Returns how many bytes have been consumed.
    pub fn offset(&self) -> u64 {
        self.buffer_offset + self.start as u64
    }

    /// Skips whitespace. Returns the offset of the token after it, or `None` if the stream ends.
    #[inline]
    pub fn seek_token(&mut self) -> io::Result<Option<u64>> {
        loop {
            let bytes = self.fill_buf()?;
            let length = bytes.len();
            if let Some(token_start) = bytes.iter().position(|&byte| !is_blank(byte)) {
                self.consume(token_start);
                return Ok(Some(self.offset()));
            }
            if length == 0 {
                return Ok(None);
            }
            self.consume(length);
        }
    }

    /// Reads up to the next whitespace, but no more than `limit` bytes. The bytes replace the
    /// contents of `piece`.
    #[inline]
    pub fn read_token(&mut self, piece: &mut Vec<u8>, limit: usize) -> io::Result<()> {
        piece.clear();
        loop {
            let bytes = self.fill_buf()?;
            let available = bytes.len().min(limit - piece.len());
            let first_blank = bytes[..available].iter().position(|&byte| is_blank(byte));
            let length = first_blank.unwrap_or(available);
            piece.extend_from_slice(&bytes[..length]);
            // A token that reaches the end of the buffer may go on in the next one.
            let is_finished = length < bytes.len() || length == 0;
            self.consume(length);
            if is_finished {
                return Ok(());
            }
        }
    }

    /// Discards bytes until the reader is at `offset`, or at the end of the stream.
    pub fn skip_to(&mut self, offset: u64) -> io::Result<()> {
        while self.offset() < offset {
            let buffered = self.fill_buf()?.len() as u64;
            if buffered == 0 {
                break;
            }
            self.consume(buffered.min(offset - self.offset()) as usize);
        }
        Ok(())
    }

    /// Replaces the buffer's contents with the next bytes of the source. This is not inlined, so
    /// that `fill_buf` stays small inside the comparison loops.
    #[inline(never)]
    fn refill(&mut self) -> io::Result<()> {
        if self.end == self.buffer.len() {
            self.buffer.resize((self.end * 4).min(MAX_BUFFER_SIZE), 0);
        }
        self.buffer_offset += self.end as u64;
        // The buffer is emptied first, so that the offset is still right if the read fails.
        self.start = 0;
        self.end = 0;
        self.end = self.source.read(&mut self.buffer)?;
        Ok(())
    }
}

impl BufRead for OffsetReader<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.start == self.end {
            self.refill()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    #[inline]
    fn consume(&mut self, amount: usize) {
        self.start += amount;
    }
}

impl Read for OffsetReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
