//! The `run` command.

use super::app::App;
use super::arguments::run::RunArguments;
use super::debug::{warn_if_command, with_debug};
use super::exit::Exit;
use super::run_problem::{load_problem, require_one_submission};
use super::user_files::{named_data, named_program};
use crate::judge::{JudgeOptions, StopPolicy};
use crate::model::{Error, ProgramSpec, Result, SubmissionResult, Verdict};
use crate::problem::{Problem, SearchedPaths};
use crate::report::terminal::{SavedFiles, Verbosity};
use crate::report::{html, json, junit, terminal};
use crate::workflow::run::{self, RunTests};

pub fn run(app: &App, arguments: RunArguments) -> Result<Exit> {
    app.start_helper_early();
    require_one_submission(app, &arguments)?;
    let problem = load_problem(app, &arguments, &app.events, &mut SearchedPaths::default())?;
    app.show_warnings(&problem);
    let submission = named_submission(&arguments)?;
    warn_if_command(app, &submission, arguments.debug);
    require_reports_elsewhere(&arguments)?;
    let tests = chosen_tests(&arguments, &problem)?;
    let options = judge_options(app, &arguments);
    let is_interactive = problem.interactor.is_some();
    let result = app.with_job(|job| run::run(job, problem, &submission, tests, options))?;
    report(app, &arguments, &submission, &result, is_interactive)
}

pub fn named_submission(arguments: &RunArguments) -> Result<ProgramSpec> {
    match arguments.submission() {
        Some(path) => {
            Ok(with_debug(named_program(path, arguments.language.clone())?, arguments.debug))
        }
        None => Ok(ProgramSpec::Command(arguments.command.clone())),
    }
}

pub fn chosen_tests(arguments: &RunArguments, problem: &Problem) -> Result<RunTests> {
    Ok(match &arguments.input {
        Some(path) => {
            RunTests::Input(path.to_string_lossy().into(), named_data(path, !problem.binary)?)
        }
        None => RunTests::Chosen(arguments.tests.filter()),
    })
}

pub fn judge_options(app: &App, arguments: &RunArguments) -> JudgeOptions<'static> {
    // The JSON document has no transcript, so it would be wasted work.
    let shows_details = !app.console.json || arguments.reports.html.is_some();
    JudgeOptions {
        stop: if arguments.fail_fast { StopPolicy::FailFast } else { StopPolicy::RunAll },
        answers_from_reference: arguments.live,
        record_transcript: shows_details,
        // A contestant's own interactor often draws its secret at random, so a replay would differ.
        keeps_logs: shows_details && (arguments.verbose || arguments.interactor.is_some()),
        ..JudgeOptions::default()
    }
}

/// Prints the result, and writes the files that go with it.
pub fn report(
    app: &App,
    arguments: &RunArguments,
    submission: &ProgramSpec,
    result: &SubmissionResult,
    is_interactive: bool,
) -> Result<Exit> {
    let saved = save_files(app, result, is_interactive).unwrap_or_else(|error| {
        app.note(format!("the output was not saved: {error}"));
        SavedFiles::default()
    });
    let reports_exit = app.write_reports(
        &arguments.reports,
        || html::run(result, submission),
        || junit::submission(result),
    );
    let verbosity = match (arguments.verbose, arguments.live) {
        (true, _) => Verbosity::Detailed,
        (false, true) => Verbosity::Full,
        (false, false) => Verbosity::Brief,
    };
    app.console.report(
        || terminal::own_run(result, &saved, verbosity),
        || app.console.with_warnings(json::submission(result, saved.output.as_deref())),
    )?;
    // A package's grader may accept a submission that fails a test.
    let mut failures = result.tests.iter().filter_map(|test| test.failure.as_ref());
    let has_finding = failures.any(|failure| failure.finding.is_some());
    Ok(Exit::highest([reports_exit, result.verdict.into(), Exit::rejected_if(has_finding)]))
}

/// Fails if `--html` or `--junit` names the submission itself.
pub fn require_reports_elsewhere(arguments: &RunArguments) -> Result<()> {
    let Some(Ok(submission)) = arguments.submission().map(|path| path.canonicalize()) else {
        return Ok(());
    };
    for report in arguments.reports.html.iter().chain(&arguments.reports.junit) {
        if report.canonicalize().is_ok_and(|real| real == submission) {
            let report = report.display();
            return Err(Error::invalid(format!(
                "the report would overwrite the submission {report}"
            )));
        }
    }
    Ok(())
}

/// Saves the output of the deciding test for the user to look at, and its input and its stderr if
/// the report cuts them.
fn save_files(app: &App, result: &SubmissionResult, is_interactive: bool) -> Result<SavedFiles> {
    let mut saved = SavedFiles::default();
    let Some(failure) = result.deciding_test().and_then(|test| test.failure.as_ref()) else {
        return Ok(saved);
    };
    let Some(data) = &failure.data else { return Ok(saved) };
    // An empty output is only worth saving if it is the wrong answer.
    if !is_interactive && (data.output.size() > 0 || result.verdict == Verdict::WrongAnswer) {
        saved.output = Some(app.save_for_user("output.txt", &data.output)?);
    }
    if failure.input.is_cut() && !app.console.json {
        saved.input = Some(match &data.input_path {
            Some(path) if path.exists() => path.clone(),
            _ => app.save_for_user("input.txt", &data.input)?,
        });
    }
    saved.stderr = app.save_stderr(failure)?;
    saved.debug_report = app.save_debug_report(failure.finding.as_ref())?;
    Ok(saved)
}
