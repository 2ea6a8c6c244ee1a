//! Reads a date and a time as people write them in our files.

use chrono::{FixedOffset, NaiveDate, NaiveTime};

/// The parts of a text such as `2026-03-01 10:00 +01:00`. The caller decides what it means if one
/// is missing.
pub struct WrittenTime {
    pub date: NaiveDate,
    pub time: Option<NaiveTime>,
    pub has_seconds: bool,
    pub offset: Option<FixedOffset>,
}

impl WrittenTime {
    /// Also reads RFC 3339. It returns `None` for any text that could be misread.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if text.find('-') != Some("2026".len()) {
            return None;
        }
        let (date, rest) = NaiveDate::parse_and_remainder(text, "%Y-%m-%d").ok()?;
        let rest = rest.trim_start_matches([' ', 'T', 't']);
        let with_seconds = NaiveTime::parse_and_remainder(rest, "%H:%M:%S%.f");
        let (time, zone) = match with_seconds.or(NaiveTime::parse_and_remainder(rest, "%H:%M")) {
            Ok((time, zone)) => (Some(time), zone),
            Err(_) => (None, rest),
        };
        let offset = match zone.trim() {
            "" => None,
            "Z" | "z" | "UTC" => FixedOffset::east_opt(0),
            zone if zone.len() == "+01".len() => Some(format!("{zone}:00").parse().ok()?),
            zone if zone.len() <= "+01:00".len() => Some(zone.parse().ok()?),
            _ => return None,
        };
        Some(Self { date, time, has_seconds: with_seconds.is_ok(), offset })
    }
}
