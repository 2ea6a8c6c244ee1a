//! Makes a failing input as small as possible, while it stays valid and gets the same verdict.

use std::time::{Duration, Instant};

use super::inputs::InputSource;
use super::tester::{Counterexample, InputOutcome, Tester};
use super::text;
use crate::judge::PreparedProblem;
use crate::model::{Context, Data, Error, Result, Verdict};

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

/// How shrinking ended.
#[derive(Clone, Copy, PartialEq)]
pub enum ShrinkEnd {
    Finished,
    OutOfTime,
    /// Nothing was tried, because nothing can tell whether a changed input is valid.
    NoValidation,
}

/// Returns whether the problem has a validator program that runs on this machine.
pub fn has_validator(problem: &PreparedProblem) -> bool {
    let mut validators = 0..problem.definition().validators.len();
    validators.any(|index| problem.why_validator_is_skipped(index).is_none())
}

/// Offers ever smaller versions of `first` to `still_fails`, which must keep the last that it accepts.
/// They match the input format if there is one, but no validator program has seen them.
pub fn shrink_input(
    problem: &PreparedProblem,
    first: &Data,
    deadline: Instant,
    still_fails: &mut dyn FnMut(Data) -> Result<bool>,
) -> Result<ShrinkEnd> {
    let require_time_left =
        || if Instant::now() > deadline { Err(Abort::OutOfTime) } else { Ok(()) };
    let mut try_input = |input: Data| -> Result<bool, Abort> {
        require_time_left()?;
        Ok(still_fails(input)?)
    };
    let outcome = if let Some(declared) = &problem.definition().input_format {
        declared.format.shrink(first, &require_time_left, &mut |input| try_input(input.into()))
    } else if has_validator(problem) {
        let first = first.head(u64::MAX).or_system_error(|| "cannot read the input")?;
        text::shrink(&first, &mut |input| try_input(input.into()))
    } else {
        return Ok(ShrinkEnd::NoValidation);
    };
    match outcome {
        Ok(()) => Ok(ShrinkEnd::Finished),
        Err(Abort::OutOfTime) => Ok(ShrinkEnd::OutOfTime),
        Err(Abort::Error(error)) => Err(error),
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
    let first = found.input.clone();
    let deadline = Instant::now() + TIME_BUDGET;
    let mut shrinker = Shrinker { tester, best: found };
    let caveat =
        match shrink_input(problem, &first, deadline, &mut |input| shrinker.try_input(input))? {
            ShrinkEnd::Finished => None,
            ShrinkEnd::OutOfTime => Some(OUT_OF_TIME),
            ShrinkEnd::NoValidation => {
                shrinker.try_more_generated_inputs(inputs, next_run)?;
                Some(NO_VALIDATOR)
            }
        };
    Ok((shrinker.best, caveat))
}

/// Returns the verdict, and in a debug build the kind of the finding.
fn way_of_failing(found: &Counterexample) -> (Verdict, Option<&str>) {
    let finding = found.result.failure.as_ref().and_then(|failure| failure.finding.as_ref());
    (found.result.verdict, finding.map(|finding| finding.kind.as_str()))
}

struct Shrinker<'a, 'b> {
    tester: &'a mut Tester<'b>,
    best: Counterexample,
}

impl Shrinker<'_, '_> {
    /// Returns whether `input` is valid and fails in the same way. If so, it becomes the best.
    fn try_input(&mut self, input: Data) -> Result<bool> {
        let matches_format = self.tester.problem().definition().input_format.is_some();
        match self.tester.try_input(&input, matches_format)? {
            InputOutcome::Failed(found) if way_of_failing(&found) == way_of_failing(&self.best) => {
                self.best = *found;
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    fn try_more_generated_inputs(&mut self, inputs: &InputSource, next_run: usize) -> Result<()> {
        let started = Instant::now();
        let mut generator = None;
        for run in next_run..next_run + FURTHER_RUNS {
            if started.elapsed() > TIME_BUDGET / 4 {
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
