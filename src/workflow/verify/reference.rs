//! Checks that the reference runs on every test and agrees with the answers.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::findings::Verified;
use super::run_times::ReferenceTimes;
use crate::judge::{Job, JuryKeys, PreparedProblem, RecordedOutput, Role, RunRecords, TestWorker};
use crate::model::{Digest, Error, Result, Stage};
use crate::problem::{Answer, Test};
use crate::workflow::generate::{Change, RefreshedAnswer, refresh_answer};

/// A run in which the reference agreed with a test's answer, or gave the test one. Any other run is
/// an error, which the machine or a judge error may have caused, so it is not recorded.
#[derive(Serialize, Deserialize)]
struct ReferenceRecord {
    cpu: Duration,
    new_answer: Option<RecordedOutput>,
}

/// Returns the tests, with the reference's answers filled in where they had none. It also returns
/// the reference's longest CPU time, divided by the time factor of its language.
pub fn check(
    job: &Job,
    problem: &PreparedProblem,
    records: &RunRecords,
    verified: &mut Verified,
) -> Result<(Vec<Test>, Duration)> {
    let definition = problem.definition();
    let mut tests = problem.tests().to_vec();
    if definition.reference.is_none() {
        problem.require_answers()?;
        return Ok((tests, Duration::ZERO));
    }
    let reference = match problem.program(Role::Reference) {
        // The solutions can still be judged on the tests that have answers.
        Err(Error::Fault(fault)) => {
            verified.errors.push(fault.to_string());
            return Ok((tests, Duration::ZERO));
        }
        reference => reference?,
    };
    let stage = Stage::RunningReference { problem: definition.id.clone() };
    let keys = JuryKeys::of_reference(job, problem)?;
    let refresh = |worker: &mut TestWorker, test: &Test| {
        reuse_or_refresh(worker, test, records, keys.for_test(test, "answer")?)
    };
    let refreshed = job.run_stage(stage, &tests, || TestWorker::new(job, problem), refresh)?;
    let longest = refreshed.iter().map(|test| test.cpu).max().unwrap_or_default();
    let mut times = ReferenceTimes {
        language: reference.language().map(Into::into),
        time_limit: definition.limits_for_language(reference.language(), definition.limits).time,
        tests: Vec::new(),
    };
    for (test, refreshed) in tests.iter_mut().zip(refreshed) {
        let name = &test.name;
        if !matches!(refreshed.change, Change::Failed(_)) {
            times.tests.push((name.clone(), refreshed.cpu));
        }
        match refreshed.change {
            Change::Kept => {}
            Change::Added => test.answer = refreshed.answer,
            Change::Failed(cause) => verified.errors.push(format!("test {name}: {cause}")),
            Change::Replaced(cause) => {
                let (kind, remedy) = match test.answer {
                    Answer::Written(_) => ("written", ""),
                    _ => ("stored", "; if the reference is right, run `ojudge generate`"),
                };
                let message = format!(
                    "test {name}: the reference disagrees with the {kind} answer: {cause}{remedy}"
                );
                verified.errors.push(message);
            }
        }
    }
    verified.run_times.reference = Some(times);
    Ok((tests, longest.div_f64(definition.time_factor(reference.language()))))
}

fn reuse_or_refresh(
    worker: &mut TestWorker,
    test: &Test,
    records: &RunRecords,
    key: Digest,
) -> Result<RefreshedAnswer> {
    let restore = |ReferenceRecord { cpu, new_answer }| {
        let (change, answer) = match new_answer {
            Some(output) => (Change::Added, Answer::Generated(records.restore_output(output)?)),
            None => (Change::Kept, test.answer.clone()),
        };
        Some(RefreshedAnswer { change, answer, cpu })
    };
    if let Some(refreshed) = records.reuse(key, restore) {
        return Ok(refreshed);
    }
    let refreshed = refresh_answer(worker, test)?;
    let cpu = refreshed.cpu;
    let record = match (&refreshed.change, refreshed.answer.data()) {
        (Change::Kept, _) => Some(ReferenceRecord { cpu, new_answer: None }),
        (Change::Added, Some(answer)) => {
            let output = records.keep_output(answer);
            output.map(|output| ReferenceRecord { cpu, new_answer: Some(output) })
        }
        _ => None,
    };
    records.add_run(key, record.as_ref());
    Ok(refreshed)
}
