//! Gives a checker program the kinds of malformed output that contestants will give it.

use std::collections::HashSet;

use super::findings::Verified;
use crate::judge::{Job, JuryKeys, PreparedProblem, RunRecords, TestWorker};
use crate::model::{Context, Data, Result, Verdict, is_blank};

const GARBAGE: &[u8] = b"garbage -99999999999999999999999 1e999 nan \xff\x00\x1b %s\n";
/// The outputs are tried on at most this many tests, spread evenly over the problem.
const MAX_PROBED_TESTS: usize = 3;

/// Returns wrong outputs for a test, each with the name of its kind. A kind is left out if it would
/// be the same as the answer or as an empty output.
fn malformed_outputs(answer: &[u8]) -> Vec<(&'static str, Data)> {
    let answer = answer.trim_ascii_end();
    let last_blank = answer.iter().rposition(|&byte| is_blank(byte)).unwrap_or(0);
    let without_last_token = answer[..last_blank].trim_ascii_end();
    let mut outputs = Vec::new();
    if !answer.is_empty() {
        outputs.push(("empty", "".into()));
    }
    outputs.push(("garbage", GARBAGE.to_vec().into()));
    if !without_last_token.is_empty() {
        outputs.push(("truncated", [without_last_token, b"\n"].concat().into()));
    }
    outputs.push(("overlong", [answer, b"\n", &b"1 ".repeat(100_000), b"\n"].concat().into()));
    outputs
}

/// It is an error if the checker fails on one of the outputs, and a warning if it accepts one. Each
/// kind of output is reported once at most.
pub fn check(
    job: &Job,
    problem: &PreparedProblem,
    records: &RunRecords,
    verified: &mut Verified,
) -> Result<()> {
    let definition = problem.definition();
    // In an interactive problem, the checker reads what the interactor wrote, and never a
    // contestant's output.
    if definition.checker.programs().is_empty() || !definition.is_batch() {
        return Ok(());
    }
    let mut worker = TestWorker::new(job, problem);
    let keys = JuryKeys::of_checker(job, problem)?;
    let mut reported = HashSet::new();
    let step = problem.tests().len().div_ceil(MAX_PROBED_TESTS).max(1);
    for test in problem.tests().iter().step_by(step) {
        let Some(answer) = test.answer.data() else { continue };
        let answer = answer.head(u64::MAX).or_system_error(|| "cannot read an answer")?;
        let name = &test.name;
        for (kind, output) in malformed_outputs(&answer) {
            if reported.contains(kind) {
                continue;
            }
            let run = || {
                let checked = worker.check(test.case()?, &output)?;
                Ok((checked.verdict, checked.message))
            };
            let key = keys.for_test(test, kind)?;
            let (verdict, message) =
                records.reuse_or_run(key, run, |(verdict, _)| verdict.is_final())?;
            match verdict {
                Verdict::JudgeError => {
                    verified.errors.push(format!("on {kind} output for test {name}, {message}"));
                }
                Verdict::Accepted => {
                    verified
                        .warnings
                        .push(format!("the checker accepts {kind} output for test {name}"));
                }
                _ => continue,
            }
            reported.insert(kind);
        }
    }
    Ok(())
}
