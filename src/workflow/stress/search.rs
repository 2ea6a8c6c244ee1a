//! Tries one input after another, on all cores. The input of each run depends only on the seed,
//! and the earliest failure wins, so a search repeats at any number of jobs, unless the reference
//! passes its limits.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::{Attempt, Counterexample, Effort, Tester, fault_on};
use crate::input_format::{InputSize, Random};
use crate::judge::{Jury, Runner, generate};
use crate::model::{Data, Error, Result};
use crate::problem::{DeclaredInputFormat, Generator};
use crate::program::Program;

/// Where the inputs come from.
pub struct Inputs<'a> {
    jury: &'a Jury<'a>,
    origin: Origin<'a>,
    seed: u64,
    /// Lowered whenever an input is too much for the reference.
    ceiling: Mutex<InputSize>,
}

enum Origin<'a> {
    Drawn(&'a DeclaredInputFormat),
    Generated(&'a Generator, Box<Program>),
}

impl<'a> Inputs<'a> {
    pub fn new(jury: &'a Jury<'a>, seed: u64) -> Result<Self> {
        let origin = match (&jury.problem.generator, &jury.problem.input_format) {
            (Some(generator), _) => {
                Origin::Generated(generator, jury.build_own("generator", &generator.source)?.into())
            }
            (None, Some(declaration)) => Origin::Drawn(declaration),
            (None, None) => {
                return Err(Error::invalid("there is nothing to make inputs with")
                    .help("add --input-format 'n:1..50; a[n]:1..1e9' or --generator 'gen.py {seed}', or those keys to the problem"));
            }
        };
        Ok(Self {
            jury,
            origin,
            seed,
            ceiling: InputSize { counts: InputSize::ANY, values: InputSize::ANY, highest: true }
                .into(),
        })
    }

    pub fn are_drawn(&self) -> bool {
        matches!(self.origin, Origin::Drawn(_))
    }

    fn size(&self, run: usize, random: &mut Random) -> InputSize {
        let (size, ceiling) = (
            InputSize::for_run(run as u64, random),
            *self.ceiling.lock().unwrap_or_else(PoisonError::into_inner),
        );
        InputSize {
            counts: size.counts.min(ceiling.counts),
            values: size.values.min(ceiling.values),
            ..size
        }
    }

    /// `runner` is the caller's place to keep the generator between runs.
    pub fn make<'b>(&'b self, run: usize, runner: &mut Option<Runner<'b>>) -> Result<Data> {
        match &self.origin {
            Origin::Drawn(declaration) => {
                let random = &mut Random::new(self.seed, run as u64);
                Ok(declaration.draw(self.size(run, random), random)?.into_bytes().into())
            }
            Origin::Generated(generator, program) => {
                let runner = runner.get_or_insert_with(|| {
                    Runner::new(self.jury.judge, program, self.jury.delegate_limits(), true)
                });
                generate(runner, generator, self.seed.wrapping_add(run as u64))
            }
        }
    }

    /// Few counts mean that it was the values that were too large.
    fn stay_below(&self, run: usize) {
        let size = self.size(run, &mut Random::new(self.seed, run as u64));
        let mut ceiling = self.ceiling.lock().unwrap_or_else(PoisonError::into_inner);
        if size.values > 1000 && size.counts < 8 {
            ceiling.values = ceiling.values.min(1000);
        } else {
            let lower = if size.counts > 64 { size.counts / 4 } else { size.counts * 2 / 3 };
            ceiling.counts = ceiling.counts.min(lower.max(2));
        }
    }
}

pub struct Searched {
    pub runs: usize,
    pub largest: u64,
    pub passed_over: usize,
    pub obstacle: String,
    pub found: Option<Counterexample>,
}

pub fn search<'a>(
    jury: &'a Jury<'a>,
    program: &'a Program,
    inputs: &'a Inputs<'a>,
    effort: Effort,
) -> Result<Searched> {
    let (started, count) = (Instant::now(), effort.runs.unwrap_or(usize::MAX / 2));
    let prepare = || {
        let (juror, runner) = jury.bench(program, jury.judge.is_crowded(count));
        (Tester { juror, runner }, None)
    };
    let attempt = |(tester, generator): &mut (Tester, Option<Runner<'a>>), run: usize| {
        if run > 0 && effort.time.is_some_and(|time| started.elapsed() > time) {
            return Ok(None);
        }
        let input = inputs.make(run, generator)?;
        match tester.attempt(&input, inputs.are_drawn())? {
            Attempt::Broken(cause) => Err(fault_on(&input, &cause)),
            Attempt::Invalid(cause) if !inputs.are_drawn() => {
                Err(fault_on(&input, &format!("the generator made an invalid input: {cause}")))
            }
            Attempt::TooHard => {
                inputs.stay_below(run);
                Ok(Some(Attempt::TooHard))
            }
            attempt => Ok(Some(attempt)),
        }
    };
    let attempts = jury.judge.share_numbers(count, prepare, attempt, |attempt| {
        matches!(attempt, None | Some(Attempt::Failed(_)))
    })?;
    let obstacle = "the reference passed its limits".to_owned();
    let mut searched = Searched { runs: 0, largest: 0, passed_over: 0, obstacle, found: None };
    for attempt in attempts.into_iter().flatten() {
        match attempt {
            Attempt::Passed(size) => {
                (searched.runs, searched.largest) = (searched.runs + 1, searched.largest.max(size))
            }
            Attempt::Failed(found) => {
                (searched.runs, searched.found) = (searched.runs + 1, Some(*found))
            }
            Attempt::Invalid(cause) => {
                (searched.passed_over, searched.obstacle) = (searched.passed_over + 1, cause)
            }
            Attempt::TooHard | Attempt::Broken(_) => searched.passed_over += 1,
        }
    }
    if searched.runs == 0 {
        Err(Error::fault(format!("no input could be tried: {}", searched.obstacle)))
    } else {
        Ok(searched)
    }
}
