//! Applies `--interactor`, which `run` and `stress` take.

use super::arguments::common::Overrides;
use super::user_files::named_program;
use crate::model::{Event, EventSink, Result};
use crate::problem::{Problem, apply_interactor_flag};

/// `flag` is the value of `--interactor`, and `overrides` must have been applied already.
pub fn with_interactor(
    mut problem: Problem,
    flag: Option<&str>,
    overrides: &Overrides,
    events: &EventSink,
) -> Result<Problem> {
    let Some(value) = flag else { return Ok(problem) };
    let has_checker_flag = overrides.checker.is_some();
    let find_program = |file: &std::path::Path| named_program(file, None);
    if let Some(note) = apply_interactor_flag(&mut problem, value, has_checker_flag, find_program)?
    {
        events(Event::note(note));
    }
    Ok(problem)
}
