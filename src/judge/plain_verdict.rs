//! Decides the verdict of a run that belongs to no test.

use super::job::Job;
use super::runner::{FinishedRun, RunInput, Runner};
use super::sanity_checks::require_working_runtime;
use super::verdict::{OutputStatus, TestFacts, decide};
use crate::model::{Error, Judgement, Limits, Result, Verdict};
use crate::sandbox::LimitKind;

/// Returns the verdict of `run`, which is never a judge error. As in a problem's test, a failure that
/// the machine caused does not count. Here it is a system error. `input` is what the run was given,
/// if it can be repeated.
pub fn decide_plainly(
    job: &Job,
    runner: &mut Runner,
    input: Option<&RunInput>,
    run: &mut FinishedRun,
    output_status: &OutputStatus,
) -> Result<Judgement> {
    let judge = |run: &FinishedRun| {
        decide(TestFacts { run: &run.facts, output_status, pass: None, input_file: None })
    };
    if !matches!(judge(run).verdict, Verdict::Accepted | Verdict::JudgeError) {
        runner.program().require_files()?;
        record_machine_limit(runner, input, run)?;
    }
    let judgement = judge(run);
    match judgement.verdict {
        Verdict::JudgeError => return Err(Error::system(judgement.message)),
        // The limits of this run are the contestant's choice, and may be too low for any program.
        Verdict::RuntimeError => require_working_runtime(job, runner.program(), Limits::default())?,
        _ => {}
    }
    Ok(judgement)
}

/// If the machine has limits that could explain why `run` failed, repeats it while watching for
/// them, and records in `run` the one that is to blame.
fn record_machine_limit(
    runner: &mut Runner,
    input: Option<&RunInput>,
    run: &mut FinishedRun,
) -> Result<()> {
    let limits = run.facts.limits;
    let measured = &mut run.facts.measured;
    let mut suspects = runner.suspect_limits(&limits)?;
    // A stack that is too small can only cause a crash, and no limit makes a program use more memory.
    suspects.retain(|limit| limit.kind != LimitKind::Stack || measured.crashed());
    if suspects.is_empty() || measured.memory > limits.memory {
        return Ok(());
    }
    let mut watched = None;
    if let Some(input) = input.filter(|_| measured.is_traced) {
        runner.watch_machine_limits(true);
        let second_run = runner.run(input);
        runner.watch_machine_limits(false);
        watched = Some(second_run?.facts.measured);
    }
    measured.hit_limit = measured.limit_to_blame(watched.as_ref(), &suspects, &limits);
    Ok(())
}
