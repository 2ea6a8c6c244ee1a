//! Works out a contest's times and its penalty from the keys that state them.

use super::contents::ContestFile;
use super::length::{Length, MINUTE, show_length};
use super::moment::{Moment, show_moment};
use crate::model::Result;
use crate::yaml::Field;

/// A value from the file, with the field that an error about it points at.
pub type Stated<'a, T> = Option<(T, Field<'a>)>;

pub struct Schedule<'a> {
    pub start: Stated<'a, Moment>,
    pub duration: Stated<'a, Length>,
    pub end: Stated<'a, Moment>,
    /// How long before the end the scoreboard freezes.
    pub freeze: Stated<'a, Length>,
    pub penalty: Stated<'a, Length>,
}

impl Schedule<'_> {
    pub fn apply(self, file: &mut ContestFile) -> Result<()> {
        if let Some((Length(penalty), field)) = self.penalty {
            if penalty % MINUTE != 0 {
                let penalty = show_length(penalty);
                return Err(field.invalid(format!("{penalty} is not a whole number of minutes")));
            }
            file.contest.penalty_minutes = penalty / MINUTE;
        }
        file.contest.start = self.start.map(|(Moment(start), _)| start);
        file.contest.end = self.end()?;
        if let (None, Some((_, field))) = (self.start, self.duration) {
            let message =
                "the contest has no start, so it is always open, and neither ends nor freezes";
            file.warnings.push(field.warning(message.into()));
        } else {
            file.contest.freeze = self.freeze_time(file.contest.end)?;
        }
        Ok(())
    }

    fn end(&self) -> Result<Option<i64>> {
        match (self.start, self.duration, self.end) {
            (_, Some(_), Some((_, field))) => {
                Err(field.invalid("the contest also has a `duration`").help("keep one of the two"))
            }
            (_, Some((Length(0), field)), _) => Err(field.invalid("it must be more than zero")),
            (Some((_, field)), None, None) => {
                Err(field.invalid("a contest that starts must also end").help("add a `duration`"))
            }
            (Some((Moment(start), _)), Some((Length(duration), _)), None) => {
                Ok(Some(start + duration))
            }
            (Some((Moment(start), _)), None, Some((Moment(end), field))) if end <= start => {
                let (start, end) = (show_moment(start), show_moment(end));
                Err(field.invalid(format!("{end} is not after the start, which is {start}")))
            }
            (_, _, end) => Ok(end.map(|(Moment(end), _)| end)),
        }
    }

    fn freeze_time(&self, end: Option<i64>) -> Result<Option<i64>> {
        let Some((Length(length @ 1..), field)) = self.freeze else { return Ok(None) };
        let Some(end) = end else {
            return Err(field
                .invalid("it is counted back from the end, and the contest has no end")
                .help("add a `start` and a `duration`, or an `end`"));
        };
        match self.start {
            Some((Moment(start), _)) if end - length < start => {
                let (freeze, contest) = (show_length(length), show_length(end - start));
                Err(field
                    .invalid(format!("{freeze} is longer than the contest, which lasts {contest}")))
            }
            _ => Ok(Some(end - length)),
        }
    }
}
