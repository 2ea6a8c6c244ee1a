//! Lets the user's own programs use the user's library of headers.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use crate::language::include_flags;
use crate::model::{
    BuildRules, Data, Diagnostic, Event, EventSink, ProgramSpec, UserLibrary, printable_path,
};
use crate::problem::{Checker, Problem};

/// Gives the library that `--flags` and the environment name to the submission, the reference, and
/// every program that was named on the command line. All other flags must have been applied.
///
/// Only `run`, `exec` and `stress` may call this. The other commands judge other people's programs,
/// or make what other machines must be able to make too.
pub fn with_user_library(events: &EventSink, mut problem: Problem) -> Problem {
    let flags = problem.build_rules.flags.get(BuildRules::ANY_LANGUAGE);
    let value_of = |name: &'static str| Some((name, std::env::var_os(name)?));
    let library = Arc::new(UserLibrary {
        current_folder: std::env::current_dir().unwrap_or_default(),
        flags: flags.cloned().unwrap_or_default(),
        variables: UserLibrary::VARIABLES.into_iter().filter_map(value_of).collect(),
        test_folders: test_folders(&problem),
    });
    warn_of_missing_folders(events, &library);

    let mut programs: Vec<&mut ProgramSpec> = Vec::new();
    if let Checker::Programs(checkers) = &mut problem.checker {
        programs.extend(checkers.iter_mut().map(|checker| &mut checker.source));
    }
    programs.extend(problem.interactor.as_mut().map(|interactor| &mut interactor.source));
    programs.extend(problem.generator.as_mut().map(|generator| &mut generator.source));
    for program in programs {
        if let ProgramSpec::Files(files) = program
            && files.is_named_by_user
        {
            Arc::make_mut(&mut files.rules).library = Some(library.clone());
        }
    }
    Arc::make_mut(&mut problem.build_rules).library = Some(library);
    problem
}

/// A compiler ignores such a folder in silence, which leaves the user to wonder at a missing header.
fn warn_of_missing_folders(events: &EventSink, library: &UserLibrary) {
    for (flag, _) in include_flags(&library.flags) {
        if flag.kind.is_folder() && flag.real_folder(&library.current_folder).is_none() {
            let path = library.current_folder.join(flag.expanded_path());
            let fault = if path.exists() { "is not a folder" } else { "does not exist" };
            let message = format!(
                "--flags has `{} {}`, but {} {fault}",
                flag.kind.option(),
                printable_path(&flag.path),
                printable_path(&path)
            );
            events(Event::warning(Diagnostic::new(message)));
        }
    }
}

fn test_folders(problem: &Problem) -> BTreeSet<PathBuf> {
    let mut folders = BTreeSet::from([problem.folder.as_path()]);
    for data in problem.tests.iter().flat_map(|test| test.input.iter().chain(test.answer.data())) {
        if let Data::File { path, .. } = data {
            folders.extend(path.parent());
        }
    }
    folders.into_iter().flat_map(std::fs::canonicalize).collect()
}
