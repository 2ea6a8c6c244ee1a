//! The commands `generate` and `verify`, which work on any number of problems.

use std::path::PathBuf;

use super::app::App;
use super::arguments::{Generate, Overrides, Verify};
use super::exit::Exit;
use super::overrides;
use crate::judge::Job;
use crate::model::{Error, Result};
use crate::problem::Problem;
use crate::report::{PerProblem, html, json, junit, terminal};
use crate::workflow::generate::{Change, Generated};
use crate::workflow::{generate, verify};

pub fn generate(app: &App, arguments: &Generate) -> Result<Exit> {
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

pub fn verify(app: &App, arguments: &Verify) -> Result<Exit> {
    let filter = arguments.tests.filter();
    // The problem's own warnings are part of the report, so they are not shown here.
    let work = |job: &Job, problem: Problem| {
        app.warn_if_stack_is_small(&problem);
        verify::verify(job, problem, &filter, arguments.fail_fast)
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

/// Calls `work` on each problem in turn, and prints what `describe` says of its outcome. A broken
/// problem does not stop the others. Returns the outcomes and the name of the sandbox level.
fn for_each_problem<T>(
    app: &App,
    names: &[PathBuf],
    flags: &Overrides,
    work: impl Fn(&Job, Problem) -> Result<T>,
    describe: impl Fn(&str, &T) -> String,
) -> Result<(Vec<PerProblem<T>>, &'static str)> {
    let found = app.finder().find_all(names)?;
    app.with_job(|job| {
        let sandbox = job.sandbox_level()?.name();
        let mut problems = Vec::new();
        for problem in &found {
            let outcome =
                problem.load().and_then(|loaded| work(job, overrides::apply(flags, loaded)?));
            match &outcome {
                Ok(done) => app.console.text(&describe(&problem.id, done))?,
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(error) if found.len() == 1 => return Err(error.clone()),
                Err(error) => app.console.error(&error.clone().about(&problem.id)),
            }
            problems.push(PerProblem { id: problem.id.clone(), outcome });
        }
        Ok((problems, sandbox))
    })
}

fn exit_of_all<T>(problems: &[PerProblem<T>], exit_of: impl Fn(&T) -> Exit) -> Exit {
    Exit::highest(problems.iter().map(|problem| match &problem.outcome {
        Ok(done) => exit_of(done),
        Err(error) => error.into(),
    }))
}
