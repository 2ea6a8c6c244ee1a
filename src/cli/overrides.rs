//! Applies the flags that override a problem, such as `--time` and `--checker`.

use std::sync::Arc;

use super::arguments::common::Overrides;
use super::user_files::named_program;
use crate::model::{BuildRules, Error, Result};
use crate::problem::{NamedFiles, Problem, builtin_solver, parse_checker};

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
    if let Some(name) = &overrides.io {
        if problem.interactor.is_some() {
            return Err(Error::invalid("--io cannot be used with an interactive problem"));
        }
        problem.io =
            NamedFiles { input: Some(format!("{name}.in")), output: Some(format!("{name}.out")) };
    }
    if let Some(flags) = &overrides.flags {
        let words = shlex::split(flags)
            .ok_or_else(|| Error::invalid("--flags has a quote that is not closed"))?;
        Arc::make_mut(&mut problem.build_rules)
            .flags
            .insert(BuildRules::ANY_LANGUAGE.into(), words);
    }
    if overrides.encoding.is_some() {
        Arc::make_mut(&mut problem.build_rules).encoding = overrides.encoding;
    }
    Ok(problem)
}
