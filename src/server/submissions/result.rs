//! Turns the outcome of a judging into the result that a caller may see. Every route and every
//! event gets its results and its tests from here.

use serde_json::{Value, json};

use super::result_schema::{DetailsDocument, DiffLine, DiffLineSide, ExcerptDocument};
use crate::model::units::KIB;
use crate::model::{
    Compilation, DiffRow, DiffSide, Excerpt, FailureDetails, JUDGE_ERROR_NOTICE, Limits,
    ScoringRules, SubmissionResult, TestResult, Verdict, Viewer, keep_only_samples, redact,
    redact_test, round_hidden_usage,
};
use crate::queue::Outcome;
use crate::report::json;

/// Who a result is for, and how much they asked for.
#[derive(Clone, Copy)]
pub struct View {
    pub viewer: Viewer,
    /// Whether failed tests come with their input, diff and stderr.
    pub details: bool,
    /// Whether it has only the overall verdict and the samples.
    pub hides_tests: bool,
}

/// What was judged. The outcome of a judging that failed does not say.
pub struct Subject<'a> {
    pub problem: &'a str,
    pub problem_version: &'a str,
    pub language: &'a str,
    pub first_file: String,
}

/// Returns what the viewer may see of an outcome. A judging that failed as a whole gives a judge error
/// with no tests, whose limits and sandbox mean nothing.
pub fn result_for_view(outcome: &Outcome, subject: &Subject, view: View) -> SubmissionResult {
    let mut result = match outcome {
        Outcome::Submission(result) if view.hides_tests => {
            redact(&keep_only_samples(result), view.viewer)
        }
        Outcome::Submission(result) => redact(result, view.viewer),
        Outcome::Failed { cause } => failed(cause, subject, view.viewer),
        _ => failed("the stored outcome is not that of a submission", subject, view.viewer),
    };
    // The server may offer a problem under another name than the one in its files.
    result.problem = subject.problem.into();
    if view.viewer == Viewer::Contestant {
        result.tests.iter_mut().for_each(round_hidden_usage);
    }
    result
}

/// Returns a document that `ResultDocument` describes.
pub fn result_document(outcome: &Outcome, subject: &Subject, view: View) -> Value {
    let mut result = result_for_view(outcome, subject, view);
    let tests = std::mem::take(&mut result.tests).into_iter();
    let mut body = json::submission(&result, None);
    body["tests"] = tests.map(|test| visible_test_document(test, view.details)).collect();
    body["warnings"] = json!([]);
    body["memory_limit_kib"] = (result.limits.memory / KIB).into();
    body["problem_version"] = subject.problem_version.into();
    if !matches!(outcome, Outcome::Submission(_)) {
        for unknown in ["time_limit_ms", "memory_limit_kib", "sandbox"] {
            body[unknown] = Value::Null;
        }
    }
    json::with_format(body)
}

/// Returns a test as it is in a result without details. `position` counts from 1.
pub fn test_document(mut test: TestResult, position: usize, viewer: Viewer) -> Value {
    if viewer == Viewer::Contestant {
        redact_test(&mut test, position);
        round_hidden_usage(&mut test);
    }
    visible_test_document(test, false)
}

fn failed(cause: &str, subject: &Subject, viewer: Viewer) -> SubmissionResult {
    let cause = if viewer == Viewer::Jury { cause } else { JUDGE_ERROR_NOTICE };
    let language = Some(subject.language.into());
    SubmissionResult {
        format: SubmissionResult::FORMAT,
        problem: subject.problem.into(),
        submission: subject.first_file.clone(),
        submission_digest: None,
        compilation: Compilation { language, succeeded: true, log: String::new(), is_debug: false },
        verdict: Verdict::JudgeError,
        score: None,
        max_score: None,
        grader_fault: Some(cause.into()),
        limits: Limits::default(),
        sandbox: String::new(),
        scoring: ScoringRules::default(),
        groups: Vec::new(),
        tests: Vec::new(),
    }
}

fn visible_test_document(mut test: TestResult, with_details: bool) -> Value {
    // This is all that `feedback: summary` tells of a crash.
    if let Some(kind) = test.crash_kind.as_ref().filter(|_| test.message.is_empty()) {
        test.message = format!("crashed: {kind}");
    }
    let mut document = json::test_result(&test);
    if let Some(hint) = test.hint {
        document["hint"] = hint.into();
    }
    if let Some(failure) = test.failure.filter(|_| with_details) {
        document["details"] = json!(details_document(*failure));
    }
    document
}

fn details_document(failure: FailureDetails) -> DetailsDocument {
    let excerpt = |Excerpt { lines, complete, .. }| ExcerptDocument { lines, complete };
    let line = |DiffRow { side, line, text }| {
        let side = match side {
            DiffSide::Both => DiffLineSide::Both,
            DiffSide::Answer => DiffLineSide::Answer,
            DiffSide::Output => DiffLineSide::Output,
        };
        DiffLine { side, line, text }
    };
    DetailsDocument {
        input: excerpt(failure.input),
        diff: failure.diff.into_iter().map(line).collect(),
        notes: failure.notes,
        stderr: excerpt(failure.stderr),
        transcript: failure.transcript,
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::super::result_schema::ResultDocument;
    use super::*;
    use crate::model::{GroupResult, Judgement, Usage};
    use crate::queue::judgings::parse_outcome;

    const SUBJECT: Subject =
        Subject { problem: "sum", problem_version: "00", language: "c", first_file: String::new() };

    fn in_full(viewer: Viewer) -> View {
        View { viewer, details: true, hides_tests: false }
    }

    /// Returns the outcome of one hidden test that has every optional field.
    fn full_outcome() -> Outcome {
        let cpu = Duration::from_micros(100_001);
        let usage = Some(Usage { cpu, memory: 5000 * KIB, ..Usage::default() });
        let diff = vec![DiffRow { side: DiffSide::Both, line: 1, text: "1".into() }];
        let test = TestResult {
            usage,
            first_try_usage: usage,
            reference_usage: usage,
            hint: Some("hint".into()),
            failure: Some(FailureDetails { diff, ..FailureDetails::default() }.into()),
            ..TestResult::new("1", false, &Judgement::new(Verdict::WrongAnswer, "no"))
        };
        let group = GroupResult {
            name: "all".into(),
            verdict: Verdict::WrongAnswer,
            score: 0.0,
            max_score: None,
            has_subgroups: false,
            verdict_without_needs: None,
        };
        let result = SubmissionResult {
            format: SubmissionResult::FORMAT,
            problem: "sum".into(),
            submission: "a.c".into(),
            submission_digest: None,
            compilation: Compilation {
                language: None,
                succeeded: true,
                log: String::new(),
                is_debug: false,
            },
            verdict: Verdict::WrongAnswer,
            score: None,
            max_score: None,
            grader_fault: None,
            limits: Limits::default(),
            sandbox: "none".into(),
            scoring: ScoringRules::default(),
            groups: vec![group],
            tests: vec![test],
        };
        Outcome::Submission(result.into())
    }

    /// Returns the path of every field in `value`, in order.
    fn field_paths(value: &Value) -> Vec<String> {
        let mut paths = Vec::new();
        for (name, field) in value.as_object().into_iter().flatten() {
            paths.push(name.clone());
            paths.extend(field_paths(field).iter().map(|path| format!("{name}.{path}")));
        }
        paths.extend(value.as_array().into_iter().flatten().flat_map(field_paths));
        paths
    }

    #[test]
    fn the_schema_has_exactly_the_fields_of_a_result() {
        for outcome in [full_outcome(), Outcome::Failed { cause: "cause".into() }] {
            let view = in_full(Viewer::Jury);
            let written = result_document(&outcome, &SUBJECT, view);
            let read: ResultDocument = serde_json::from_value(written.clone()).unwrap();
            assert_eq!(field_paths(&json!(read)), field_paths(&written));
        }
    }

    /// The file is a row of a real database, so it must never be edited.
    #[test]
    fn an_outcome_of_the_first_release_with_a_server_is_still_read() {
        let outcome = parse_outcome(include_str!("stored_outcome.json")).unwrap();
        let view = in_full(Viewer::Contestant);
        let result = result_document(&outcome, &SUBJECT, view);
        assert_eq!(result["verdict"], "WA");
        assert_eq!(result["groups"][0]["name"], "hidden group 1");
        assert_eq!(result["tests"][0]["details"]["diff"][1]["text"], "7");
        assert_eq!(result["tests"][1]["hint"], "add");
    }

    #[test]
    fn only_a_contestant_gets_rounded_figures() {
        let figures = |viewer| {
            let result = result_document(&full_outcome(), &SUBJECT, in_full(viewer));
            json!([result["tests"][0]["cpu_ms"], result["tests"][0]["memory_kib"]])
        };
        assert_eq!(figures(Viewer::Contestant), json!([200, 8192]));
        assert_eq!(figures(Viewer::Jury), json!([100.001, 5000]));
    }

    #[test]
    fn only_the_jury_learns_why_a_judging_failed() {
        let cause = |viewer| {
            let outcome = Outcome::Failed { cause: "private".into() };
            result_document(&outcome, &SUBJECT, in_full(viewer))["grader_fault"].take()
        };
        assert_eq!(cause(Viewer::Contestant), JUDGE_ERROR_NOTICE);
        assert_eq!(cause(Viewer::Jury), "private");
    }
}
