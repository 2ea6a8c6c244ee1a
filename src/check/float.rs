//! Compares an output with the answer one token at a time, with a tolerance for numbers.

use std::io::{self, BufRead};

use super::difference::{Difference, StreamPosition};
use super::stream::OffsetReader;
use super::tolerance::{MAX_NUMBER_LENGTH, Tolerance};
use crate::model::is_blank;

/// Returns the position of the first pair of tokens that do not match, if there is one.
///
/// If `EXACT_WHITESPACE` is true, the whitespace around the tokens must be identical too.
pub fn compare<const EXACT_WHITESPACE: bool>(
    output: &mut OffsetReader,
    answer: &mut OffsetReader,
    tolerance: Option<Tolerance>,
    ignore_case: bool,
) -> io::Result<Option<Difference>> {
    let mut output_piece = Vec::new();
    let mut answer_piece = Vec::new();
    loop {
        let whitespace_differs = EXACT_WHITESPACE && !skip_equal_whitespace(output, answer)?;
        let token_starts = Difference {
            output: StreamPosition::capture(output)?,
            answer: StreamPosition::capture(answer)?,
            inside_token: false,
        };
        if whitespace_differs {
            return Ok(Some(token_starts));
        }
        if !token_starts.output.has_tokens_left() && !token_starts.answer.has_tokens_left() {
            return Ok(None);
        }
        // A token that is too long to be a number is compared as text, in pieces, so that memory
        // use stays constant.
        for piece_index in 0.. {
            output.read_token(&mut output_piece, MAX_NUMBER_LENGTH)?;
            answer.read_token(&mut answer_piece, MAX_NUMBER_LENGTH)?;
            let is_last_piece = output_piece.len().max(answer_piece.len()) < MAX_NUMBER_LENGTH;
            let is_whole_token = piece_index == 0 && is_last_piece;
            let pieces_match = output_piece == answer_piece
                || (ignore_case && output_piece.eq_ignore_ascii_case(&answer_piece))
                || (is_whole_token
                    && tolerance
                        .is_some_and(|tolerance| tolerance.accepts(&output_piece, &answer_piece)));
            if !pieces_match {
                return Ok(Some(token_starts));
            }
            if is_last_piece {
                break;
            }
        }
    }
}

/// Skips the whitespace that both streams start with. Returns whether that was all the whitespace
/// at the start of either.
fn skip_equal_whitespace(output: &mut OffsetReader, answer: &mut OffsetReader) -> io::Result<bool> {
    loop {
        let output_byte = peek_whitespace(output)?;
        let answer_byte = peek_whitespace(answer)?;
        if output_byte != answer_byte {
            return Ok(false);
        }
        if output_byte.is_none() {
            return Ok(true);
        }
        output.consume(1);
        answer.consume(1);
    }
}

/// Returns the next byte if it is whitespace, without consuming it.
#[inline]
fn peek_whitespace(reader: &mut OffsetReader) -> io::Result<Option<u8>> {
    let next_byte = reader.fill_buf()?.first().copied();
    Ok(next_byte.filter(|&byte| is_blank(byte)))
}
