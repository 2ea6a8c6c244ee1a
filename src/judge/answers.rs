//! Gets missing answers from the reference, and keeps them in the cache.

use serde::Serialize;

use super::job::Job;
use super::jury_programs::Role;
use super::prepared::PreparedProblem;
use super::problem_keys::checking_fingerprint;
use super::worker::TestWorker;
use crate::model::{Data, Digest, Error, Result, Stage};
use crate::problem::Test;
use crate::storage::CacheArea;

/// The name of the file in a cache entry.
const ANSWER_FILE: &str = "answer";

#[derive(Serialize)]
struct AnswerKey {
    reference: Digest,
    checking: Digest,
    test: Digest,
}

/// Returns, for each of the problem's tests, the reference's answer if the test has none.
///
/// A test on which the reference fails gets no answer here. The failure is reported as a judge
/// error when a submission is judged on that test.
pub fn answers_from_reference(job: &Job, problem: &PreparedProblem) -> Result<Vec<Option<Data>>> {
    let resources = &problem.resources;
    let pinned =
        resources.pinned.as_ref().ok_or_else(|| Error::fault("no folder for the answers"))?;
    let reference =
        job.engine.builder.fingerprint(resources.programs.selected(Role::Reference)?)?;
    let checking = checking_fingerprint(job, problem)?;
    let answer = |worker: &mut TestWorker, test: &Test| {
        if test.answer.data().is_some() {
            return Ok(None);
        }
        let key = AnswerKey { reference, checking, test: test.digest()? };
        let key = format!("answer-{}", Digest::of_key(&key));
        let entry = match job.cache().find(CacheArea::Problems, &key)? {
            Some(entry) => entry,
            None => {
                let Ok(solved) = worker.run_reference(test.case()?)? else { return Ok(None) };
                job.cache().store_file(CacheArea::Problems, &key, ANSWER_FILE, &solved.answer)?
            }
        };
        Ok(Some(Data::File { path: pinned.pin(&entry, ANSWER_FILE)?, text: false }))
    };
    let stage = Stage::RunningReference { problem: problem.definition().id.clone() };
    job.run_stage(stage, problem.tests(), || TestWorker::new(job, problem), answer)
}
