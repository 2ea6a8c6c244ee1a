//! Comparison by tokens, with a tolerance for numbers.

use std::io;

use bigdecimal::BigDecimal;

use super::compare::{Difference, Spot};
use super::stream::Stream;

/// A longer token is compared as text, in pieces, so that memory stays constant.
const LONGEST_NUMBER: usize = 1 << 16;

/// Exact arithmetic writes numbers out in full, so it stops at this many places either way.
const LARGEST_SCALE: u64 = 2 * LONGEST_NUMBER as u64;

/// Meeting either bound is enough. `relative` is scaled by the answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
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
        self.accepts_exactly(got_text, expected_text).unwrap_or(margin >= 0.0 && margin.is_finite())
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

pub fn compare(
    output: &mut Stream,
    answer: &mut Stream,
    tolerance: Tolerance,
    ignore_case: bool,
) -> io::Result<Option<Difference>> {
    let (mut got, mut expected) = (Vec::new(), Vec::new());
    loop {
        let starts = (Spot::here(output)?, Spot::here(answer)?);
        if starts.0.next_token.is_none() && starts.1.next_token.is_none() {
            return Ok(None);
        }
        for piece in 0.. {
            output.read_token(&mut got, LONGEST_NUMBER)?;
            answer.read_token(&mut expected, LONGEST_NUMBER)?;
            let ended = got.len().max(expected.len()) < LONGEST_NUMBER;
            let agree = got == expected
                || ignore_case && got.eq_ignore_ascii_case(&expected)
                || piece == 0 && ended && tolerance.accepts(&got, &expected);
            if !agree {
                return Ok(Some(Difference {
                    output: starts.0,
                    answer: starts.1,
                    inside_token: false,
                }));
            }
            if ended {
                break;
            }
        }
    }
}
