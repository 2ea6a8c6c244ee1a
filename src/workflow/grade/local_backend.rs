//! Compiles and runs a student's program on this machine. Workers do the same for `grade --database`.

use super::backend::{EarlierResults, JudgedSubmission, JudgingBackend, JudgingRequest};
use crate::judge::{
    Job, JudgeOptions, PreparedProblem, ResultKeys, compile_selection, judge_compiled, result_keys,
    submission_fingerprint,
};
use crate::model::{Compilation, Digest, Result, TestResult, printable_lines};
use crate::submission::{Choice, Selection};

pub struct LocalBackend;

impl JudgingBackend for LocalBackend {
    fn result_keys<'a>(&self, job: &Job, problem: &'a PreparedProblem) -> Result<ResultKeys<'a>> {
        result_keys(job, problem)
    }

    fn fingerprint(
        &self,
        job: &Job,
        problem: &PreparedProblem,
        selection: &Selection,
    ) -> Result<Digest> {
        Ok(submission_fingerprint(job, problem, selection)?.digest)
    }

    fn judge(&self, job: &Job, request: &JudgingRequest) -> Result<Result<JudgedSubmission>> {
        let attempt = || judge_selection(job, request.problem, request.selection, request.earlier);
        Ok(match attempt() {
            Err(error) if error.is_retryable() => attempt(),
            judged => judged,
        })
    }
}

/// Compiles the best candidate of `selection`, and runs the tests that `earlier` lacks.
pub fn judge_selection(
    job: &Job,
    problem: &PreparedProblem,
    selection: &Selection,
    earlier: &EarlierResults,
) -> Result<JudgedSubmission> {
    if let Some(message) = submission_fingerprint(job, problem, selection)?.refusal {
        return Ok(compile_error(problem, &message));
    }
    let mut compiled = compile_selection(job, problem, "", selection)?;
    compiled.name.clone_from(&selection.best[compiled.choice.index].main.display_name);
    let options = JudgeOptions {
        stored: earlier.of(compiled.choice),
        record_sample_transcripts: true,
        ..JudgeOptions::default()
    };
    let mut result = judge_compiled(job, problem, &compiled, options)?;
    result.drop_most_hidden_details();
    Ok(JudgedSubmission {
        choice: compiled.choice,
        compilation: result.compilation,
        tests: result.tests,
        provenance: None,
    })
}

fn compile_error(problem: &PreparedProblem, message: &str) -> JudgedSubmission {
    let log = printable_lines(message.as_bytes());
    let skipped = problem.tests().iter().map(|test| TestResult::skipped(&test.name, test.sample));
    JudgedSubmission {
        choice: Choice::FIRST,
        compilation: Compilation { language: None, succeeded: false, log, is_debug: false },
        tests: skipped.collect(),
        provenance: None,
    }
}
