//! When a contest runs, once its extensions are taken into account.

/// Times are milliseconds since 1970, and durations are milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timetable {
    pub start: Option<i64>,
    /// The end for those who have no extension of their own.
    pub end: Option<i64>,
    /// The longest extension that any one participant has.
    pub longest_extension: i64,
    pub freeze: Option<i64>,
    /// When an admin lifted the freeze.
    pub thawed_at: Option<i64>,
}

/// Where a contest stands for one user.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    NotStarted,
    Running,
    /// This user's time is up, but someone else has an extension.
    RunningForOthers,
    /// The last extension has ended.
    Over,
}

impl Timetable {
    /// Returns the end for a user who has this extension of their own.
    pub fn end_with(&self, extension: i64) -> Option<i64> {
        self.end.map(|end| end + extension)
    }

    pub fn last_end(&self) -> Option<i64> {
        self.end_with(self.longest_extension)
    }

    /// Returns whether `time` is from the start until just before the end of a user who has this
    /// extension of their own.
    pub fn is_in_time(&self, time: i64, extension: i64) -> bool {
        self.start.is_none_or(|start| start <= time)
            && self.end_with(extension).is_none_or(|end| time < end)
    }

    /// Returns the phase at `time` for a user who has this extension of their own.
    pub fn phase(&self, time: i64, extension: i64) -> Phase {
        if self.start.is_some_and(|start| time < start) {
            Phase::NotStarted
        } else if self.last_end().is_some_and(|end| end <= time) {
            Phase::Over
        } else if self.is_in_time(time, extension) {
            Phase::Running
        } else {
            Phase::RunningForOthers
        }
    }

    /// Returns the time from which the public sees no results, if the scoreboard is frozen at `now`.
    pub fn frozen_since(&self, now: i64) -> Option<i64> {
        self.freeze.filter(|&freeze| freeze <= now && self.thawed_at.is_none())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIMES: Timetable = Timetable {
        start: Some(100),
        end: Some(200),
        longest_extension: 50,
        freeze: Some(180),
        thawed_at: None,
    };

    #[test]
    fn the_start_is_part_of_a_contest_and_the_end_is_not() {
        use Phase::*;
        let phases = [99, 100, 199, 200, 249, 250].map(|time| TIMES.phase(time, 0));
        assert_eq!(
            phases,
            [NotStarted, Running, Running, RunningForOthers, RunningForOthers, Over]
        );
        assert_eq!(TIMES.phase(249, 50), Running);
    }

    #[test]
    fn a_freeze_outlasts_the_contest_until_it_is_lifted() {
        assert_eq!(
            [179, 180, 900].map(|now| TIMES.frozen_since(now)),
            [None, Some(180), Some(180)]
        );
        assert_eq!(Timetable { thawed_at: Some(300), ..TIMES }.frozen_since(900), None);
    }
}
