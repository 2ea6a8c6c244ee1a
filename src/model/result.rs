//! What judging finds.

use std::time::Duration;

use super::{Data, Limits, Verdict};

/// What one run cost, and how it ended.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
}

/// A checker's word on one output.
#[derive(Clone, Debug, PartialEq)]
pub struct CheckResult {
    pub verdict: Verdict,
    /// From 0 to 1.
    pub score: f64,
    /// Where the checker gives points of its own, in place of a share of the test's.
    pub points: Option<f64>,
    pub message: String,
    /// All that a checker program said, of which `message` is the first line.
    pub said: String,
    pub diff: Vec<DiffRow>,
    /// Further lines from the checker, such as a drawing.
    pub details: Vec<String>,
}

impl CheckResult {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        let score = if verdict == Verdict::Accepted { 1.0 } else { 0.0 };
        let (message, said) = (message.into(), String::new());
        Self { verdict, score, points: None, message, said, diff: Vec::new(), details: Vec::new() }
    }

    pub fn accepted() -> Self {
        Self::new(Verdict::Accepted, "")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiffSide {
    Both,
    Answer,
    Output,
}

/// A printable line near the first difference.
#[derive(Clone, Debug, PartialEq)]
pub struct DiffRow {
    pub side: DiffSide,
    pub line: u64,
    pub text: String,
}

/// A few printable lines of something that may be long.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Excerpt {
    pub lines: Vec<String>,
    pub complete: bool,
}

/// What helps to understand a failed test.
#[derive(Clone, Debug, Default)]
pub struct FailureDetails {
    pub input: Excerpt,
    pub diff: Vec<DiffRow>,
    pub details: Vec<String>,
    /// The end of it.
    pub stderr: Excerpt,
    /// The end of a replayed conversation, in an interactive test.
    pub transcript: Option<Vec<String>>,
    /// The whole output. Only the test that decides the verdict keeps it.
    pub output: Option<Data>,
}

#[derive(Clone, Debug)]
pub struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    /// From 0 to 1.
    pub score: f64,
    /// Where the checker gives points of its own.
    pub points: Option<f64>,
    /// Absent when the submission did not run.
    pub usage: Option<Usage>,
    /// The run beside other jobs, when that was too close to call and `usage` is from a run alone.
    pub first_try_usage: Option<Usage>,
    /// Present when the reference ran for this test.
    pub reference_usage: Option<Usage>,
    pub message: String,
    /// All that a checker program said.
    pub said: String,
    pub evidence: Option<Box<FailureDetails>>,
}

impl TestResult {
    /// The result of a test on which the submission did not run.
    pub fn not_run(name: &str, verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            score: 0.0,
            points: None,
            said: String::new(),
            usage: None,
            first_try_usage: None,
            reference_usage: None,
            message: message.into(),
            evidence: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
    /// Absent where there is no bound.
    pub max_score: Option<f64>,
    /// It is made of other groups.
    pub has_subgroups: bool,
}

#[derive(Clone, Debug)]
pub struct SubmissionResult {
    pub problem: String,
    pub submission: String,
    /// Absent for an executable or a command.
    pub language: Option<String>,
    pub verdict: Verdict,
    /// Absent on a judge error, and when tests were left out.
    pub score: Option<f64>,
    /// Absent where there is no bound.
    pub max_score: Option<f64>,
    /// Why a group has no sound score, if one has not.
    pub fault: Option<String>,
    pub limits: Limits,
    pub sandbox: &'static str,
    pub compile_log: String,
    pub groups: Vec<GroupResult>,
    pub tests: Vec<TestResult>,
}

impl SubmissionResult {
    /// The longest CPU time and the highest memory of any test.
    pub fn peak_usage(&self) -> Option<(Duration, u64)> {
        let usages = self.tests.iter().filter_map(|test| test.usage);
        usages.map(|usage| (usage.cpu, usage.memory)).reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))
    }

    /// The first test that has the submission's verdict. Where a grader overlooks failures, the
    /// first of those.
    pub fn deciding_test(&self) -> Option<&TestResult> {
        self.deciding_index().map(|index| &self.tests[index])
    }

    pub fn deciding_index(&self) -> Option<usize> {
        let failures = self.tests.iter().enumerate().filter(|(_, test)| test.verdict.is_failure());
        failures.min_by_key(|(_, test)| test.verdict != self.verdict).map(|(index, _)| index)
    }
}
