//! The commands `generate` and `verify`, which work on any number of problems.

use std::collections::HashMap;
use std::path::PathBuf;

use parking_lot::Mutex;

use super::app::App;
use super::arguments::common::Overrides;
use super::arguments::problem_sets::{GenerateArguments, VerifyArguments};
use super::exit::Exit;
use super::overrides;
use crate::judge::Job;
use crate::model::{Result, Stage};
use crate::problem::{FoundProblem, Problem};
use crate::report::{PerProblem, html, json, junit, terminal};
use crate::workflow::generate::{Change, Generated};
use crate::workflow::verify::VerifyOptions;
use crate::workflow::{generate, verify};

pub fn generate(app: &App, arguments: &GenerateArguments) -> Result<Exit> {
    let filter = arguments.tests.filter();
    let only_check = arguments.check;
    let work = |job: &Job, problem: Problem| {
        app.show_warnings(&problem);
        generate::generate(job, problem, &filter, only_check)
    };
    let describe = |id: &str, generated: &Generated| terminal::generated(id, generated, only_check);
    let (problems, _) =
        for_each_problem(app, &arguments.problems, &arguments.overrides, work, describe)?;
    if app.console.json {
        app.console.document(json::generated(&problems, only_check))?;
    }
    let exit_of_change = |(_, change): &(String, Change)| match change {
        Change::Kept => Exit::Success,
        Change::Added | Change::Replaced(_) => Exit::rejected_if(only_check),
        Change::Failed(error) => error.into(),
    };
    Ok(exit_of_all(&problems, |generated| {
        Exit::highest(generated.changes.iter().map(exit_of_change))
    }))
}

pub fn verify(app: &App, arguments: &VerifyArguments) -> Result<Exit> {
    let filter = arguments.tests.filter();
    let options =
        VerifyOptions { fail_fast: arguments.fail_fast, incremental: arguments.incremental };
    // The problem's own warnings are part of the report, so they are not shown here.
    let work = |job: &Job, problem: Problem| {
        app.warn_if_stack_is_small(&problem);
        verify::verify(job, problem, &filter, options)
    };
    let (problems, sandbox) =
        for_each_problem(app, &arguments.problems, &arguments.overrides, work, terminal::verified)?;
    app.console.report(
        || terminal::verified_summary(&problems, sandbox),
        || json::verified(&problems, sandbox),
    )?;
    let reports_exit = app.write_reports(
        &arguments.reports,
        || html::verified(&problems, sandbox),
        || junit::verified(&problems),
    );
    Ok(reports_exit.max(exit_of_all(&problems, |verified| Exit::rejected_if(!verified.is_ok()))))
}

/// Calls `work` on each problem, and prints what `describe` says of the outcomes. Returns the outcomes
/// and the name of the sandbox level.
fn for_each_problem<T: Send>(
    app: &App,
    names: &[PathBuf],
    flags: &Overrides,
    work: impl Fn(&Job, Problem) -> Result<T> + Sync,
    describe: impl Fn(&str, &T) -> String + Sync,
) -> Result<(Vec<PerProblem<T>>, &'static str)> {
    let found = app.finder().find_all(names)?;
    let load_and_work =
        |job: &Job, problem: &FoundProblem| work(job, overrides::apply(flags, problem.load()?)?);
    app.with_job(|job| {
        let sandbox = job.sandbox_level()?.name();
        let [only] = &found[..] else {
            return Ok((side_by_side(app, job, &found, load_and_work, describe)?, sandbox));
        };
        let done = load_and_work(job, only)?;
        app.console.text(&describe(&only.id, &done))?;
        Ok((vec![PerProblem { id: only.id.clone(), outcome: Ok(done) }], sandbox))
    })
}

/// Works on several problems at once, so that no core is idle at the end of each. The outcomes are
/// printed in order, each as soon as those before it are known. A broken problem does not stop the
/// others.
fn side_by_side<T: Send>(
    app: &App,
    job: &Job,
    found: &[FoundProblem],
    work: impl Fn(&Job, &FoundProblem) -> Result<T> + Sync,
    describe: impl Fn(&str, &T) -> String + Sync,
) -> Result<Vec<PerProblem<T>>> {
    let quiet_job = job.without_progress();
    let printed = Mutex::new(Vec::new());
    let waiting = Mutex::new(HashMap::new());
    let work_and_print = |(): &mut (), &index: &usize| {
        let outcome = work(&quiet_job, &found[index]);
        job.cancellation().check()?;
        let mut printed = printed.lock();
        let mut waiting = waiting.lock();
        waiting.insert(index, outcome);
        while let Some(outcome) = waiting.remove(&printed.len()) {
            let id = found[printed.len()].id.clone();
            match &outcome {
                Ok(done) => app.console.text_above_progress(&describe(&id, done))?,
                Err(error) => app.console.error_above_progress(&error.clone().about(&id)),
            }
            printed.push(PerProblem { id, outcome });
        }
        Ok(())
    };
    let indexes: Vec<usize> = (0..found.len()).collect();
    job.run_stage(Stage::WorkingOnProblems, &indexes, || (), work_and_print)?;
    Ok(printed.into_inner())
}

fn exit_of_all<T>(problems: &[PerProblem<T>], exit_of: impl Fn(&T) -> Exit) -> Exit {
    Exit::highest(problems.iter().map(|problem| match &problem.outcome {
        Ok(done) => exit_of(done),
        Err(error) => error.into(),
    }))
}
