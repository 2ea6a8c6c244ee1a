//! The commands `list`, `show` and `doctor`, which describe things and judge nothing.

use std::path::Path;

use super::app::App;
use super::arguments::common::Overrides;
use super::exit::Exit;
use crate::judge::{PrepareOptions, PreparedProblem, prepare};
use crate::model::{Diagnostic, Error, Event, Result};
use crate::problem::{Problem, Test, TestFilter};
use crate::report::{html, json, terminal};
use crate::storage::write_report;
use crate::workflow::doctor;
use crate::workflow::export::prepare_with_answers;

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

pub fn show(app: &App, name: &Path, page: Option<&Path>) -> Result<Exit> {
    let loaded = app.load_problem(name, &Overrides::default())?;
    // The generated samples can be read for as long as `prepared` exists.
    let prepared = prepare_as_for_judging(app, &loaded)?;
    let problem = prepared.as_ref().map_or(&loaded, PreparedProblem::definition);
    if let Some(path) = page {
        write_page(app, problem, path)?;
    }
    if app.console.json {
        app.console.document(json::problem(problem)?)?;
    } else {
        app.console.text(&terminal::problem(problem)?)?;
    }
    Ok(Exit::Success)
}

fn write_page(app: &App, problem: &Problem, path: &Path) -> Result<()> {
    let text = problem.statement_source.text.as_ref().map(|name| problem.folder.join(name));
    let real_text = text.and_then(|text| text.canonicalize().ok());
    if real_text.is_some() && real_text == path.canonicalize().ok() {
        let path = path.display();
        return Err(Error::invalid(format!("the page would overwrite the statement {path}")));
    }
    let (page, warnings) = app.with_job(|job| {
        let lacks_answer = |test: &Test| test.sample && test.answer.data().is_none();
        if !problem.needs_answers() || !problem.tests.iter().any(lacks_answer) {
            return html::statement_page(problem, job.languages()?);
        }
        let only_samples = TestFilter { samples_only: true, ..TestFilter::default() };
        let prepared = prepare_with_answers(&job.without_events(), problem.clone(), only_samples)?;
        html::statement_page(prepared.definition(), job.languages()?)
    })?;
    for warning in warnings {
        (app.events)(Event::warning(Diagnostic::new(warning)));
    }
    write_report(path, &page)
}

/// Prepares the problem as `run` does, so that both refuse the same problems. If only this machine
/// is at fault, that is a warning, because the problem can still be shown.
fn prepare_as_for_judging(app: &App, problem: &Problem) -> Result<Option<PreparedProblem>> {
    let options = PrepareOptions {
        tests: Some(TestFilter::default()),
        derive_time_limit: true,
        ..PrepareOptions::default()
    };
    let prepared = app.with_job(|job| {
        let prepared = prepare(job, problem.clone(), &options)?;
        prepared.require_ready_to_judge()?;
        Ok(prepared)
    });
    match prepared {
        Ok(prepared) => {
            if let Some(origin) = &prepared.definition().time_limit_origin {
                app.note(origin);
            }
            Ok(Some(prepared))
        }
        Err(Error::System(diagnostic)) => {
            (app.events)(Event::warning(*diagnostic));
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

pub fn doctor(app: &App) -> Result<Exit> {
    let diagnosis = app.with_job(doctor::diagnose)?;
    app.console.report(|| terminal::diagnosis(&diagnosis), || json::diagnosis(&diagnosis))?;
    Ok(if diagnosis.is_ok() { Exit::Success } else { Exit::JudgeFailed })
}
