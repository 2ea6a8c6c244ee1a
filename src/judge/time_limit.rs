//! Derives a time limit from the running times of the solutions, for a package that states none.

use std::collections::HashMap;
use std::fs;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::job::Job;
use super::pipeline::{
    SubmissionFingerprint, compile_jury_solution, select_submission, submission_fingerprint,
};
use super::prepared::PreparedProblem;
use super::problem_keys::{checking_fingerprint, problem_digest};
use super::submission_run::{JudgeOptions, StopPolicy, judge_compiled};
use super::verdict::MACHINE_FAULT;
use crate::model::units::{rounded, show_duration};
use crate::model::{Context, Digest, Error, Limits, Result, Stage, TestResult, Verdict};
use crate::problem::{Solution, Test, TimeLimitRule};
use crate::storage::CacheArea;

/// The limit if none of the solutions can be timed on this machine. DOMjudge uses the same.
const FALLBACK_LIMIT: Duration = Duration::from_secs(10);
/// The name of the file in a cache entry.
const CACHE_FILE: &str = "time-limit.json";

pub struct DerivedTimeLimit {
    /// The problem's limits, with the derived time limit.
    pub limits: Limits,
    /// A sentence that says how the limit was derived.
    pub origin: String,
    /// The results of the solutions that ran on every test and stayed within `limits`, by file
    /// name. It is empty if the limit was found in the cache.
    pub results: HashMap<String, Vec<TestResult>>,
}

#[derive(Serialize, Deserialize)]
struct SlowestRun {
    cpu: Duration,
    solution_file: String,
}

/// `problem` has all of its tests and a generous provisional time limit.
pub fn derive_time_limit(job: &Job, problem: &PreparedProblem) -> Result<DerivedTimeLimit> {
    let definition = problem.definition();
    problem.require_ready_to_judge()?;
    let (solutions, key) = solutions_to_time(job, problem)?;
    let mut results = HashMap::new();
    let entry = job.cache().store(CacheArea::Problems, &format!("time-{key}"), |folder| {
        let stage = Stage::DerivingTimeLimit { problem: definition.id.clone() };
        let time = |(): &mut (), solution: &&Solution| time_solution(job, problem, solution);
        let timed = job.run_stage(stage, &solutions, || (), time)?;
        let runs = solutions
            .iter()
            .zip(&timed)
            .filter_map(|(solution, tests)| slowest_run(solution, tests));
        let json = serde_json::to_vec(&runs.max_by_key(|run| run.cpu));
        results = solutions.iter().map(|solution| solution.file.clone()).zip(timed).collect();
        json.map_err(Into::into)
            .and_then(|json| fs::write(folder.join(CACHE_FILE), json))
            .or_system_error(|| "cannot write to the cache")
    })?;
    let json =
        fs::read(entry.path().join(CACHE_FILE)).or_system_error(|| "cannot read the cache")?;
    let slowest = serde_json::from_slice(&json).or_system_error(|| "cannot read the cache")?;

    let (limit, explanation) = match (slowest, definition.time_limit_rule) {
        (Some(slowest), Some(rule)) => apply_rule(rule, &slowest),
        _ => (FALLBACK_LIMIT, "a guess, as no accepted solution could be timed here".into()),
    };
    let mut limits = definition.limits;
    limits.set_time(limit);
    let is_within_limits = |test: &TestResult| {
        test.usage.is_none_or(|usage| usage.cpu <= limit && usage.wall <= limits.wall())
    };
    results.retain(|_, tests: &mut Vec<TestResult>| {
        tests.len() == problem.tests().len() && tests.iter().all(is_within_limits)
    });
    let origin =
        format!("the package states no time limit; {} is {explanation}", show_duration(limit));
    Ok(DerivedTimeLimit { limits, origin, results })
}

fn apply_rule(rule: TimeLimitRule, slowest: &SlowestRun) -> (Duration, String) {
    let steps = (slowest.cpu.div_duration_f64(rule.resolution) * rule.factor).ceil().max(1.0);
    let explanation = format!(
        "{} times the {} of {}, rounded up",
        rounded(rule.factor, 2),
        show_duration(slowest.cpu),
        slowest.solution_file
    );
    (rule.resolution.mul_f64(steps), explanation)
}

/// Returns the solutions whose times count, and the cache key for the outcome of timing them. A
/// solution that cannot be built on this machine is left out.
fn solutions_to_time<'a>(
    job: &Job,
    problem: &'a PreparedProblem,
) -> Result<(Vec<&'a Solution>, Digest)> {
    #[derive(Serialize)]
    struct SolutionKey<'a> {
        file: &'a str,
        fingerprint: Digest,
        timed_tests: Vec<bool>,
    }
    #[derive(Serialize)]
    struct TimingKey<'a> {
        problem: Digest,
        checking: Digest,
        solutions: Vec<SolutionKey<'a>>,
    }
    let mut key = TimingKey {
        problem: problem_digest(problem)?,
        checking: checking_fingerprint(job, problem)?,
        solutions: Vec::new(),
    };
    let mut solutions = Vec::new();
    for solution in &problem.definition().solutions {
        if solution.timed_on.is_empty() || solution.skip_reason.is_some() {
            continue;
        }
        let fingerprint = select_submission(job, problem, &solution.source)
            .and_then(|selection| submission_fingerprint(job, problem, &selection));
        let Ok(SubmissionFingerprint { digest: fingerprint, refusal: None }) = fingerprint else {
            continue;
        };
        let timed_tests = problem.tests().iter().map(|test| solution.is_timed_on(&test.name));
        let timed_tests = timed_tests.collect();
        key.solutions.push(SolutionKey { file: &solution.file, fingerprint, timed_tests });
        solutions.push(solution);
    }
    Ok((solutions, Digest::of_key(&key)))
}

/// Runs a solution on the tests that it is timed on. It stops at the first test that exceeds even
/// the provisional limit, because each such test takes a long time.
fn time_solution(
    job: &Job,
    problem: &PreparedProblem,
    solution: &Solution,
) -> Result<Vec<TestResult>> {
    let compiled = match compile_jury_solution(job, problem, solution) {
        Err(Error::Invalid(_)) => return Ok(Vec::new()),
        compiled => compiled?,
    };
    let tests = problem.tests().iter().filter(|test| solution.is_timed_on(&test.name));
    let tests: Vec<Test> = tests.cloned().collect();
    let has_timed_out = |results: &[TestResult]| {
        results.last().is_some_and(|last| last.verdict == Verdict::TimeLimit)
    };
    let options =
        JudgeOptions { stop: StopPolicy::When(&has_timed_out), ..JudgeOptions::default() };
    let results =
        judge_compiled(job, &problem.with_remaining_tests(tests), &compiled, options)?.tests;
    // A run that the machine cut short would give too low a limit, which would stay in the cache.
    match results.iter().find(|test| test.message.contains(MACHINE_FAULT)) {
        Some(test) => Err(Error::system(&test.message).about(&solution.file)),
        None => Ok(results),
    }
}

/// Two kinds of run say nothing about how long a solution needs: one that exceeded the provisional
/// limit, and one that crashed although the solution is labelled as correct.
fn slowest_run(solution: &Solution, results: &[TestResult]) -> Option<SlowestRun> {
    let counts = |test: &&TestResult| match test.verdict {
        Verdict::TimeLimit => false,
        Verdict::RuntimeError => !solution.is_correct(),
        _ => true,
    };
    let cpu =
        results.iter().filter(counts).filter_map(|test| test.usage).map(|usage| usage.cpu).max()?;
    Some(SlowestRun { cpu, solution_file: solution.file.clone() })
}
