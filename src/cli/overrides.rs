//! Applies the flags `--time`, `--memory`, `--checker` and `--reference` to a problem.

use super::arguments::Overrides;
use super::user_files::named_program;
use crate::model::{Error, Result};
use crate::problem::{Problem, builtin_solver, parse_checker};

/// Applies the flags for a command that judges by the problem's answers. With `--reference`, the
/// answers that another reference gave are discarded.
pub fn apply_for_judging(overrides: &Overrides, problem: Problem) -> Result<Problem> {
    let mut problem = apply(overrides, problem)?;
    if overrides.reference.is_some() {
        problem.forget_stored_answers();
    }
    Ok(problem)
}

/// Applies the flags and keeps the stored answers, which `generate` and `verify` compare with the
/// reference's.
pub fn apply(overrides: &Overrides, mut problem: Problem) -> Result<Problem> {
    if let Some(time) = overrides.time {
        problem.limits.set_time(time);
        problem.reference_limits.set_time(time.max(problem.reference_limits.time));
        problem.time_limit_rule = None;
    }
    if let Some(memory) = overrides.memory {
        problem.limits.memory = memory;
        problem.reference_limits.memory = memory.max(problem.reference_limits.memory);
    }
    if let Some(checker) = &overrides.checker {
        if problem.passes > 1 && problem.interactor.is_none() {
            let message = "--checker cannot take the place of one that leads several passes";
            return Err(Error::invalid(message));
        }
        problem.checker =
            parse_checker(checker, |file| named_program(file, None), &mut problem.warnings)?;
    }
    if let Some(reference) = &overrides.reference {
        let builtin_id = reference.to_str().and_then(|name| name.strip_prefix("builtin:"));
        problem.reference = Some(match builtin_id {
            Some(id) => builtin_solver(id)?,
            None => named_program(reference, None)?,
        });
    }
    Ok(problem)
}
