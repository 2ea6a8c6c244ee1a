//! Keeps the reference's outputs in the cache until `generate` has finished, so that after an
//! interruption it does not have to compute them again.

use std::time::Duration;

use parking_lot::Mutex;
use serde::Serialize;

use super::job::Job;
use super::jury_programs::Role;
use super::prepared::PreparedProblem;
use super::problem_keys::checking_fingerprint;
use super::worker::{ReferenceFailure, TestWorker};
use crate::model::{Context, Data, Digest, Limits, Result};
use crate::problem::{Answer, Test};
use crate::storage::CacheArea;

/// The name of the file in a cache entry.
const OUTPUT_FILE: &str = "output";
/// The output of a faster run is not kept, as that would slow down a problem with many tiny tests.
const MIN_WALL_TIME: Duration = Duration::from_millis(10);

/// Everything that a run of the reference depends on, apart from the test.
#[derive(Serialize)]
struct ReferenceKey {
    program: Digest,
    checking: Digest,
    limits: Limits,
}

pub struct ReferenceJournal<'a> {
    job: &'a Job,
    reference: Digest,
    /// The keys of the cache entries that have been read or written.
    used_keys: Mutex<Vec<String>>,
}

impl<'a> ReferenceJournal<'a> {
    /// The problem must have a reference.
    pub fn new(job: &'a Job, problem: &PreparedProblem) -> Result<Self> {
        let program = problem.resources.programs.selected(Role::Reference)?;
        let reference = Digest::of_key(&ReferenceKey {
            program: job.engine.builder.fingerprint(program)?,
            checking: checking_fingerprint(job, problem)?,
            limits: problem.definition().reference_limits,
        });
        Ok(Self { job, reference, used_keys: Mutex::default() })
    }

    /// Returns the reference's output on `test`. The reference is only run if no output is kept.
    pub fn output(
        &self,
        worker: &mut TestWorker,
        test: &Test,
    ) -> Result<Result<Data, ReferenceFailure>> {
        // The interrupted command may have stored an answer, which must not change the key.
        let without_answer = Test { answer: Answer::Missing, ..test.clone() };
        let key =
            format!("journal-{}", Digest::of_key(&(self.reference, without_answer.digest()?)));
        let cache = self.job.cache();
        if let Some(entry) = cache.find(CacheArea::Problems, &key)? {
            let file = Data::File { path: entry.path().join(OUTPUT_FILE), text: false };
            let output = file.open().and_then(|mut reader| Data::read_from(&mut reader));
            self.used_keys.lock().push(key);
            return output.map(Ok).or_system_error(|| "cannot read the cache");
        }
        let solved = worker.run_reference(test.case()?)?;
        if let Ok(solved) = &solved
            && solved.usage.wall >= MIN_WALL_TIME
            // Without a usable cache the work is only lost in an interruption.
            && cache.store_file(CacheArea::Problems, &key, OUTPUT_FILE, &solved.answer).is_ok()
        {
            self.used_keys.lock().push(key);
        }
        Ok(solved.map(|solved| solved.answer))
    }

    /// Removes the outputs, so that the next `generate` runs the reference again.
    pub fn discard(self) {
        for key in self.used_keys.into_inner() {
            self.job.cache().remove(CacheArea::Problems, &key);
        }
    }
}
