//! Removes from a result what its viewer may not see. Reports show whatever they are given, so
//! this is the only place that keeps the hidden tests hidden.

use super::{SubmissionResult, TestResult, Usage, Verdict};

/// What a contestant is told in place of the cause of a judge error, which may quote a hidden test.
pub const JUDGE_ERROR_NOTICE: &str =
    "The judge failed here, so there is no score yet. This is not your fault.";

/// Who a report is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    /// A teacher, a problem setter or a judge, who may see everything.
    Jury,
    /// The author of the submission.
    Contestant,
}

/// Returns the part of `result` that `viewer` may see.
///
/// A contestant sees the samples in full. Of any other test they see only its position, verdict,
/// score, time and memory.
pub fn redact(result: &SubmissionResult, viewer: Viewer) -> SubmissionResult {
    let mut redacted = result.clone();
    if viewer == Viewer::Jury {
        return redacted;
    }
    for (index, test) in redacted.tests.iter_mut().enumerate() {
        // The message of a judge error comes from the jury's programs, even on a sample.
        if !test.is_sample || test.verdict == Verdict::JudgeError {
            *test = hidden_test(test, index + 1);
        }
    }
    if redacted.grader_fault.is_some() {
        redacted.grader_fault = Some(JUDGE_ERROR_NOTICE.to_owned());
    }
    redacted
}

/// Every field is listed, so that a new field cannot reach a contestant without a decision here.
fn hidden_test(test: &TestResult, position: usize) -> TestResult {
    TestResult {
        // A name such as `n=0` would tell what the input is.
        name: format!("hidden test {position}"),
        is_sample: test.is_sample,
        verdict: test.verdict,
        score: test.score,
        points: test.points,
        message: String::new(),
        checker_output: String::new(),
        // A program could copy a byte of the input into its exit code, or choose a signal by it.
        usage: test.usage.map(|usage| Usage { exit_code: None, signal: None, ..usage }),
        first_try_usage: None,
        reference_usage: None,
        failure: None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{CheckResult, Compilation, FailureDetails, Limits};

    /// Returns a failed test that has `marker` in every field that can hold text.
    fn test_marked(marker: &str, is_sample: bool, verdict: Verdict) -> TestResult {
        let details = FailureDetails { notes: vec![marker.into()], ..FailureDetails::default() };
        TestResult {
            checker_output: marker.into(),
            usage: Some(Usage { exit_code: Some(77), memory: 4096, ..Usage::default() }),
            failure: Some(details.into()),
            ..TestResult::new(marker, is_sample, &CheckResult::new(verdict, marker))
        }
    }

    fn result() -> SubmissionResult {
        SubmissionResult {
            format: SubmissionResult::FORMAT,
            problem: "sum".into(),
            submission: "a.c".into(),
            submission_digest: None,
            compilation: Compilation { language: None, succeeded: true, log: String::new() },
            verdict: Verdict::JudgeError,
            score: None,
            max_score: Some(100.0),
            grader_fault: Some("secret".into()),
            limits: Limits::default(),
            sandbox: "none".into(),
            groups: Vec::new(),
            tests: vec![
                test_marked("public", true, Verdict::WrongAnswer),
                test_marked("secret", false, Verdict::RuntimeError),
                test_marked("secret", true, Verdict::JudgeError),
            ],
        }
    }

    fn as_json(result: &SubmissionResult) -> String {
        serde_json::to_string(result).unwrap()
    }

    #[test]
    fn a_contestant_gets_no_text_from_a_hidden_test_or_a_judge_error() {
        let redacted = redact(&result(), Viewer::Contestant);
        assert!(!as_json(&redacted).contains("secret"), "{redacted:#?}");
        assert_eq!(as_json(&redacted).matches("public").count(), 4);
    }

    #[test]
    fn a_hidden_test_keeps_its_position_verdict_and_memory_but_not_its_exit_code() {
        let hidden = &redact(&result(), Viewer::Contestant).tests[1];
        assert_eq!(hidden.name, "hidden test 2");
        assert_eq!(hidden.verdict, Verdict::RuntimeError);
        assert_eq!(hidden.usage, Some(Usage { memory: 4096, ..Usage::default() }));
    }

    #[test]
    fn the_jury_sees_everything() {
        assert_eq!(as_json(&redact(&result(), Viewer::Jury)), as_json(&result()));
    }

    #[test]
    fn a_result_survives_serialisation() {
        let text = as_json(&result());
        let read_back: SubmissionResult = serde_json::from_str(&text).unwrap();
        assert_eq!(format!("{read_back:?}"), format!("{:?}", result()));
    }
}
