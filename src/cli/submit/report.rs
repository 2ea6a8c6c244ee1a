//! Shows a server's result as `run` would show it.

use std::time::Duration;

use serde_json::Value;

use crate::model::units::KIB;
use crate::model::{
    Compilation, DiffRow, DiffSide, Error, Excerpt, FailureDetails, GroupResult, Judgement, Limits,
    Result, ScoringRules, SubmissionResult, TestResult, Usage, Verdict, printable,
};
use crate::report::terminal::{self, SavedFiles, Verbosity};
use crate::server::result_schema::{
    DetailsDocument, DiffLine, DiffLineSide, ExcerptDocument, ResultDocument, TestDocument,
};

/// Reads the `result` of a submission. Its texts are made safe to print.
pub fn read(result: &Value) -> Result<ResultDocument> {
    serde_json::from_value(with_printable_texts(result.clone())).map_err(|error| {
        Error::system(format!("cannot read the server's result: {error}"))
            .help("the server may be of a later release")
    })
}

/// Returns the report for the terminal. `name` is what the user called the submission.
/// `hides_tests` says that the verdict also covers tests which the document leaves out.
pub fn text(
    document: ResultDocument,
    name: String,
    hides_tests: bool,
    verbosity: Verbosity,
) -> String {
    let verdict = document.verdict.0;
    let (Some(time), Some(memory)) = (document.time_limit_ms, document.memory_limit_kib) else {
        let cause = document.grader_fault.unwrap_or_default();
        return terminal::checked(&Judgement::new(verdict, cause));
    };
    let groups = document.groups.into_iter().map(|group| GroupResult {
        name: group.name,
        verdict: group.verdict.0,
        score: group.score,
        max_score: group.max_score,
        has_subgroups: false,
        verdict_without_needs: None,
    });
    let result = SubmissionResult {
        format: SubmissionResult::FORMAT,
        problem: document.problem,
        submission: name,
        submission_digest: None,
        compilation: Compilation {
            language: document.language,
            succeeded: verdict != Verdict::CompileError,
            log: document.compile_log,
            is_debug: false,
        },
        verdict,
        score: document.score,
        max_score: document.max_score,
        grader_fault: document.grader_fault,
        limits: Limits { time: duration(time), memory: bytes(memory), ..Limits::default() },
        sandbox: document.sandbox.unwrap_or_default(),
        scoring: ScoringRules::default(),
        groups: groups.collect(),
        tests: document.tests.into_iter().map(test_result).collect(),
    };
    if hides_tests {
        return terminal::submission_with_hidden_tests(&result, verbosity);
    }
    terminal::submission(&result, &SavedFiles::default(), verbosity)
}

fn test_result(test: TestDocument) -> TestResult {
    let usage = |cpu_ms| Usage { cpu: duration(cpu_ms), ..Usage::default() };
    let memory = bytes(test.memory_kib.unwrap_or(0));
    let verdict = test.verdict.0;
    // A hidden test has no message, and its line would end in a colon.
    let is_unexplained = test.message.is_empty() && verdict.is_failure();
    let message = if is_unexplained { verdict.meaning().into() } else { test.message };
    TestResult {
        usage: test.cpu_ms.map(|cpu_ms| Usage { memory, ..usage(cpu_ms) }),
        first_try_usage: test.first_try_cpu_ms.map(usage),
        reference_usage: test.reference_cpu_ms.map(usage),
        hint: test.hint,
        failure: test.details.map(|details| failure_details(details).into()),
        ..TestResult::new(&test.name, false, &Judgement::new(verdict, message))
    }
}

fn failure_details(details: DetailsDocument) -> FailureDetails {
    let excerpt = |ExcerptDocument { lines, complete }| Excerpt { lines, complete, expanded: None };
    let row = |DiffLine { side, line, text }| {
        let side = match side {
            DiffLineSide::Both => DiffSide::Both,
            DiffLineSide::Answer => DiffSide::Answer,
            DiffLineSide::Output => DiffSide::Output,
        };
        DiffRow { side, line, text }
    };
    FailureDetails {
        input: excerpt(details.input),
        diff: details.diff.into_iter().map(row).collect(),
        notes: details.notes,
        stderr: excerpt(details.stderr),
        transcript: details.transcript,
        data: None,
        finding: None,
    }
}

fn duration(milliseconds: f64) -> Duration {
    Duration::from_micros((milliseconds * 1000.0).round() as u64)
}

fn bytes(kibibytes: u64) -> u64 {
    kibibytes.saturating_mul(KIB)
}

fn with_printable_texts(value: Value) -> Value {
    match value {
        Value::String(text) => {
            text.split('\n').map(printable).collect::<Vec<_>>().join("\n").into()
        }
        Value::Array(items) => items.into_iter().map(with_printable_texts).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(name, value)| (name, with_printable_texts(value))).collect()
        }
        other => other,
    }
}
