//! Makes a failing input as small as possible, while it stays valid and gets the same verdict.

use std::time::{Duration, Instant};

use super::inputs::InputSource;
use super::tester::{Counterexample, InputOutcome, Tester};
use super::text;
use crate::model::{Context, Data, Error, Result};

const TIME_BUDGET: Duration = Duration::from_secs(60);
/// If inputs cannot be cut, this many more are generated in the hope of a smaller one that fails.
const FURTHER_RUNS: usize = 200;

const OUT_OF_TIME: &str = "shrinking stopped after 60 s, so a smaller input may fail too";
const NO_VALIDATOR: &str = "this is the smallest failing input that the generator made; with no validator or input format, a cut \
                            one might be invalid, so none was cut";

/// Why shrinking stopped early.
enum Abort {
    OutOfTime,
    Error(Error),
}

impl From<Error> for Abort {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// Returns the smallest counterexample that was found, and why a smaller one may exist, if one may.
/// `next_run` is the number of the first run that the search did not use.
pub fn shrink(
    tester: &mut Tester,
    inputs: &InputSource,
    found: Counterexample,
    next_run: usize,
) -> Result<(Counterexample, Option<&'static str>)> {
    let problem = tester.problem();
    let definition = problem.definition();
    let has_validator = (0..definition.validators.len())
        .any(|index| problem.why_validator_is_skipped(index).is_none());
    let first = found.input.clone();
    let started = Instant::now();
    let mut shrinker = Shrinker { tester, best: found, started };

    let outcome = if let Some(declared) = &definition.input_format {
        let still_fails = &mut |input: &str| shrinker.try_input(input.into());
        declared.format.shrink(&first, &|| require_time_left(started), still_fails).map(|()| None)
    } else if has_validator {
        let first = first.head(u64::MAX).or_system_error(|| "cannot read the input")?;
        text::shrink(&first, &mut |input| shrinker.try_input(input.into())).map(|()| None)
    } else {
        shrinker.try_more_generated_inputs(inputs, next_run).map(|()| Some(NO_VALIDATOR))
    };
    match outcome {
        Ok(caveat) => Ok((shrinker.best, caveat)),
        Err(Abort::OutOfTime) => Ok((shrinker.best, Some(OUT_OF_TIME))),
        Err(Abort::Error(error)) => Err(error),
    }
}

fn require_time_left(started: Instant) -> Result<(), Abort> {
    if started.elapsed() > TIME_BUDGET { Err(Abort::OutOfTime) } else { Ok(()) }
}

struct Shrinker<'a, 'b> {
    tester: &'a mut Tester<'b>,
    best: Counterexample,
    started: Instant,
}

impl Shrinker<'_, '_> {
    /// Returns whether `input` is valid and gets the same verdict. If so, it becomes the best.
    fn try_input(&mut self, input: Data) -> Result<bool, Abort> {
        require_time_left(self.started)?;
        let matches_format = self.tester.problem().definition().input_format.is_some();
        match self.tester.try_input(&input, matches_format)? {
            InputOutcome::Failed(found) if found.result.verdict == self.best.result.verdict => {
                self.best = *found;
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    fn try_more_generated_inputs(
        &mut self,
        inputs: &InputSource,
        next_run: usize,
    ) -> Result<(), Abort> {
        let mut generator = None;
        for run in next_run..next_run + FURTHER_RUNS {
            if self.started.elapsed() > TIME_BUDGET / 4 {
                break;
            }
            let input = inputs.make(run, &mut generator)?;
            if input.size() < self.best.input.size() {
                self.try_input(input)?;
            }
        }
        Ok(())
    }
}
