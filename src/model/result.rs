//! The result of judging a submission.
//!
//! `SubmissionResult` is the one result type. The terminal report, the JSON documents, the HTML
//! pages and the store of `grade` are all views of it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    Data, DebugFinding, DiffRow, Digest, Feedback, Judgement, Limits, ScoringRules, TestLog,
    Verdict,
};

const MAX_HIDDEN_FAILURE_DETAILS: usize = 10;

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
    /// Whether `lines` has all the lines of the text. A long line is cut, and ends in an ellipsis.
    pub complete: bool,
    /// Much more of the text, for a page to show on request. It is `None` if nothing was cut.
    pub expanded: Option<String>,
}

impl Excerpt {
    /// Returns whether any line, or any part of one, is left out.
    pub fn is_cut(&self) -> bool {
        !self.complete || self.lines.iter().any(|line| line.ends_with('…'))
    }
}

/// All that one run read and wrote, which can be huge.
#[derive(Clone, Debug)]
pub struct RunData {
    pub input: Data,
    /// The file that the input came from, if any. It may have been temporary.
    pub input_path: Option<PathBuf>,
    pub output: Data,
    /// The middle of a very long stderr is left out.
    pub stderr: Data,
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
    /// Only the test that decides the submission's verdict keeps this, and it is not serialised.
    #[serde(skip)]
    pub data: Option<RunData>,
    /// What the checks of a debug build have caught. Such a result is never stored.
    #[serde(skip)]
    pub finding: Option<DebugFinding>,
}

/// What contestants may not see of a test even if it is a sample, and what they see in its place.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SampleSecrets {
    /// Whether all that the checker wrote is secret, except its `team_message`.
    pub hides_checker_output: bool,
    /// If the input is secret, the text that stands for it, which may be empty.
    pub shown_input: Option<Excerpt>,
    /// An example of the conversation between the judge and a solution.
    pub interaction: Option<Excerpt>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    /// Whether the test is a sample, which contestants may see.
    pub is_sample: bool,
    pub verdict: Verdict,
    /// The fraction of the test's points that was earned, from 0 to 1.
    pub fraction: f64,
    /// The points that the checker gave, if it gives points and not a fraction.
    pub points: Option<f64>,
    /// One line that explains the verdict. It may be empty.
    pub message: String,
    /// Everything that a checker program wrote about this test.
    pub checker_output: String,
    /// What a checker program wrote for the contestant to read, if it keeps that apart.
    pub team_message: Option<String>,
    #[serde(default)]
    pub secrets: SampleSecrets,
    /// What a contestant sees if the test failed and is not a sample.
    #[serde(default)]
    pub feedback: Feedback,
    /// The setter's advice, if the test has any and the submission failed it.
    #[serde(default)]
    pub hint: Option<String>,
    /// After a runtime error, the kind of crash. It is one of a fixed list of texts.
    #[serde(default)]
    pub crash_kind: Option<String>,
    /// The digest of the output, if the test failed or has a lenient checker. An output that is very
    /// long or went to an interactor has none.
    #[serde(default)]
    pub output_digest: Option<Digest>,
    /// The output itself, if it is short and the checker is lenient.
    #[serde(default)]
    pub short_output: Option<String>,
    /// Whether the program printed a right output, and then exited with an error or did not end.
    #[serde(default)]
    pub failed_after_right_output: bool,
    /// It is `None` if the submission did not run on this test.
    pub usage: Option<Usage>,
    /// If the test was run again with the machine to itself, the usage of the first run.
    pub first_try_usage: Option<Usage>,
    /// If the reference solution was run to get the answer, the usage of that run.
    pub reference_usage: Option<Usage>,
    pub failure: Option<Box<FailureDetails>>,
    /// Whether the program wrote anything to stderr. It is not serialised.
    #[serde(skip)]
    pub has_stderr: bool,
    /// It is only set if the client asked for it, and it is not serialised.
    #[serde(skip)]
    pub log: Option<Arc<TestLog>>,
}

impl TestResult {
    /// Returns a result with the given verdict, score and messages, and no measurements.
    pub fn new(name: &str, is_sample: bool, decision: &Judgement) -> Self {
        Self {
            name: name.to_owned(),
            is_sample,
            verdict: decision.verdict,
            fraction: decision.fraction,
            points: decision.points,
            message: decision.message.clone(),
            checker_output: decision.checker_output.clone(),
            team_message: decision.team_message.clone(),
            secrets: SampleSecrets::default(),
            feedback: Feedback::default(),
            hint: None,
            crash_kind: None,
            output_digest: None,
            short_output: None,
            failed_after_right_output: false,
            usage: None,
            first_try_usage: None,
            reference_usage: None,
            failure: None,
            has_stderr: false,
            log: None,
        }
    }

    /// Returns whether a contestant sees the input and the details of a failure. The message of a
    /// judge error comes from the jury's programs, so it is hidden even on a sample.
    pub fn is_shown_in_full(&self) -> bool {
        let has_full_feedback = self.feedback == Feedback::Full && self.verdict.is_failure();
        (self.is_sample || has_full_feedback) && self.verdict != Verdict::JudgeError
    }

    /// Returns the result of a test that was not run.
    pub fn skipped(name: &str, is_sample: bool) -> Self {
        Self::new(name, is_sample, &Judgement::new(Verdict::Skipped, ""))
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
    /// If `verdict` is `SKIP` because a group that it needs was not accepted, the verdict that its
    /// own tests gave. It is not serialised.
    #[serde(skip)]
    pub verdict_without_needs: Option<Verdict>,
}

impl GroupResult {
    /// Returns the verdict of the group's own tests, whatever the groups that it needs got.
    pub fn own_verdict(&self) -> Verdict {
        self.verdict_without_needs.unwrap_or(self.verdict)
    }

    /// Returns whether its tests gave a verdict that does not count, because of the groups that it
    /// needs.
    pub fn is_overruled_by_needs(&self) -> bool {
        self.own_verdict() != self.verdict
    }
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
    /// Whether it is a debug build. Such a result is never stored.
    #[serde(skip)]
    pub is_debug: bool,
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
    #[serde(default)]
    pub scoring: ScoringRules,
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

    /// Returns what went wrong, if the verdict is a judge error.
    pub fn cause_of_judge_error(&self) -> Option<String> {
        if self.grader_fault.is_some() || self.verdict != Verdict::JudgeError {
            return self.grader_fault.clone();
        }
        let test = self.deciding_test()?;
        Some(format!("test {}: {}", test.name, test.message))
    }

    /// Scales the score and those of the groups, so that the maximum becomes `points`.
    pub fn scale_to(&mut self, points: f64) {
        let Some(old_maximum) = self.max_score.filter(|maximum| *maximum > 0.0) else { return };
        let scale = |score: f64| score * points / old_maximum;
        self.score = self.score.map(scale);
        self.max_score = Some(points);
        for group in &mut self.groups {
            group.score = scale(group.score);
            group.max_score = group.max_score.map(scale);
        }
    }

    /// Makes the result smaller for storing. It keeps the details of every failed test that a
    /// contestant sees in full, of the first few others, and of the deciding test.
    pub fn drop_most_hidden_details(&mut self) {
        let deciding = self.deciding_index();
        let hidden_failures = self.tests.iter_mut().enumerate().filter(|(_, test)| {
            test.failure.is_some() && !test.is_sample && test.feedback != Feedback::Full
        });
        for (index, test) in hidden_failures.skip(MAX_HIDDEN_FAILURE_DETAILS) {
            if Some(index) != deciding {
                test.failure = None;
            }
        }
    }

    /// Returns the index of `deciding_test`.
    pub fn deciding_index(&self) -> Option<usize> {
        let failed = |test: &TestResult| test.verdict.is_failure();
        let with_same_verdict =
            self.tests.iter().position(|test| failed(test) && test.verdict == self.verdict);
        with_same_verdict.or_else(|| self.tests.iter().position(failed))
    }
}
