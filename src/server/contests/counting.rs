//! Decides whether a submission counts in a contest, and if not, why.

use crate::contest::{Phase, split_problem_id};
use crate::queue::contests::StoredContest;

/// All that decides whether a submission to a problem of a contest counts there.
#[derive(Clone, Copy)]
pub struct Circumstances<'a> {
    /// The problem's id, or its name in the contest.
    pub problem: &'a str,
    pub names_contest: bool,
    pub samples_only: bool,
    pub submitted_at: i64,
    /// The author's own extension. It is `None` if they do not take part.
    pub extension: Option<i64>,
}

/// Why a submission does not count.
#[derive(Clone, Copy)]
pub enum Exclusion {
    SamplesOnly,
    BeforeStart,
    AfterEnd,
    OutsideContest,
    NoParticipant,
    ProblemHasLeft,
}

impl Circumstances<'_> {
    pub fn counts_in(self, contest: &StoredContest) -> bool {
        self.exclusion_from(contest).is_none()
    }

    pub fn exclusion_from(self, contest: &StoredContest) -> Option<Exclusion> {
        let (timetable, extension) = (&contest.timetable, self.extension.unwrap_or(0));
        if self.samples_only {
            Some(Exclusion::SamplesOnly)
        } else if !timetable.is_in_time(self.submitted_at, extension) {
            let is_early = timetable.phase(self.submitted_at, extension) == Phase::NotStarted;
            Some(if is_early { Exclusion::BeforeStart } else { Exclusion::AfterEnd })
        } else if !self.names_contest {
            Some(Exclusion::OutsideContest)
        } else if self.extension.is_none() {
            Some(Exclusion::NoParticipant)
        } else if !contest.has_problem(split_problem_id(self.problem).1) {
            Some(Exclusion::ProblemHasLeft)
        } else {
            None
        }
    }
}
