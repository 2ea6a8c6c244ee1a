//! Gives `exec` its limits and named files, from the problem beside the source and from the flags.

use std::path::Path;

use super::app::App;
use super::arguments::exec::ExecArguments;
use super::library::with_user_library;
use super::overrides;
use crate::model::units::{GIB, MIB};
use crate::model::{Data, Limits, Result, printable_path};
use crate::problem::{AnswerStorage, NamedFiles, Problem, SearchedPaths, TestsBeside, find_beside};

const MAX_SOURCE_BYTES: u64 = 4 * MIB;

/// Returns a problem without tests.
pub fn exec_problem(app: &App, arguments: &ExecArguments) -> Result<Problem> {
    let mut problem = Problem::new("exec", AnswerStorage::BesideInputs(Default::default()));
    if let Some(source) = arguments.submission.as_deref().filter(|path| path.is_file()) {
        take_settings_beside(app, source, &mut problem);
    }
    // A generator's output may be large. Only a JSON document has to hold it in memory.
    problem.limits.output = (!app.console.json).then_some(GIB);
    let problem = overrides::apply(&arguments.overrides(), problem)?;
    app.show_warnings(&problem);
    Ok(with_user_library(&app.events, problem))
}

/// Copies the limits and the named files of the problem that `run SOURCE` would take. A mistake in
/// that problem does not stop `exec`, which may be making its first test.
fn take_settings_beside(app: &App, source: &Path, problem: &mut Problem) {
    let (found, origin) = match find_beside(source, &mut SearchedPaths::default()) {
        Ok(TestsBeside::Problem(found, origin) | TestsBeside::Loose(found, origin)) => {
            (found, printable_path(&origin))
        }
        Ok(TestsBeside::Missing(_)) => return,
        Err(_) => {
            let source = printable_path(source);
            return app.note(format!(
                "took no limits from the problem beside {source}; `ojudge run` says why it cannot be loaded"
            ));
        }
    };
    let mut limits = Limits { output: None, ..found.limits };
    // Such a limit is only known once the problem's solutions have run.
    if found.time_limit_rule.is_some() {
        limits.time = problem.limits.time;
    }
    let has_own_limits = limits != problem.limits || !found.time_factors.is_empty();
    problem.limits = limits;
    problem.time_factors = found.time_factors;
    let uses_files = uses_named_files(source, &found.io);
    if uses_files {
        problem.io = found.io;
    }
    let taken = match (has_own_limits, uses_files) {
        (true, true) => "limits and the named files",
        (true, false) => "limits",
        (false, true) => "named files",
        (false, false) => return,
    };
    app.note(format!("took the {taken} from {origin}"));
}

/// Returns whether `source` has the name of the output file, or else of the input file, either whole
/// or as a string without its extension. A generator in the same folder does not, and keeps its stdout.
fn uses_named_files(source: &Path, files: &NamedFiles) -> bool {
    let Some(name) = files.output.as_ref().or(files.input.as_ref()) else { return false };
    let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
    // Building the program reports a source that cannot be read.
    let bytes = Data::File { path: source.into(), text: true }.head(MAX_SOURCE_BYTES);
    let text = String::from_utf8_lossy(&bytes.unwrap_or_default()).replace('\'', "\"");
    text.contains(name) || text.contains(&format!("\"{stem}\""))
}
