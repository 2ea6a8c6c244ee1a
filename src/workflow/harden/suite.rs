//! Runs a program on the problem's tests, until it fails one. The tests that are quick and have
//! failed many programs come first.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use crate::judge::{Job, PreparedProblem, TestOptions, TestWorker};
use crate::model::{Data, Result, TestResult, Verdict};
use crate::problem::{Answer, Test};
use crate::program::Program;

/// A mutant is stopped after this many times its original's time on the same test, plus the margin.
const MAX_SLOWDOWN: u32 = 10;
const SLOWDOWN_MARGIN: Duration = Duration::from_millis(100);
/// When tests are ordered by their cost, times are rounded up to this.
const TIME_STEP_MS: u128 = 10;

pub enum SuiteOutcome {
    /// It has the time that the program took on each test.
    Passed(Vec<Duration>),
    Failed(Box<TestResult>),
    /// A run was stopped before the time limit.
    CutShort,
    OutOfTime,
}

pub struct Suite<'a> {
    job: &'a Job,
    problem: &'a PreparedProblem,
    /// The indexes of the tests, smallest first. Of tests that are the same, it has only one.
    by_size: Vec<usize>,
    /// For each test, how many programs have failed it.
    kills: Vec<AtomicU32>,
}

impl<'a> Suite<'a> {
    pub fn new(job: &'a Job, problem: &'a PreparedProblem) -> Self {
        let tests = problem.tests();
        let mut by_size: Vec<usize> = (0..tests.len()).collect();
        by_size.retain(|&index| tests[index].duplicate_of.is_none_or(|first| first == index));
        by_size.sort_by_cached_key(|&index| tests[index].input.as_ref().map(Data::size));
        Self { job, problem, by_size, kills: tests.iter().map(|_| AtomicU32::new(0)).collect() }
    }

    /// For a mutant, `original_times` are its original's times on the tests.
    pub fn run(
        &self,
        program: &Program,
        original_times: Option<&[Duration]>,
        deadline: Instant,
    ) -> Result<SuiteOutcome> {
        let (definition, tests) = (self.problem.definition(), self.problem.tests());
        let time_limit = definition.limits_for_language(program.language(), definition.limits).time;
        let mut order = self.by_size.clone();
        order.sort_by_cached_key(|&index| {
            let steps =
                1 + original_times.map_or(0, |times| times[index].as_millis() / TIME_STEP_MS);
            steps * 1000 / u128::from(1 + self.kills[index].load(Ordering::Relaxed))
        });
        let mut worker = TestWorker::new(self.job, self.problem);
        let mut times = vec![Duration::ZERO; tests.len()];
        for index in order {
            if Instant::now() > deadline {
                return Ok(SuiteOutcome::OutOfTime);
            }
            let allowed = original_times
                .map_or(time_limit, |times| times[index] * MAX_SLOWDOWN + SLOWDOWN_MARGIN);
            worker.lower_time_limit(allowed);
            let result = worker.judge_test(program, &tests[index], TestOptions::default())?;
            if result.verdict != Verdict::Accepted {
                self.kills[index].fetch_add(1, Ordering::Relaxed);
                let is_cut = result.verdict == Verdict::TimeLimit && allowed < time_limit;
                return Ok(if is_cut {
                    SuiteOutcome::CutShort
                } else {
                    SuiteOutcome::Failed(result.into())
                });
            }
            let usage = result.usage.unwrap_or_default();
            // An interactive program also has to wait for the interactor.
            let waiting =
                if definition.interactor.is_some() { usage.wall / 4 } else { Duration::ZERO };
            times[index] = usage.cpu.max(waiting);
        }
        Ok(SuiteOutcome::Passed(times))
    }

    /// A new input has only the reference's output as its answer, or none at all in an interactive
    /// problem. This judges `program`, which passes the tests, on one of them in that way. If it then
    /// fails, it would fail on new inputs through no fault of its own, and the reason is returned.
    pub fn why_new_inputs_cannot_judge(&self, program: &Program) -> Result<Option<String>> {
        let mut tests = self.by_size.iter().map(|&index| &self.problem.tests()[index]);
        let has_own_answer = |test: &&Test| {
            test.test_settings.call.is_none()
                && matches!(&test.answer, Answer::Written(answer) if answer.size() > 0)
        };
        let Some(test) = tests.find(has_own_answer) else { return Ok(None) };
        let unanswered = Test { answer: Answer::Missing, ..test.clone() };
        let mut worker = TestWorker::new(self.job, self.problem);
        let result = worker.judge_test(program, &unanswered, TestOptions::default())?;
        Ok((result.verdict != Verdict::Accepted).then(|| {
            format!(
                "a new input has no written answer, and without that of test {} it gets {}: {}",
                test.name, result.verdict, result.message
            )
        }))
    }
}
