//! Records where an output first differs from the answer, as byte offsets.

use std::io;

use super::stream::OffsetReader;

/// The first point at which the output and the answer disagree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    pub output: StreamPosition,
    pub answer: StreamPosition,
    /// Whether the positions are in the middle of a token whose earlier bytes matched.
    pub inside_token: bool,
}

/// How far a comparison got in one of its two streams.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StreamPosition {
    pub offset: u64,
    /// The offset of the first byte at or after `offset` that is not whitespace, if there is one.
    pub next_token: Option<u64>,
}

impl StreamPosition {
    /// Returns the current position of `reader`, and advances the reader to its next token.
    #[inline]
    pub fn capture(reader: &mut OffsetReader) -> io::Result<Self> {
        let offset = reader.offset();
        let next_token = reader.seek_token()?;
        Ok(Self { offset, next_token })
    }

    /// Returns whether the byte at this position belongs to a token.
    pub fn is_at_token(self) -> bool {
        self.next_token == Some(self.offset)
    }

    /// Returns whether any token is left at or after this position.
    pub fn has_tokens_left(self) -> bool {
        self.next_token.is_some()
    }
}
