//! Applies `--debug`. It marks single programs, so nothing else of a problem is built differently.

use std::sync::Arc;

use super::app::App;
use super::arguments::common::Overrides;
use crate::model::{BuildMode, Diagnostic, Event, ProgramSpec};
use crate::problem::Problem;

/// Returns `submission`, which with `--debug` asks for a debug build.
pub fn with_debug(mut submission: ProgramSpec, debug: bool) -> ProgramSpec {
    if debug {
        set_mode(&mut submission, BuildMode::Debug);
    }
    submission
}

/// Whether `--debug` has an effect on any other kind of program is known once that is built.
pub fn warn_if_command(app: &App, submission: &ProgramSpec, debug: bool) {
    if debug && matches!(submission, ProgramSpec::Command(_)) {
        let message = "--debug has no effect on a command, which ojudge does not build";
        let help = Some("name the source file instead".into());
        (app.events)(Event::warning(Diagnostic { help, ..Diagnostic::new(message) }));
    }
}

/// A reference that the user names is often a brute force from the same template as the submission,
/// so it gets `LOCAL` too. It gets no checks, which would make it many times slower.
pub fn define_local_in_reference(problem: &mut Problem, overrides: &Overrides) {
    if let Some(reference) = problem.reference.as_mut().filter(|_| overrides.reference.is_some()) {
        set_mode(reference, BuildMode::Local);
    }
}

fn set_mode(program: &mut ProgramSpec, mode: BuildMode) {
    if let ProgramSpec::Files(files) = program {
        Arc::make_mut(&mut files.rules).mode = mode;
    }
}
