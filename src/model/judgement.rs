//! A verdict with its explanation. A checker gives one for an output, and `decide` gives the final one
//! for a test.

use serde::{Deserialize, Serialize};

use super::Verdict;

#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The fraction of the test's points that was earned, from 0 to 1.
    pub fraction: f64,
    /// The points that the checker gave, if it gives points and not a fraction.
    pub points: Option<f64>,
    /// One line that explains the verdict. It may be empty.
    pub message: String,
    /// Everything that a checker program wrote. Its first line is `message`.
    pub checker_output: String,
    /// What a checker program wrote for the contestant to read, if it keeps that apart.
    pub team_message: Option<String>,
    pub diff: Vec<DiffRow>,
    /// Further lines to show below the message, such as a drawing.
    pub notes: Vec<String>,
}

impl Judgement {
    /// Returns a judgement whose fraction is 1 for `AC`, and 0 for any other verdict.
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            fraction: if verdict == Verdict::Accepted { 1.0 } else { 0.0 },
            points: None,
            message: message.into(),
            checker_output: String::new(),
            team_message: None,
            diff: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn accepted() -> Self {
        Self::new(Verdict::Accepted, "")
    }
}

/// Which text a row of a diff comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DiffSide {
    Both,
    Answer,
    Output,
}

/// One printable line near the first difference between an output and its answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffRow {
    pub side: DiffSide,
    /// The line number, counted from 1.
    pub line: u64,
    pub text: String,
}
