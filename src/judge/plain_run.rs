//! Judges one run of a program that belongs to no problem.

use super::job::Job;
use super::plain_verdict::decide_plainly;
use super::runner::{RunInput, Runner};
use super::verdict::OutputStatus;
use crate::model::utf8::without_split_end;
use crate::model::{Context, Judgement, Result, Usage};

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
    let judgement = decide_plainly(job, runner, Some(input), &mut run, &output_status)?;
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
