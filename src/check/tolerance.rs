//! Decides whether a number in the output is close enough to the number in the answer.

use std::fmt::{self, Display};

use bigdecimal::BigDecimal;

/// A token of this many bytes or more is never treated as a number.
pub const MAX_NUMBER_LENGTH: usize = 1 << 16;

/// Exact arithmetic writes out every digit, so it is not used on a number whose last digit is more
/// than this many places from the decimal point, on either side.
const MAX_DECIMAL_SCALE: u64 = 2 * MAX_NUMBER_LENGTH as u64;

/// How far a number may be from the answer. It is enough to meet either of the two bounds.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Tolerance {
    pub absolute: f64,
    /// The allowed error, as a fraction of the number in the answer.
    pub relative: f64,
    /// Whether to also accept a number that is only within the tolerance after both numbers have
    /// been rounded to 64-bit floats. The ICPC package format requires this.
    pub allows_rounding: bool,
}

impl Tolerance {
    /// Returns whether both tokens are numbers, and `output` is close enough to `answer`.
    pub(super) fn accepts(self, output: &[u8], answer: &[u8]) -> bool {
        let (Some(output), Some(answer)) =
            (DecimalToken::parse(output), DecimalToken::parse(answer))
        else {
            return false;
        };
        let allowed = self.absolute.max(self.relative * answer.value.abs());
        let margin = allowed - (output.value - answer.value).abs();
        // Floats are fast, and are trusted unless their rounding errors could change the result.
        let magnitude = output.value.abs() + answer.value.abs() + allowed;
        let max_rounding_error = 8.0 * f64::EPSILON * magnitude + f64::MIN_POSITIVE;
        if margin.abs() > max_rounding_error {
            return margin > 0.0;
        }
        let passes_as_floats = margin >= 0.0 && margin.is_finite();
        if self.allows_rounding && passes_as_floats && !output.underflows() && !answer.underflows()
        {
            return true;
        }
        self.accepts_exactly(output.text, answer.text).unwrap_or(passes_as_floats)
    }

    /// Compares two numbers with no rounding. Returns `None` if an exponent is too large for that.
    fn accepts_exactly(self, output: &str, answer: &str) -> Option<bool> {
        let output = parse_exactly(output)?;
        let answer = parse_exactly(answer)?;
        let distance = (output - &answer).abs();
        // A float prints as the shortest decimal that rounds to it. That is the tolerance as the
        // problem setter typed it, such as 1e-6, which a float cannot hold exactly.
        let absolute = parse_exactly(&format!("{:e}", self.absolute))?;
        if distance <= absolute {
            return Some(true);
        }
        let relative = parse_exactly(&format!("{:e}", self.relative))?;
        Some(distance <= relative * answer.abs())
    }
}

impl Display for Tolerance {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "abs {:e}, rel {:e}", self.absolute, self.relative)
    }
}

/// Returns whether a tolerance applies to `token`.
pub fn is_number(token: &[u8]) -> bool {
    DecimalToken::parse(token).is_some()
}

/// A token that is a decimal number, with the nearest float to it.
struct DecimalToken<'a> {
    text: &'a str,
    value: f64,
}

impl<'a> DecimalToken<'a> {
    /// Returns `None` for anything but a decimal number, and so for `inf`, `nan` and hexadecimal.
    fn parse(token: &'a [u8]) -> Option<Self> {
        let is_allowed = |byte: &u8| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E');
        if !token.iter().all(is_allowed) {
            return None;
        }
        let text = str::from_utf8(token).ok()?;
        Some(Self { text, value: text.parse().ok()? })
    }

    /// Returns whether the number is not zero, but so small that the nearest float is.
    fn underflows(&self) -> bool {
        let mantissa = self.text.split(['e', 'E']).next().unwrap_or_default();
        self.value == 0.0 && mantissa.contains(|digit| ('1'..='9').contains(&digit))
    }
}

fn parse_exactly(text: &str) -> Option<BigDecimal> {
    let number: BigDecimal = text.parse().ok()?;
    if number.fractional_digit_count().unsigned_abs() > MAX_DECIMAL_SCALE {
        return None;
    }
    Some(number)
}
