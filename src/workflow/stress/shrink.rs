//! Makes a failing input as small as it can be while it is valid and fails in the same way.

use std::time::{Duration, Instant};

use super::search::Inputs;
use super::{Attempt, Counterexample, Tester, text};
use crate::model::{Context, Data, Error, Result};

const PATIENCE: Duration = Duration::from_secs(60);
/// How many more of a generator's inputs are looked at, when none may be cut.
const FURTHER_RUNS: usize = 200;

const OUT_OF_TIME: &str = "shrinking stopped after 60 s, so a smaller input may fail too";
const NO_VALIDATOR: &str = "this is the smallest failing input that the generator made; with no validator or input format, a cut \
                            one might be invalid, so none was cut";

enum Halt {
    OutOfTime,
    Error(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// Also says why the result may not be minimal. `next_run` is the first that the search did not use.
pub fn shrink(
    tester: &mut Tester,
    inputs: &Inputs,
    mut best: Counterexample,
    next_run: usize,
) -> Result<(Counterexample, Option<&'static str>)> {
    let (problem, started, verdict) = (tester.juror.problem(), Instant::now(), best.result.verdict);
    let mut validators = 0..problem.validators.len();
    let validator = validators.find(|&index| tester.juror.jury.obstacle(index).is_none());
    let (first, mut smallest_size) =
        (best.input.head(u64::MAX).or_system_error(|| "cannot read the input")?, best.input.size());
    let mut still_fails = |input: Data| -> Result<bool, Halt> {
        if started.elapsed() > PATIENCE {
            return Err(Halt::OutOfTime);
        }
        let Attempt::Failed(found) = tester.attempt(&input, problem.input_format.is_some())? else {
            return Ok(false);
        };
        let is_alike = found.result.verdict == verdict;
        if is_alike {
            best = *found;
        }
        Ok(is_alike)
    };
    let ended = match (&problem.input_format, validator) {
        (Some(declaration), _) => {
            declaration.format.shrink(&first, &mut |input| still_fails(input.into())).map(|()| None)
        }
        (None, Some(_)) => {
            text::shrink(&first, &mut |input| still_fails(input.into())).map(|()| None)
        }
        (None, None) => {
            let mut generator = None;
            let look = |run: usize| -> Result<(), Halt> {
                let input = inputs.make(run, &mut generator)?;
                let size = input.size();
                if size < smallest_size && still_fails(input)? {
                    smallest_size = size;
                }
                Ok(())
            };
            match (next_run..next_run + FURTHER_RUNS)
                .take_while(|_| started.elapsed() < PATIENCE / 4)
                .try_for_each(look)
            {
                Err(Halt::Error(error)) => Err(error.into()),
                _ => Ok(Some(NO_VALIDATOR)),
            }
        }
    };
    match ended {
        Ok(caveat) => Ok((best, caveat)),
        Err(Halt::OutOfTime) => Ok((best, Some(OUT_OF_TIME))),
        Err(Halt::Error(error)) => Err(error),
    }
}
