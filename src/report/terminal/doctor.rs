//! The report of `doctor`.

use super::{BOLD, DIM, GREEN, Page, RED, paint, table};
use crate::model::{Error, Result, printable, printable_lines};
use crate::sandbox::{Level, Protections};
use crate::workflow::doctor::Diagnosis;

fn describe(level: Level, protections: &Protections) -> String {
    if level == Level::None {
        return "limits only, for code that you trust".into();
    }
    let namespaces = (level == Level::Namespaces).then(|| "namespaces".to_owned());
    let landlock = protections.landlock_abi.map(|abi| format!("Landlock ABI {abi}"));
    let tracing = match protections.traced {
        true => "seccomp, tracing",
        false => {
            "seccomp; no tracing, so excess threads and processes end the program, and refusals go unexplained"
        }
    };
    namespaces.into_iter().chain(landlock).chain([tracing.into()]).collect::<Vec<_>>().join(", ")
}

fn rows(name: &str, outcome: Result<String, &Error>) -> Vec<Vec<String>> {
    let (status, text, help) = match outcome {
        Ok(text) => (paint(GREEN, "works"), text, None),
        Err(Error::Invalid(cause) | Error::Fault(cause) | Error::System(cause)) => {
            (paint(RED, "fails"), cause.message.clone(), cause.help.as_ref())
        }
        Err(error) => (paint(RED, "fails"), error.to_string(), None),
    };
    let text = printable_lines(text.as_bytes());
    let lines = text.lines().map(String::from).chain(help.map(|help| paint(DIM, printable(help))));
    let heads =
        std::iter::once([printable(name), status]).chain(std::iter::repeat_with(Default::default));
    heads.zip(lines).map(|([name, status], line)| vec![name, status, line]).collect()
}

pub fn diagnosis(diagnosis: &Diagnosis) -> String {
    let mut page = Page::default();
    let mut section = |title: &str, rows: Vec<Vec<String>>| {
        page.line(paint(BOLD, title));
        page.lines("  ", table::align("", &rows));
    };
    let level = |(level, outcome): &(Level, Result<Protections>)| {
        rows(level.name(), outcome.as_ref().map(|found| describe(*level, found)))
    };
    section("Sandbox levels", diagnosis.levels.iter().flat_map(level).collect());
    let path = |name: &str, outcome: &Result<std::path::PathBuf>| {
        rows(name, outcome.as_ref().map(|path| path.display().to_string()))
    };
    match diagnosis.chosen {
        Some(level) => section(
            &format!("Languages, at the level `{}`", level.name()),
            diagnosis.languages.iter().flat_map(|(id, outcome)| path(id, outcome)).collect(),
        ),
        None => section(
            "No sandbox works, so no language was tried. Add `--sandbox none` to try them without one.",
            Vec::new(),
        ),
    }
    section("Storage", path("cache", &diagnosis.cache));
    page.0
}
