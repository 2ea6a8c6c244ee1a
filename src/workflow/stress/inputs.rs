//! Makes the inputs that `stress` tries. The runs are numbered, and the input of a run depends only
//! on the seed and that number, unless the reference has exceeded its limits on an earlier one.

use parking_lot::Mutex;

use crate::input_format::{InputSize, Random};
use crate::judge::{
    Author, Job, PreparedProblem, Runner, compile_jury_program, jury_limits, run_generator,
};
use crate::model::{Data, Error, Limits, Result};
use crate::problem::{DeclaredInputFormat, Generator};
use crate::program::Program;
use crate::submission::names::ProblemNames;

pub struct InputSource<'a> {
    job: &'a Job,
    method: Method<'a>,
    seed: u64,
    /// It gives the size to draw in each run.
    sizes: fn(u64, &mut Random) -> InputSize,
    /// The largest size to draw. It is lowered whenever an input is too large for the reference.
    max_size: Mutex<InputSize>,
}

enum Method<'a> {
    Draw(&'a DeclaredInputFormat),
    Generate { generator: &'a Generator, program: Box<Program>, limits: Limits },
}

impl<'a> InputSource<'a> {
    /// A generator is used if the problem has one, and otherwise the input format.
    pub fn new(job: &'a Job, problem: &'a PreparedProblem, seed: u64) -> Result<Self> {
        let definition = problem.definition();
        let method = match (&definition.generator, &definition.input_format) {
            (Some(generator), _) => {
                let no_names = &ProblemNames::default();
                let unreadable = problem.unreadable_folders();
                let (_, program) = compile_jury_program(
                    job,
                    "generator",
                    &generator.source,
                    no_names,
                    unreadable,
                )?;
                Method::Generate {
                    generator,
                    program: program.into(),
                    limits: jury_limits(definition),
                }
            }
            (None, Some(format)) => Method::Draw(format),
            (None, None) => {
                return Err(Error::invalid("there is nothing to make inputs with")
                    .help("add --input-format 'n:1..50; a[n]:1..1e9' or --generator 'gen.py {seed}', or those keys to the problem"));
            }
        };
        Ok(Self::with_method(job, method, seed))
    }

    /// Returns a source that draws from `format`, with `sizes` to give the size for each run.
    pub fn drawing(
        job: &'a Job,
        format: &'a DeclaredInputFormat,
        seed: u64,
        sizes: fn(u64, &mut Random) -> InputSize,
    ) -> Self {
        Self { sizes, ..Self::with_method(job, Method::Draw(format), seed) }
    }

    fn with_method(job: &'a Job, method: Method<'a>, seed: u64) -> Self {
        Self { job, method, seed, sizes: InputSize::for_run, max_size: InputSize::LARGEST.into() }
    }

    /// Returns whether the inputs are drawn from the input format, and so are known to match it.
    pub fn is_drawn(&self) -> bool {
        matches!(self.method, Method::Draw(_))
    }

    /// Returns the input for run number `run`. Each thread passes its own `runner`, which starts as
    /// `None` and keeps the generator's sandbox open between calls.
    pub fn make<'b>(&'b self, run: usize, runner: &mut Option<Runner<'b>>) -> Result<Data> {
        match &self.method {
            Method::Draw(format) => {
                let random = &mut Random::new(self.seed, run as u64);
                Ok(format.draw(self.size_for(run, random), random)?.into_bytes().into())
            }
            Method::Generate { generator, program, limits } => {
                let runner = runner
                    .get_or_insert_with(|| Runner::new(self.job, program, *limits, Author::Jury));
                run_generator(runner, generator, self.seed.wrapping_add(run as u64))
            }
        }
    }

    /// Returns another input for run number `run`, after a validator has rejected this many. A
    /// generator has no other.
    pub fn draw_again(&self, run: usize, rejections: usize) -> Result<Option<Data>> {
        let Method::Draw(format) = &self.method else { return Ok(None) };
        let size = self.size_for(run, &mut Random::new(self.seed, run as u64));
        // No search has so many runs that their streams reach these.
        let random = &mut Random::new(self.seed, ((rejections as u64) << 48) + run as u64);
        Ok(Some(format.draw(size.after_rejections(rejections), random)?.into_bytes().into()))
    }

    fn size_for(&self, run: usize, random: &mut Random) -> InputSize {
        let size = (self.sizes)(run as u64, random);
        let max = *self.max_size.lock();
        InputSize {
            counts: size.counts.min(max.counts),
            values: size.values.min(max.values),
            ..size
        }
    }

    /// Makes all later inputs smaller than that of run number `run`.
    pub fn stay_below(&self, run: usize) {
        let size = self.size_for(run, &mut Random::new(self.seed, run as u64));
        let mut max = self.max_size.lock();
        // If the input had only a few elements, it must be its large values that took so long.
        if size.values > 1000 && size.counts < 8 {
            max.values = max.values.min(1000);
        } else {
            let fewer = if size.counts > 64 { size.counts / 4 } else { size.counts * 2 / 3 };
            max.counts = max.counts.min(fewer.max(2));
        }
    }
}
