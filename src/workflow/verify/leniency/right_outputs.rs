//! Collects outputs that are right for a test: its answer, and what the problem's correct programs
//! really print. Those may have prompts, or repeat the input.

use std::collections::HashSet;

use super::expectations::{Expectations, MAX_TEXT_BYTES};
use crate::judge::{Job, PreparedProblem, Role, TestOptions, TestWorker, compile_jury_solution};
use crate::model::{Context, Data, Result, Stage, Verdict};
use crate::problem::{Answer, Test};
use crate::workflow::verify::findings::VerifiedSolution;

/// Each program is run again on at most this many tests, spread evenly over the problem.
const MAX_TESTS_RUN: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Source<'a> {
    Answer,
    Reference,
    /// The accepted solution in this file.
    Solution(&'a str),
}

pub struct RightOutput<'a> {
    pub test: &'a Test,
    /// The index of the test's expectation in `Expectations::distinct`.
    pub expectation: usize,
    pub source: Source<'a>,
    pub data: Data,
}

impl RightOutput<'_> {
    pub fn is_of_a_program(&self) -> bool {
        self.source != Source::Answer
    }

    pub fn describe(&self) -> String {
        let test = &self.test.name;
        match self.source {
            Source::Answer => format!("the answer of test {test}"),
            Source::Reference => format!("the reference's output on test {test}"),
            Source::Solution(file) => format!("the output of {file} on test {test}"),
        }
    }
}

/// Returns the different right outputs for each expectation. The answers come first. A regular
/// expression is among them only if it matches itself.
pub fn collect<'a>(
    job: &Job,
    problem: &PreparedProblem,
    expectations: &Expectations<'a>,
    solutions: &'a [VerifiedSolution],
) -> Result<Vec<RightOutput<'a>>> {
    let mut outputs = Vec::new();
    for (expectation, found) in expectations.distinct.iter().enumerate() {
        let data = found.answer.data().clone();
        outputs.push(RightOutput { test: found.test, expectation, source: Source::Answer, data });
    }
    if problem.program(Role::Reference).is_ok() {
        outputs.extend(outputs_of(
            job,
            problem,
            expectations,
            Source::Reference,
            |worker, test| {
                // Any other answer is the reference's output already.
                if !matches!(test.answer, Answer::Written(_)) {
                    return Ok(None);
                }
                Ok(worker.run_reference_on_test(test)?.ok().map(|solved| solved.answer))
            },
        )?);
    }
    for found in solutions {
        if found.result().is_none_or(|result| result.verdict != Verdict::Accepted) {
            continue;
        }
        let compiled = compile_jury_solution(job, problem, &found.solution)?;
        let Some(program) = &compiled.build.program else { continue };
        let source = Source::Solution(&found.solution.file);
        outputs.extend(outputs_of(job, problem, expectations, source, |worker, test| {
            worker.judge_test(program, test, TestOptions::default())?;
            Ok(worker.take_last_output())
        })?);
    }

    let cannot_read = || "cannot read an output";
    let mut seen = HashSet::new();
    let mut right_outputs = Vec::new();
    for output in outputs {
        let expectation = &expectations.distinct[output.expectation];
        let digest = output.data.digest().or_system_error(cannot_read)?;
        if seen.insert((output.expectation, digest))
            && expectation.accepts(&output.data).or_system_error(cannot_read)?
        {
            right_outputs.push(output);
        }
    }
    Ok(right_outputs)
}

/// Calls `run` on the tests in parallel, and returns the outputs that are not too long.
fn outputs_of<'a, 'w>(
    job: &'w Job,
    problem: &'w PreparedProblem,
    expectations: &Expectations<'a>,
    source: Source<'a>,
    run: impl Fn(&mut TestWorker<'w>, &Test) -> Result<Option<Data>> + Sync,
) -> Result<Vec<RightOutput<'a>>> {
    let step = expectations.tests.len().div_ceil(MAX_TESTS_RUN).max(1);
    let tests: Vec<(&Test, usize)> = expectations.tests.iter().copied().step_by(step).collect();
    let stage = Stage::JudgingSolutions { problem: problem.definition().id.clone() };
    let new_worker = || TestWorker::new(job, problem);
    let outputs = job.run_stage(stage, &tests, new_worker, |worker, &(test, expectation)| {
        let data = run(worker, test)?.filter(|data| data.size() <= MAX_TEXT_BYTES);
        Ok(data.map(|data| RightOutput { test, expectation, source, data }))
    })?;
    Ok(outputs.into_iter().flatten().collect())
}
