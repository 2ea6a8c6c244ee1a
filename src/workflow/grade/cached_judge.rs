//! Judges the submissions to one problem, and runs only the tests whose results are not stored.

use super::store::ResultStore;
use super::stored_result::StoredResult;
use crate::judge::{
    Job, JudgeOptions, PreparedProblem, ResultKeys, compile_submission, judge_compiled,
    problem_digest, result_keys, score_submission, submission_fingerprint,
};
use crate::model::{
    Compilation, Digest, Error, Result, SubmissionResult, TestResult, Verdict, printable_lines,
};
use crate::submission::{Choice, Selection};

/// Details are kept for every failed sample, and for this many other failed tests.
const MAX_HIDDEN_FAILURE_DETAILS: usize = 10;

pub struct CachedJudge<'a> {
    job: &'a Job,
    problem: &'a PreparedProblem,
    pub problem_digest: Digest,
    keys: ResultKeys<'a>,
    store: &'a ResultStore,
}

/// What came of one student's submission to one problem.
pub struct Judged {
    /// An error here is a judge error for this submission alone.
    pub result: Result<SubmissionResult>,
    pub choice: Choice,
    pub work: Work,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    /// Nothing could be done, as when the toolchain is missing.
    None,
    /// The store had the whole result.
    Reused,
    /// The submission was compiled, and run on this many tests.
    Judged { tests_run: usize },
}

impl Judged {
    pub fn failed(error: Error, work: Work) -> Self {
        Self { result: Err(error), choice: Choice::FIRST, work }
    }
}

impl<'a> CachedJudge<'a> {
    pub fn new(job: &'a Job, problem: &'a PreparedProblem, store: &'a ResultStore) -> Result<Self> {
        problem.require_ready_to_judge()?;
        let keys = result_keys(job, problem)?;
        Ok(Self { job, problem, problem_digest: problem_digest(problem)?, keys, store })
    }

    /// Judges the best candidate of `selection`, which must have one, and stores the result. The
    /// outer error stops the whole grading: it is a cancellation, or a failure of the store.
    pub fn judge(&self, student: &str, selection: &Selection) -> Result<Judged> {
        let (fingerprint, refusal) = match submission_fingerprint(self.job, self.problem, selection)
        {
            Ok(fingerprint) => (fingerprint, None),
            // The files cannot be handed to a compiler, and their author is the cause.
            Err(Error::Invalid(cause)) => (Digest::of_bytes(&cause.message), Some(cause.message)),
            Err(error) => return Ok(Judged::failed(error, Work::None)),
        };
        let stored = self.store.read(student, &self.problem.definition().id)?;
        let stored = stored.filter(|stored| {
            stored.is_for(fingerprint) && stored.choice().index < selection.best.len()
        });

        let mut earlier = Vec::new();
        if let Some(stored) = stored {
            let compilation = stored.compilation();
            let keys = self.keys.for_language(compilation.language.as_deref())?;
            earlier = stored.test_results(self.problem.tests(), &keys);
            if !compilation.succeeded || earlier.iter().all(|test| test.verdict.is_final()) {
                let choice = stored.choice();
                let result = self.score(selection, choice, &compilation, earlier);
                return Ok(Judged { result, choice, work: Work::Reused });
            }
        }

        let outcome = match refusal {
            Some(message) => self.refuse(selection, &message),
            None => match self.compile_and_run(selection, &earlier) {
                Err(error) if error.is_retryable() => self.compile_and_run(selection, &earlier),
                outcome => outcome,
            },
        };
        // A result that was reached while the job was being cancelled cannot be trusted.
        self.job.cancellation().check()?;
        let (result, choice) = match outcome {
            Ok(outcome) => outcome,
            Err(error) => return Ok(Judged::failed(error, Work::Judged { tests_run: 0 })),
        };
        let keys = self.keys.for_language(result.compilation.language.as_deref())?;
        self.store.write(&StoredResult::new(student, fingerprint, choice, &result, &keys))?;
        let count_run = |tests: &[TestResult]| {
            tests.iter().filter(|test| test.verdict != Verdict::Skipped).count()
        };
        let tests_run = count_run(&result.tests).saturating_sub(count_run(&earlier));
        Ok(Judged { result: Ok(result), choice, work: Work::Judged { tests_run } })
    }

    fn compile_and_run(
        &self,
        selection: &Selection,
        earlier: &[TestResult],
    ) -> Result<(SubmissionResult, Choice)> {
        let mut compiled = compile_submission(self.job, self.problem, "", selection)?;
        compiled.name.clone_from(&selection.best[compiled.choice.index].main.label);
        let options = JudgeOptions { earlier, ..JudgeOptions::default() };
        let mut result = judge_compiled(self.job, self.problem, &compiled, options)?;
        let hidden_failures =
            result.tests.iter_mut().filter(|test| test.failure.is_some() && !test.is_sample);
        for test in hidden_failures.skip(MAX_HIDDEN_FAILURE_DETAILS) {
            test.failure = None;
        }
        Ok((result, compiled.choice))
    }

    /// Returns a compile error whose log is `message`.
    fn refuse(&self, selection: &Selection, message: &str) -> Result<(SubmissionResult, Choice)> {
        let log = printable_lines(message.as_bytes());
        let compilation = Compilation { language: None, succeeded: false, log };
        let skipped =
            self.problem.tests().iter().map(|test| TestResult::skipped(&test.name, test.sample));
        Ok((self.score(selection, Choice::FIRST, &compilation, skipped.collect())?, Choice::FIRST))
    }

    /// Scores test results that are already known, by the problem's current points and groups.
    fn score(
        &self,
        selection: &Selection,
        choice: Choice,
        compilation: &Compilation,
        tests: Vec<TestResult>,
    ) -> Result<SubmissionResult> {
        let candidate = &selection.best[choice.index];
        let digest = candidate.program().and_then(|program| program.digest()).ok();
        score_submission(self.job, self.problem, &candidate.main.label, digest, compilation, tests)
    }
}
