//! The flags by which `stress` and `harden` are told how to make inputs.

use std::path::Path;
use std::time::SystemTime;

use super::app::App;
use super::arguments::search::InputFlags;
use super::user_files::{named_data, named_program};
use crate::model::{Context, Result, Span};
use crate::problem::{DeclaredInputFormat, Generator, Problem};

/// The seed is short, so that it is easy to type again and fits any generator's integers.
pub fn new_seed() -> u64 {
    u64::from(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos()) % 1_000_000
}

/// Applies `--input-format` and `--generator`.
pub fn with_input_flags(app: &App, mut problem: Problem, flags: &InputFlags) -> Result<Problem> {
    if let Some(value) = &flags.input_format {
        let (origin, text) = match value.strip_prefix('@') {
            Some(file) => {
                let bytes = named_data(file.as_ref(), true)?.head(1 << 20);
                let bytes = bytes.or_invalid(|| format!("cannot read {file}"))?;
                (file, String::from_utf8_lossy(&bytes).into_owned())
            }
            None => ("--input-format", value.to_owned()),
        };
        let span = Span::new(Path::new(origin).into(), text.as_str().into(), 0..text.len());
        problem.input_format = Some(DeclaredInputFormat::parse(&text, span)?);
        problem.generator = None;
    }
    if let Some(line) = &flags.generator {
        problem.generator = Some(Generator::parse(line, |file| named_program(file, None))?);
    }
    if problem.generator.as_ref().is_some_and(|generator| !generator.uses_seed()) {
        app.note("the generator's command has no `{seed}`, so unless it seeds itself, every run is the same");
    }
    Ok(problem)
}
