//! Collects outputs that are right for a test: its answer, and what the problem's correct programs
//! really print. Those may have prompts, or repeat the input.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::expectations::{Expectations, MAX_TEXT_BYTES};
use crate::judge::{
    Job, JuryKeys, PreparedProblem, Role, RunRecords, TestOptions, TestWorker,
    compile_jury_solution, submission_keys,
};
use crate::model::{Context, Data, Digest, Result, Stage, Verdict};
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
    records: &RunRecords,
    expectations: &Expectations<'a>,
    solutions: &'a [VerifiedSolution],
) -> Result<Vec<RightOutput<'a>>> {
    let mut outputs = Vec::new();
    for (expectation, found) in expectations.distinct.iter().enumerate() {
        let data = found.answer.data().clone();
        outputs.push(RightOutput { test: found.test, expectation, source: Source::Answer, data });
    }
    let step = expectations.tests.len().div_ceil(MAX_TESTS_RUN).max(1);
    let tests: Vec<(&Test, usize)> = expectations.tests.iter().copied().step_by(step).collect();
    let runs = Runs { job, problem, records };
    if problem.program(Role::Reference).is_ok() {
        // Any other answer is the reference's output already.
        let mut written = tests.clone();
        written.retain(|(test, _)| matches!(test.answer, Answer::Written(_)));
        let keys = JuryKeys::of_reference(job, problem)?;
        let key_of = |test: &Test| keys.for_test(test, "output");
        outputs.extend(runs.outputs(&written, Source::Reference, key_of, |worker, test| {
            Ok(worker.run_reference_on_test(test)?.ok().map(|solved| solved.answer))
        })?);
    }
    for found in solutions {
        if found.result().is_none_or(|result| result.verdict != Verdict::Accepted) {
            continue;
        }
        let compiled = compile_jury_solution(job, problem, &found.solution)?;
        let (Some(selected), Some(program)) = (&compiled.selected, &compiled.build.program) else {
            continue;
        };
        let names = problem.tests().iter().map(|test| &test.name);
        let keys: HashMap<&String, Digest> =
            names.zip(submission_keys(job, problem, selected, program)?).collect();
        let key_of = |test: &Test| Ok(Digest::of_key(&(keys[&test.name], "output")));
        let source = Source::Solution(&found.solution.file);
        outputs.extend(runs.outputs(&tests, source, key_of, |worker, test| {
            let result = worker.judge_test(program, test, TestOptions::default())?;
            Ok(worker.take_last_output().filter(|_| result.verdict == Verdict::Accepted))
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

/// What one run of a program gave.
#[derive(Serialize, Deserialize)]
enum RunOutput {
    Failed,
    TooLong,
    Text(Vec<u8>),
}

struct Runs<'w> {
    job: &'w Job,
    problem: &'w PreparedProblem,
    records: &'w RunRecords,
}

impl<'w> Runs<'w> {
    /// Returns the outputs on `tests` that are not too long. Each test comes with the index of its
    /// expectation. `run` is called in parallel for the outputs that are not recorded, and returns
    /// `None` if the program fails.
    fn outputs<'a>(
        &self,
        tests: &[(&'a Test, usize)],
        source: Source<'a>,
        key_of: impl Fn(&Test) -> Result<Digest> + Sync,
        run: impl Fn(&mut TestWorker<'w>, &Test) -> Result<Option<Data>> + Sync,
    ) -> Result<Vec<RightOutput<'a>>> {
        let stage = Stage::JudgingSolutions { problem: self.problem.definition().id.clone() };
        let new_worker = || TestWorker::new(self.job, self.problem);
        let outputs =
            self.job.run_stage(stage, tests, new_worker, |worker, &(test, expectation)| {
                let run_once = || match run(worker, test)? {
                    None => Ok(RunOutput::Failed),
                    Some(data) if data.size() > MAX_TEXT_BYTES => Ok(RunOutput::TooLong),
                    Some(data) => data
                        .head(u64::MAX)
                        .map(RunOutput::Text)
                        .or_system_error(|| "cannot read an output"),
                };
                let has_passed = |output: &RunOutput| !matches!(output, RunOutput::Failed);
                Ok(match self.records.reuse_or_run(key_of(test)?, run_once, has_passed)? {
                    RunOutput::Text(text) => {
                        Some(RightOutput { test, expectation, source, data: text.into() })
                    }
                    RunOutput::Failed | RunOutput::TooLong => None,
                })
            })?;
        Ok(outputs.into_iter().flatten().collect())
    }
}
