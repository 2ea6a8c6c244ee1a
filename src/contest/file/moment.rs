//! Reads and shows the times in a contest's file. One that has no zone is in the server's zone.

use std::path::Path;

use chrono::{DateTime, Datelike, Local, MappedLocalTime, NaiveDateTime, TimeZone, Timelike};

use crate::model::WrittenTime;
use crate::yaml::Scalar;

/// Where chrono looks for the zone that `TZ` names.
const ZONE_FOLDERS: [&str; 4] =
    ["/usr/share/zoneinfo", "/share/zoneinfo", "/etc/zoneinfo", "/usr/share/lib/zoneinfo"];

/// A number of milliseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment(pub i64);

impl Scalar for Moment {
    const EXPECTED: &str = "a time such as 2026-03-01 10:00 +01:00";

    fn parse(text: &str) -> Result<Self, String> {
        let WrittenTime { date, time, offset, .. } = WrittenTime::parse(text)
            .ok_or_else(|| format!("`{text}` is not {}", Self::EXPECTED))?;
        let time = time
            .ok_or_else(|| format!("`{text}` has no time of day; write it like `{date} 10:00`"))?;
        if !(1970..=9000).contains(&date.year()) {
            return Err(format!("the year of `{text}` is not from 1970 to 9000"));
        }
        let written = date.and_time(time);
        match offset {
            Some(offset) => Ok(Self((written - offset).and_utc().timestamp_millis())),
            None => in_server_zone(written).map_err(|cause| format!("`{text}` {cause}")),
        }
    }
}

/// An error completes a sentence about the time.
fn in_server_zone(written: NaiveDateTime) -> Result<Moment, String> {
    if let Some(zone) = unknown_server_zone() {
        return Err(format!(
            "has no zone, and this machine does not know the zone `{zone}` that TZ names; add an \
             offset such as +01:00"
        ));
    }
    let mut readings = match Local.from_local_datetime(&written) {
        MappedLocalTime::Single(only) => vec![only],
        MappedLocalTime::Ambiguous(one, other) => vec![one, other],
        MappedLocalTime::None => Vec::new(),
    };
    // At the very minute of a change, chrono also gives a reading that no clock shows.
    readings.retain(|time| Local.from_utc_datetime(&time.naive_utc()).naive_local() == written);
    readings.sort();
    match readings[..] {
        [] => Err("does not exist in the server's zone, as the clocks skip it".into()),
        [only] => Ok(Moment(only.timestamp_millis())),
        [first, second, ..] => Err(format!(
            "happens twice in the server's zone, as the clocks go back; add {} for the first or {} \
             for the second",
            first.offset(),
            second.offset()
        )),
    }
}

/// Returns the value of `TZ` if it names no zone. chrono would then use another zone in silence.
fn unknown_server_zone() -> Option<String> {
    let variable = std::env::var("TZ").ok()?;
    let zone = variable.trim_start_matches(':');
    // A rule such as `CET-1CEST,M3.5.0,M10.5.0/3` needs no file, and always has a digit.
    let is_known = ["", "UTC", "localtime"].contains(&zone)
        || zone.contains(|character: char| character.is_ascii_digit())
        || ZONE_FOLDERS.iter().any(|folder| Path::new(folder).join(zone).is_file());
    (!is_known).then_some(variable)
}

/// Writes a time in the server's zone, in a form that the file accepts.
pub fn show_moment(milliseconds: i64) -> String {
    let time = DateTime::from_timestamp_millis(milliseconds).unwrap_or_default();
    let format = if time.second() == 0 { "%Y-%m-%d %H:%M %:z" } else { "%Y-%m-%d %H:%M:%S %:z" };
    time.with_timezone(&Local).format(format).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_time_with_a_zone_gives_the_same_moment() {
        let texts = [
            "2026-03-01 10:00 +01:00",
            "2026-03-01T10:00:00+01",
            "2026-03-01 10:00:00+0100",
            "2026-03-01t09:00:00.000z",
            "2026-03-01 9:00 UTC",
            "2026-02-28 23:30 -09:30",
        ];
        for text in texts {
            assert_eq!(Moment::parse(text), Ok(Moment(1_772_355_600_000)), "{text}");
        }
    }

    #[test]
    fn a_time_that_could_be_misread_is_refused() {
        let texts =
            ["2026-03-01", "2026-03-01 10:00 PM", "2026-03-01 10:00 CET", "0026-03-01 10:00Z"];
        for text in texts {
            assert!(Moment::parse(text).is_err(), "{text}");
        }
    }
}
