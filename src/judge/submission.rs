//! Judges one submission.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::progress::{Extent, Progress};
use super::runner::Runner;
use super::{Juror, Jury, Role, score};
use crate::model::{Data, Error, Result, Source, SubmissionResult, TestResult, Verdict};
use crate::problem::{Test, TestCase};
use crate::program::{Build, Program};

/// Which tests to run, and how.
#[derive(Clone, Copy, Default)]
pub struct Plan<'a> {
    pub tests: &'a [&'a Test],
    /// These are all the problem's tests, so they can be scored.
    pub complete: bool,
    pub extent: Extent<'a>,
    /// Empty, or one for each test. Any but `SKIP` stands, and that test is not run.
    pub earlier: &'a [TestResult],
    /// Takes every answer from the reference.
    pub live: bool,
    /// Lets tests run to twice the time limit, until one gets there.
    pub stretch: bool,
    /// Replays the failure that decides an interactive problem, to show what was said.
    pub replay: bool,
    /// Other submissions are being judged beside this one, so it gets only spare jobs, and no progress bar.
    pub in_company: bool,
}

impl Plan<'_> {
    pub(super) fn known(&self, index: usize) -> Option<&TestResult> {
        self.earlier.get(index).filter(|result| result.verdict != Verdict::Skipped)
    }
}

/// Outputs may be huge, so only that of the earliest failure of each kind is held on to.
type Outputs = HashMap<Verdict, (usize, Data)>;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Jury<'a> {
    pub fn judge(&'a self, name: &str, source: &Source, plan: Plan) -> Result<SubmissionResult> {
        self.require_answers(plan)?;
        self.assemble(Role::judges)?;
        let build = self.build_solution(source)?;
        self.require_sound_includes(&build)?;
        self.judge_build(name, &build, plan)
    }

    pub fn judge_build(
        &'a self,
        name: &str,
        build: &Build,
        plan: Plan,
    ) -> Result<SubmissionResult> {
        let Some(program) = &build.program else {
            return self.conclude(name, build, None, plan);
        };
        let (results, mut outputs) = self.run_tests(name, program, plan)?;
        let mut result = self.conclude(name, build, Some(results), plan)?;
        let telling =
            result.deciding_index().map(|index| (&mut result.tests[index], &plan.tests[index]));
        if let Some((TestResult { evidence: Some(evidence), verdict, .. }, &test)) = telling {
            let is_its_own = |&(index, _): &(usize, Data)| {
                std::ptr::eq(plan.tests[index], test)
                    || test.duplicate_of.is_some()
                        && plan.tests[index].duplicate_of == test.duplicate_of
            };
            let output = outputs.remove(verdict).filter(is_its_own).map(|(_, output)| output);
            evidence.output = output.filter(|_| self.problem.interactor.is_none());
            if plan.replay {
                let (mut juror, mut runner) = self.bench(program, false);
                evidence.transcript = juror.replay(&mut runner, test.case()?)?;
            }
        }
        Ok(result)
    }

    /// Puts the results of the tests together. There are none if the source does not compile.
    pub fn conclude(
        &'a self,
        name: &str,
        build: &Build,
        tests: Option<Vec<TestResult>>,
        plan: Plan,
    ) -> Result<SubmissionResult> {
        let Some(tests) = tests else {
            let skipped =
                plan.tests.iter().map(|test| TestResult::not_run(&test.name, Verdict::Skipped, ""));
            let result = self.conclude(name, build, Some(skipped.collect()), plan)?;
            return Ok(SubmissionResult {
                verdict: Verdict::CompileError,
                score: plan.complete.then_some(0.0),
                ..result
            });
        };
        let (problem, tally) = (self.problem, self.tally(&tests)?);
        let is_scored =
            plan.complete && tally.wanted.is_none() && tally.verdict != Verdict::JudgeError;
        Ok(SubmissionResult {
            problem: problem.id.clone(),
            submission: name.to_owned(),
            language: build.language.clone(),
            verdict: tally.verdict,
            score: is_scored.then_some(tally.score),
            max_score: score::max_points(problem),
            fault: tally.fault,
            limits: self.limits_in(build.language.as_deref(), problem.limits),
            sandbox: self.judge.sandbox.level()?.name(),
            compile_log: build.log.clone(),
            groups: tally.groups,
            tests,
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
                Error::invalid(message)
                    .help("give the test an answer, or name a reference, as --reference does"),
            ));
        }
        if plan.live || unanswered.is_some() {
            self.assemble(|role| role == Role::Reference)
        } else {
            Ok(())
        }
    }

    /// The two sides that one worker needs.
    pub fn bench(&'a self, program: &'a Program, crowded: bool) -> (Juror<'a>, Runner<'a>) {
        let limits = self.limits_for(program, self.problem.limits);
        let mut runner = Runner::new(self.judge, program, limits, crowded);
        runner.is_contestants = true;
        (self.juror(crowded), runner)
    }

    fn run_tests(
        &'a self,
        name: &str,
        program: &Program,
        plan: Plan,
    ) -> Result<(Vec<TestResult>, Outputs)> {
        let (judge, tests) = (self.judge, plan.tests);
        let crowded = judge.is_crowded(tests.len() + usize::from(plan.in_company));
        let (stretches, twice) =
            (AtomicBool::new(plan.stretch), self.limits_for(program, self.problem.limits).time * 2);
        let (progress, outputs) =
            (Mutex::new(Progress::new(self, plan)), Mutex::new(Outputs::new()));
        let twins: HashMap<usize, OnceLock<Result<TestResult>>> =
            tests.iter().filter_map(|test| Some((test.duplicate_of?, OnceLock::new()))).collect();
        for (index, test) in tests.iter().enumerate() {
            test.duplicate_of
                .zip(plan.known(index))
                .inspect(|(duplicate_of, known)| _ = twins[duplicate_of].set(Ok((*known).clone())));
        }
        let run = |(juror, runner): &mut (Juror, Runner), index: usize| {
            runner.stretches = stretches.load(Ordering::Relaxed);
            let mut result = run_test(juror, runner, tests[index], plan.live)?;
            stretches
                .fetch_and(result.usage.is_none_or(|usage| usage.cpu < twice), Ordering::Relaxed);
            if let Some(output) =
                result.evidence.as_mut().and_then(|evidence| evidence.output.take())
            {
                let mut outputs = lock(&outputs);
                if outputs.get(&result.verdict).is_none_or(|(earliest, _)| index < *earliest) {
                    outputs.insert(result.verdict, (index, output));
                }
            }
            Ok(result)
        };
        let step = |bench: &mut (Juror, Runner), index: usize| {
            if lock(&progress).is_needed(index) {
                let result = match (plan.known(index), tests[index].duplicate_of) {
                    (Some(known), _) => known.clone(),
                    (None, Some(duplicate_of)) => {
                        twins[&duplicate_of].get_or_init(|| run(bench, index)).clone()?
                    }
                    (None, None) => run(bench, index)?,
                };
                lock(&progress)
                    .add(index, TestResult { name: tests[index].name.clone(), ..result })?;
            }
            Ok(())
        };
        let bench = || self.bench(program, crowded);
        if plan.in_company {
            judge.share_with_spares(tests.len(), bench, step)?;
        } else {
            judge.share(
                format!("judging {name}"),
                tests,
                bench,
                |bench, index, _| step(bench, index),
                |()| false,
            )?;
        }
        let settled = std::mem::take(&mut lock(&progress).settled);
        Ok((settled, std::mem::take(&mut lock(&outputs))))
    }
}

fn run_test(juror: &mut Juror, runner: &mut Runner, test: &Test, live: bool) -> Result<TestResult> {
    let (case, needs_answer) = (test.case()?, juror.jury.problem.needs_answers());
    let mut solved = None;
    if live || case.answer.is_none() && needs_answer {
        match juror.solve(case)? {
            Ok(found) => solved = Some(found),
            Err(failure) => {
                return Ok(TestResult::not_run(&test.name, Verdict::JudgeError, failure.message));
            }
        }
    }
    let answer =
        solved.as_ref().filter(|_| needs_answer).map(|solved| &solved.answer).or(case.answer);
    let result = juror.result_of(runner, &test.name, TestCase { answer, ..case })?;
    Ok(TestResult { reference_usage: solved.map(|solved| solved.usage), ..result })
}
