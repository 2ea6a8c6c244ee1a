//! Judges the submissions to one problem, and runs only the tests whose results are not stored.

use super::backend::{
    EarlierResults, JudgedSubmission, JudgingBackend, JudgingRequest, Provenance,
};
use super::store::ResultStore;
use super::stored_result::StoredResult;
use crate::judge::{Job, PreparedProblem, ResultKeys, problem_digest, score_submission};
use crate::model::{Digest, Error, Result, SubmissionResult, TestResult, Verdict};
use crate::submission::{Choice, Selection};

pub struct CachedJudge<'a> {
    job: &'a Job,
    backend: &'a dyn JudgingBackend,
    problem: &'a PreparedProblem,
    /// It has all the tests, even if `problem` has only the samples.
    whole_problem: &'a PreparedProblem,
    pub problem_digest: Digest,
    keys: ResultKeys<'a>,
    store: &'a ResultStore,
}

/// What came of one student's submission to one problem.
pub struct SubmissionOutcome {
    /// An error here is a judge error for this submission alone.
    pub result: Result<SubmissionResult>,
    pub choice: Choice,
    pub effort: JudgingEffort,
}

#[derive(Clone, Copy, PartialEq)]
pub enum JudgingEffort {
    /// Nothing could be done, as when the toolchain is missing.
    None,
    /// The store had the whole result.
    Reused,
    /// Sources that fit no problem were run on this many samples.
    Tried { tests_run: usize },
    /// The submission was compiled, and run on this many tests.
    Judged { tests_run: usize },
}

impl SubmissionOutcome {
    pub fn failed(error: Error, effort: JudgingEffort) -> Self {
        Self { result: Err(error), choice: Choice::FIRST, effort }
    }
}

impl<'a> CachedJudge<'a> {
    pub fn new(
        job: &'a Job,
        backend: &'a dyn JudgingBackend,
        problem: &'a PreparedProblem,
        store: &'a ResultStore,
    ) -> Result<Self> {
        problem.require_ready_to_judge()?;
        let keys = backend.result_keys(job, problem)?;
        let problem_digest = problem_digest(problem)?;
        Ok(Self { job, backend, problem, whole_problem: problem, problem_digest, keys, store })
    }

    /// Returns a judge that runs only the samples. `samples` is `with_only_samples` of `whole_problem`.
    pub fn of_samples(
        job: &'a Job,
        backend: &'a dyn JudgingBackend,
        samples: &'a PreparedProblem,
        whole_problem: &'a PreparedProblem,
        store: &'a ResultStore,
    ) -> Result<Self> {
        Ok(Self { whole_problem, ..Self::new(job, backend, samples, store)? })
    }

    pub fn problem(&self) -> &PreparedProblem {
        self.problem
    }

    /// Judges the best candidate of `selection`, which must have one, and stores the result. The
    /// outer error stops the whole grading: it is a cancellation, or a failure of the store or of
    /// the database.
    ///
    /// `variant` keeps the result apart from the student's usual one, for which it is empty.
    pub fn judge(
        &self,
        student: &str,
        variant: &str,
        selection: &Selection,
    ) -> Result<SubmissionOutcome> {
        let fingerprint = match self.backend.fingerprint(self.job, self.problem, selection) {
            Ok(fingerprint) => fingerprint,
            Err(error) => return Ok(SubmissionOutcome::failed(error, JudgingEffort::None)),
        };
        let problem_id = &self.problem.definition().id;
        let stored = self.store.read(student, problem_id, variant)?;
        let stored =
            stored.and_then(|stored| Some((self.usable_choice(&stored, fingerprint)?, stored)));
        let stored = stored.filter(|(choice, _)| choice.index < selection.best.len());

        let mut earlier = EarlierResults::default();
        let mut earlier_provenance = None;
        if let Some((choice, stored)) = stored {
            let compilation = stored.compilation();
            let keys = self.keys.for_language(compilation.language.as_deref())?;
            let tests = stored.test_results(self.problem.tests(), &keys);
            let provenance = stored.provenance;
            if !compilation.succeeded || tests.iter().all(|test| test.verdict.is_final()) {
                let judged = JudgedSubmission { choice, compilation, tests, provenance };
                let result = self.score(selection, judged);
                return Ok(SubmissionOutcome { result, choice, effort: JudgingEffort::Reused });
            }
            earlier = EarlierResults { candidate: choice.index, tests };
            earlier_provenance = provenance;
        }

        let request = JudgingRequest {
            key: Digest::of_key(&(student, problem_id, variant)),
            problem: self.problem,
            whole_problem: self.whole_problem,
            selection,
            earlier: &earlier,
        };
        let scored = self.backend.judge(self.job, &request)?.and_then(|judged| {
            let provenance = combined(judged.provenance.clone(), earlier_provenance);
            let choice = judged.choice;
            let judged = JudgedSubmission { provenance: provenance.clone(), ..judged };
            Ok((self.score(selection, judged)?, choice, provenance))
        });
        // A result that was reached while the job was being cancelled cannot be trusted.
        self.job.cancellation().check()?;
        let outcome = match scored {
            Ok((result, choice, provenance)) => {
                let keys = self.keys.for_language(result.compilation.language.as_deref())?;
                let mut stored = StoredResult::new(student, fingerprint, choice, &result, &keys);
                stored.chosen_fingerprint = self.fingerprint_of_chosen(selection, choice);
                stored.provenance = provenance;
                self.store.write(&stored, variant)?;
                let tests_run =
                    count_run(&result.tests).saturating_sub(count_run(earlier.of(choice)));
                let effort = JudgingEffort::Judged { tests_run };
                SubmissionOutcome { result: Ok(result), choice, effort }
            }
            Err(error) => SubmissionOutcome::failed(error, JudgingEffort::Judged { tests_run: 0 }),
        };
        self.backend.release(&request)?;
        Ok(outcome)
    }

    /// Returns which candidate a stored result is for, or `None` if it is for another submission or
    /// for other toolchains.
    fn usable_choice(&self, stored: &StoredResult, fingerprint: Digest) -> Option<Choice> {
        let choice = stored.choice_for(fingerprint)?;
        let provenance = stored.provenance.as_ref();
        provenance.is_none_or(|provenance| self.backend.is_current(provenance)).then_some(choice)
    }

    /// If there were several candidates, returns the fingerprint that the chosen one has alone.
    fn fingerprint_of_chosen(&self, selection: &Selection, choice: Choice) -> Option<Digest> {
        if selection.best.len() == 1 {
            return None;
        }
        let mut alone = selection.clone();
        alone.keep_only(choice.index, "");
        self.backend.fingerprint(self.job, self.problem, &alone).ok()
    }

    /// Scores the results of the tests by the problem's current points and groups.
    fn score(&self, selection: &Selection, judged: JudgedSubmission) -> Result<SubmissionResult> {
        let candidate = &selection.best[judged.choice.index];
        let digest = candidate.program().and_then(|program| program.digest()).ok();
        let mut result = score_submission(
            self.job,
            self.problem,
            &candidate.main.display_name,
            digest,
            &judged.compilation,
            judged.tests,
        )?;
        if let Some(provenance) = judged.provenance {
            result.sandbox = provenance.sandbox;
        }
        Ok(result)
    }
}

/// Returns the provenance of a result in which some tests may be from an earlier run.
fn combined(new: Option<Provenance>, earlier: Option<Provenance>) -> Option<Provenance> {
    let mut provenance = new?;
    if let Some(earlier) = earlier {
        provenance.include(earlier);
    }
    Some(provenance)
}

fn count_run(tests: &[TestResult]) -> usize {
    tests.iter().filter(|test| test.verdict != Verdict::Skipped).count()
}
