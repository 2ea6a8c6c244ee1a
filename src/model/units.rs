//! Durations and sizes, as people type and read them.

use std::time::Duration;

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

const LONGEST_SECONDS: f64 = 86_400.0;
const LARGEST_SIZE: u64 = 1024 * GIB;

fn number_and_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    let value: f64 = number.trim().parse().ok().filter(|value: &f64| value.is_finite())?;
    Some((value, text[number.len()..].to_lowercase()))
}

/// Converts `value` from a unit of time, whose name is in lower case. No unit means seconds.
pub fn in_seconds(value: f64, unit: &str) -> Option<f64> {
    Some(match unit {
        "" | "s" | "sec" | "secs" | "second" | "seconds" => value,
        "ms" | "msec" | "millisecond" | "milliseconds" => value / 1000.0,
        "m" | "min" | "mins" | "minute" | "minutes" => value * 60.0,
        "h" | "hr" | "hrs" | "hour" | "hours" => value * 3600.0,
        "d" | "day" | "days" => value * 86_400.0,
        "w" | "week" | "weeks" => value * 7.0 * 86_400.0,
        _ => return None,
    })
}

/// Reads `1.5`, `1.5s`, `1500ms` or `2min`.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let unreadable = || format!("`{text}` is not a duration; write it like `2s`, `1.5` or `500ms`");
    let (value, unit) = number_and_unit(text).ok_or_else(unreadable)?;
    let seconds = in_seconds(value, &unit).ok_or_else(unreadable)?;
    if !(0.001..=LONGEST_SECONDS).contains(&seconds) {
        return Err(format!("`{text}` is out of range; a duration is from 1 ms to 24 hours"));
    }
    Ok(Duration::from_micros((seconds * 1e6).round() as u64))
}

/// Reads `256`, `256MB` or `1 GiB`. The bare unit is MiB, and MB means MiB.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let unreadable = || format!("`{text}` is not a size; write it like `256MiB`, `256` or `1GiB`");
    let (value, unit) = number_and_unit(text).ok_or_else(unreadable)?;
    let unit = match unit.as_str() {
        "b" | "byte" | "bytes" => 1,
        "k" | "kb" | "kib" | "kilobytes" => KIB,
        "" | "m" | "mb" | "mib" | "megabytes" => MIB,
        "g" | "gb" | "gib" | "gigabyte" | "gigabytes" => GIB,
        _ => return Err(unreadable()),
    };
    let bytes = (value * unit as f64).round();
    if !(1.0..=LARGEST_SIZE as f64).contains(&bytes) {
        return Err(format!(
            "`{text}` is out of range; a size is from 1 byte to 1024 GiB, and a bare number means MiB"
        ));
    }
    Ok(bytes as u64)
}

/// Formats `value` with at most `decimals` decimals, and no zeros at the end.
pub fn rounded(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    let text = if decimals == 0 { &text } else { text.trim_end_matches('0').trim_end_matches('.') };
    if text == "-0" { "0".into() } else { text.into() }
}

/// Rounds to nine decimals, so that `0.1 + 0.2` prints as `0.3`. Adding zero turns `-0.0` into `0.0`.
pub fn without_float_noise(value: f64) -> f64 {
    (value * 1e9).round() / 1e9 + 0.0
}

pub fn show_duration(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds @ 0.9995.. => format!("{} s", rounded(seconds, 3)),
        seconds @ 0.01.. => format!("{:.0} ms", seconds * 1000.0),
        seconds => format!("{} ms", rounded(seconds * 1000.0, 1)),
    }
}

pub fn show_size(bytes: u64) -> String {
    let (unit, name) = match bytes {
        GIB.. => (GIB, "GiB"),
        MIB.. => (MIB, "MiB"),
        KIB.. => (KIB, "KiB"),
        _ => (1, "bytes"),
    };
    format!("{} {name}", rounded(bytes as f64 / unit as f64, 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_read_as_typed() {
        for text in ["1.5", "1.5s", "1500ms", "1.5 S", " 1500 MS ", "1.5 seconds", "0.025min"] {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(1500)), "{text}");
        }
        for text in ["256", "256MB", "256 mib", "0.25 GiB", "262144KiB", "256m"] {
            assert_eq!(parse_size(text), Ok(256 * MIB), "{text}");
        }
    }

    #[test]
    fn zero_has_no_sign() {
        assert_eq!([rounded(-0.0, 2), rounded(-0.001, 2), rounded(-0.5, 2)], ["0", "0", "-0.5"]);
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "s", "0", "-1", "1,5", "inf", "nan", "1e99", "2 parsecs"] {
            assert!(parse_duration(text).is_err(), "{text}");
            assert!(parse_size(text).is_err(), "{text}");
        }
        assert!(parse_size("268435456").unwrap_err().contains("a bare number means MiB"));
    }
}
