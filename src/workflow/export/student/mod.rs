//! Exports a problem for students: one in our own format, whose tests are the samples.
//!
//! No file of the original is copied as a whole except its statement and the images in that. The new
//! problem file is written from the loaded problem, key by key, so whatever is not named here stays secret.

mod hidden_files;
mod jury_files;
mod problem_file;
mod samples;

use std::collections::BTreeSet;

use super::bundle::Bundle;
use super::destination::Destination;
use super::exported::Exported;
use super::preparation::{load_exported, prepare_with_answers};
use crate::judge::Job;
use crate::model::{Data, Diagnostic, Error, Event, Result, count_of};
use crate::problem::statement::{Markup, Statement};
use crate::problem::{Problem, Test, TestFilter};

/// Writes the samples of `problem`. If judging them takes files of the jury, such as a checker, it
/// fails unless `with_jury_files` is set.
pub fn export(
    job: &Job,
    problem: Problem,
    with_jury_files: bool,
    destination: &Destination,
) -> Result<Exported> {
    if !problem.tests.iter().any(|test| test.sample) {
        return Err(Error::invalid(format!("{} has no samples", problem.id))
            .help("mark a test with `sample: true`, or put `sample` in the name of a loose test"));
    }
    problem_file::require_expressible(&problem)?;
    let jury_files = jury_files::describe(&problem);
    if !jury_files.is_empty() && !with_jury_files {
        return Err(jury_files::refusal(&problem, &jury_files));
    }

    let only_samples = TestFilter { samples_only: true, ..TestFilter::default() };
    let prepared = prepare_with_answers(job, problem, only_samples)?;
    let problem = prepared.definition();
    let mut bundle = Bundle::default();
    let mut samples = prepared.tests().to_vec();
    let hidden_files = hidden_files::remove_from(&mut samples, problem)?;
    problem_file::add(&mut bundle, job, problem, &samples)?;
    add_statement(&mut bundle, job, problem)?;
    try_out(job, &bundle).map_err(|error| error.about("the exported problem would not work"))?;

    if let Some(warning) = problem_file::dropped_rules(problem) {
        job.emit(Event::warning(Diagnostic::new(warning)));
    }
    if !jury_files.is_empty() {
        let message = format!("students can read {}", jury_files.join(", "));
        job.emit(Event::warning(Diagnostic::new(message)));
    }
    // The folder keeps the problem's id when the zip is unpacked.
    if destination.is_zip {
        bundle = bundle.inside_folder(&problem.id);
    }
    destination.save(&bundle, job.cancellation())?;

    let names: Vec<&str> = prepared.tests().iter().map(|sample| &*sample.name).collect();
    let hidden = count_of(problem.tests.len() - names.len(), "hidden test");
    let out = destination.path.to_string_lossy();
    let mut advice = vec![format!("samples: {}", names.join(", "))];
    advice.extend(describe_data_files(&samples, &hidden_files));
    advice.extend([
        format!("left out: {hidden}, and any reference, solutions, generators and groups"),
        format!("students run: ojudge run {} FILE", shlex::try_quote(&out).unwrap_or_default()),
    ]);
    Ok(Exported {
        problem: problem.id.clone(),
        out: destination.path.clone(),
        tests: names.len(),
        files: bundle.paths(),
        advice,
    })
}

/// Returns lines that say which data files the students get, and which they do not.
fn describe_data_files(samples: &[Test], hidden_files: &[String]) -> Vec<String> {
    let files = samples.iter().flat_map(|sample| &sample.test_settings.files);
    let names: BTreeSet<&str> = files.map(|(name, _)| name.as_str()).collect();
    let mut lines = Vec::new();
    if !names.is_empty() {
        lines.push(format!("data files: {}", Vec::from_iter(names).join(", ")));
    }
    if !hidden_files.is_empty() {
        lines
            .push(format!("left out, as only hidden tests name them: {}", hidden_files.join(", ")));
    }
    lines
}

/// Adds the statement with its images and its PDF file.
fn add_statement(bundle: &mut Bundle, job: &Job, problem: &Problem) -> Result<()> {
    let Statement { text, settings, files, warnings } = Statement::read(problem)?;
    let name = match settings.markup {
        Markup::Markdown => "statement.md",
        Markup::Latex => "statement.tex",
        Markup::Html => "statement.html",
        Markup::Plain => "statement.txt",
    };
    if let Some(text) = problem.statement.clone().or(text.as_deref().map(Data::from)) {
        bundle.add(name, text);
    }
    for (name, content) in files {
        if !settings.attachments.contains(&name) && bundle.get(&name).is_none() {
            bundle.add(name, content);
        }
    }
    for warning in warnings {
        job.emit(Event::warning(Diagnostic::new(warning)));
    }
    Ok(())
}

/// Loads the exported problem and builds its programs, as `run` will.
fn try_out(job: &Job, bundle: &Bundle) -> Result<()> {
    let folder = bundle.write_for_trial(job.cancellation())?;
    let problem = load_exported(job, folder.path())?;
    prepare_with_answers(job, problem, TestFilter::default()).map(drop)
}
