//! Derives a time limit from the solutions, for a package that states none.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use super::{Extent, Judge, Jury, Plan, Role, fingerprint};
use crate::model::units::{rounded, show_duration};
use crate::model::{Context, Error, Event, Result, TestResult, Verdict};
use crate::problem::{Problem, Solution, Test, TimeLimitRule};
use crate::storage::CacheArea;

/// For a package none of whose solutions can be timed here. DOMjudge has the same.
const FALLBACK: Duration = Duration::from_secs(10);
const FILE: &str = "time-limit.json";

/// Results by the solutions' files. They hold under the derived limit too.
pub type Timed = HashMap<String, Vec<TestResult>>;

/// The longest run that counts, and the file of the solution that made it.
type Slowest = Option<(Duration, String)>;

impl Judge<'_> {
    /// Gives the results that it took, which are none if the limit was known or in the cache.
    pub fn settle_time_limit(&self, problem: &mut Problem) -> Result<Timed> {
        let Some(TimeLimitRule { factor, resolution }) = problem.time_limit_rule else {
            return Ok(Timed::new());
        };
        let (slowest, mut timed) = Jury::new(self, problem).slowest_run()?;
        let (limit, origin) = match slowest {
            Some((time, file)) => (
                resolution.mul_f64((time.div_duration_f64(resolution) * factor).ceil().max(1.0)),
                format!(
                    "{} times the {} of {file}, rounded up",
                    rounded(factor, 2),
                    show_duration(time)
                ),
            ),
            None => (FALLBACK, "a guess, as no accepted solution could be timed here".into()),
        };
        problem.limits.set_time(limit);
        (problem.reference_limits.time, problem.time_limit_rule) = (limit, None);
        problem.time_limit_origin =
            Some(format!("the package states no time limit; {} is {origin}", show_duration(limit)));
        let fits = |test: &TestResult| {
            test.usage.is_none_or(|usage| usage.cpu <= limit && usage.wall <= problem.limits.wall())
        };
        timed.retain(|_, results| results.iter().all(fits));
        Ok(timed)
    }
}

impl<'a> Jury<'a> {
    fn slowest_run(&'a self) -> Result<(Slowest, Timed)> {
        let (builder, problem) = (self.judge.builder, self.problem);
        let tests: Vec<&Test> = problem.tests.iter().collect();
        self.require_answers(Plan { tests: &tests, ..Plan::default() })?;
        let (mut solutions, mut identities) = (Vec::new(), Vec::new());
        for solution in problem.solutions.iter().filter(|solution| !solution.timed_on.is_empty()) {
            // One that cannot be built here has no say.
            if let (None, Ok(identity)) =
                (&solution.skip_reason, builder.identity(&self.as_solution(&solution.source)?))
            {
                let counted = tests.iter().map(|test| solution.is_timed_on(&test.name));
                identities.push((&solution.file, identity, counted.collect::<Vec<_>>()));
                solutions.push(solution);
            }
        }
        let inputs: Vec<String> =
            tests.iter().map(|test| test.identity()).collect::<Result<_>>()?;
        let key =
            format!("time-{}", fingerprint((identities, inputs, problem.limits, self.identity()?)));
        let mut timed = Timed::new();
        let entry = builder.cache.store(CacheArea::Problems, &key, |folder: &Path| {
            (self.judge.sink)(Event::Activity(format!(
                "deriving the time limit of {}",
                problem.id
            )));
            timed = self.time(&solutions, &tests)?;
            let runs = solutions.iter().filter_map(|solution| {
                Some((longest(solution, timed.get(&solution.file)?)?, &solution.file))
            });
            let text =
                serde_json::to_vec(&runs.max()).or_system_error(|| "cannot write a time limit")?;
            fs::write(folder.join(FILE), text).or_system_error(|| "cannot write to the cache")
        })?;
        let text = fs::read(entry.path().join(FILE)).or_system_error(|| "cannot read the cache")?;
        Ok((serde_json::from_slice(&text).or_system_error(|| "cannot read the cache")?, timed))
    }

    fn time(&'a self, solutions: &[&Solution], tests: &[&Test]) -> Result<Timed> {
        self.assemble(Role::judges)?;
        let mut timed = Timed::new();
        for (solution, build) in solutions.iter().zip(self.build_all(solutions)?) {
            if matches!(build, Err(Error::Invalid(_))) {
                continue;
            }
            let own: Vec<&Test> =
                tests.iter().copied().filter(|test| solution.is_timed_on(&test.name)).collect();
            let hangs = |results: &[TestResult]| {
                results.last().is_some_and(|last| last.verdict == Verdict::TimeLimit)
            };
            let complete = own.len() == tests.len();
            let plan =
                Plan { tests: &own, complete, extent: Extent::Until(&hangs), ..Plan::default() };
            timed.insert(
                solution.file.clone(),
                self.judge_build(&solution.file, &build?, plan)?.tests,
            );
        }
        Ok(timed)
    }
}

/// A run that passed even the provisional limit is a hang, and no measure of anything. Nor is one
/// that crashed where it should not.
fn longest(solution: &Solution, results: &[TestResult]) -> Option<Duration> {
    let counted = results.iter().filter(|test| {
        let has_crashed = solution.is_correct() && test.verdict == Verdict::RuntimeError;
        test.verdict != Verdict::TimeLimit && !has_crashed && solution.is_timed_on(&test.name)
    });
    counted.filter_map(|test| Some(test.usage?.cpu)).max()
}
