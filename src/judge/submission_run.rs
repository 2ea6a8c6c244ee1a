//! Runs a compiled submission on a problem's tests, in parallel.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

use super::compile::CompiledSubmission;
use super::job::Job;
use super::ordered_results::OrderedResults;
use super::prepared::PreparedProblem;
use super::recorded_tests::RecordedTests;
use super::retries::used_all_extra_time;
use super::submission_result::{add_feedback_rules, score_submission, score_with_grader};
use super::worker::{TestOptions, TestWorker};
use crate::model::{Event, Result, RunData, SubmissionResult, TestResult, Verdict};
use crate::problem::Test;
use crate::program::Program;

#[derive(Clone, Copy, Default)]
pub struct JudgeOptions<'a> {
    pub stop: StopPolicy<'a>,
    /// Results of an earlier run: either none, or one for each test. Only the tests whose result
    /// here is `SKIP` are run.
    pub stored: &'a [TestResult],
    /// Whether to run the reference on every test and use its answers in place of the stored ones.
    pub answers_from_reference: bool,
    /// Whether a run may go on to twice the time limit, to show how slow the program is. The
    /// verdict stays the same. Once one test has used all that time, the later ones get no extra.
    pub allows_extra_time: bool,
    /// Whether to run a test again if its recorded verdict is `TLE`.
    pub repeats_recorded_timeouts: bool,
    /// In an interactive problem, whether to run the deciding test again to record what was said.
    pub record_transcript: bool,
    /// Whether to do the same for each failed test that a contestant sees in full.
    pub record_sample_transcripts: bool,
    /// Whether each result gets a `TestLog`. Conversations are then recorded while they are judged.
    pub keeps_logs: bool,
    pub first_test: Option<FirstTest<'a>>,
}

/// A test to start before the others. That never changes the submission's result, in which the test
/// may even be skipped.
#[derive(Clone, Copy)]
pub struct FirstTest<'a> {
    pub name: &'a str,
    /// It is called as soon as the test has ended, without waiting for the tests before it.
    pub report: &'a (dyn Fn(&TestResult) + Sync),
}

/// When to stop running tests. The remaining ones get `SKIP`.
#[derive(Clone, Copy, Default)]
pub enum StopPolicy<'a> {
    #[default]
    RunAll,
    /// Stop at the first failure. If a package's groups decide the verdict, skip only the tests
    /// that can no longer change the verdict or the score.
    FailFast,
    /// Stop once this function returns true for the results so far.
    When(&'a (dyn Fn(&[TestResult]) -> bool + Sync)),
    /// Go on at the index that this function returns for the results so far. The index must not be
    /// that of a test which has its result, and it is the number of tests if none is to be run.
    SkipTo(&'a (dyn Fn(&[TestResult]) -> usize + Sync)),
}

/// Runs `submission` on the problem's tests and scores it. A compile error skips every test.
pub fn judge_compiled(
    job: &Job,
    problem: &PreparedProblem,
    submission: &CompiledSubmission,
    options: JudgeOptions,
) -> Result<SubmissionResult> {
    let CompiledSubmission { name, digest, build, .. } = submission;
    let finish = |tests| score_submission(job, problem, name, *digest, &build.compilation, tests);
    let result = match &build.program {
        None => finish(problem.tests().iter().map(skipped).collect())?,
        Some(program) => {
            let tests = problem.tests().len();
            job.emit(Event::JudgingStarted { submission: name.clone(), tests });
            let recorded =
                RecordedTests::load(job, problem, submission, options.repeats_recorded_timeouts)?;
            let recorded = recorded.filter(|_| !options.answers_from_reference);
            let run = SubmissionRun::new(job, problem, name, program, options, recorded);
            let mut result = finish(run.run_all()?)?;
            result.limits = program.relaxed_limits(result.limits);
            run.explain_deciding_test(&mut result)?;
            if options.record_sample_transcripts {
                run.record_sample_transcripts(&mut result)?;
            }
            result
        }
    };
    job.emit(Event::JudgingFinished { submission: name.clone(), verdict: result.verdict });
    Ok(result)
}

fn skipped(test: &Test) -> TestResult {
    TestResult::skipped(&test.name, test.sample)
}

/// The state that the threads share while they run one submission's tests.
struct SubmissionRun<'a> {
    job: &'a Job,
    problem: &'a PreparedProblem,
    name: &'a str,
    program: &'a Program,
    options: JudgeOptions<'a>,
    results: Mutex<OrderedResults>,
    /// The one result for each set of duplicate tests, by their `duplicate_of`.
    shared_results: HashMap<usize, OnceLock<Result<TestResult>>>,
    /// For each verdict, the index and the output of the earliest test that got it. A report shows
    /// only the output of the first test that has the final verdict, so the other outputs, which can be
    /// huge, are dropped.
    failed_outputs: Mutex<HashMap<Verdict, (usize, RunData)>>,
    /// The tests before this index may use extra time.
    end_of_extra_time: AtomicUsize,
    recorded: Option<RecordedTests<'a>>,
}

impl<'a> SubmissionRun<'a> {
    fn new(
        job: &'a Job,
        problem: &'a PreparedProblem,
        name: &'a str,
        program: &'a Program,
        options: JudgeOptions<'a>,
        recorded: Option<RecordedTests<'a>>,
    ) -> Self {
        let mut end_of_extra_time = if options.allows_extra_time { usize::MAX } else { 0 };
        if let Some(index) = recorded.as_ref().and_then(RecordedTests::first_to_use_all_extra_time)
        {
            end_of_extra_time = end_of_extra_time.min(index + 1);
        }
        let mut run = Self {
            job,
            problem,
            name,
            program,
            options,
            results: Mutex::default(),
            shared_results: HashMap::new(),
            failed_outputs: Mutex::default(),
            end_of_extra_time: end_of_extra_time.into(),
            recorded,
        };
        for (index, test) in problem.tests().iter().enumerate() {
            let Some(original) = test.duplicate_of else { continue };
            let stored = run.stored_result(index);
            let shared = run.shared_results.entry(original).or_default();
            if let Some(stored) = stored {
                shared.get_or_init(|| Ok(stored.clone()));
            }
        }
        run
    }

    fn stored_result(&self, index: usize) -> Option<&'a TestResult> {
        self.options.stored.get(index).filter(|result| result.verdict != Verdict::Skipped)
    }

    fn run_all(&self) -> Result<Vec<TestResult>> {
        let new_worker = || TestWorker::new(self.job, self.problem);
        let step = |worker: &mut TestWorker<'a>, index: usize| {
            if self.results.lock().is_needed(index) {
                let result = self.result_of(worker, index)?;
                self.record(index, result)?;
            }
            Ok(())
        };
        let test_count = self.problem.tests().len();
        // The recorded results at the start come first, so that no other thread starts a test which
        // they make unnecessary.
        if let Some(recorded) = &self.recorded {
            let mut worker = new_worker();
            for index in 0..test_count {
                let is_known = self.stored_result(index).is_some()
                    || recorded.find(index, self.allows_extra_time(index)).is_some();
                if !is_known && self.results.lock().is_needed(index) {
                    break;
                }
                step(&mut worker, index)?;
            }
        }
        let first = self.options.first_test.and_then(|first| {
            Some((self.problem.tests().iter().position(|test| test.name == first.name)?, first))
        });
        match first {
            None => _ = self.job.parallel_map(test_count, new_worker, step, |()| false)?,
            Some((index, first)) => self.run_starting_with(index, first, &step)?,
        }
        Ok(self.results.lock().take())
    }

    /// Runs the test at `first_index`, and then calls `step` on each of the others.
    fn run_starting_with(
        &self,
        first_index: usize,
        first: FirstTest,
        step: &(dyn Fn(&mut TestWorker<'a>, usize) -> Result<()> + Sync),
    ) -> Result<()> {
        let first_error = OnceLock::new();
        let work = |worker: &mut TestWorker<'a>, position: usize| match position {
            0 => match self.result_of(worker, first_index) {
                Ok(result) => {
                    (first.report)(&result);
                    self.record(first_index, result)
                }
                Err(error) => {
                    _ = first_error.set(error);
                    Ok(())
                }
            },
            _ if position <= first_index => step(worker, position - 1),
            _ => step(worker, position),
        };
        let new_worker = || TestWorker::new(self.job, self.problem);
        self.job.parallel_map(self.problem.tests().len(), new_worker, work, |()| false)?;
        // In the usual order, a test that is skipped cannot cause an error.
        match first_error.into_inner() {
            Some(error) if self.results.lock().finished().len() < self.problem.tests().len() => {
                Err(error)
            }
            _ => Ok(()),
        }
    }

    /// Returns the result of one test. The test is only run if no result is known for it or for a
    /// duplicate of it.
    fn result_of(&self, worker: &mut TestWorker<'a>, index: usize) -> Result<TestResult> {
        let test = &self.problem.tests()[index];
        let result = match (self.stored_result(index), test.duplicate_of) {
            (Some(stored), _) => stored.clone(),
            (None, Some(original)) => {
                self.shared_results[&original].get_or_init(|| self.run(worker, index)).clone()?
            }
            (None, None) => self.run(worker, index)?,
        };
        if let Some(recorded) = &self.recorded {
            recorded.add_unless_known(index, &result);
        }
        Ok(TestResult { name: test.name.clone(), is_sample: test.sample, ..result })
    }

    fn allows_extra_time(&self, index: usize) -> bool {
        index < self.end_of_extra_time.load(Ordering::Relaxed)
    }

    /// Runs one test, unless its result is recorded.
    fn run(&self, worker: &mut TestWorker<'a>, index: usize) -> Result<TestResult> {
        let allows_extra_time = self.allows_extra_time(index);
        if let Some(recorded) = &self.recorded
            && let Some(result) = recorded.reuse(index, allows_extra_time)
        {
            return Ok(result);
        }
        let definition = self.problem.definition();
        let limits = definition.limits_for_language(self.program.language(), definition.limits);
        let options = TestOptions {
            answers_from_reference: self.options.answers_from_reference,
            allows_extra_time,
            keeps_log: self.options.keeps_logs,
        };
        let mut result = worker.judge_test(self.program, &self.problem.tests()[index], options)?;
        if used_all_extra_time(&result, limits.time) {
            self.end_of_extra_time.fetch_min(index + 1, Ordering::Relaxed);
        }
        if let Some(output) = result.failure.as_mut().and_then(|failure| failure.data.take()) {
            let mut outputs = self.failed_outputs.lock();
            if outputs.get(&result.verdict).is_none_or(|(earliest, _)| index < *earliest) {
                outputs.insert(result.verdict, (index, output));
            }
        }
        if let Some(recorded) = &self.recorded {
            recorded.add_run(index, &result, allows_extra_time);
        }
        Ok(result)
    }

    /// Adds a result, skips the tests that it makes unnecessary, and reports every result that is
    /// now final. The lock is held while reporting, which keeps the events in order.
    fn record(&self, index: usize, result: TestResult) -> Result<()> {
        let tests = self.problem.tests();
        let mut results = self.results.lock();
        let reported = results.finished().len();
        results.insert(index, result);
        while results.advance() {
            let next_needed = self.next_needed_test(results.finished())?;
            for (index, test) in
                tests[..next_needed].iter().enumerate().skip(results.finished().len())
            {
                let stored = self.stored_result(index).cloned();
                results.push(stored.unwrap_or_else(|| skipped(test)));
            }
        }
        for (index, result) in results.finished().iter().enumerate().skip(reported) {
            let submission = self.name.to_owned();
            let mut result = Box::new(result.clone());
            add_feedback_rules(&tests[index], &mut result)?;
            self.job.emit(Event::TestFinished { submission, index, result });
        }
        Ok(())
    }

    /// Given the results of the first tests, returns the index of the next test that has to be run
    /// under the stop policy. It returns the number of tests if there is none.
    fn next_needed_test(&self, finished: &[TestResult]) -> Result<usize> {
        let tests = self.problem.tests();
        let next = finished.len();
        let has_just_failed = finished[next - 1].verdict.is_failure();
        let groups_decide =
            self.problem.has_all_tests() && self.problem.definition().root_group.is_some();
        let should_stop = match self.options.stop {
            StopPolicy::RunAll => false,
            StopPolicy::When(is_enough) => is_enough(finished),
            StopPolicy::SkipTo(next_test) => return Ok(next_test(finished)),
            StopPolicy::FailFast if !groups_decide => has_just_failed,
            StopPolicy::FailFast => {
                // Only a failure or the end of a group can make later tests unnecessary.
                let ends_group =
                    tests.get(next).is_some_and(|test| test.groups != tests[next - 1].groups);
                if has_just_failed || ends_group {
                    let so_far = score_with_grader(self.job, self.problem, finished)?;
                    return Ok(so_far.first_missing_test.unwrap_or(tests.len()));
                }
                false
            }
        };
        Ok(if should_stop { tests.len() } else { next })
    }

    /// Adds a transcript to each failed test that a contestant sees in full, unless it has one.
    fn record_sample_transcripts(&self, result: &mut SubmissionResult) -> Result<()> {
        if self.problem.definition().interactor.is_none() {
            return Ok(());
        }
        let mut worker = TestWorker::new(self.job, self.problem);
        for (test, result) in self.problem.tests().iter().zip(&mut result.tests) {
            if result.is_shown_in_full()
                && let Some(failure) = &mut result.failure
                && failure.transcript.is_none()
            {
                // The verdict is already known, and a replay that fails must not change it.
                let transcript = worker.record_transcript(self.program, test.case()?);
                self.job.cancellation().check()?;
                failure.transcript = transcript.unwrap_or_default();
            }
        }
        Ok(())
    }

    /// Adds the whole input and output, and any transcript, to the test that decides the verdict.
    fn explain_deciding_test(&self, result: &mut SubmissionResult) -> Result<()> {
        let Some(index) = result.deciding_index() else { return Ok(()) };
        let TestResult { failure: Some(failure), verdict, .. } = &mut result.tests[index] else {
            return Ok(());
        };
        let tests = self.problem.tests();
        if self.problem.definition().interactor.is_some()
            && self.options.record_transcript
            && failure.transcript.is_none()
        {
            let mut worker = TestWorker::new(self.job, self.problem);
            failure.transcript = worker.record_transcript(self.program, tests[index].case()?)?;
        }
        if let Some((output_index, output)) = self.failed_outputs.lock().remove(verdict) {
            let original = |index: usize| tests[index].duplicate_of;
            let is_duplicate =
                original(index).is_some() && original(index) == original(output_index);
            if output_index == index || is_duplicate {
                failure.data = Some(output);
            }
        }
        Ok(())
    }
}
