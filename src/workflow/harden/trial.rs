//! Runs a subject on new inputs, and decides whether a failure proves anything.

use super::subject::Subject;
use crate::judge::{Job, PreparedProblem, TestOptions, TestWorker};
use crate::model::{Limits, Result, TestResult, Verdict};
use crate::problem::Test;
use crate::program::Program;

/// A `TLE` only counts if the run went on to about twice the limit. Anything nearer may be noise.
const CLEAR_EXCESS: f64 = 1.9;

pub enum TrialOutcome {
    /// The subject passes, or its failure proves nothing.
    NoFailure,
    /// The subject fails. If it is a mutant, its original passes.
    Fails(Box<TestResult>),
    /// The subject is a mutant whose original fails too, with this result.
    OriginalFails(Box<TestResult>),
    /// One of the problem's own programs has failed, with this message.
    JudgeError(String),
}

pub struct Trial<'a> {
    subject: &'a Subject,
    worker: TestWorker<'a>,
    original_worker: TestWorker<'a>,
}

impl<'a> Trial<'a> {
    pub fn new(job: &'a Job, problem: &'a PreparedProblem, subject: &'a Subject) -> Self {
        Self {
            subject,
            worker: TestWorker::new(job, problem),
            original_worker: TestWorker::new(job, problem),
        }
    }

    pub fn run(&mut self, test: &Test) -> Result<TrialOutcome> {
        let (program, original) = (self.subject.program(), &self.subject.original.program);
        let options = TestOptions { allows_extra_time: true, ..TestOptions::default() };
        let result = self.worker.judge_test(program, test, options)?;
        if result.verdict == Verdict::JudgeError {
            return Ok(TrialOutcome::JudgeError(result.message));
        }
        if !self.is_clear_failure(program, &result) {
            return Ok(TrialOutcome::NoFailure);
        }
        if self.subject.mutant.is_none() {
            return Ok(TrialOutcome::Fails(result.into()));
        }
        let of_original = self.original_worker.judge_test(original, test, options)?;
        Ok(if of_original.verdict == Verdict::Accepted {
            TrialOutcome::Fails(result.into())
        } else if self.is_clear_failure(original, &of_original) {
            TrialOutcome::OriginalFails(of_original.into())
        } else {
            TrialOutcome::NoFailure
        })
    }

    /// Returns the subject's result, if it fails.
    pub fn failure_on(&mut self, test: &Test) -> Result<Option<Box<TestResult>>> {
        Ok(if let TrialOutcome::Fails(result) = self.run(test)? { Some(result) } else { None })
    }

    fn is_clear_failure(&self, program: &Program, result: &TestResult) -> bool {
        let definition = self.worker.problem().definition();
        let limits: Limits = definition.limits_for_language(program.language(), definition.limits);
        match result.verdict {
            Verdict::Accepted | Verdict::Skipped | Verdict::JudgeError => false,
            Verdict::TimeLimit => result.usage.is_some_and(|usage| {
                usage.cpu >= limits.time.mul_f64(CLEAR_EXCESS)
                    || (usage.wall >= limits.wall() && usage.cpu < limits.time / 2)
            }),
            _ => true,
        }
    }
}
