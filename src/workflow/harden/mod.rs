//! Searches for holes in a problem's tests. A hole is a program that passes every test, and yet fails
//! on a valid input.
//!
//! 1. `candidates.rs` lists the solutions or the submissions.
//! 2. `search.rs` judges them and their mutants on the tests (`suite.rs`), makes new inputs
//!    (`inputs.rs`, `pool.rs`), and runs the programs that passed on those (`trial.rs`). All of that
//!    goes on at once, and `schedule.rs` shares out the time. At the end, `retry.rs` runs the survivors
//!    on the inputs on which others have failed.
//! 3. `proof.rs` shrinks each failing input and runs it again.
//! 4. `cover.rs` chooses the inputs to save.

mod candidates;
mod cover;
mod derive;
mod findings;
mod inputs;
mod pool;
mod proof;
mod retry;
mod schedule;
mod search;
mod subject;
mod suite;
mod trial;

use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use findings::{Hardened, Hole};

use crate::judge::{Job, MissingAnswers, PrepareOptions, prepare};
use crate::model::{Activity, Diagnostic, Error, Event, Result};
use crate::problem::{DeclaredInputFormat, Problem, TestFilter};
use inputs::Inputs;

/// Shrinking may take this long even if the search has used all the time.
const MIN_SHRINKING_TIME: Duration = Duration::from_secs(5);
/// Choosing the inputs to save may take half as long as the search, or this long if that is more.
const MIN_CHOOSING_TIME: Duration = Duration::from_secs(30);

pub struct HardenOptions<'a> {
    /// Files, folders and downloads. If there are none, the problem's own solutions are used.
    pub submissions: &'a [PathBuf],
    pub seed: u64,
    /// The time counts from when the problem has been prepared.
    pub time: Duration,
    /// The index of the group that every new input must be fit for.
    pub group: Option<usize>,
    /// Whether the user has said where the inputs come from, so that no other source is used.
    pub has_named_source: bool,
    /// A format to draw new inputs from in place of the problem's own, which they must still match.
    pub given_format: Option<DeclaredInputFormat>,
    /// Whether to find the fewest inputs that close all the holes.
    pub chooses_tests: bool,
}

pub fn harden(job: &Job, problem: Problem, options: &HardenOptions) -> Result<Hardened> {
    problem.require_whole_programs("harden")?;
    if problem.needs_answers() {
        problem.require_reference("to compare with")?;
    }
    if options.given_format.is_none() {
        inputs::require_source(&problem)?;
    }
    let folders = options.submissions.iter().filter(|path| path.is_dir());
    let preparation = PrepareOptions {
        tests: Some(TestFilter::default()),
        derive_time_limit: true,
        missing_answers: MissingAnswers::Now,
        build_reference: true,
        build_validators: true,
        unreadable: folders.filter_map(|folder| folder.canonicalize().ok()).collect(),
        ..PrepareOptions::default()
    };
    let problem = prepare(job, problem, &preparation)?;
    if let Some(origin) = &problem.definition().time_limit_origin {
        job.emit(Event::note(origin));
    }
    problem.require_ready_to_judge()?;
    problem.require_programs(|_| true)?;
    // The problem's `random` tests have been drawn by now, so its input format can be changed.
    let mut replaced_format = None;
    let problem = &problem.with_rules_for_new_inputs(|definition| {
        if let Some(given) = &options.given_format {
            replaced_format = definition.input_format_for(options.group.as_slice())?;
            definition.input_format = Some(given.clone());
        }
        options.group.map_or(Ok(()), |group| definition.restrict_new_inputs_to(group))
    })?;
    let replaced_format = replaced_format.as_ref();
    let inputs = &Inputs::new(
        job,
        problem,
        options.seed,
        options.group,
        options.has_named_source,
        replaced_format,
    )?;
    let candidates = candidates::list(job, problem, options.submissions)?;

    job.emit(Event::ActivityStarted { activity: Activity::Hardening { seed: options.seed } });
    let deadline = Instant::now() + options.time;
    let quiet_job = &job.without_progress().expecting_builds(usize::MAX);
    let searched = search::search(quiet_job, inputs, &candidates, options.seed, options.time)?;
    let programs = searched.programs;
    let may_have_none_accepted =
        !options.submissions.is_empty() && programs.skipped < candidates.len();
    if programs.accepted + programs.not_reached == 0 && !may_have_none_accepted {
        return Err(Error::invalid("there is no accepted program to work on")
            .help("name a submission, or list an accepted solution in the problem"));
    }

    let deadline = deadline.max(Instant::now() + MIN_SHRINKING_TIME);
    let proofs = proof::prove_all(job, inputs, searched.failures, &searched.pool, deadline)?;
    if proofs.unconfirmed > 0 {
        let message = format!(
            "{} of the failures did not happen again, and are left out",
            proofs.unconfirmed
        );
        job.emit(Event::warning(Diagnostic::new(message)));
    }
    let mut closers = Vec::new();
    if options.chooses_tests {
        let deadline = Instant::now() + MIN_CHOOSING_TIME.max(options.time / 2);
        closers = cover::choose_inputs(job, problem, &proofs.confirmed, deadline)?;
    }
    let mut holes = Vec::new();
    for (index, proof) in proofs.confirmed.into_iter().enumerate() {
        holes.push(proof.into_hole(job, problem, closers.get(index).copied().flatten())?);
    }
    let inputs = searched.pool.counts();
    Ok(Hardened { seed: options.seed, programs, mutants: searched.mutants, inputs, holes })
}
