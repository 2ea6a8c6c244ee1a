//! The rule that lowers the score of late work.

use chrono::{FixedOffset, NaiveDateTime, TimeDelta};

use crate::model::{Span, WrittenTime, count_of};
use crate::workflow::grade::download::SubmissionTime;
use crate::workflow::grade::gradebook::Penalty;
use crate::yaml::Scalar;

pub struct LateRule {
    pub penalty: Percent,
    /// Without a deadline, the download or the roster says which work is late.
    pub after: Option<Deadline>,
    /// The penalty is taken once for each of these that has begun.
    pub per: Option<Period>,
    /// Where the deadline is written, or the rule if it has none.
    pub place: Span,
}

/// What is known about when some work was handed in.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub time: Option<SubmissionTime>,
    /// Whether the download or the roster calls the work late.
    pub is_marked_late: bool,
    /// The student's own deadline, if the roster has one.
    pub extension: Option<NaiveDateTime>,
    /// Whether the roster would have to say if the work is late, and cannot.
    pub is_unknown: bool,
}

/// What a `LateRule` makes of a `Timing`.
#[derive(Default)]
pub struct Lateness {
    pub penalty: Option<Penalty>,
    /// Why a person should check the penalty, or the lack of one.
    pub doubt: Option<&'static str>,
}

impl LateRule {
    pub fn apply(&self, timing: Timing) -> Lateness {
        let penalty = |times: i64, reason: String| {
            Some(Penalty { percent: (self.penalty.0 * times as f64).min(100.0), reason })
        };
        let Some((deadline, time)) =
            self.after.map(|after| after.extended(timing.extension)).zip(timing.time)
        else {
            let needs_time = if timing.is_marked_late {
                self.per.is_some()
            } else {
                self.after.is_some() || timing.is_unknown
            };
            return Lateness {
                penalty: penalty(1, "late".into()).filter(|_| timing.is_marked_late),
                doubt: needs_time.then_some("it is not known when the work was handed in"),
            };
        };
        let seconds_late = deadline.seconds_until(time);
        let penalty = match self.per {
            _ if seconds_late <= 0 => None,
            None => penalty(1, "late".into()),
            Some(period) => {
                let begun = (seconds_late - 1) / period.seconds + 1;
                penalty(begun, format!("{} late", count_of(begun as usize, period.name)))
            }
        };
        Lateness { penalty, doubt: None }
    }
}

#[derive(Clone, Copy)]
pub struct Percent(f64);

impl Scalar for Percent {
    const EXPECTED: &str = "a percentage such as 20%";

    fn parse(text: &str) -> Result<Self, String> {
        match text.trim().strip_suffix('%').map(|number| number.trim().parse()) {
            Some(Ok(number)) if (0.0..=100.0).contains(&number) => Ok(Self(number)),
            _ => Err(format!("`{text}` is not a percentage from 0% to 100%, such as `12.5%`")),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Period {
    name: &'static str,
    seconds: i64,
}

impl Scalar for Period {
    const EXPECTED: &str = "hour, day or week";

    fn parse(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "hour" => Ok(Self { name: "hour", seconds: 3600 }),
            "day" => Ok(Self { name: "day", seconds: 24 * 3600 }),
            "week" => Ok(Self { name: "week", seconds: 7 * 24 * 3600 }),
            _ => Err(format!("`{text}` is not {}", Self::EXPECTED)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Deadline {
    /// The last second in which work is on time, in the teacher's time zone.
    last_second: NaiveDateTime,
    /// The offset of that time zone from UTC, if it is stated.
    pub offset: Option<FixedOffset>,
}

impl Deadline {
    /// Returns the later of this deadline and the end of the minute `extension`.
    fn extended(self, extension: Option<NaiveDateTime>) -> Self {
        let Some(minute) = extension else { return self };
        Self { last_second: self.last_second.max(minute + TimeDelta::seconds(59)), ..self }
    }

    /// Returns how many seconds `time` is after the deadline. It is not positive for work on time.
    fn seconds_until(self, time: SubmissionTime) -> i64 {
        let local = match time {
            SubmissionTime::Local(time) => time,
            SubmissionTime::Exact(time) => {
                time.with_timezone(&self.offset.unwrap_or(*time.offset())).naive_local()
            }
        };
        (local - self.last_second).num_seconds()
    }
}

impl Scalar for Deadline {
    const EXPECTED: &str = "a time such as 2026-03-01 23:59 +01:00";

    /// A time without seconds includes its whole minute, and a date includes its whole day.
    fn parse(text: &str) -> Result<Self, String> {
        let error = || format!("`{text}` is not {}", Self::EXPECTED);
        let WrittenTime { date, time, has_seconds, offset } =
            WrittenTime::parse(text).ok_or_else(error)?;
        let last_second = match time {
            Some(time) if has_seconds => date.and_time(time),
            Some(time) => date.and_time(time) + TimeDelta::seconds(59),
            None => date.and_hms_opt(23, 59, 59).ok_or_else(error)?,
        };
        Ok(Self { last_second, offset })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn percent(after: &str, per: Option<&str>, time: SubmissionTime) -> f64 {
        let rule = LateRule {
            penalty: Percent(30.0),
            after: Some(Deadline::parse(after).unwrap()),
            per: per.map(|per| Period::parse(per).unwrap()),
            place: Span::default(),
        };
        let lateness = rule.apply(Timing { time: Some(time), ..Timing::default() });
        lateness.penalty.map_or(0.0, |penalty| penalty.percent)
    }

    fn local(text: &str) -> SubmissionTime {
        SubmissionTime::Local(text.parse().unwrap())
    }

    #[test]
    fn a_deadline_includes_the_whole_of_its_last_unit() {
        for after in ["2026-03-01", "2026-03-01 23:59", "2026-03-01T23:59:59+01:00"] {
            assert_eq!(percent(after, None, local("2026-03-01T23:59:59")), 0.0, "{after}");
            assert_eq!(percent(after, None, local("2026-03-02T00:00:00")), 30.0, "{after}");
        }
    }

    #[test]
    fn each_day_that_has_begun_counts_until_nothing_is_left() {
        let after_days = |time| percent("2026-03-01 23:59", Some("day"), local(time));
        assert_eq!(after_days("2026-03-02T23:59:59"), 30.0);
        assert_eq!(after_days("2026-03-03T00:00:00"), 60.0);
        assert_eq!(after_days("2026-04-01T00:00:00"), 100.0);
    }

    #[test]
    fn a_time_with_its_own_zone_is_converted() {
        let time = SubmissionTime::Exact("2026-03-01T23:30:00Z".parse().unwrap());
        assert_eq!(percent("2026-03-01 23:59 +01:00", None, time), 30.0);
        assert_eq!(percent("2026-03-01 23:59 UTC", None, time), 0.0);
    }

    #[test]
    fn a_deadline_that_could_be_misread_is_refused() {
        let texts = [
            "01-03-26",
            "3/1/2026",
            "2026-02-30",
            "2026-03-01 11:59 PM",
            "2026-03-01 9",
            "2026-03-01 23:59 CET",
        ];
        for text in texts {
            assert!(Deadline::parse(text).is_err(), "{text}");
        }
    }
}
