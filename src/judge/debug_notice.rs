//! Tells the user what `--debug` has done to a submission, or that it has done nothing.

use super::job::Job;
use crate::model::units::{show_duration, show_size};
use crate::model::{Diagnostic, Event, Limits};
use crate::program::Program;

/// `usual` are the limits that an ordinary build of `program` would get.
pub fn announce_debug_build(job: &Job, name: &str, program: &Program, usual: Limits) {
    let warn = |message: String, help: Option<&str>| {
        job.emit(Event::warning(Diagnostic {
            help: help.map(Into::into),
            ..Diagnostic::new(message)
        }));
    };
    let Some(language) = program.language_definition() else {
        return warn(format!("--debug has no effect on {name}, which ojudge does not build"), None);
    };
    if !language.is_debug_build {
        let cause = match language.debug {
            Some(_) => "has no place in its commands for the settings under `debug`",
            None => "has no checks to switch on",
        };
        let help = "see the key `debug` of languages.yaml";
        return warn(
            format!("--debug has no effect on {name}: {} {cause}", language.name),
            Some(help),
        );
    }
    if program.lacks_sanitizer() {
        let message = format!("{name} was built without the sanitizers that --debug asks for");
        warn(message, Some("`compile` in languages.yaml must pass {flags} on to the compiler"));
    }
    let show =
        |limits: Limits| format!("{} and {}", show_duration(limits.time), show_size(limits.memory));
    let relaxed = program.relaxed_limits(usual);
    if relaxed != usual {
        let (relaxed, usual) = (show(relaxed), show(usual));
        job.emit(Event::note(format!("the debug build gets {relaxed}, in place of {usual}")));
    }
}
