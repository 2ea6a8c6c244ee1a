//! Prepares a problem before it is exported, and reads it back afterwards.

use std::path::Path;
use std::sync::Arc;

use super::inexpressible::warn;
use crate::judge::{
    Job, MissingAnswers, PrepareOptions, PreparedProblem, TestWorker, Validity, prepare,
};
use crate::model::{Error, Event, EventSink, Result, Stage};
use crate::problem::{Problem, ProblemFinder, Test, TestFilter};

/// Returns the problem with a time limit, and with the input and the answer of every test that
/// passes `filter`. It fails unless submissions can be judged on those tests.
pub fn prepare_with_answers(
    job: &Job,
    problem: Problem,
    filter: TestFilter,
) -> Result<PreparedProblem> {
    let options = PrepareOptions { tests: Some(filter), ..PrepareOptions::default() };
    prepare_for_export(job, problem, options)
}

/// Does the same for all tests, and warns of each input that is invalid or cannot be validated.
pub fn prepare_and_validate(job: &Job, problem: Problem) -> Result<PreparedProblem> {
    let tests = Some(TestFilter::default());
    let options = PrepareOptions { tests, build_validators: true, ..PrepareOptions::default() };
    let prepared = prepare_for_export(job, problem, options)?;
    let stage = Stage::ValidatingInputs { problem: prepared.definition().id.clone() };
    let validate = |worker: &mut TestWorker, test: &Test| worker.validate(test.case()?);
    let new_worker = || TestWorker::new(job, &prepared);
    match job.run_stage(stage, prepared.tests(), new_worker, validate) {
        Ok(outcomes) => {
            for (Test { name, .. }, validity) in prepared.tests().iter().zip(outcomes) {
                match validity {
                    Validity::Valid { .. } => {}
                    Validity::Invalid(reason) => {
                        warn(job, format!("test {name}: the input is invalid: {reason}"));
                    }
                    Validity::Unknown(failure) => warn(job, format!("test {name}: {failure}")),
                }
            }
        }
        Err(error @ (Error::Fault(_) | Error::Invalid(_))) => {
            warn(job, format!("the inputs are not validated: {error}"));
        }
        Err(error) => return Err(error),
    }
    Ok(prepared)
}

fn prepare_for_export(
    job: &Job,
    problem: Problem,
    options: PrepareOptions,
) -> Result<PreparedProblem> {
    let options =
        PrepareOptions { derive_time_limit: true, missing_answers: MissingAnswers::Now, ..options };
    let prepared = prepare(job, problem, &options)?;
    prepared.require_ready_to_judge()?;
    let definition = prepared.definition();
    let unanswered = prepared.tests().iter().find(|test| test.answer.data().is_none());
    if let Some(test) = unanswered.filter(|_| definition.needs_answers()) {
        let message = format!("the reference gives no answer for test {}", test.name);
        return Err(Error::fault(message).help("`ojudge verify` shows how it fails"));
    }
    if let Some(origin) = &definition.time_limit_origin {
        job.emit(Event::note(origin));
    }
    Ok(prepared)
}

/// Loads the exported problem at `path`. Its warnings were shown for the original.
pub fn load_exported(job: &Job, path: &Path) -> Result<Problem> {
    let events: EventSink = Arc::new(|_| {});
    ProblemFinder { folder: None, cache: job.cache(), events: &events }.find_one(path)?.load()
}
