//! The times of a contest as CLICS has them, which knows only one start and one end.

use serde_json::{Value, json};

use super::notation::duration;
use crate::contest::Timetable;
use crate::server::contests::StoredContest;
use crate::server::time::Timestamp;

pub struct Clock {
    timetable: Timetable,
    start: i64,
    /// A reader ignores submissions from this time on, so it is that of the last extension. For a
    /// contest with no end, it is just after now and after every submission.
    end: i64,
    now: i64,
}

impl Clock {
    pub fn new(contest: &StoredContest, latest_submission: Option<i64>, now: i64) -> Self {
        let timetable = contest.timetable;
        let end = timetable.last_end().unwrap_or(now.max(latest_submission.unwrap_or(now)) + 1);
        Self { timetable, start: contest.clock_start(), end, now }
    }

    /// Sets the fields of the contest that have to do with time.
    pub fn add_to_contest(&self, contest: &mut Value) {
        contest["start_time"] = json!(Timestamp(self.start));
        contest["duration"] = duration(self.end - self.start).into();
        if let Some(freeze) = self.timetable.freeze {
            contest["scoreboard_freeze_duration"] = duration(self.end - freeze).into();
        }
    }

    /// Returns a time and its distance from the start. In a contest with no start, an admin can give
    /// a submission a time before it was first served, and the standings count that as the start.
    pub fn moment(&self, time: i64) -> (Timestamp, String) {
        (Timestamp(time.max(self.start)), duration(time - self.start))
    }

    /// `judged_at` is when the last judging ended. It is `None` if a submission still lacks a verdict.
    pub fn state(&self, judged_at: Option<i64>) -> Value {
        let if_passed = |time: Option<i64>| time.filter(|&time| time <= self.now);
        let frozen = if_passed(self.timetable.freeze);
        let ended = if_passed(self.timetable.last_end());
        let thawed = frozen.and(self.timetable.thawed_at);
        // Each of these must be later than the times that it follows from.
        let finalized = ended.zip(judged_at).map(|(ended, judged_at)| ended.max(judged_at) + 1);
        let end_of_updates = finalized.map(|time| time.max(thawed.unwrap_or(time)) + 1);
        json!({
            "started": if_passed(Some(self.start)).map(Timestamp),
            "frozen": frozen.map(Timestamp),
            "ended": ended.map(Timestamp),
            "thawed": thawed.map(Timestamp),
            "finalized": finalized.map(Timestamp),
            "end_of_updates": end_of_updates.map(Timestamp),
        })
    }
}
