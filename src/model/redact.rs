//! Removes from a result what its viewer may not see. Reports show whatever they are given, so
//! this is the only place that keeps the hidden tests hidden.

use super::{
    FailureDetails, Feedback, SampleSecrets, SubmissionResult, TestResult, Usage, Verdict,
};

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
/// A contestant sees the samples, apart from their `SampleSecrets`. Of any other test they see its
/// position, verdict, score, time and memory, and if it failed, what its `Feedback` allows. They see
/// the name of a group only if all its tests are samples.
pub fn redact(result: &SubmissionResult, viewer: Viewer) -> SubmissionResult {
    let mut redacted = result.clone();
    if viewer == Viewer::Jury {
        return redacted;
    }
    for (index, test) in redacted.tests.iter_mut().enumerate() {
        redact_test(test, index + 1);
    }
    for (index, group) in redacted.groups.iter_mut().enumerate() {
        // A name such as `negative` would tell what the hidden tests of the group are.
        if !result.scoring.groups.get(index).is_some_and(|rules| rules.has_only_samples) {
            group.name = format!("hidden group {}", index + 1);
        }
    }
    if redacted.grader_fault.is_some() {
        redacted.grader_fault = Some(JUDGE_ERROR_NOTICE.to_owned());
    }
    redacted
}

/// Removes what a contestant may not see from the test at `position`, which counts from 1.
pub fn redact_test(test: &mut TestResult, position: usize) {
    if test.is_shown_in_full() {
        remove_secrets(test);
    } else {
        *test = hidden_test(test, position);
    }
}

/// Returns the overall verdict and the samples, which is all that a contestant sees under ICPC rules.
/// It still has to be redacted. Every field is listed, so that a new one needs a decision here.
#[cfg(feature = "server")]
pub fn keep_only_samples(result: &SubmissionResult) -> SubmissionResult {
    SubmissionResult {
        format: result.format,
        problem: result.problem.clone(),
        submission: result.submission.clone(),
        submission_digest: result.submission_digest,
        compilation: result.compilation.clone(),
        verdict: result.verdict,
        score: None,
        max_score: None,
        grader_fault: (result.verdict == Verdict::JudgeError).then(|| JUDGE_ERROR_NOTICE.into()),
        limits: result.limits,
        sandbox: result.sandbox.clone(),
        scoring: super::ScoringRules::default(),
        groups: Vec::new(),
        tests: result.tests.iter().filter(|test| test.is_sample).cloned().collect(),
    }
}

/// Rounds up the time and the memory of a test that a contestant does not see in full. A program
/// chooses how much it uses, so exact figures would let someone who can submit again and again
/// copy a hidden input out.
#[cfg(feature = "server")]
pub fn round_hidden_usage(test: &mut TestResult) {
    const TIME_STEP_MICROS: u64 = 100_000;
    const MEMORY_STEP: u64 = 4 * super::units::MIB;
    let round = |time: std::time::Duration| {
        let micros = (time.as_micros() as u64).max(1).next_multiple_of(TIME_STEP_MICROS);
        std::time::Duration::from_micros(micros)
    };
    if !test.is_shown_in_full()
        && let Some(usage) = &mut test.usage
    {
        usage.cpu = round(usage.cpu);
        usage.wall = round(usage.wall);
        usage.memory = usage.memory.max(1).next_multiple_of(MEMORY_STEP);
    }
}

/// Every field is listed, so that a new field cannot reach a contestant without a decision here.
fn hidden_test(test: &TestResult, position: usize) -> TestResult {
    let has_summary = test.feedback != Feedback::Verdict && test.verdict.is_failure();
    TestResult {
        // A name such as `n=0` would tell what the input is.
        name: if has_summary { test.name.clone() } else { format!("hidden test {position}") },
        is_sample: test.is_sample,
        verdict: test.verdict,
        fraction: test.fraction,
        points: test.points,
        message: String::new(),
        checker_output: String::new(),
        team_message: None,
        secrets: SampleSecrets::default(),
        feedback: test.feedback,
        hint: test.hint.clone(),
        crash_kind: test.crash_kind.clone().filter(|_| has_summary),
        // The digest of a short output, such as an echoed input, can be reversed by trying.
        output_digest: None,
        short_output: None,
        failed_after_right_output: false,
        // A program could copy a byte of the input into its exit code, or choose a signal by it.
        usage: test.usage.map(|usage| Usage { exit_code: None, signal: None, ..usage }),
        first_try_usage: None,
        reference_usage: None,
        failure: None,
        has_stderr: false,
        log: None,
    }
}

/// Replaces the secret parts of a sample by what the problem gives contestants in their place.
fn remove_secrets(sample: &mut TestResult) {
    let secrets = std::mem::take(&mut sample.secrets);
    sample.log = None;
    let is_from_checker =
        matches!(sample.verdict, Verdict::Accepted | Verdict::Partial | Verdict::WrongAnswer);
    if is_from_checker && (secrets.hides_checker_output || sample.team_message.is_some()) {
        let mut lines = sample.team_message.iter().flat_map(|text| text.lines()).map(String::from);
        sample.message = match (lines.next(), sample.verdict) {
            (Some(first_line), _) => first_line,
            (None, Verdict::WrongAnswer) => "the output was rejected".into(),
            (None, _) => String::new(),
        };
        sample.checker_output.clear();
        if let Some(failure) = &mut sample.failure {
            failure.notes = lines.collect();
        }
    }
    let Some(failure) = &mut sample.failure else { return };
    if let Some(shown_input) = secrets.shown_input {
        // Every field is listed, because any other one could quote the input too.
        let FailureDetails { input, diff: _, notes: _, stderr: _, transcript: _, data, finding } =
            &mut **failure;
        *input = shown_input;
        *data = None;
        *finding = None;
    }
    if let Some(interaction) = secrets.interaction {
        failure.notes.push("an example, in which the judge writes `<` and a solution `>`:".into());
        failure.notes.extend(interaction.lines);
        if !interaction.complete {
            failure.notes.push("…".into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Compilation, GroupResult, GroupRules, Judgement, Limits, ScoringRules};

    /// Returns a failed test that has `marker` in every field that can hold text.
    fn test_marked(marker: &str, is_sample: bool, verdict: Verdict) -> TestResult {
        let details = FailureDetails { notes: vec![marker.into()], ..FailureDetails::default() };
        TestResult {
            checker_output: marker.into(),
            team_message: (!is_sample).then(|| marker.into()),
            usage: Some(Usage { exit_code: Some(77), memory: 4096, ..Usage::default() }),
            failure: Some(details.into()),
            ..TestResult::new(marker, is_sample, &Judgement::new(verdict, marker))
        }
    }

    fn result() -> SubmissionResult {
        let rules = |has_only_samples| GroupRules { has_only_samples, ..GroupRules::default() };
        let group = |name: &str| GroupResult {
            name: name.into(),
            verdict: Verdict::WrongAnswer,
            score: 0.0,
            max_score: None,
            has_subgroups: false,
            verdict_without_needs: None,
        };
        SubmissionResult {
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
            verdict: Verdict::JudgeError,
            score: None,
            max_score: Some(100.0),
            grader_fault: Some("private".into()),
            limits: Limits::default(),
            sandbox: "none".into(),
            scoring: ScoringRules {
                groups: vec![rules(true), rules(false)],
                ..ScoringRules::default()
            },
            groups: vec![group("examples"), group("private")],
            tests: vec![
                test_marked("public", true, Verdict::WrongAnswer),
                test_marked("private", false, Verdict::RuntimeError),
                test_marked("private", true, Verdict::JudgeError),
            ],
        }
    }

    fn as_json(result: &SubmissionResult) -> String {
        serde_json::to_string(result).unwrap()
    }

    #[test]
    fn a_contestant_gets_no_text_from_a_hidden_test_or_a_judge_error() {
        let redacted = redact(&result(), Viewer::Contestant);
        assert!(!as_json(&redacted).contains("private"), "{redacted:#?}");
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
    fn a_group_with_a_hidden_test_is_numbered() {
        let groups = redact(&result(), Viewer::Contestant).groups;
        assert_eq!([&groups[0].name, &groups[1].name], ["examples", "hidden group 2"]);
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
