//! A buffered reader that knows its offset.

use std::io::{self, BufRead, Read};

use crate::model::is_blank;

/// The buffer starts small, since most tests are tiny, and grows while reads keep filling it.
const FIRST_BUFFER: usize = 1 << 10;
const LARGEST_BUFFER: usize = 1 << 17;

pub struct Stream<'a> {
    source: &'a mut dyn Read,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The offset of the buffer's first byte.
    base: u64,
}

impl<'a> Stream<'a> {
    pub fn new(source: &'a mut dyn Read) -> Self {
        Self { source, buffer: vec![0; FIRST_BUFFER], start: 0, end: 0, base: 0 }
    }

    pub fn offset(&self) -> u64 {
        self.base + self.start as u64
    }

    /// Skips blanks, and gives the offset of the token after them.
    #[inline]
    pub fn seek_token(&mut self) -> io::Result<Option<u64>> {
        loop {
            let bytes = self.fill_buf()?;
            let (length, token) = (bytes.len(), bytes.iter().position(|&byte| !is_blank(byte)));
            self.consume(token.unwrap_or(length));
            if token.is_some() || length == 0 {
                return Ok(token.map(|_| self.offset()));
            }
        }
    }

    /// Replaces `piece` with up to `limit` bytes of the token that starts or goes on here.
    #[inline]
    pub fn read_token(&mut self, piece: &mut Vec<u8>, limit: usize) -> io::Result<()> {
        piece.clear();
        loop {
            let bytes = self.fill_buf()?;
            let room = bytes.len().min(limit - piece.len());
            let length = bytes[..room].iter().position(|&byte| is_blank(byte)).unwrap_or(room);
            piece.extend_from_slice(&bytes[..length]);
            let ended = length < bytes.len() || length == 0;
            self.consume(length);
            if ended {
                return Ok(());
            }
        }
    }

    pub fn skip_to(&mut self, offset: u64) -> io::Result<()> {
        while self.offset() < offset && !self.fill_buf()?.is_empty() {
            self.consume(((self.end - self.start) as u64).min(offset - self.offset()) as usize);
        }
        Ok(())
    }

    #[inline(never)]
    fn refill(&mut self) -> io::Result<()> {
        if self.end == self.buffer.len() {
            self.buffer.resize((self.end * 4).min(LARGEST_BUFFER), 0);
        }
        self.base += self.end as u64;
        (self.start, self.end) = (0, 0);
        self.end = self.source.read(&mut self.buffer)?;
        Ok(())
    }
}

impl BufRead for Stream<'_> {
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

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
