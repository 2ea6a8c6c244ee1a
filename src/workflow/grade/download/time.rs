//! The time at which work was handed in.

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime};

#[derive(Clone, Copy)]
pub enum SubmissionTime {
    /// A time without a zone. Platforms write these in the zone of the teacher who downloads them.
    Local(NaiveDateTime),
    Exact(DateTime<FixedOffset>),
}

impl SubmissionTime {
    /// Reads the time in the name of an attempt, such as `2026-03-01-21-15-00` or `2026-3-1-2115`.
    pub fn of_attempt(attempt: &str) -> Option<Self> {
        let numbers = attempt.split(|character: char| !character.is_ascii_digit());
        let numbers: Vec<u32> = numbers.filter_map(|digits| digits.parse().ok()).collect();
        let [year @ 1970..=9999, month, day, ref time @ ..] = numbers[..] else { return None };
        let (hour, minute, second) = match *time {
            [hour_and_minute] => (hour_and_minute / 100, hour_and_minute % 100, 0),
            [hour, minute] => (hour, minute, 0),
            [hour, minute, second] => (hour, minute, second),
            _ => return None,
        };
        let date = NaiveDate::from_ymd_opt(year as i32, month, day)?;
        date.and_hms_opt(hour, minute, second).map(Self::Local)
    }

    /// Reads a time as Gradescope writes it, such as `2026-03-01 21:15:00.000000000 Z`.
    pub fn of_gradescope(text: &str) -> Option<Self> {
        DateTime::parse_from_str(text, "%Y-%m-%d %H:%M:%S%.f %#z").ok().map(Self::Exact)
    }
}
