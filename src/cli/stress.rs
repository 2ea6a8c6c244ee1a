//! The `stress` command. Without a problem file, it makes a problem from its flags.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::app::App;
use super::arguments::search::StressArguments;
use super::debug::{define_local_in_reference, warn_if_command, with_debug};
use super::exit::Exit;
use super::interactor::with_interactor;
use super::library::with_user_library;
use super::new_inputs::{new_seed, with_input_flags};
use super::overrides::apply_for_judging;
use super::user_files::named_program;
use crate::model::{Error, ProgramSpec, Result};
use crate::problem::{AnswerStorage, Problem};
use crate::report::{json, terminal};
use crate::workflow::stress::{self, Counterexample, SearchBudget};

const DEFAULT_SEARCH_TIME: Duration = Duration::from_secs(10);

pub fn stress(app: &App, arguments: &StressArguments) -> Result<Exit> {
    let (problem_name, submission) = problem_and_submission(arguments)?;
    let submission = with_debug(submission, arguments.debug);
    warn_if_command(app, &submission, arguments.debug);
    let mut problem = load_or_make_problem(app, problem_name, arguments)?;
    if arguments.debug {
        define_local_in_reference(&mut problem, &arguments.overrides);
    }
    let inputs = &arguments.inputs;
    let mut with_flags =
        with_user_library(&app.events, with_input_flags(app, problem.clone(), inputs)?);
    if arguments.save {
        problem.require_writable()?;
    }
    let group = arguments.group.as_ref().map(|name| problem.group_named(name)).transpose()?;
    // The problem's generator knows nothing of a group's `where`, which does steer drawing.
    if inputs.generator.is_none()
        && group.is_some_and(|group| problem.groups[group].condition.is_some())
    {
        with_flags.generator = None;
    }
    let budget = SearchBudget {
        seed: arguments.seed.unwrap_or_else(new_seed),
        runs: arguments.runs,
        time: arguments.duration.or(arguments.runs.is_none().then_some(DEFAULT_SEARCH_TIME)),
    };
    let (stressed, sandbox) = app.with_job(|job| {
        let stressed = stress::stress(job, with_flags, group, &submission, budget)?;
        Ok((stressed, job.sandbox_level()?.name()))
    })?;

    let saved = match &stressed.finding {
        Some(finding) => Some(save_input(app, &problem, &finding.smallest, group, arguments)?),
        None => None,
    };
    if app.console.json {
        app.console.document(json::stressed(&stressed, saved.as_deref(), sandbox)?)?;
    } else {
        app.console.text(&terminal::stressed(&stressed, saved.as_deref(), sandbox)?)?;
        if let Some(failure) =
            stressed.finding.as_ref().and_then(|found| found.smallest.result.failure.as_ref())
        {
            if let Some(path) = app.save_stderr(failure)? {
                app.note(format!("stderr is saved in {}", path.display()));
            }
            if let Some(path) = app.save_debug_report(failure.finding.as_ref())? {
                app.note(format!("the full report is saved in {}", path.display()));
            }
        }
    }
    Ok(Exit::rejected_if(stressed.finding.is_some() || stressed.compile_log.is_some()))
}

/// The problem is optional, so the meaning of the paths depends on how many there are.
fn problem_and_submission(arguments: &StressArguments) -> Result<(Option<&Path>, ProgramSpec)> {
    let file = |path| named_program(path, arguments.language.clone());
    let command = ProgramSpec::Command(arguments.command.clone());
    let has_command = !arguments.command.is_empty();
    match (&arguments.paths[..], has_command) {
        ([submission], false) => Ok((None, file(submission)?)),
        ([problem, submission], false) => Ok((Some(problem), file(submission)?)),
        ([], true) => Ok((None, command)),
        ([problem], true) => Ok((Some(problem), command)),
        _ => Err(Error::invalid("name one submission: a file, or a command after `--`")),
    }
}

fn load_or_make_problem(
    app: &App,
    name: Option<&Path>,
    arguments: &StressArguments,
) -> Result<Problem> {
    let (overrides, interactor) = (&arguments.overrides, arguments.interactor.as_deref());
    let problem = match name {
        Some(name) => app.finder().find_one(name)?.load()?,
        None if overrides.reference.is_some() || interactor.is_some() => {
            Problem::new("stress", AnswerStorage::BesideInputs(Default::default()))
        }
        None => {
            let message = "`stress` needs a submission, and something to compare it with";
            return Err(Error::invalid(message).help(
                "name a PROBLEM and then the submission, or add --reference or --interactor",
            ));
        }
    };
    let problem = apply_for_judging(overrides, problem)?;
    let problem = with_interactor(problem, interactor, overrides, &app.events)?;
    app.show_warnings(&problem);
    Ok(problem.with_fallback_reference())
}

/// Saves the failing input as a test of the problem if `--save` asks for that, and otherwise in the
/// cache. Returns its path.
fn save_input(
    app: &App,
    problem: &Problem,
    found: &Counterexample,
    group: Option<usize>,
    arguments: &StressArguments,
) -> Result<PathBuf> {
    if !arguments.save {
        return app.save_for_user("input.txt", &found.input);
    }
    // `--input-format` may allow inputs that the problem's own format does not.
    if let Some(declared) = problem.input_format_for(group.as_slice())?
        && let Err(reason) = declared.format.validate(&found.input, None)?
    {
        app.note(format!("the input is not made a test, as the problem forbids it: {reason}"));
        return app.save_for_user("input.txt", &found.input);
    }
    // A reference that came from a flag will not be there next time, so its answer is saved too.
    let answer = found.answer.as_ref().filter(|_| arguments.overrides.reference.is_some());
    problem.add_regression(&found.input, answer, group)
}
