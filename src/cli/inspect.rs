//! The commands `list`, `show` and `doctor`, which describe things and judge nothing.

use std::path::Path;

use super::app::App;
use super::arguments::Overrides;
use super::exit::Exit;
use crate::judge::{PrepareOptions, prepare};
use crate::model::{Event, Result};
use crate::problem::Problem;
use crate::report::{json, terminal};
use crate::workflow::doctor;

pub fn list(app: &App) -> Result<Exit> {
    let mut problems = Vec::new();
    for found in app.finder().list_all()? {
        let loaded = found.load();
        problems.push((found, loaded));
    }
    app.console.report(|| terminal::listing(&problems), || json::listing(&problems))?;
    let mut exit = Exit::Success;
    for error in problems.iter().filter_map(|(_, loaded)| loaded.as_ref().err()) {
        app.console.error(error);
        exit = exit.max(error.into());
    }
    Ok(exit)
}

pub fn show(app: &App, name: &Path) -> Result<Exit> {
    let mut problem = app.load_problem(name, &Overrides::default())?;
    if problem.time_limit_rule.is_some() {
        problem = with_derived_time_limit(app, problem)?;
    }
    if app.console.json {
        app.console.document(json::problem(&problem)?)?;
    } else {
        app.console.text(&terminal::problem(&problem)?)?;
    }
    Ok(Exit::Success)
}

/// If the limit cannot be derived, that is only a warning, because the rest can still be shown.
fn with_derived_time_limit(app: &App, problem: Problem) -> Result<Problem> {
    let options = PrepareOptions { time_limit: true, ..PrepareOptions::default() };
    match app.with_job(|job| prepare(job, problem.clone(), &options)) {
        Ok(prepared) => {
            if let Some(origin) = &prepared.definition().time_limit_origin {
                app.note(origin);
            }
            Ok(prepared.definition().clone())
        }
        Err(error) => {
            let Some(diagnostic) = error.diagnostic() else { return Err(error) };
            (app.events)(Event::warning(diagnostic.clone()));
            Ok(problem)
        }
    }
}

pub fn doctor(app: &App) -> Result<Exit> {
    let diagnosis = app.with_job(doctor::diagnose)?;
    app.console.report(|| terminal::diagnosis(&diagnosis), || json::diagnosis(&diagnosis))?;
    Ok(if diagnosis.is_ok() { Exit::Success } else { Exit::JudgeFailed })
}
