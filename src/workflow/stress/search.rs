//! Tries one input after another, on all cores, until the submission fails on one.
//!
//! If several runs fail, the one with the lowest number counts. So a search with the same seed finds
//! the same input with any number of threads.

use std::time::{Duration, Instant};

use super::inputs::InputSource;
use super::tester::{Counterexample, InputOutcome, Tester};
use crate::judge::{Job, PreparedProblem, Runner};
use crate::model::{Data, Error, Result, printable, truncated};
use crate::program::Program;

/// Where the search starts, and when it gives up. At least one of the two limits must be set.
#[derive(Clone, Copy)]
pub struct SearchBudget {
    pub seed: u64,
    pub runs: Option<usize>,
    pub time: Option<Duration>,
}

/// `Stressed` describes these fields.
#[derive(Default)]
pub struct Searched {
    pub runs: usize,
    pub largest: u64,
    pub skipped: usize,
    pub skip_reason: String,
    pub found: Option<Counterexample>,
}

/// Unless `skips_invalid` is set, an invalid input is a fault of the generator.
pub fn search<'a>(
    job: &'a Job,
    problem: &'a PreparedProblem,
    submission: &'a Program,
    inputs: &'a InputSource<'a>,
    skips_invalid: bool,
    budget: SearchBudget,
) -> Result<Searched> {
    let started = Instant::now();
    let new_state = || (Tester::new(job, problem, submission), None);
    // This returns `None` once the time is up.
    let try_run = |(tester, generator): &mut (Tester, Option<Runner<'a>>), run: usize| {
        if run > 0 && budget.time.is_some_and(|time| started.elapsed() > time) {
            return Ok(None);
        }
        let input = inputs.make(run, generator)?;
        let outcome = tester.try_input(&input, inputs.is_drawn())?;
        match &outcome {
            InputOutcome::JudgeError(cause) => return Err(fault_on(&input, cause)),
            InputOutcome::Invalid(reason) if !skips_invalid => {
                return Err(fault_on(
                    &input,
                    &format!("the generator made an invalid input: {reason}"),
                ));
            }
            InputOutcome::TooLargeForReference => inputs.stay_below(run),
            _ => {}
        }
        Ok(Some(outcome))
    };
    let is_last =
        |outcome: &Option<InputOutcome>| matches!(outcome, None | Some(InputOutcome::Failed(_)));
    let max_runs = budget.runs.unwrap_or(usize::MAX).min(usize::MAX / 2);
    let outcomes = job.parallel_map(max_runs, new_state, try_run, is_last)?;

    let skip_reason = "the reference passed its limits".to_owned();
    let mut searched = Searched { skip_reason, ..Searched::default() };
    for outcome in outcomes.into_iter().flatten() {
        match outcome {
            InputOutcome::Passed(size) => {
                searched.runs += 1;
                searched.largest = searched.largest.max(size);
            }
            InputOutcome::Failed(found) => {
                searched.runs += 1;
                searched.found = Some(*found);
            }
            InputOutcome::Invalid(reason) => {
                searched.skipped += 1;
                searched.skip_reason = reason;
            }
            InputOutcome::TooLargeForReference | InputOutcome::JudgeError(_) => {
                searched.skipped += 1
            }
        }
    }
    if searched.runs == 0 {
        return Err(Error::fault(format!("no input could be tried: {}", searched.skip_reason)));
    }
    Ok(searched)
}

fn fault_on(input: &Data, cause: &str) -> Error {
    let start = printable(input.head(400).unwrap_or_default().trim_ascii_end());
    Error::fault(format!("{cause}\nthe input was `{}`", truncated(&start, 200)))
}
