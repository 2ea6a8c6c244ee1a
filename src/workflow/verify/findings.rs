//! What `verify` has found out about one problem.

use std::time::Duration;

use super::run_times::RunTimes;
use crate::judge::RunCounts;
use crate::model::{SubmissionResult, TestResult, Verdict};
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
    /// Whether the results of earlier runs could be used.
    pub is_incremental: bool,
    pub runs: RunCounts,
}

impl Verified {
    pub fn is_ok(&self) -> bool {
        self.errors.is_empty() && !self.solutions.iter().any(VerifiedSolution::breaks_label)
    }
}

pub struct VerifiedSolution {
    pub solution: Solution,
    pub outcome: SolutionOutcome,
    /// It is empty unless the solution was judged and is labelled by group.
    pub group_labels: Vec<GroupLabel>,
}

/// What a solution's label says of one group, and whether the group's own tests bear that out.
pub struct GroupLabel {
    pub group: String,
    pub expected: Vec<Verdict>,
    /// It is `None` if the tests that were run do not decide it.
    pub holds: Option<bool>,
    /// The indexes of the group's tests in the solution's result.
    pub tests: Vec<usize>,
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

    /// Returns the failed test that shows why the label does not hold. If only groups that pass
    /// are not as expected, there is none.
    pub fn test_to_explain(&self) -> Option<&TestResult> {
        let result = self.result()?;
        let mut wrong_groups =
            self.group_labels.iter().filter(|label| label.holds == Some(false)).peekable();
        if wrong_groups.peek().is_none() || result.verdict == Verdict::JudgeError {
            return result.deciding_test();
        }
        let tests = wrong_groups.flat_map(|label| &label.tests);
        tests.map(|&index| &result.tests[index]).find(|test| test.verdict.is_failure())
    }

    /// Returns the result, unless the solution was skipped.
    pub fn result(&self) -> Option<&SubmissionResult> {
        match &self.outcome {
            SolutionOutcome::Judged { result, .. } => Some(result),
            SolutionOutcome::Skipped(_) => None,
        }
    }
}
