//! Judges one submission.

use std::sync::{Mutex, PoisonError};

use super::runner::{Runner, usage};
use super::{Juror, Jury, decide, score};
use crate::check::{head_excerpt, tail_excerpt};
use crate::model::{
    Checked, Context, Data, Error, Evidence, Result, Source, SubmissionResult, TestResult, Verdict,
    clipped, printable_lines,
};
use crate::problem::Test;
use crate::program::Program;
use crate::sandbox::Captured;

const INPUT_LINES: usize = 5;
const STDERR_LINES: usize = 8;

/// Which tests to run, and how.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub tests: &'a [&'a Test],
    /// These are all the problem's tests, so they can be scored.
    pub complete: bool,
    /// Stops at the first failure.
    pub fail_fast: bool,
    /// Takes every answer from the reference.
    pub live: bool,
}

impl<'a> Jury<'a> {
    pub fn judge(&'a self, name: &str, source: &Source, plan: Plan) -> Result<SubmissionResult> {
        self.require_answers(plan)?;
        let build = self.build(source)?;
        let mut results = match &build.program {
            Some(program) => self.run_tests(name, program, plan)?,
            None => Vec::new(),
        };
        let compiled = build.program.is_some();
        let verdict = if compiled { score::overall(&results) } else { Verdict::CompileError };
        let is_scored = plan.complete
            && verdict != Verdict::JudgeError
            && (!compiled || results.len() == plan.tests.len());
        let skipped = plan.tests[results.len()..].iter();
        results.extend(skipped.map(|test| TestResult::not_run(&test.name, Verdict::Skipped, "")));
        Ok(SubmissionResult {
            problem: self.problem.id.clone(),
            submission: name.to_owned(),
            language: build.language,
            verdict,
            score: is_scored.then(|| score::points(plan.tests, &results)),
            max_score: score::FULL_SCORE,
            limits: self.problem.limits,
            sandbox: self.judge.sandbox.level()?.name(),
            compile_log: build.log,
            tests: results,
        })
    }

    /// Fails before anything runs if some test can get no answer.
    pub fn require_answers(&self, plan: Plan) -> Result<()> {
        if plan.live {
            self.problem.require_reference("to run beside the submission")?;
        } else if let Some(test) = plan.tests.iter().find(|test| test.answer.data().is_none()) {
            if self.problem.reference.is_none() {
                let message = format!(
                    "test {} of {} has no answer, and there is no reference",
                    test.name, self.problem.id
                );
                return Err(test.place.mark(
                    Error::invalid(message).help("give the test an output, or name a `reference`"),
                ));
            }
        } else {
            return Ok(());
        }
        self.reference().map(drop)
    }

    fn run_tests(&'a self, name: &str, program: &Program, plan: Plan) -> Result<Vec<TestResult>> {
        let crowded = self.judge.is_crowded(plan.tests.len());
        // Outputs may be huge, so only that of the earliest failure is held on to.
        let kept: Mutex<Option<(usize, Data)>> = Mutex::default();
        let mut results = self.judge.share(
            format!("judging {name}"),
            plan.tests,
            || {
                (
                    self.juror(crowded),
                    Runner::new(self.judge, program, self.problem.limits, crowded),
                )
            },
            |(juror, runner), index, test| {
                let mut result = self.run_test(juror, runner, test, plan.live)?;
                if let Some(output) =
                    result.evidence.as_mut().and_then(|evidence| evidence.output.take())
                {
                    let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
                    if kept.as_ref().is_none_or(|(earliest, _)| index < *earliest) {
                        *kept = Some((index, output));
                    }
                }
                Ok(result)
            },
            |result| plan.fail_fast && result.verdict.is_failure(),
        )?;
        if let Some((index, output)) = kept.into_inner().unwrap_or_else(PoisonError::into_inner)
            && let Some(evidence) =
                results.get_mut(index).and_then(|result| result.evidence.as_mut())
        {
            evidence.output = Some(output);
        }
        Ok(results)
    }

    fn run_test(
        &self,
        juror: &mut Juror,
        runner: &mut Runner,
        test: &Test,
        live: bool,
    ) -> Result<TestResult> {
        let (answer, reference_usage) = match test.answer.data() {
            Some(answer) if !live => (answer.clone(), None),
            known => match juror.solve(&test.input, known)? {
                Ok(solved) => (solved.answer, Some(solved.usage)),
                Err(failure) => {
                    return Ok(TestResult::not_run(
                        &test.name,
                        Verdict::JudgeError,
                        failure.message,
                    ));
                }
            },
        };
        let checker = self.problem.checker;
        let run = runner.run(&test.input, answer.size(), |output| {
            checker.compare(&test.input, output, &answer)
        })?;
        let checked =
            run.reading.explain(&run.output, &answer).or_fault(|| "cannot check the output")?;
        let crashed = run.failure.is_some();
        let Checked { verdict, score, mut message, diff, mut details } =
            decide::verdict(run.failure, checked);
        if verdict.is_failure() && !crashed && run.measured.refusal.is_some() {
            message += &decide::hint(&run.measured);
        }
        let evidence = || -> Result<Box<Evidence>> {
            let input =
                head_excerpt(&test.input, INPUT_LINES).or_fault(|| "cannot read the input")?;
            let stderr =
                tail_excerpt(&run.measured.stderr.tail, run.measured.stderr.length, STDERR_LINES);
            details.extend(
                stated_cause(&run.measured.stderr)
                    .filter(|cause| crashed && !stderr.lines.contains(cause)),
            );
            Ok(Box::new(Evidence { input, diff, details, stderr, output: Some(run.output) }))
        };
        Ok(TestResult {
            name: test.name.clone(),
            verdict,
            score,
            evidence: verdict.is_failure().then(evidence).transpose()?,
            usage: Some(usage(&run.measured)),
            crowded_usage: run.crowded.as_ref().map(usage),
            reference_usage,
            message,
        })
    }
}

/// Some runtimes name the cause of a crash first, and then push it out of sight with a long trace.
fn stated_cause(stderr: &Captured) -> Option<String> {
    let signs = ["SUMMARY: ", "Exception in thread ", "panic: ", "fatal error: "];
    let text = printable_lines(&[&stderr.tail[..], b"\n", &stderr.head].concat());
    let states_cause = |line: &&str| signs.iter().any(|sign| line.starts_with(sign));
    text.lines().find(states_cause).map(|line| clipped(line, 132))
}
