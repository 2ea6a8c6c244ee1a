//! The commands `solve` and `check`, which work on one input.

use super::app::App;
use super::arguments::run::{CheckArguments, SolveArguments};
use super::exit::Exit;
use super::user_files::{is_stdin, named_data};
use crate::check::Comparison;
use crate::model::{Error, Result};
use crate::problem::Checker;
use crate::report::{json, terminal};
use crate::workflow::one_input;

pub fn solve(app: &App, arguments: &SolveArguments) -> Result<Exit> {
    let problem =
        app.load_problem(&arguments.problem, &arguments.overrides)?.with_fallback_reference();
    problem.require_whole_programs("solve")?;
    problem.require_reference("to run")?;
    problem.require_batch("solve")?;
    let input = named_data("-".as_ref(), !problem.binary)?;
    let answer = app.with_job(|job| one_input::solve(job, problem, &input))?;
    if app.console.json {
        app.console.document(json::solved(&answer)?)?;
    } else {
        app.console.bytes(&answer)?;
    }
    Ok(Exit::Success)
}

pub fn check(app: &App, arguments: &CheckArguments) -> Result<Exit> {
    let problem =
        app.load_problem(&arguments.problem, &arguments.overrides)?.with_fallback_reference();
    problem.require_batch("check")?;
    if arguments.answer.is_none() {
        problem.require_whole_programs("check")?;
    }
    let paths = [&arguments.input, &arguments.output].into_iter().chain(&arguments.answer);
    if paths.filter(|path| is_stdin(path)).count() > 1 {
        return Err(Error::invalid("only one of the files can be `-`, which is standard input"));
    }
    let is_text = !problem.binary;
    let compares_bytes = matches!(problem.checker, Checker::Builtin(Comparison::Exact));
    let input = named_data(&arguments.input, is_text)?;
    let output = named_data(&arguments.output, is_text && !compares_bytes)?;
    let answer = arguments.answer.as_ref().map(|path| named_data(path, is_text)).transpose()?;
    let checked = app.with_job(|job| one_input::check(job, problem, &input, &output, answer))?;
    app.console.report(|| terminal::checked(&checked), || json::checked(&checked))?;
    Ok(checked.verdict.into())
}
