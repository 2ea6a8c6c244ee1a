//! Compares an output with the answer by tokens, by lines or by bytes.
//!
//! A correct output is mostly the same bytes as the answer. So these loops do not split the text
//! into tokens. They skip equal stretches 16 bytes at a time, and only consider whitespace and
//! letter case at a byte that differs. Every byte of every output passes through here, so measure
//! the speed of any change.

use std::io::{self, BufRead};

use super::difference::{Difference, StreamPosition};
use super::stream::OffsetReader;
use crate::model::is_blank;

/// Returns how many bytes at the start of the two slices are equal.
#[inline]
fn common_prefix_length(left: &[u8], right: &[u8]) -> usize {
    let mut length = 0;
    while let (Some(left), Some(right)) =
        (left[length..].first_chunk(), right[length..].first_chunk())
    {
        let unequal_bits = u128::from_le_bytes(*left) ^ u128::from_le_bytes(*right);
        if unequal_bits != 0 {
            // In little-endian order, the lowest set bit is in the first byte that differs.
            return length + unequal_bits.trailing_zeros() as usize / 8;
        }
        length += size_of::<u128>();
    }
    length + left[length..].iter().zip(&right[length..]).take_while(|(a, b)| a == b).count()
}

/// Returns the first difference between the tokens of the two streams, if there is one.
///
/// If `BY_LINES` is true, the line feeds must match too, except for those after the last token.
pub fn compare<const BY_LINES: bool>(
    output: &mut OffsetReader,
    answer: &mut OffsetReader,
    ignore_case: bool,
) -> io::Result<Option<Difference>> {
    let is_skippable = |byte: u8| is_blank(byte) && !(BY_LINES && byte == b'\n');
    // This is true while the last byte that matched was part of a token. Whitespace may then not
    // be skipped on one side alone, or `1 2` would match `12`.
    let mut inside_token = false;
    // This becomes true at a mismatch, or when either stream ends.
    let mut stopped = false;
    while !stopped {
        let output_bytes = output.fill_buf()?;
        let answer_bytes = answer.fill_buf()?;
        stopped = output_bytes.is_empty() || answer_bytes.is_empty();
        let mut output_index = 0;
        let mut answer_index = 0;
        while !stopped {
            let equal =
                common_prefix_length(&output_bytes[output_index..], &answer_bytes[answer_index..]);
            output_index += equal;
            answer_index += equal;
            if equal > 0 {
                inside_token = !is_blank(output_bytes[output_index - 1]);
            }
            let (Some(&output_byte), Some(&answer_byte)) =
                (output_bytes.get(output_index), answer_bytes.get(answer_index))
            else {
                // One of the buffers is used up, and the outer loop will refill it.
                break;
            };
            // Whitespace on both sides ends the token, even if the two bytes are different.
            inside_token &= !(is_blank(output_byte) && is_blank(answer_byte));
            if !inside_token && is_skippable(output_byte) {
                output_index += 1;
            } else if !inside_token && is_skippable(answer_byte) {
                answer_index += 1;
            } else if ignore_case && output_byte.eq_ignore_ascii_case(&answer_byte) {
                output_index += 1;
                answer_index += 1;
                inside_token = true;
            } else {
                stopped = true;
            }
        }
        output.consume(output_index);
        answer.consume(answer_index);
    }

    let output = StreamPosition::capture(output)?;
    let answer = StreamPosition::capture(answer)?;
    if !output.has_tokens_left() && !answer.has_tokens_left() {
        return Ok(None);
    }
    // If the token goes on in neither stream, it has matched in full.
    let inside_token = inside_token && (output.is_at_token() || answer.is_at_token());
    Ok(Some(Difference { output, answer, inside_token }))
}

/// Returns the position of the first byte that differs between the two streams, if there is one.
pub fn compare_bytes(
    output: &mut OffsetReader,
    answer: &mut OffsetReader,
) -> io::Result<Option<Difference>> {
    loop {
        let output_bytes = output.fill_buf()?;
        let answer_bytes = answer.fill_buf()?;
        if output_bytes.is_empty() && answer_bytes.is_empty() {
            return Ok(None);
        }
        let equal = common_prefix_length(output_bytes, answer_bytes);
        if equal == 0 {
            let output = StreamPosition::capture(output)?;
            let answer = StreamPosition::capture(answer)?;
            return Ok(Some(Difference { output, answer, inside_token: false }));
        }
        output.consume(equal);
        answer.consume(equal);
    }
}
