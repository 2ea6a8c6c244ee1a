//! Bounded, printable views into data of any size.

use std::io::{self, BufRead, Read};

use memchr::{memchr_iter, memrchr_iter};

use super::stream::Stream;
use crate::model::{Data, Excerpt, is_blank, printable, printable_lines, truncated};

/// The characters of a line that are shown.
pub const WIDTH: usize = 66;

/// Lines shown before the one that differs.
pub const CONTEXT: usize = 2;

/// An offset, in the terms that a person counts in.
pub struct Place {
    pub offset: u64,
    /// Counted from 1.
    pub line: u64,
    /// The offsets at which this line and the few before it start, this one first.
    pub line_starts: Vec<u64>,
    /// The tokens that start on this line before the offset.
    pub tokens_before: u64,
    /// The offset of the last of those.
    pub last_token: u64,
}

impl Place {
    pub fn find(data: &Data, offset: u64) -> io::Result<Self> {
        let mut before = data.open()?.take(offset);
        let mut stream = Stream::new(&mut before);
        let mut place =
            Self { offset, line: 1, line_starts: vec![0], tokens_before: 0, last_token: 0 };
        let mut after_blank = true;
        loop {
            let base = stream.offset();
            let bytes = stream.fill_buf()?;
            if bytes.is_empty() {
                return Ok(place);
            }
            place.line += memchr_iter(b'\n', bytes).count() as u64;
            let starts = memrchr_iter(b'\n', bytes).map(|end| base + end as u64 + 1);
            place.line_starts = starts.chain(place.line_starts).take(CONTEXT + 1).collect();
            let line_start = place.line_starts[0].saturating_sub(base) as usize;
            if line_start > 0 {
                (place.tokens_before, after_blank) = (0, true);
            }
            for (at, &byte) in (base..).zip(bytes).skip(line_start) {
                if after_blank && !is_blank(byte) {
                    (place.tokens_before, place.last_token) = (place.tokens_before + 1, at);
                }
                after_blank = is_blank(byte);
            }
            let length = bytes.len();
            stream.consume(length);
        }
    }

    pub fn column(&self) -> u64 {
        self.offset - self.line_starts[0]
    }
}

/// Up to `length` bytes from `offset` on.
pub fn bytes_at(data: &Data, offset: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut source = data.open()?;
    let mut stream = Stream::new(&mut source);
    stream.skip_to(offset)?;
    let mut bytes = Vec::new();
    stream.take(length as u64).read_to_end(&mut bytes).map(|_| bytes)
}

/// `bytes` from the first whole character on, for text that was cut at any byte.
pub fn from_character(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().take(3).take_while(|&&byte| byte & 0xc0 == 0x80).count()..]
}

/// The start of each of up to `count` lines from `offset` on, without their line ends.
pub fn lines_from(data: &Data, offset: u64, count: usize) -> io::Result<Vec<Vec<u8>>> {
    const KEPT: u64 = 4 * WIDTH as u64 + 4;
    let mut source = data.open()?;
    let mut stream = Stream::new(&mut source);
    stream.skip_to(offset)?;
    let mut lines = Vec::new();
    while lines.len() < count && !stream.fill_buf()?.is_empty() {
        let mut line = Vec::new();
        (&mut stream).take(KEPT).read_until(b'\n', &mut line)?;
        if line.pop_if(|last| *last == b'\n').is_none() {
            stream.skip_until(b'\n')?;
        }
        lines.push(line);
    }
    Ok(lines)
}

/// The first `count` lines.
pub fn head_excerpt(data: &Data, count: usize) -> io::Result<Excerpt> {
    let lines = lines_from(data, 0, count + 1)?;
    let shown = lines.iter().take(count).map(|line| truncated(&printable(line), WIDTH)).collect();
    Ok(Excerpt { lines: shown, complete: lines.len() <= count })
}

/// The last `count` lines of `tail`, which is the end of `length` bytes.
pub fn tail_excerpt(tail: &[u8], length: u64, count: usize) -> Excerpt {
    let text = printable_lines(from_character(tail).trim_ascii_end());
    let lines: Vec<&str> = text.lines().collect();
    let last = &lines[lines.len().saturating_sub(count)..];
    Excerpt {
        lines: last.iter().map(|line| truncated(line, 2 * WIDTH)).collect(),
        complete: lines.len() <= count && tail.len() as u64 == length,
    }
}
