//! Tries one input after another, on all cores, until the submission fails on one.
//!
//! If several runs fail, the one with the lowest number counts. So a search with the same seed finds
//! the same input with any number of threads.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::inputs::InputSource;
use super::tester::{Counterexample, InputOutcome, Tester};
use crate::judge::{Job, PreparedProblem, Runner};
use crate::model::{Data, Error, Result, printable, truncated};
use crate::program::Program;

/// A run is skipped if a validator rejects this many inputs that are drawn for it.
const MAX_DRAWS_PER_RUN: usize = 30;
/// The search ends once this many runs have been skipped so, unless some drawn input has been valid.
const MAX_RUNS_WITHOUT_VALID_INPUT: usize = 30;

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
    let is_time_up = || budget.time.is_some_and(|time| started.elapsed() > time);
    let has_valid_input = AtomicBool::new(!inputs.is_drawn());
    let invalid_runs = AtomicUsize::new(0);
    // This returns `None` once the search should give up.
    let try_run = |(tester, generator): &mut (Tester, Option<Runner<'a>>), run: usize| {
        let is_hopeless = invalid_runs.load(Ordering::Relaxed) >= MAX_RUNS_WITHOUT_VALID_INPUT
            && !has_valid_input.load(Ordering::Relaxed);
        if run > 0 && (is_time_up() || is_hopeless) {
            return Ok(None);
        }
        let mut input = inputs.make(run, generator)?;
        let mut outcome = tester.try_input(&input, inputs.is_drawn())?;
        for rejections in 1..MAX_DRAWS_PER_RUN {
            if !matches!(outcome, InputOutcome::Invalid(_)) || (run > 0 && is_time_up()) {
                break;
            }
            let Some(another) = inputs.draw_again(run, rejections)? else { break };
            input = another;
            outcome = tester.try_input(&input, true)?;
        }
        match outcome {
            InputOutcome::Invalid(_) => _ = invalid_runs.fetch_add(1, Ordering::Relaxed),
            _ => has_valid_input.store(true, Ordering::Relaxed),
        }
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
