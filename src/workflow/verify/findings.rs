//! What `verify` has found out about one problem.

use std::time::Duration;

use super::run_times::RunTimes;
use crate::model::SubmissionResult;
use crate::problem::Solution;

#[derive(Default)]
pub struct Verified {
    pub time_limit: Duration,
    /// If the time limit was derived, a sentence that says from what.
    pub time_limit_origin: Option<String>,
    /// It is set if the time limit is too close to the running time of some solution, and another
    /// limit would not be.
    pub suggested_time_limit: Option<Duration>,
    pub run_times: RunTimes,
    /// The number of tests that were chosen.
    pub tests: usize,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    pub solutions: Vec<VerifiedSolution>,
}

impl Verified {
    pub fn is_ok(&self) -> bool {
        self.errors.is_empty() && !self.solutions.iter().any(VerifiedSolution::breaks_label)
    }
}

pub struct VerifiedSolution {
    pub solution: Solution,
    pub outcome: SolutionOutcome,
}

pub enum SolutionOutcome {
    /// The solution was not run, or its label could not be decided, for this reason.
    Skipped(String),
    Judged {
        result: Box<SubmissionResult>,
        /// If the result is not what the label says, a message that says what was expected.
        mismatch: Option<String>,
    },
}

impl VerifiedSolution {
    pub fn breaks_label(&self) -> bool {
        matches!(self.outcome, SolutionOutcome::Judged { mismatch: Some(_), .. })
    }

    /// Returns the result, unless the solution was skipped.
    pub fn result(&self) -> Option<&SubmissionResult> {
        match &self.outcome {
            SolutionOutcome::Judged { result, .. } => Some(result),
            SolutionOutcome::Skipped(_) => None,
        }
    }
}
