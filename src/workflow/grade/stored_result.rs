//! The form in which one submission's result is stored between runs of `grade`.
//!
//! These types define a file format that later releases must read. They are separate from
//! `SubmissionResult`, so that a change there cannot change the format by accident.

use std::collections::HashMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{
    CheckResult, Compilation, DiffRow, DiffSide, Digest, Excerpt, FailureDetails, SubmissionResult,
    TestResult, Usage, Verdict,
};
use crate::problem::Test;
use crate::submission::{Choice, TieBreak};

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
    /// The index of the candidate that was judged, and how it was chosen.
    #[serde(default)]
    choice: Option<(usize, TieBreak)>,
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
            choice: Some((choice.index, choice.tie_break)),
            language: result.compilation.language.clone(),
            compile_log: result.compilation.log.clone(),
            tests: result.compilation.succeeded.then(|| tests.collect()),
        }
    }

    pub fn is_for(&self, fingerprint: Digest) -> bool {
        self.fingerprint == fingerprint.to_string()
    }

    pub fn choice(&self) -> Choice {
        self.choice.map_or(Choice::FIRST, |(index, tie_break)| Choice { index, tie_break })
    }

    pub fn compilation(&self) -> Compilation {
        let succeeded = self.tests.is_some();
        Compilation { language: self.language.clone(), succeeded, log: self.compile_log.clone() }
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
    usage: Option<StoredUsage>,
    #[serde(rename = "evidence")]
    failure: Option<StoredFailure>,
}

impl StoredTest {
    fn new(key: &Digest, result: &TestResult) -> Self {
        Self {
            key: key.to_string(),
            verdict: result.verdict,
            score: result.score,
            points: result.points,
            message: result.message.clone(),
            usage: result.usage.map(StoredUsage::new),
            failure: result.failure.as_deref().map(StoredFailure::new),
        }
    }

    fn to_result(&self, test: &Test) -> TestResult {
        TestResult {
            score: self.score,
            points: self.points,
            usage: self.usage.as_ref().map(StoredUsage::to_usage),
            failure: self.failure.as_ref().map(|failure| failure.to_details().into()),
            ..TestResult::new(
                &test.name,
                test.sample,
                &CheckResult::new(self.verdict, &self.message),
            )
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
    /// Each row is a mark, a line number and a text. The mark is `-` for a line of the answer, `+`
    /// for a line of the output, and a space for a line of both.
    diff: Vec<(char, u64, String)>,
    #[serde(rename = "details")]
    notes: Vec<String>,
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
            diff: details.diff.iter().map(row).collect(),
            notes: details.notes.clone(),
        }
    }

    fn to_details(&self) -> FailureDetails {
        let excerpt = |(lines, complete): &(Vec<String>, bool)| Excerpt {
            lines: lines.clone(),
            complete: *complete,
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
            input: excerpt(&self.input),
            stderr: excerpt(&self.stderr),
            diff: self.diff.iter().map(row).collect(),
            notes: self.notes.clone(),
            ..FailureDetails::default()
        }
    }
}
