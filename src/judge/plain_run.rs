//! Judges one run of a program that belongs to no problem.

use super::job::Job;
use super::runner::{FinishedRun, RunInput, Runner};
use super::sanity_checks::require_working_runtime;
use super::verdict::{OutputStatus, TestFacts, decide};
use crate::model::utf8::without_split_end;
use crate::model::{Context, Error, Judgement, Limits, Result, Usage, Verdict};
use crate::sandbox::LimitKind;

pub struct PlainRun {
    /// Its verdict is never a judge error.
    pub judgement: Judgement,
    pub usage: Usage,
    /// It is false if the kernel refused the executable.
    pub was_started: bool,
    /// The whole output is held in memory, so the runner should have a small output limit.
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// Runs a contestant's program on `input`, and lets `check` judge its output if there is anything to
/// check. As in a problem's test, a failure that the machine caused does not count. Here it is a
/// system error.
pub fn run_plainly(
    job: &Job,
    runner: &mut Runner,
    input: &RunInput,
    check: impl Fn(&[u8]) -> Option<Judgement>,
) -> Result<PlainRun> {
    let mut run = runner.run(input)?;
    let mut stdout = run.output.head(u64::MAX).or_system_error(|| "cannot read the output")?;
    let output_status = check(&stdout).map_or(OutputStatus::NotChecked, OutputStatus::Checked);
    let judge = |run: &FinishedRun| {
        let output_status = &output_status;
        decide(TestFacts { run: &run.facts, output_status, pass: None, input_file: None })
    };
    if !matches!(judge(&run).verdict, Verdict::Accepted | Verdict::JudgeError) {
        runner.program().require_files()?;
        record_machine_limit(runner, input, &mut run)?;
    }
    let judgement = judge(&run);
    match judgement.verdict {
        Verdict::JudgeError => return Err(Error::system(judgement.message)),
        // The limits of this run are the contestant's choice, and may be too low for any program.
        Verdict::RuntimeError => require_working_runtime(job, runner.program(), Limits::default())?,
        _ => {}
    }
    let measured = run.facts.measured;
    let mut stderr = measured.stderr.text();
    // Stopping a program cuts both of its streams, wherever it had got to.
    if measured.stopped_by.or(measured.overflowed).is_some() {
        stdout.truncate(without_split_end(&stdout).len());
        stderr.truncate(without_split_end(&stderr).len());
    }
    let was_started = measured.exec_error.is_none();
    Ok(PlainRun { judgement, usage: measured.usage(), was_started, stdout, stderr })
}

/// If the machine has limits that could explain why `run` failed, repeats it while watching for
/// them, and records in `run` the one that is to blame.
fn record_machine_limit(
    runner: &mut Runner,
    input: &RunInput,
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
    if measured.is_traced {
        runner.watch_machine_limits(true);
        let second_run = runner.run(input);
        runner.watch_machine_limits(false);
        watched = Some(second_run?.facts.measured);
    }
    measured.hit_limit = measured.limit_to_blame(watched.as_ref(), &suspects, &limits);
    Ok(())
}
