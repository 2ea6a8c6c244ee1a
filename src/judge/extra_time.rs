//! Keeps what a program does after its time limit from changing its verdict.

use super::runner::Runner;
use super::single_test::TestRun;
use crate::model::{Result, Verdict};
use crate::sandbox::StopReason;

/// Calls `run`, which may let an interactive program go on to twice the time limit.
///
/// An interactor's rejection comes before a `TLE`, and it may be for something that the program wrote
/// after the limit. In that case the test is judged by a second run, which has no extra time.
pub fn interact_with_extra_time(
    runner: &mut Runner,
    mut run: impl FnMut(&mut Runner) -> Result<TestRun>,
) -> Result<TestRun> {
    let with_extra_time = run(runner)?;
    let was_too_slow = with_extra_time.measurements().stopped_by == Some(StopReason::Cpu);
    if !was_too_slow || with_extra_time.verdict() == Verdict::TimeLimit {
        return Ok(with_extra_time);
    }
    runner.allow_extra_time(false);
    let without_extra_time = run(runner);
    runner.allow_extra_time(true);
    let mut test_run = without_extra_time?;
    if test_run.verdict() == Verdict::TimeLimit {
        // Only the first run shows how slow the program is.
        let measured = &mut test_run.run.facts.measured;
        measured.cpu = measured.cpu.max(with_extra_time.measurements().cpu);
    }
    Ok(test_run)
}
