//! Searches for an input on which a submission fails, and then shrinks that input.

mod inputs;
mod search;
mod shrink;
mod tester;
mod text;
pub(super) mod token_lines;

use crate::judge::{Job, PrepareOptions, prepare, select_and_compile};
use crate::model::{Activity, Event, ProgramSpec, Result};
use crate::problem::Problem;
pub(super) use inputs::InputSource;
pub use search::SearchBudget;
pub(super) use shrink::{ShrinkEnd, has_validator, shrink_input};
pub use tester::Counterexample;
use tester::Tester;
pub(super) use tester::{NewInput, make_test};

#[derive(Default)]
pub struct Stressed {
    pub seed: u64,
    /// How many inputs the submission was run on.
    pub runs: usize,
    /// The size in bytes of the largest input that it passed.
    pub largest: u64,
    /// It is set if the submission does not compile.
    pub compile_log: Option<String>,
    /// How many inputs were skipped, because they were invalid or too large for the reference.
    pub skipped: usize,
    /// Why one of those was skipped.
    pub skip_reason: String,
    pub finding: Option<Finding>,
}

pub struct Finding {
    pub smallest: Counterexample,
    /// The size in bytes of the failing input before it was shrunk.
    pub first_size: u64,
    /// Why a smaller failing input may exist, if one may.
    pub caveat: Option<&'static str>,
}

/// With a `group`, only inputs that may be in that group are tried.
pub fn stress(
    job: &Job,
    mut problem: Problem,
    group: Option<usize>,
    submission: &ProgramSpec,
    budget: SearchBudget,
) -> Result<Stressed> {
    problem.require_whole_programs("stress")?;
    if problem.needs_answers() {
        problem.require_reference("to compare with")?;
    }
    if let Some(group) = group {
        problem.restrict_new_inputs_to(group)?;
    }
    let options = PrepareOptions {
        derive_time_limit: true,
        build_reference: true,
        build_validators: true,
        ..Default::default()
    };
    let problem = prepare(job, problem, &options)?;
    if let Some(origin) = &problem.definition().time_limit_origin {
        job.emit(Event::note(origin));
    }
    let seed = budget.seed;
    let inputs = InputSource::new(job, &problem, seed)?;
    problem.require_programs(|_| true)?;
    let build = select_and_compile(job, &problem, submission)?.build;
    let Some(program) = &build.program else {
        let compile_log = Some(build.compilation.log_excerpt());
        return Ok(Stressed { seed, compile_log, ..Stressed::default() });
    };

    job.emit(Event::ActivityStarted { activity: Activity::Searching { seed } });
    let skips_invalid = inputs.is_drawn() || group.is_some();
    let searched = search::search(job, &problem, program, &inputs, skips_invalid, budget)?;
    let mut finding = None;
    if let Some(found) = searched.found {
        let first_size = found.input.size();
        job.emit(Event::ActivityStarted {
            activity: Activity::Shrinking { input_bytes: first_size },
        });
        let mut tester = Tester::new(job, &problem, program);
        let next_run = searched.runs + searched.skipped;
        let (mut smallest, caveat) = shrink::shrink(&mut tester, &inputs, found, next_run)?;
        tester.add_transcript(&mut smallest)?;
        finding = Some(Finding { smallest, first_size, caveat });
    }
    Ok(Stressed {
        seed,
        runs: searched.runs,
        largest: searched.largest,
        compile_log: None,
        skipped: searched.skipped,
        skip_reason: searched.skip_reason,
        finding,
    })
}
