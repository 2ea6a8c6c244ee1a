//! Takes short pieces out of data of any size, to show them to the user.

use std::io::{self, BufRead, Read};

use super::stream::OffsetReader;
use crate::model::{Data, Excerpt, printable, printable_lines, truncated};

/// A line is cut to this many characters when it is shown.
pub const MAX_LINE_WIDTH: usize = 66;
/// A token is cut to this many characters when it is quoted.
pub const MAX_TOKEN_WIDTH: usize = 30;

/// A character takes up to 4 bytes. This many bytes therefore hold all that can be shown, and one
/// more character, which tells whether the text needs an ellipsis.
pub const MAX_LINE_BYTES: usize = 4 * (MAX_LINE_WIDTH + 1);
pub const MAX_TOKEN_BYTES: usize = 4 * (MAX_TOKEN_WIDTH + 1);

/// The limit on the bytes of an input, or of stderr, that a page can expand to.
const MAX_EXPANDED_BYTES: usize = 16 << 10;
const LEFT_OUT: &str = "… (too long to show in full)\n";

/// Returns the start of `bytes` as printable text in backticks.
pub fn quoted(bytes: &[u8]) -> String {
    let start = &bytes[..bytes.len().min(MAX_TOKEN_BYTES)];
    format!("`{}`", truncated(&printable(start), MAX_TOKEN_WIDTH))
}

/// Returns `text` after an ellipsis, which shows that its beginning was cut off.
pub fn with_leading_ellipsis(text: &[u8]) -> Vec<u8> {
    ["…".as_bytes(), skip_partial_character(text)].concat()
}

/// Drops the UTF-8 continuation bytes at the start of text that was cut at an arbitrary byte.
fn skip_partial_character(bytes: &[u8]) -> &[u8] {
    let is_continuation = |byte: u8| byte & 0xc0 == 0x80;
    let partial_length = bytes.iter().take(3).take_while(|&&byte| is_continuation(byte)).count();
    &bytes[partial_length..]
}

/// Returns up to `length` bytes, starting at `offset`.
pub fn read_bytes_at(data: &Data, offset: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut source = data.open()?;
    let mut reader = OffsetReader::new(&mut source);
    reader.skip_to(offset)?;
    let mut bytes = Vec::new();
    reader.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Returns up to `count` lines, starting at `offset`, without their line feeds. Each line is cut to
/// `MAX_LINE_BYTES`.
pub fn read_lines_at(data: &Data, offset: u64, count: usize) -> io::Result<Vec<Vec<u8>>> {
    let mut source = data.open()?;
    let mut reader = OffsetReader::new(&mut source);
    reader.skip_to(offset)?;
    let mut lines = Vec::new();
    while lines.len() < count && !reader.fill_buf()?.is_empty() {
        let mut line = Vec::new();
        (&mut reader).take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line)?;
        if line.ends_with(b"\n") {
            line.pop();
        } else {
            reader.skip_until(b'\n')?;
        }
        lines.push(line);
    }
    Ok(lines)
}

/// Returns the first `count` lines of `data`, as printable text.
pub fn head_excerpt(data: &Data, count: usize) -> io::Result<Excerpt> {
    // One more line is read, to learn whether the excerpt is complete.
    let lines = read_lines_at(data, 0, count + 1)?;
    let show = |line: &Vec<u8>| truncated(&printable(line), MAX_LINE_WIDTH);
    Ok(Excerpt {
        lines: lines.iter().take(count).map(show).collect(),
        complete: lines.len() <= count,
        expanded: None,
    })
}

/// Returns the last `count` lines of a stream, as printable text. The stream had `total_length`
/// bytes, of which only the last were kept, in `tail`.
pub fn tail_excerpt(tail: &[u8], total_length: u64, count: usize) -> Excerpt {
    let text = printable_lines(skip_partial_character(tail).trim_ascii_end());
    let lines: Vec<&str> = text.lines().collect();
    let last_lines = &lines[lines.len().saturating_sub(count)..];
    Excerpt {
        lines: last_lines.iter().map(|line| truncated(line, 2 * MAX_LINE_WIDTH)).collect(),
        complete: lines.len() <= count && tail.len() as u64 == total_length,
        expanded: None,
    }
}

/// Returns as much of the start of `data` as a page shows, as printable text.
pub fn expanded_head(data: &Data) -> io::Result<String> {
    let bytes = data.head(MAX_EXPANDED_BYTES as u64 + 1)?;
    if bytes.len() <= MAX_EXPANDED_BYTES {
        return Ok(printable_lines(&bytes));
    }
    Ok(printable_lines(first_characters(&bytes, MAX_EXPANDED_BYTES)) + LEFT_OUT)
}

/// Returns as much of the start and of the end of `bytes` as a page shows, as printable text. Most
/// of the room goes to the end, where the report of a crash is.
pub fn expanded_ends(bytes: &[u8]) -> String {
    if bytes.len() <= MAX_EXPANDED_BYTES {
        return printable_lines(bytes);
    }
    let start = first_characters(bytes, MAX_EXPANDED_BYTES / 4);
    let end = skip_partial_character(&bytes[bytes.len() - MAX_EXPANDED_BYTES / 4 * 3..]);
    printable_lines(start) + LEFT_OUT + &printable_lines(end)
}

/// Returns the first `length` bytes, and the rest of any character that they would cut.
fn first_characters(bytes: &[u8], length: usize) -> &[u8] {
    &bytes[..bytes.len() - skip_partial_character(&bytes[length..]).len()]
}
