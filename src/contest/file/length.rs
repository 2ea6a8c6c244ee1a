//! Reads and shows the lengths of time in a contest's file, which are from minutes to months.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::model::units::in_seconds;
use crate::yaml::Scalar;

pub const MINUTE: i64 = 60_000;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
const LONGEST_DAYS: i64 = 3660;

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)$").expect("the pattern is valid")
});
static FIRST_TERM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(\d+(?:\.\d+)?) *([a-z]+) *").expect("the pattern is valid"));

/// A number of milliseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Length(pub i64);

impl Length {
    pub fn from_seconds(seconds: f64) -> Result<Self, String> {
        let milliseconds = (seconds * 1000.0).round() as i64;
        if milliseconds > LONGEST_DAYS * DAY {
            return Err(format!("it is longer than {LONGEST_DAYS} days"));
        }
        Ok(Self(milliseconds))
    }
}

impl Scalar for Length {
    const EXPECTED: &str = "a duration such as 5h, 1h30m, 90min, 2d or 5:00:00";

    fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text == "0" {
            return Ok(Self(0));
        }
        if !text.is_empty() && text.chars().all(|digit| digit.is_ascii_digit() || digit == '.') {
            return Err(format!("`{text}` has no unit; write `{text}min` or `{text}h`"));
        }
        let seconds = seconds_on_clock(text).or_else(|| sum_of_terms(&text.to_lowercase()));
        Self::from_seconds(seconds.ok_or_else(|| format!("`{text}` is not {}", Self::EXPECTED))?)
    }
}

/// Reads `h:mm:ss`, with or without a fraction of a second.
pub fn seconds_on_clock(text: &str) -> Option<f64> {
    let (_, parts) = CLOCK.captures(text)?.extract::<3>();
    parts.iter().try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?))
}

/// Reads terms such as `1h 30min`. Each unit must be smaller than the one before it.
fn sum_of_terms(text: &str) -> Option<f64> {
    let (mut rest, mut sum, mut previous_unit) = (text, 0.0, f64::INFINITY);
    loop {
        let (term, [number, unit]) = FIRST_TERM.captures(rest)?.extract();
        let unit = in_seconds(1.0, unit).filter(|unit| *unit < previous_unit)?;
        sum += number.parse::<f64>().ok()? * unit;
        (rest, previous_unit) = (&rest[term.len()..], unit);
        if rest.is_empty() {
            return Some(sum);
        }
    }
}

/// Writes a number of milliseconds in a form that the file accepts, such as `1h 30min`.
pub fn show_length(milliseconds: i64) -> String {
    let mut rest = milliseconds;
    let mut terms = Vec::new();
    for (unit, name) in [(DAY, "d"), (HOUR, "h"), (MINUTE, "min"), (1000, "s"), (1, "ms")] {
        if rest >= unit {
            terms.push(format!("{}{name}", rest / unit));
            rest %= unit;
        }
    }
    if terms.is_empty() { "0min".into() } else { terms.join(" ") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_length_gives_the_same_time() {
        for text in ["90min", "1h30m", "1 h 30 min", "1.5H", "1:30:00", "01:30:00.000", "5400s"] {
            assert_eq!(Length::parse(text), Ok(Length(90 * MINUTE)), "{text}");
        }
        assert_eq!(show_length(Length::parse("1w 49h 61s").unwrap().0), "9d 1h 1min 1s");
    }

    #[test]
    fn a_length_that_could_be_misread_is_refused() {
        for text in ["", "5", "1h30", "5:00", "1:75:00", "-1h", "1,5h", "1m 1h", "1 month", "9999d"]
        {
            assert!(Length::parse(text).is_err(), "{text}");
        }
    }
}
