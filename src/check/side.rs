//! Looks up what the output, or the answer, has at the point where the two differ.

use std::io;

use super::difference::StreamPosition;
use super::excerpt::{MAX_TOKEN_BYTES, MAX_TOKEN_WIDTH, read_bytes_at, with_leading_ellipsis};
use super::position::TextPosition;
use crate::model::{Data, is_blank};

/// A token is shown from its start if the difference is fewer than this many bytes into it.
const MAX_TOKEN_PREFIX: u64 = MAX_TOKEN_WIDTH as u64 - 4;
/// Any other token is shown from this many bytes before the difference.
const TOKEN_CONTEXT_BYTES: u64 = 12;

/// One side of a difference: either the output or the answer.
pub struct DifferenceSide<'a> {
    pub data: &'a Data,
    pub position: TextPosition,
    /// The number of the token on its line, counted from 1.
    pub token_number: u64,
    /// The token that differs, or the part of a long token that is near the difference. It is
    /// `None` if this side has no more tokens.
    pub token: Option<Vec<u8>>,
    /// Whether this side's line ends where the other side has a token.
    pub line_ended: bool,
}

impl<'a> DifferenceSide<'a> {
    /// Examines `data` at the position where the comparison stopped.
    ///
    /// `inside_token` is the field of `Difference`. If `line_ends_matter` is false, a position in
    /// whitespace is moved on to the next token, which may be on a later line.
    pub fn read(
        data: &'a Data,
        stopped_at: StreamPosition,
        inside_token: bool,
        line_ends_matter: bool,
    ) -> io::Result<Self> {
        let offset = match stopped_at.next_token {
            Some(next_token) if !inside_token && !line_ends_matter => next_token,
            _ => stopped_at.offset,
        };
        let position = TextPosition::find(data, offset)?;
        if inside_token {
            let token = Some(read_token(data, position.last_token_start, offset)?);
            let token_number = position.tokens_before;
            return Ok(Self { data, position, token_number, token, line_ended: false });
        }

        let token_number = position.tokens_before + 1;
        let Some(next_token) = stopped_at.next_token else {
            return Ok(Self { data, position, token_number, token: None, line_ended: false });
        };
        let token = Some(read_token(data, next_token, offset)?);
        let line_ended =
            line_ends_matter && TextPosition::find(data, next_token)?.line > position.line;
        Ok(Self { data, position, token_number, token, line_ended })
    }
}

/// Returns enough of the token at `token_start` to show the byte at `difference_offset`.
fn read_token(data: &Data, token_start: u64, difference_offset: u64) -> io::Result<Vec<u8>> {
    if difference_offset.saturating_sub(token_start) < MAX_TOKEN_PREFIX {
        return read_until_whitespace(data, token_start);
    }
    let near_difference = read_until_whitespace(data, difference_offset - TOKEN_CONTEXT_BYTES)?;
    Ok(with_leading_ellipsis(&near_difference))
}

fn read_until_whitespace(data: &Data, offset: u64) -> io::Result<Vec<u8>> {
    let mut bytes = read_bytes_at(data, offset, MAX_TOKEN_BYTES)?;
    if let Some(end) = bytes.iter().position(|&byte| is_blank(byte)) {
        bytes.truncate(end);
    }
    Ok(bytes)
}
