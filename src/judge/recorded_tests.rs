//! Records one submission's results on the tests, and decides which earlier ones can be used.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::compile::CompiledSubmission;
use super::job::Job;
use super::prepared::PreparedProblem;
use super::retries::{cpu_cutoff, used_all_extra_time};
use super::run_keys::{blame_key, submission_keys};
use super::run_records::RunRecords;
use crate::model::{Digest, Result, TestResult, Usage, Verdict};

#[derive(Serialize, Deserialize)]
struct TestRecord {
    result: TestResult,
    /// Whether the run could go on to twice the time limit.
    had_extra_time: bool,
    /// After a crash in a problem with function tests, the `blame_key` under which it was the
    /// submission's fault.
    blame: Option<Digest>,
}

pub(super) struct RecordedTests<'a> {
    records: &'a RunRecords,
    /// The key of each of the problem's tests, and its record if that can be used.
    tests: Vec<(Digest, Option<TestRecord>)>,
    blame: Option<Digest>,
    time_limit: Duration,
}

impl<'a> RecordedTests<'a> {
    /// Returns `None` if the problem has no records, or if the results would depend on the
    /// reference because it has yet to give some answers. With `ignores_timeouts`, a recorded `TLE` is
    /// not used.
    pub fn load(
        job: &Job,
        problem: &'a PreparedProblem,
        submission: &CompiledSubmission,
        ignores_timeouts: bool,
    ) -> Result<Option<Self>> {
        let (Some(records), Some(selected), Some(program)) =
            (problem.records(), &submission.selected, &submission.build.program)
        else {
            return Ok(None);
        };
        let definition = problem.definition();
        let lacks_answers = problem.tests().iter().any(|test| test.answer.data().is_none());
        if lacks_answers && definition.needs_answers() {
            return Ok(None);
        }
        let language = program.language_definition().filter(|_| definition.build_rules.has_calls);
        let blame = language.map(|language| blame_key(job, problem, language)).transpose()?;
        let is_usable = |record: &TestRecord| {
            let is_ignored = ignores_timeouts && record.result.verdict == Verdict::TimeLimit;
            !is_ignored && (record.blame.is_none() || record.blame == blame)
        };
        let mut tests = Vec::new();
        for key in submission_keys(job, problem, selected, program)? {
            tests.push((key, records.store.get(key).filter(is_usable)));
        }
        let time_limit = definition.limits_for_language(program.language(), definition.limits).time;
        Ok(Some(Self { records, tests, blame, time_limit }))
    }

    /// Returns the index of the first test on which the submission is known to use all the extra time.
    pub fn first_to_use_all_extra_time(&self) -> Option<usize> {
        self.tests.iter().position(|(_, record)| {
            record.as_ref().is_some_and(|found| used_all_extra_time(&found.result, self.time_limit))
        })
    }

    /// Returns the recorded result of a test. A run that was stopped at the time limit cannot stand
    /// in for one that `allows_extra_time`, as it does not show how slow the program is.
    pub fn find(&self, index: usize, allows_extra_time: bool) -> Option<&TestResult> {
        let record = self.tests[index].1.as_ref()?;
        let was_cut_short = record.result.verdict == Verdict::TimeLimit && !record.had_extra_time;
        (!(allows_extra_time && was_cut_short)).then_some(&record.result)
    }

    /// Like `find`, but counts the run as reused.
    pub fn reuse(&self, index: usize, allows_extra_time: bool) -> Option<TestResult> {
        let result = self.find(index, allows_extra_time)?;
        self.records.count_reused(1);
        Some(result.clone())
    }

    pub fn add_run(&self, index: usize, result: &TestResult, had_extra_time: bool) {
        self.records.add_run(self.tests[index].0, self.record_of(result, had_extra_time).as_ref());
    }

    /// Records a result that a test has without a run of its own, as from a duplicate of it.
    pub fn add_unless_known(&self, index: usize, result: &TestResult) {
        let key = self.tests[index].0;
        if !self.records.store.has_used(key) {
            self.records.store.set(key, self.record_of(result, false).as_ref());
        }
    }

    fn record_of(&self, result: &TestResult, had_extra_time: bool) -> Option<TestRecord> {
        is_reusable(result, self.time_limit).then(|| TestRecord {
            result: result.clone(),
            had_extra_time,
            blame: self.blame.filter(|_| result.verdict == Verdict::RuntimeError),
        })
    }
}

/// Returns false for a judge error, and for a failure that the state of the machine could explain.
pub(super) fn is_reusable(result: &TestResult, time_limit: Duration) -> bool {
    // A machine that is out of memory or is shutting down sends these, and so does a user.
    let was_killed_from_outside = |usage: Usage| {
        matches!(usage.signal, Some(libc::SIGKILL | libc::SIGTERM | libc::SIGINT | libc::SIGHUP))
    };
    // Other work on the machine can slow a program down by this much.
    let ended_just_too_late = |usage: &Usage| {
        usage.exit_code.is_some()
            && (time_limit..=cpu_cutoff(time_limit, true)).contains(&usage.cpu)
    };
    match result.verdict {
        Verdict::RuntimeError => !result.usage.is_some_and(was_killed_from_outside),
        Verdict::TimeLimit => {
            !result.usage.iter().chain(&result.first_try_usage).any(ended_just_too_late)
        }
        verdict => verdict.is_final(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Judgement;

    #[test]
    fn a_failure_that_the_machine_could_explain_is_not_reusable() {
        for (verdict, cpu_ms, signal, expected) in [
            (Verdict::Accepted, 999, None, true),
            (Verdict::JudgeError, 5, None, false),
            (Verdict::RuntimeError, 5, Some(libc::SIGSEGV), true),
            (Verdict::RuntimeError, 5, Some(libc::SIGKILL), false),
            (Verdict::TimeLimit, 1100, None, false),
            (Verdict::TimeLimit, 1500, None, true),
            (Verdict::TimeLimit, 1001, Some(libc::SIGKILL), true),
        ] {
            let cpu = Duration::from_millis(cpu_ms);
            let exit_code = signal.is_none().then_some(0);
            let result = TestResult {
                usage: Some(Usage { cpu, signal, exit_code, ..Usage::default() }),
                ..TestResult::new("1", false, &Judgement::new(verdict, ""))
            };
            assert_eq!(is_reusable(&result, Duration::from_secs(1)), expected, "{result:?}");
        }
    }
}
