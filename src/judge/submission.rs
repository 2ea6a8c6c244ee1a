//! Judges one submission.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use super::runner::Runner;
use super::{Juror, Jury, Role, score};
use crate::model::{Data, Error, Result, Source, SubmissionResult, TestResult, Verdict};
use crate::problem::Test;
use crate::program::Program;

/// Which tests to run, and how.
#[derive(Clone, Copy, Default)]
pub struct Plan<'a> {
    pub tests: &'a [&'a Test],
    /// These are all the problem's tests, so they can be scored.
    pub complete: bool,
    /// Stops at the first failure.
    pub fail_fast: bool,
    /// Takes every answer from the reference.
    pub live: bool,
    /// Lets tests run to twice the time limit, until one gets there.
    pub stretch: bool,
    /// Replays the first failure of an interactive problem, to show what was said.
    pub replay: bool,
}

impl<'a> Jury<'a> {
    pub fn judge(&'a self, name: &str, source: &Source, plan: Plan) -> Result<SubmissionResult> {
        self.require_answers(plan)?;
        self.assemble(&[Role::Checker, Role::Interactor])?;
        let build = self.build_solution(source)?;
        let mut results = match &build.program {
            Some(program) => self.run_tests(name, program, plan)?,
            None => Vec::new(),
        };
        let compiled = build.program.is_some();
        let verdict = if compiled {
            score::overall(results.iter().map(|result| result.verdict))
        } else {
            Verdict::CompileError
        };
        let is_scored = plan.complete
            && verdict != Verdict::JudgeError
            && (!compiled || results.len() == plan.tests.len());
        let skipped = plan.tests[results.len()..].iter();
        results.extend(skipped.map(|test| TestResult::not_run(&test.name, Verdict::Skipped, "")));
        let groups = score::groups(self.problem, plan.tests, &results);
        Ok(SubmissionResult {
            problem: self.problem.id.clone(),
            submission: name.to_owned(),
            language: build.language,
            verdict,
            score: is_scored.then(|| score::points(plan.tests, &results, &groups)),
            max_score: score::max_points(self.problem),
            limits: build.program.map_or(self.problem.limits, |program| {
                self.limits_for(&program, self.problem.limits)
            }),
            sandbox: self.judge.sandbox.level()?.name(),
            compile_log: build.log,
            groups,
            tests: results,
        })
    }

    /// Fails before anything runs if some test can get no answer.
    pub fn require_answers(&self, plan: Plan) -> Result<()> {
        let unanswered = plan
            .tests
            .iter()
            .find(|test| test.answer.data().is_none() && self.problem.needs_answers());
        if plan.live {
            self.problem.require_reference("to run beside the submission")?;
        } else if let Some(test) = unanswered.filter(|_| self.problem.reference.is_none()) {
            let message = format!(
                "test {} of {} has no answer, and there is no reference",
                test.name, self.problem.id
            );
            return Err(test.place.mark(
                Error::invalid(message).help("give the test an output, or name a `reference`"),
            ));
        }
        if plan.live || unanswered.is_some() { self.assemble(&[Role::Reference]) } else { Ok(()) }
    }

    /// The two sides that one worker needs.
    pub fn bench(&'a self, program: &'a Program, crowded: bool) -> (Juror<'a>, Runner<'a>) {
        (
            self.juror(crowded),
            Runner::new(
                self.judge,
                program,
                self.limits_for(program, self.problem.limits),
                crowded,
            ),
        )
    }

    fn run_tests(&'a self, name: &str, program: &Program, plan: Plan) -> Result<Vec<TestResult>> {
        let crowded = self.judge.is_crowded(plan.tests.len());
        let (stretches, twice) =
            (AtomicBool::new(plan.stretch), self.limits_for(program, self.problem.limits).time * 2);
        // Outputs may be huge, so only that of the earliest failure is held on to.
        let kept: Mutex<Option<(usize, Data)>> = Mutex::default();
        let mut results = self.judge.share(
            format!("judging {name}"),
            plan.tests,
            || self.bench(program, crowded),
            |(juror, runner), index, test| {
                runner.stretches = stretches.load(Ordering::Relaxed);
                let mut result = run_test(juror, runner, test, plan.live)?;
                stretches.fetch_and(
                    result.usage.is_none_or(|usage| usage.cpu < twice),
                    Ordering::Relaxed,
                );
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
            evidence.output = self.problem.interactor.is_none().then_some(output);
            if plan.replay {
                let ((mut juror, mut runner), test) =
                    (self.bench(program, false), plan.tests[index]);
                evidence.transcript =
                    juror.replay(&mut runner, test.input()?, test.answer.data())?;
            }
        }
        Ok(results)
    }
}

fn run_test(juror: &mut Juror, runner: &mut Runner, test: &Test, live: bool) -> Result<TestResult> {
    let (input, known, needs_answer) =
        (test.input()?, test.answer.data(), juror.jury.problem.needs_answers());
    let (mut answer, mut reference_usage) = (known.cloned(), None);
    if live || known.is_none() && needs_answer {
        match juror.solve(input, known)? {
            Ok(solved) => {
                (answer, reference_usage) =
                    (if needs_answer { Some(solved.answer) } else { answer }, Some(solved.usage))
            }
            Err(failure) => {
                return Ok(TestResult::not_run(&test.name, Verdict::JudgeError, failure.message));
            }
        }
    }
    Ok(TestResult {
        reference_usage,
        ..juror.result_of(runner, &test.name, input, answer.as_ref())?
    })
}
