//! Decides whether a run gets the data files that came with its program.

use super::runner::Runner;
use super::single_test::TestRun;
use super::stderr;
use crate::model::{Result, Verdict};
use crate::problem::NamedFiles;

/// Calls `run` without the program's data files, and again with them if that fails.
///
/// They are not given at first, because many programs read a leftover `input.txt` in preference to
/// stdin. For the same reason, the second run only counts if it does better, or if the first crashed
/// for lack of a file.
pub fn with_data_files_if_needed(
    runner: &mut Runner,
    mut run: impl FnMut(&mut Runner) -> Result<TestRun>,
) -> Result<TestRun> {
    let without_files = run(runner)?;
    if runner.program().data_files().is_empty() {
        return Ok(without_files);
    }
    let first = without_files.decide(&NamedFiles::default());
    if matches!(first.verdict, Verdict::Accepted | Verdict::JudgeError) {
        return Ok(without_files);
    }
    runner.give_data_files(true);
    let with_files = run(runner);
    runner.give_data_files(false);
    let with_files = with_files?;
    let second = with_files.decide(&NamedFiles::default());
    let lacked_a_file = first.verdict == Verdict::RuntimeError
        && stderr::mentions_missing_file(&without_files.measurements().stderr);
    let is_better = second.verdict == Verdict::Accepted || second.fraction > first.fraction;
    let is_unknown = second.verdict == Verdict::JudgeError;
    Ok(if is_better || is_unknown || lacked_a_file { with_files } else { without_files })
}
