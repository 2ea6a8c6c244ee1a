//! Times as the API reads and writes them.

use chrono::{DateTime, Datelike, SecondsFormat, Utc};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::ToSchema;

/// A time in RFC 3339. The server writes it in UTC, with milliseconds.
// The number is that of the milliseconds since 1970, as in the database.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, ToSchema)]
#[schema(value_type = String, format = DateTime, examples("2026-03-01T09:00:00.000Z"))]
pub struct Timestamp(pub i64);

impl Timestamp {
    /// Returns `None` if the time is out of range.
    pub fn in_utc(self) -> Option<DateTime<Utc>> {
        DateTime::from_timestamp_millis(self.0)
    }
}

impl Serialize for Timestamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let time =
            self.in_utc().ok_or_else(|| serde::ser::Error::custom("a time is out of range"))?;
        serializer.serialize_str(&time.to_rfc3339_opts(SecondsFormat::Millis, true))
    }
}

impl<'de> Deserialize<'de> for Timestamp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let time = DateTime::parse_from_rfc3339(&String::deserialize(deserializer)?)
            .map_err(|_| D::Error::custom("expected a time such as 2026-03-01T10:00:00+01:00"))?;
        // An offset or a leap second can move a time into a year that RFC 3339 cannot write.
        let in_utc = DateTime::from_timestamp_millis(time.timestamp_millis());
        if !in_utc.is_some_and(|time| (1..=9999).contains(&time.year())) {
            return Err(D::Error::custom("the year must be from 1 to 9999"));
        }
        Ok(Self(time.timestamp_millis()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Option<Timestamp> {
        serde_json::from_value(text.into()).ok()
    }

    #[test]
    fn a_time_with_an_offset_is_written_in_utc() {
        let time = parse("2026-03-01T10:00:00.25+01:00").unwrap();
        assert_eq!(serde_json::to_value(time).unwrap(), "2026-03-01T09:00:00.250Z");
    }

    #[test]
    fn a_time_without_a_zone_or_out_of_range_is_refused() {
        for text in ["2026-03-01T10:00:00", "2026-03-01", "", "9999-12-31T23:00:00-02:00"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
