//! Prepares a problem before it is exported, and reads it back afterwards.

use std::path::Path;
use std::sync::Arc;

use crate::judge::{Job, MissingAnswers, PrepareOptions, PreparedProblem, prepare};
use crate::model::{Error, Event, EventSink, Result};
use crate::problem::{Problem, ProblemFinder, TestFilter};

/// Returns the problem with a time limit, and with the input and the answer of every test that
/// passes `filter`. It fails unless submissions can be judged on those tests.
pub fn prepare_with_answers(
    job: &Job,
    problem: Problem,
    filter: TestFilter,
) -> Result<PreparedProblem> {
    let options = PrepareOptions {
        tests: Some(filter),
        derive_time_limit: true,
        missing_answers: MissingAnswers::Now,
        ..PrepareOptions::default()
    };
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
