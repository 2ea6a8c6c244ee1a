//! Comparison by tokens, by lines and by bytes.
//!
//! Most of a right output is the same bytes as the answer, so these run through equal stretches a
//! word at a time, and look at blanks only where the two part.

use std::io::{self, BufRead};

use super::stream::Stream;
use crate::model::is_blank;

/// Where the output and the answer first disagree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    pub output: Spot,
    pub answer: Spot,
    /// The disagreement is past the first byte of a token.
    pub inside_token: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub offset: u64,
    /// The offset of the first byte from here on that is not a blank.
    pub next_token: Option<u64>,
}

impl Spot {
    pub fn here(stream: &mut Stream) -> io::Result<Self> {
        Ok(Self { offset: stream.offset(), next_token: stream.seek_token()? })
    }
}

#[inline]
fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    let mut length = 0;
    while let (Some(left), Some(right)) =
        (left[length..].first_chunk(), right[length..].first_chunk())
    {
        let unequal = u128::from_le_bytes(*left) ^ u128::from_le_bytes(*right);
        if unequal != 0 {
            return length + unequal.trailing_zeros() as usize / 8;
        }
        length += size_of::<u128>();
    }
    length + left[length..].iter().zip(&right[length..]).take_while(|(a, b)| a == b).count()
}

/// With `LINES`, a line end is a token too, except after the last real one.
pub fn tokens<const LINES: bool>(
    output: &mut Stream,
    answer: &mut Stream,
    ignore_case: bool,
) -> io::Result<Option<Difference>> {
    let is_skippable = |byte: u8| is_blank(byte) && !(LINES && byte == b'\n');
    let mut inside_token = false;
    let mut stuck = false;
    while !stuck {
        let (got, expected) = (output.fill_buf()?, answer.fill_buf()?);
        stuck = got.is_empty() || expected.is_empty();
        let (mut at_got, mut at_expected) = (0, 0);
        while !stuck {
            let equal = common_prefix(&got[at_got..], &expected[at_expected..]);
            at_got += equal;
            at_expected += equal;
            if equal > 0 {
                inside_token = !is_blank(got[at_got - 1]);
            }
            let (Some(&ours), Some(&theirs)) = (got.get(at_got), expected.get(at_expected)) else {
                break;
            };
            inside_token &= !(is_blank(ours) && is_blank(theirs));
            if !inside_token && is_skippable(ours) {
                at_got += 1;
            } else if !inside_token && is_skippable(theirs) {
                at_expected += 1;
            } else if ignore_case && ours.eq_ignore_ascii_case(&theirs) {
                (at_got, at_expected, inside_token) = (at_got + 1, at_expected + 1, true);
            } else {
                stuck = true;
            }
        }
        output.consume(at_got);
        answer.consume(at_expected);
    }
    let (output, answer) = (Spot::here(output)?, Spot::here(answer)?);
    inside_token &= [output, answer].iter().any(|spot| spot.next_token == Some(spot.offset));
    let anything_left = output.next_token.or(answer.next_token).is_some();
    Ok(anything_left.then_some(Difference { output, answer, inside_token }))
}

pub fn bytes(output: &mut Stream, answer: &mut Stream) -> io::Result<Option<Difference>> {
    loop {
        let (got, expected) = (output.fill_buf()?, answer.fill_buf()?);
        if got.is_empty() && expected.is_empty() {
            return Ok(None);
        }
        let equal = common_prefix(got, expected);
        if equal == 0 {
            let (output, answer) = (Spot::here(output)?, Spot::here(answer)?);
            return Ok(Some(Difference { output, answer, inside_token: false }));
        }
        output.consume(equal);
        answer.consume(equal);
    }
}
