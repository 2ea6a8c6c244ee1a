//! Regression-tests a problem: its inputs, its reference, its checker, its labelled solutions and
//! its time limit.

mod calls;
mod findings;
mod inputs;
mod labels;
mod leniency;
mod probes;
mod reference;
mod run_times;
mod solutions;
mod timing;

use std::sync::Arc;

use crate::judge::{
    Job, PrepareOptions, Role, RunRecords, open_records, prepare, require_toolchain,
};
use crate::model::{Diagnostic, Error, Event, Result};
use crate::problem::{Checker, InputRecipe, Problem, TestFilter};
pub use findings::{SolutionOutcome, Verified, VerifiedSolution};
pub use run_times::ReferenceTimes;

#[derive(Clone, Copy, Default)]
pub struct VerifyOptions {
    /// Whether each solution stops as soon as its label is decided.
    pub fail_fast: bool,
    /// Whether the recorded results of earlier runs are used. New results are always recorded.
    pub incremental: bool,
}

pub fn verify(
    job: &Job,
    problem: Problem,
    filter: &TestFilter,
    VerifyOptions { fail_fast, incremental }: VerifyOptions,
) -> Result<Verified> {
    let folder = format!("{}/", problem.folder.display());
    let mut verified = Verified {
        time_limit: problem.limits.time,
        tests: filter.apply(&problem)?.len(),
        is_incremental: incremental,
        ..Verified::default()
    };
    let id = problem.id.clone();
    let records = Arc::new(open_records(job, &problem, incremental)?);
    let outcome = run_checks(job, problem, filter, fail_fast, &records, &mut verified);
    // A result that was reached while the job was being cancelled cannot be trusted.
    job.cancellation().check()?;
    if let Err(error) = records.save()
        && incremental
    {
        let message = format!("the results of {id} are not kept for the next run: {error}");
        job.emit(Event::warning(Diagnostic::new(message)));
    }
    verified.runs = records.counts();
    match outcome {
        // A failure of the problem's own programs is what `verify` is there to find.
        Err(Error::Fault(fault)) => verified.errors.push(fault.to_string()),
        outcome => outcome?,
    }
    // Paths are shown relative to the problem's folder, which for a zip is deep in the cache.
    let shorten = |text: &mut String| *text = text.replace(&folder, "");
    verified.errors.iter_mut().for_each(shorten);
    verified.warnings.iter_mut().for_each(shorten);
    for solution in &mut verified.solutions {
        if let SolutionOutcome::Skipped(reason) = &mut solution.outcome {
            shorten(reason);
        }
    }
    Ok(verified)
}

fn run_checks(
    job: &Job,
    mut problem: Problem,
    filter: &TestFilter,
    fail_fast: bool,
    records: &Arc<RunRecords>,
    verified: &mut Verified,
) -> Result<()> {
    require_toolchains(job, &problem)?;
    if let Checker::Missing(Error::Invalid(missing)) = &problem.checker {
        let message = format!("{}, so outputs are only compared with the answers", missing.message);
        verified.errors.push(message);
        problem.checker = Checker::Default;
    }
    verified.warnings = warnings_of(&problem);
    let options = PrepareOptions {
        tests: Some(filter.clone()),
        derive_time_limit: true,
        build_reference: true,
        build_validators: true,
        records: Some(records.clone()),
        ..PrepareOptions::default()
    };
    let prepared = prepare(job, problem, &options)?;
    let problem = prepared.definition();
    // Preparing can add warnings, such as for a stored answer whose file is gone.
    verified.warnings = warnings_of(problem);
    verified.time_limit = problem.limits.time;
    verified.time_limit_origin.clone_from(&problem.time_limit_origin);
    verified.run_times.language_limits = run_times::language_limits(problem);
    prepared.require_programs(|role| role != Role::Reference)?;

    inputs::check(job, &prepared, records, verified)?;
    let (mut tests, reference_time) = reference::check(job, &prepared, records, verified)?;
    tests.retain(|test| test.answer.data().is_some() || !problem.needs_answers());
    let answered = prepared.with_remaining_tests(tests);
    probes::check(job, &answered, records, verified)?;
    calls::check(job, &answered, verified)?;
    solutions::check(job, &answered, &prepared, fail_fast, verified)?;
    leniency::check(job, &answered, records, verified)?;
    if answered.has_all_tests() {
        timing::check(problem, reference_time, !fail_fast, verified);
    }
    if problem.reference.is_none() && problem.solutions.is_empty() {
        verified.warnings.push("there is no reference and no solution, so nothing was run".into());
    }
    Ok(())
}

fn warnings_of(problem: &Problem) -> Vec<String> {
    let general = problem.warnings.iter().map(ToString::to_string);
    general.chain(problem.verify_warnings.iter().cloned()).collect()
}

/// Fails if this machine cannot build one of the programs that the problem needs. That is checked
/// first, because stored inputs would otherwise hide a generator that cannot be run.
fn require_toolchains(job: &Job, problem: &Problem) -> Result<()> {
    for (role, source) in Role::all(problem) {
        if !role.is_optional(problem) {
            require_toolchain(job, source)?;
        }
    }
    for test in &problem.tests {
        // Each `generate` entry has exactly one test with the seed 1.
        if let Some(InputRecipe::Program { generator, seed: 1, .. }) = &test.recipe {
            require_toolchain(job, &generator.source)?;
        }
    }
    Ok(())
}
