//! What a worker is asked to do, and what comes of it. Both are stored as JSON, so a later release
//! must still read what this one wrote.

use serde::{Deserialize, Serialize};

use super::grading::{GradingReply, GradingTask};
use super::runs::{RunReport, RunTask};
use super::submission_task::SubmissionTask;
use crate::model::units::without_float_noise;
use crate::model::{SubmissionResult, Verdict};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// Judge a submission of the API.
    Submission(SubmissionTask),
    /// Judge a student's program for `grade --database`.
    Grading(GradingTask),
    /// Run a program on one input, for the Judge0 API.
    Run(RunTask),
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Submission(Box<SubmissionResult>),
    Grading(GradingReply),
    Run(RunReport),
    /// The task could not be done, which is a judge error. The cause may quote a hidden test.
    Failed {
        cause: String,
    },
}

impl Outcome {
    /// Returns the values of the columns `judgings.verdict` and `judgings.score`.
    pub(super) fn verdict_and_score(&self) -> (Option<&'static str>, Option<f64>) {
        match self {
            Self::Submission(result) => {
                (Some(result.verdict.code()), result.score.map(without_float_noise))
            }
            Self::Failed { .. } => (Some(Verdict::JudgeError.code()), None),
            Self::Grading(_) | Self::Run(_) => (None, None),
        }
    }
}
