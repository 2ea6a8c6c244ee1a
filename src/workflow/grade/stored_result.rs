//! The form in which one submission's result is stored between runs of `grade`.
//!
//! These types define a file format that later releases must read. They are separate from
//! `SubmissionResult`, so that a change there cannot change the format by accident.

use std::collections::HashMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::backend::Provenance;
use crate::model::{
    Compilation, DiffRow, DiffSide, Digest, Excerpt, FailureDetails, Judgement, SubmissionResult,
    TestResult, Usage, Verdict,
};
use crate::problem::Test;
use crate::submission::{Choice, ChoiceBasis};

pub const FORMAT: u32 = 1;

/// Scores are not stored, because they depend on the problem's points and groups, and those can
/// change without any test being run again.
#[derive(Serialize, Deserialize)]
pub struct StoredResult {
    format: u32,
    pub contestant: String,
    pub problem: String,
    /// The fingerprint of the submission. The rest is only valid for that fingerprint.
    #[serde(rename = "build")]
    fingerprint: String,
    /// The fingerprint of the judged candidate alone, if there were several. The result is then
    /// still valid after the teacher has confirmed the choice with a match.
    #[serde(default, rename = "chosen_build", skip_serializing_if = "Option::is_none")]
    pub chosen_fingerprint: Option<Digest>,
    /// It is set if workers judged the submission.
    #[serde(default, rename = "workers", skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,
    /// The index of the candidate that was judged, and how it was chosen.
    #[serde(default)]
    choice: Option<(usize, ChoiceBasis)>,
    language: Option<String>,
    compile_log: String,
    /// It is `None` after a compile error.
    tests: Option<Vec<StoredTest>>,
}

impl StoredResult {
    /// `keys` has the key of each of the result's tests.
    pub fn new(
        contestant: &str,
        fingerprint: Digest,
        choice: Choice,
        result: &SubmissionResult,
        keys: &[Digest],
    ) -> Self {
        let tests = keys.iter().zip(&result.tests).map(|(key, test)| StoredTest::new(key, test));
        Self {
            format: FORMAT,
            contestant: contestant.into(),
            problem: result.problem.clone(),
            fingerprint: fingerprint.to_string(),
            chosen_fingerprint: None,
            provenance: None,
            choice: Some((choice.index, choice.basis)),
            language: result.compilation.language.clone(),
            compile_log: result.compilation.log.clone(),
            tests: result.compilation.succeeded.then(|| tests.collect()),
        }
    }

    /// Returns which candidate of a submission this result is for, or `None` if it is for another
    /// submission.
    pub fn choice_for(&self, fingerprint: Digest) -> Option<Choice> {
        if self.fingerprint == fingerprint.to_string() {
            return Some(
                self.choice.map_or(Choice::FIRST, |(index, basis)| Choice { index, basis }),
            );
        }
        (self.chosen_fingerprint == Some(fingerprint)).then_some(Choice::FIRST)
    }

    pub fn compilation(&self) -> Compilation {
        let succeeded = self.tests.is_some();
        Compilation {
            language: self.language.clone(),
            succeeded,
            log: self.compile_log.clone(),
            is_debug: false,
        }
    }

    /// Returns a result for each of `tests`, given their `keys`. A test whose key is not stored gets
    /// `SKIP`, and so does one that had a judge error, so that both are run again.
    pub fn test_results(&self, tests: &[Test], keys: &[Digest]) -> Vec<TestResult> {
        // Identical tests have the same key. The first of them is the one that has the details.
        let mut by_key: HashMap<&str, &StoredTest> = HashMap::new();
        for stored in self.tests.iter().flatten().filter(|stored| stored.verdict.is_final()) {
            by_key.entry(&stored.key).or_insert(stored);
        }
        let result_of = |(test, key): (&Test, &Digest)| match by_key.get(&*key.to_string()) {
            Some(stored) => stored.to_result(test),
            None => TestResult::skipped(&test.name, test.sample),
        };
        tests.iter().zip(keys).map(result_of).collect()
    }
}

#[derive(Serialize, Deserialize)]
struct StoredTest {
    key: String,
    verdict: Verdict,
    score: f64,
    points: Option<f64>,
    message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    team_message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    crash_kind: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    output_digest: Option<Digest>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    short_output: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    failed_after_right_output: bool,
    usage: Option<StoredUsage>,
    #[serde(rename = "evidence")]
    failure: Option<StoredFailure>,
}

impl StoredTest {
    fn new(key: &Digest, result: &TestResult) -> Self {
        Self {
            key: key.to_string(),
            verdict: result.verdict,
            score: result.fraction,
            points: result.points,
            message: result.message.clone(),
            team_message: result.team_message.clone(),
            crash_kind: result.crash_kind.clone(),
            output_digest: result.output_digest,
            short_output: result.short_output.clone(),
            failed_after_right_output: result.failed_after_right_output,
            usage: result.usage.map(StoredUsage::new),
            failure: result.failure.as_deref().map(StoredFailure::new),
        }
    }

    fn to_result(&self, test: &Test) -> TestResult {
        TestResult {
            fraction: self.score,
            points: self.points,
            team_message: self.team_message.clone(),
            crash_kind: self.crash_kind.clone(),
            output_digest: self.output_digest,
            short_output: self.short_output.clone(),
            failed_after_right_output: self.failed_after_right_output,
            usage: self.usage.as_ref().map(StoredUsage::to_usage),
            failure: self.failure.as_ref().map(|failure| failure.to_details().into()),
            ..TestResult::new(&test.name, test.sample, &Judgement::new(self.verdict, &self.message))
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredUsage {
    cpu_us: u64,
    wall_us: u64,
    memory_bytes: u64,
    exit_code: Option<i32>,
    signal: Option<i32>,
}

impl StoredUsage {
    fn new(usage: Usage) -> Self {
        Self {
            cpu_us: usage.cpu.as_micros() as u64,
            wall_us: usage.wall.as_micros() as u64,
            memory_bytes: usage.memory,
            exit_code: usage.exit_code,
            signal: usage.signal,
        }
    }

    fn to_usage(&self) -> Usage {
        Usage {
            cpu: Duration::from_micros(self.cpu_us),
            wall: Duration::from_micros(self.wall_us),
            memory: self.memory_bytes,
            exit_code: self.exit_code,
            signal: self.signal,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredFailure {
    /// The lines of each excerpt, and whether they are the whole text.
    input: (Vec<String>, bool),
    stderr: (Vec<String>, bool),
    #[serde(default, skip_serializing_if = "Option::is_none")]
    expanded_input: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    expanded_stderr: Option<String>,
    /// Each row is a mark, a line number and a text. The mark is `-` for a line of the answer, `+`
    /// for a line of the output, and a space for a line of both.
    diff: Vec<(char, u64, String)>,
    #[serde(rename = "details")]
    notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    transcript: Option<Vec<String>>,
}

impl StoredFailure {
    fn new(details: &FailureDetails) -> Self {
        let row = |row: &DiffRow| {
            let mark = match row.side {
                DiffSide::Answer => '-',
                DiffSide::Output => '+',
                DiffSide::Both => ' ',
            };
            (mark, row.line, row.text.clone())
        };
        Self {
            input: (details.input.lines.clone(), details.input.complete),
            stderr: (details.stderr.lines.clone(), details.stderr.complete),
            expanded_input: details.input.expanded.clone(),
            expanded_stderr: details.stderr.expanded.clone(),
            diff: details.diff.iter().map(row).collect(),
            notes: details.notes.clone(),
            transcript: details.transcript.clone(),
        }
    }

    fn to_details(&self) -> FailureDetails {
        let excerpt = |(lines, complete): &(Vec<String>, bool), expanded: &Option<String>| {
            Excerpt { lines: lines.clone(), complete: *complete, expanded: expanded.clone() }
        };
        let row = |(mark, line, text): &(char, u64, String)| {
            let side = match mark {
                '-' => DiffSide::Answer,
                '+' => DiffSide::Output,
                _ => DiffSide::Both,
            };
            DiffRow { side, line: *line, text: text.clone() }
        };
        FailureDetails {
            input: excerpt(&self.input, &self.expanded_input),
            stderr: excerpt(&self.stderr, &self.expanded_stderr),
            diff: self.diff.iter().map(row).collect(),
            notes: self.notes.clone(),
            transcript: self.transcript.clone(),
            ..FailureDetails::default()
        }
    }
}
