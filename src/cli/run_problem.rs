//! Loads the problem of `run`, which is either named or found beside the submission.

use std::path::Path;

use super::app::App;
use super::arguments::run::RunArguments;
use super::debug::define_local_in_reference;
use super::interactor::with_interactor;
use super::library::with_user_library;
use super::overrides::apply_for_judging;
use super::user_files::require_no_surplus;
use crate::model::{Context, Error, Event, EventSink, Result};
use crate::problem::{
    AnswerStorage, Problem, ProblemFinder, SearchedPaths, Test, TestsBeside, describe_tests,
    find_beside, leave_out_unanswered_tests,
};
use crate::storage::zip::is_zip;

/// Fails unless the arguments name exactly one submission.
pub fn require_one_submission(app: &App, arguments: &RunArguments) -> Result<()> {
    require_no_surplus(
        &arguments.surplus,
        "put `--` before a command, as in `-- python3 sol.py`; \
         name a program of several files by its folder",
    )?;
    let (None, Some(path)) = (arguments.problem(), arguments.submission()) else { return Ok(()) };
    let is_problem_file = path.ends_with("problem.xml")
        || path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml");
    if path.is_file() && !is_problem_file && !is_zip(path) {
        return Ok(());
    }
    let silent: EventSink = std::sync::Arc::new(|_| {});
    if !path.exists() && (ProblemFinder { events: &silent, ..app.finder() }).find(path).is_err() {
        path.metadata().or_invalid(|| format!("cannot open {}", path.display()))?;
    }
    let path = path.display();
    Err(Error::invalid(format!("`{path}` is taken for the problem, so the submission is missing"))
        .help(format!(
            "add it, as in `ojudge run {path} a.cpp`; only a source file or an executable can be named alone"
        )))
}

/// Loads the problem and applies the flags to it. Notes on how it was found go to `events`.
pub fn load_problem(
    app: &App,
    arguments: &RunArguments,
    events: &EventSink,
    searched: &mut SearchedPaths,
) -> Result<Problem> {
    let Some(name) = arguments.problem() else {
        return load_beside(&arguments.first, arguments, events, searched);
    };
    let found = ProblemFinder { events, ..app.finder() }.find_one(name)?;
    apply_flags(arguments, searched.problem.insert(found).load()?, events)
}

fn apply_flags(arguments: &RunArguments, problem: Problem, events: &EventSink) -> Result<Problem> {
    let mut problem = apply_for_judging(&arguments.overrides, problem)?;
    if arguments.debug {
        define_local_in_reference(&mut problem, &arguments.overrides);
    }
    let interactor = arguments.interactor.as_deref();
    let problem = with_interactor(problem, interactor, &arguments.overrides, events)?;
    Ok(with_user_library(events, problem))
}

fn load_beside(
    source: &Path,
    arguments: &RunArguments,
    events: &EventSink,
    searched: &mut SearchedPaths,
) -> Result<Problem> {
    let has_own_input = arguments.input.is_some();
    let (problem, origin, is_loose) = match find_beside(source, searched)? {
        TestsBeside::Problem(problem, origin) => (problem, origin, false),
        TestsBeside::Loose(problem, origin) => (problem, origin, true),
        TestsBeside::Missing(_) if has_own_input => {
            return apply_flags(arguments, problem_without_tests(source), events);
        }
        TestsBeside::Missing(_) if arguments.interactor.is_some() => {
            events(Event::note("found no tests, so the interactor runs once, on an empty input"));
            let name = "empty".into();
            let test = Test { name, scored: true, input: Some("".into()), ..Test::default() };
            let problem = Problem { tests: vec![test], ..problem_without_tests(source) };
            return apply_flags(arguments, problem, events);
        }
        TestsBeside::Missing(error) => return Err(error),
    };
    let mut problem = apply_flags(arguments, problem, events)?;
    if has_own_input {
        if !is_loose {
            events(Event::note(format!("took the problem from {}", origin.display())));
        }
        return Ok(problem);
    }
    let left_out = if is_loose { leave_out_unanswered_tests(&mut problem, source)? } else { None };
    events(Event::note(describe_tests(&problem, &origin)));
    if let Some(note) = left_out {
        events(Event::note(note));
    }
    Ok(problem)
}

fn problem_without_tests(source: &Path) -> Problem {
    let id = source.file_stem().unwrap_or_default().to_string_lossy();
    let real = source.canonicalize().unwrap_or_default();
    let folder = real.parent().map(Into::into).unwrap_or_default();
    Problem { folder, ..Problem::new(&id, AnswerStorage::BesideInputs(Default::default())) }
}
