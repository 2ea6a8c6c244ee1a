//! Loads the problem, and lists the files that a run on it depends on. It prints nothing, as the
//! caller may find that nothing has changed.

use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::cli::app::App;
use crate::cli::arguments::run::RunArguments;
use crate::cli::run_problem::load_problem;
use crate::cli::user_files::is_stdin;
use crate::language::Languages;
use crate::model::{Event, EventSink, ProgramPath, ProgramSpec, Result};
use crate::problem::{Problem, SearchedPaths};
use crate::workflow::watch::{WatchedFiles, add_problem, add_program, add_searched_paths};

pub struct Snapshot {
    pub problem: Result<Problem>,
    /// The notes and warnings of the search for the problem.
    pub events: Vec<Event>,
    pub files: WatchedFiles,
}

impl Snapshot {
    /// `languages` is `None` if `languages.yaml` has a mistake.
    pub fn load(app: &App, arguments: &RunArguments, languages: Option<&Languages>) -> Self {
        let events = Arc::new(Mutex::new(Vec::new()));
        let collected = events.clone();
        let collect: EventSink = Arc::new(move |event| collected.lock().push(event));
        let mut searched = SearchedPaths::default();
        let problem = load_problem(app, arguments, &collect, &mut searched);
        if searched.problem.is_none()
            && let Some(name) = arguments.problem()
        {
            searched.files.push(name.into());
            searched.folders.push(name.into());
        }

        let mut files = WatchedFiles::default();
        let submission = match arguments.submission() {
            Some(path) => ProgramSpec::Files(ProgramPath::named_by_user(
                path.into(),
                arguments.language.clone(),
            )),
            None => ProgramSpec::Command(arguments.command.clone()),
        };
        add_program(&mut files, &submission, languages);
        add_searched_paths(&mut files, &searched);
        match &problem {
            Ok(problem) => add_problem(&mut files, problem, languages),
            Err(_) => programs_in_flags(arguments).for_each(|path| files.add_file(path)),
        }
        let input = arguments.input.clone().filter(|path| !is_stream(path));
        for file in input.into_iter().chain(Languages::user_file_path()) {
            files.add_file(&file);
        }
        let events = std::mem::take(&mut *events.lock());
        Self { problem, events, files }
    }

    /// Returns what the search had to say. It can change although no file that is read has.
    pub fn remarks(&self) -> Vec<String> {
        let notes = self.events.iter().filter_map(|event| match event {
            Event::Note { message } => Some(message.clone()),
            _ => None,
        });
        notes.chain(self.problem.as_ref().err().map(ToString::to_string)).collect()
    }
}

/// Returns the paths that flags give for programs. One of them may not have been written yet.
fn programs_in_flags(arguments: &RunArguments) -> impl Iterator<Item = &Path> {
    let overrides = &arguments.overrides;
    let texts = arguments.interactor.iter().chain(&overrides.checker);
    texts.map(Path::new).chain(overrides.reference.as_deref())
}

/// Returns whether an input can be read only once.
pub fn is_stream(input: &Path) -> bool {
    is_stdin(input) || input.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir())
}
