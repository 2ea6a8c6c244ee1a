//! What the standings are computed from.

use super::groups::GroupScores;
use crate::contest::{Scoring, Timetable};
use crate::model::Verdict;

/// Times are milliseconds since 1970.
#[derive(Clone, Debug)]
pub struct Rules {
    pub scoring: Scoring,
    pub penalty_minutes: i64,
    pub timetable: Timetable,
    /// The time from which minutes are counted.
    pub clock_start: i64,
    /// Submissions from this time on are pending, whatever their results are.
    pub hidden_from: Option<i64>,
    /// One for each problem. It is `None` if the score has no upper bound.
    pub max_scores: Vec<Option<f64>>,
}

#[derive(Clone, Debug)]
pub struct Submission {
    pub id: i64,
    /// An index into `Rules::max_scores`.
    pub problem: usize,
    pub submitted_at: i64,
    /// It is `None` until the submission has been judged.
    pub result: Option<Judged>,
}

#[derive(Clone, Debug)]
pub struct Judged {
    pub verdict: Verdict,
    pub score: f64,
    /// Only IOI scoring looks at them.
    pub groups: Option<GroupScores>,
}

impl Rules {
    /// Returns the whole minutes from the start to `time`.
    pub(super) fn minute(&self, time: i64) -> i64 {
        (time - self.clock_start).max(0) / 60_000
    }

    /// Returns the result that the standings may use, or `None` if the submission is pending.
    pub(super) fn result_of<'a>(&self, submission: &'a Submission) -> Option<&'a Judged> {
        if self.hidden_from.is_some_and(|freeze| submission.submitted_at >= freeze) {
            return None;
        }
        submission.result.as_ref().filter(|result| result.verdict != Verdict::JudgeError)
    }
}
