//! A trial becomes a test's result, with what helps to understand a failure.

use super::conversation::Transcript;
use super::runner::{Runner, usage};
use super::{Juror, crash, decide};
use crate::check::{head_excerpt, tail_excerpt};
use crate::model::{CheckResult, Context, FailureDetails, Result, TestResult, Verdict};
use crate::problem::TestCase;

const INPUT_LINES: usize = 5;
const STDERR_LINES: usize = 8;

impl Juror<'_> {
    pub fn result_of(
        &mut self,
        runner: &mut Runner,
        name: &str,
        case: TestCase,
    ) -> Result<TestResult> {
        let (CheckResult { verdict, score, points, said, mut message, diff, mut details }, run) =
            self.try_program(runner, case)?.split();
        if verdict == Verdict::RuntimeError {
            runner.require_working_runtime()?;
        }
        let (measured, crashed) = (&run.measured, run.failure.is_some());
        if verdict.is_failure() && !crashed && measured.refusal.is_some() {
            message += &decide::hint(measured);
        }
        if let Some(name) =
            self.jury.problem.io.input.as_ref().filter(|_| verdict == Verdict::RuntimeError)
        {
            message += &format!("; note that this problem has its input in {name}, not on stdin");
        }
        let evidence = || -> Result<Box<FailureDetails>> {
            let input = head_excerpt(case.input, INPUT_LINES)
                .or_system_error(|| "cannot read the input")?;
            let stderr = tail_excerpt(&measured.stderr.tail, measured.stderr.length, STDERR_LINES);
            details.extend(
                crash::stated_cause(&measured.stderr)
                    .filter(|cause| !crashed || !stderr.lines.contains(cause)),
            );
            Ok(Box::new(FailureDetails {
                input,
                diff,
                details,
                stderr,
                output: Some(run.output.clone()),
                transcript: None,
            }))
        };
        Ok(TestResult {
            name: name.into(),
            verdict,
            score,
            points,
            said,
            evidence: verdict.is_failure().then(evidence).transpose()?,
            usage: Some(usage(measured)),
            first_try_usage: run.crowded.as_ref().map(usage),
            reference_usage: None,
            message,
        })
    }

    /// The end of what was said in an interactive test. Recording slows a conversation down, so it
    /// is done on a second run, whose verdict counts for nothing.
    pub fn replay(&mut self, runner: &mut Runner, case: TestCase) -> Result<Option<Vec<String>>> {
        let (problem, transcript) = (self.jury.problem, Transcript::default());
        if problem.interactor.is_none() {
            return Ok(None);
        }
        self.produce(runner, &problem.io, case, Some(&transcript))?;
        Ok(Some(transcript.lines()))
    }
}
