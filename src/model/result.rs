//! The result of judging a submission.
//!
//! `SubmissionResult` is the one result type. The terminal report, the JSON documents, the HTML
//! pages and the store of `grade` are all views of it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{CheckResult, Data, DiffRow, Digest, Limits, Verdict};

/// What one run of a program used, and how it ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// The peak resident memory, in bytes.
    pub memory: u64,
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
}

/// A few printable lines of a text that may be long.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub lines: Vec<String>,
    /// Whether `lines` is the whole text.
    pub complete: bool,
}

/// What a report shows to explain a failed test.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FailureDetails {
    /// The first lines of the input.
    pub input: Excerpt,
    pub diff: Vec<DiffRow>,
    /// Further lines from the checker, or the line of stderr that names the cause of a crash.
    pub notes: Vec<String>,
    /// The last lines of stderr.
    pub stderr: Excerpt,
    /// In an interactive test, the last lines that the two programs exchanged.
    pub transcript: Option<Vec<String>>,
    /// The whole output, which can be huge. Only the test that decides the submission's verdict
    /// keeps it, and it is not serialised.
    #[serde(skip)]
    pub output: Option<Data>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    /// Whether the test is a sample, which contestants may see.
    pub is_sample: bool,
    pub verdict: Verdict,
    /// The fraction of the test's points that was earned, from 0 to 1.
    pub score: f64,
    /// The points that the checker gave, if it gives points and not a fraction.
    pub points: Option<f64>,
    /// One line that explains the verdict. It may be empty.
    pub message: String,
    /// Everything that a checker program wrote about this test.
    pub checker_output: String,
    /// It is `None` if the submission did not run on this test.
    pub usage: Option<Usage>,
    /// If the test was run again with the machine to itself, the usage of the first run.
    pub first_try_usage: Option<Usage>,
    /// If the reference solution was run to get the answer, the usage of that run.
    pub reference_usage: Option<Usage>,
    pub failure: Option<Box<FailureDetails>>,
}

impl TestResult {
    /// Returns a result with the given verdict, score and messages, and no measurements.
    pub fn new(name: &str, is_sample: bool, decision: &CheckResult) -> Self {
        Self {
            name: name.to_owned(),
            is_sample,
            verdict: decision.verdict,
            score: decision.score,
            points: decision.points,
            message: decision.message.clone(),
            checker_output: decision.checker_output.clone(),
            usage: None,
            first_try_usage: None,
            reference_usage: None,
            failure: None,
        }
    }

    /// Returns the result of a test that was not run.
    pub fn skipped(name: &str, is_sample: bool) -> Self {
        Self::new(name, is_sample, &CheckResult::new(Verdict::Skipped, ""))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
    /// It is `None` if the score has no upper bound.
    pub max_score: Option<f64>,
    pub has_subgroups: bool,
}

/// How the compilation of a submission went.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Compilation {
    /// The id of the language. It is `None` for an executable, a script or a command.
    pub language: Option<String>,
    /// It is also true for a program that needs no compiling.
    pub succeeded: bool,
    /// The compiler's messages, made printable.
    pub log: String,
}

impl Compilation {
    /// Returns the first lines of the log, for use in an error message.
    pub fn log_excerpt(&self) -> String {
        self.log.lines().take(20).collect::<Vec<_>>().join("\n")
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SubmissionResult {
    /// The version of the serialised form, which is `SubmissionResult::FORMAT`.
    pub format: u32,
    /// The id of the problem.
    pub problem: String,
    /// The name of the submission, as the user knows it.
    pub submission: String,
    /// The content digest of the submission. It is `None` for an executable or a command.
    pub submission_digest: Option<Digest>,
    pub compilation: Compilation,
    pub verdict: Verdict,
    /// It is `None` after a judge error, and when only some of the tests were run.
    pub score: Option<f64>,
    /// It is `None` if the score has no upper bound.
    pub max_score: Option<f64>,
    /// Why a group could not be scored, if the problem's grader or its groups are at fault.
    pub grader_fault: Option<String>,
    /// The limits that applied, after the time factor of the submission's language.
    pub limits: Limits,
    /// The name of the sandbox level.
    pub sandbox: String,
    pub groups: Vec<GroupResult>,
    pub tests: Vec<TestResult>,
}

impl SubmissionResult {
    pub const FORMAT: u32 = 1;

    /// Returns the highest CPU time and the highest memory of any test that ran.
    pub fn peak_usage(&self) -> Option<(Duration, u64)> {
        let usages = || self.tests.iter().filter_map(|test| test.usage);
        let cpu = usages().map(|usage| usage.cpu).max()?;
        let memory = usages().map(|usage| usage.memory).max()?;
        Some((cpu, memory))
    }

    /// Returns the test that a report should explain: the first failed test that has the
    /// submission's verdict. A package's grader can accept a submission that fails tests, and
    /// then this is the first failed test.
    pub fn deciding_test(&self) -> Option<&TestResult> {
        self.deciding_index().map(|index| &self.tests[index])
    }

    /// Returns the index of `deciding_test`.
    pub fn deciding_index(&self) -> Option<usize> {
        let failed = |test: &TestResult| test.verdict.is_failure();
        let with_same_verdict =
            self.tests.iter().position(|test| failed(test) && test.verdict == self.verdict);
        with_same_verdict.or_else(|| self.tests.iter().position(failed))
    }
}
