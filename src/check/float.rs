//! Comparison by tokens, with a tolerance for numbers.

use std::fmt::{self, Display};
use std::io::{self, BufRead};

use bigdecimal::BigDecimal;

use super::compare::{Difference, Spot};
use super::stream::Stream;
use crate::model::is_blank;

/// A longer token is compared as text, in pieces, so that memory stays constant.
const LONGEST_NUMBER: usize = 1 << 16;

/// Exact arithmetic writes numbers out in full, so it stops at this many places either way.
const LARGEST_SCALE: u64 = 2 * LONGEST_NUMBER as u64;

/// Meeting either bound is enough. `relative` is scaled by the answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
    /// What passes once both numbers are rounded to 64-bit floats passes too, as the ICPC format asks.
    pub allows_rounding: bool,
}

impl Display for Tolerance {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "abs {:e}, rel {:e}", self.absolute, self.relative)
    }
}

/// The token as text, if it is a decimal number: `inf`, `nan` and hexadecimal are not.
fn decimal(token: &[u8]) -> Option<(&str, f64)> {
    let is_numeric = |byte: &u8| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E');
    let text = str::from_utf8(token).ok().filter(|_| token.iter().all(is_numeric))?;
    Some((text, text.parse().ok()?))
}

pub fn is_number(token: &[u8]) -> bool {
    decimal(token).is_some()
}

impl Tolerance {
    fn accepts(self, got: &[u8], expected: &[u8]) -> bool {
        let (Some((got_text, got)), Some((expected_text, expected))) =
            (decimal(got), decimal(expected))
        else {
            return false;
        };
        let allowed = self.absolute.max(self.relative * expected.abs());
        let margin = allowed - (got - expected).abs();
        // Floats decide, unless their rounding could be what decides.
        let rounding =
            8.0 * f64::EPSILON * (got.abs() + expected.abs() + allowed) + f64::MIN_POSITIVE;
        if margin.abs() > rounding {
            return margin > 0.0;
        }
        let passes_rounded = margin >= 0.0 && margin.is_finite();
        let has_vanished = |text: &str, number: f64| {
            number == 0.0
                && text
                    .split(['e', 'E'])
                    .next()
                    .is_some_and(|digits| digits.contains(|digit| ('1'..='9').contains(&digit)))
        };
        let is_faithful = !has_vanished(got_text, got) && !has_vanished(expected_text, expected);
        self.allows_rounding && passes_rounded && is_faithful
            || self.accepts_exactly(got_text, expected_text).unwrap_or(passes_rounded)
    }

    fn accepts_exactly(self, got: &str, expected: &str) -> Option<bool> {
        let exact = |text: &str| {
            let number: BigDecimal = text.parse().ok()?;
            (number.fractional_digit_count().unsigned_abs() <= LARGEST_SCALE).then_some(number)
        };
        let (got, expected) = (exact(got)?, exact(expected)?);
        let distance = (got - &expected).abs();
        // A float prints as the shortest decimal that gives it, which is what the setter typed.
        let (absolute, relative) = (format!("{:e}", self.absolute), format!("{:e}", self.relative));
        Some(distance <= exact(&absolute)? || distance <= exact(&relative)? * expected.abs())
    }
}

/// Passes the blanks that both have, and tells whether either has more.
fn blanks_differ(output: &mut Stream, answer: &mut Stream) -> io::Result<bool> {
    let next_blank = |stream: &mut Stream| {
        stream.fill_buf().map(|bytes| bytes.first().copied().filter(|&byte| is_blank(byte)))
    };
    loop {
        match (next_blank(output)?, next_blank(answer)?) {
            (None, None) => return Ok(false),
            (ours, theirs) if ours != theirs => return Ok(true),
            _ => [&mut *output as &mut dyn BufRead, answer].map(|stream| stream.consume(1)),
        };
    }
}

/// With `SPACED`, the blanks between the tokens must be the same too.
pub fn compare<const SPACED: bool>(
    output: &mut Stream,
    answer: &mut Stream,
    tolerance: Option<Tolerance>,
    ignore_case: bool,
) -> io::Result<Option<Difference>> {
    let (mut got, mut expected) = (Vec::new(), Vec::new());
    loop {
        let is_misspaced = SPACED && blanks_differ(output, answer)?;
        let starts = (Spot::here(output)?, Spot::here(answer)?);
        let difference = Difference { output: starts.0, answer: starts.1, inside_token: false };
        if is_misspaced {
            return Ok(Some(difference));
        }
        if starts.0.next_token.is_none() && starts.1.next_token.is_none() {
            return Ok(None);
        }
        for piece in 0.. {
            output.read_token(&mut got, LONGEST_NUMBER)?;
            answer.read_token(&mut expected, LONGEST_NUMBER)?;
            let ended = got.len().max(expected.len()) < LONGEST_NUMBER;
            let agree = got == expected
                || ignore_case && got.eq_ignore_ascii_case(&expected)
                || piece == 0
                    && ended
                    && tolerance.is_some_and(|tolerance| tolerance.accepts(&got, &expected));
            if !agree {
                return Ok(Some(difference));
            }
            if ended {
                break;
            }
        }
    }
}
