//! The backend of `grade --database`, which has workers compile and run the students' programs.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use super::connection::Connection;
use super::jobs::{self, GradingJob};
use super::known_workers::KnownWorkers;
use super::sent_selection::SentSelection;
use super::task::GradingTask;
use crate::judge::portable_keys::{languages_for, portable_fingerprint};
use crate::judge::{Job, PreparedProblem, ResultKeys, portable_result_keys};
use crate::model::{Diagnostic, Digest, Error, Event, Result};
use crate::queue::database::Database;
use crate::queue::problems::store_version;
use crate::queue::task::{Outcome, Task};
use crate::queue::watcher::Watcher;
use crate::submission::Selection;
use crate::workflow::grade::backend::{
    JudgedSubmission, JudgingBackend, JudgingRequest, Provenance,
};

/// Twice as many submissions are under way as the workers have slots, so that none of them waits.
/// The lower bound leaves work for workers that start later, and the upper one limits the threads.
const MIN_UNDER_WAY: usize = 128;
const MAX_UNDER_WAY: usize = 1024;
/// Only this many tasks are encoded and written at once, which bounds the memory for their copies.
const MAX_WRITERS: usize = 4;

pub struct QueueBackend {
    connection: Connection,
    watcher: Watcher,
    workers: Arc<KnownWorkers>,
    /// It is set by `start`.
    owner: OnceLock<String>,
    /// By the id of a problem, its version in the database, or why it could not be stored.
    versions: Mutex<HashMap<String, Result<Digest>>>,
    writers: Semaphore,
}

impl QueueBackend {
    /// `database` must be a PostgreSQL database with the current schema. The methods block, so they
    /// are for plain threads.
    pub fn new(job: &Job, database: Database, runtime: &Handle) -> Result<Self> {
        let connection = Connection::new(job, database.clone(), runtime.clone());
        Ok(Self {
            watcher: connection.wait(Watcher::start(&database))?,
            connection,
            workers: KnownWorkers::new(job).into(),
            owner: OnceLock::new(),
            versions: Mutex::default(),
            writers: Semaphore::new(MAX_WRITERS),
        })
    }

    fn owner(&self) -> &str {
        self.owner.get().expect("`start` is called before any judging")
    }

    /// Stores a problem when it is first needed, so that a run with nothing to judge stores none.
    fn version_of(&self, problem: &PreparedProblem) -> Result<Digest> {
        let Connection { job, database, runtime, .. } = &self.connection;
        let job = &job.without_progress();
        let store = || self.connection.retry(|| store_version(job, database, runtime, problem));
        self.versions.lock().entry(problem.definition().id.clone()).or_insert_with(store).clone()
    }

    /// The inner error is the submission's, and the outer one the database's.
    fn enqueue(
        &self,
        problem_version: Digest,
        request: &JudgingRequest,
    ) -> Result<Result<GradingJob>> {
        let Connection { job, database, runtime, .. } = &self.connection;
        let _permit = self.connection.wait(async { Ok(self.writers.acquire().await) })?;
        let selection = match SentSelection::new(request.selection) {
            Ok(selection) => selection,
            Err(error) => return Ok(Err(error)),
        };
        let task = Task::Grading(GradingTask {
            problem_version,
            samples_only: !request.problem.has_all_tests(),
            selection,
            languages: languages_for(job, request.problem, request.selection)?,
            earlier: request.earlier.clone(),
        });
        // This is not cut short by Ctrl-C, or it might commit after `finish` has removed the others.
        let enqueue =
            || runtime.block_on(jobs::find_or_enqueue(database, self.owner(), request.key, &task));
        self.connection.retry(enqueue).map(Ok)
    }

    /// Returns `None` if someone else has cancelled or removed the judging.
    fn wait_for_outcome(&self, judging: i64) -> Result<Option<Outcome>> {
        let _waiting = self.workers.count_as_waiting();
        let wait = || self.connection.wait(self.watcher.wait_until_finished(judging));
        Ok(self.connection.retry(wait)?.and_then(|judging| judging.outcome))
    }

    /// Returns whether an outcome that an earlier run asked for is as good as a stored result.
    fn can_take_over(&self, outcome: &Outcome) -> bool {
        matches!(outcome, Outcome::Grading(reply)
            if !reply.has_judge_error() && self.is_current(&reply.provenance))
    }
}

fn read_outcome(outcome: Outcome, request: &JudgingRequest) -> Result<JudgedSubmission> {
    let mismatch = || Error::system("the worker's reply does not fit the submission");
    let judged = match outcome {
        Outcome::Grading(reply) => JudgedSubmission::from(reply),
        Outcome::Failed { cause } => return Err(Error::system(cause).about("on a worker")),
        _ => return Err(mismatch()),
    };
    let fits = judged.choice.index < request.selection.best.len()
        && judged.tests.len() == request.problem.tests().len();
    if fits { Ok(judged) } else { Err(mismatch()) }
}

impl JudgingBackend for QueueBackend {
    fn start(&self, store_folder: &Path, rejudge: bool) -> Result<()> {
        let owner = jobs::owner_of(store_folder)?;
        let owner = self.owner.get_or_init(|| owner);
        let Connection { database, runtime, .. } = &self.connection;
        self.connection.retry(|| {
            self.connection.wait(async {
                if rejudge {
                    jobs::remove_all(database, owner).await?;
                }
                jobs::remove_abandoned(database).await?;
                self.workers.refresh(database).await
            })
        })?;
        runtime.spawn(self.workers.clone().keep_fresh(database.clone()));
        Ok(())
    }

    fn wanted_concurrency(&self) -> Option<usize> {
        Some(self.workers.slots().saturating_mul(2).clamp(MIN_UNDER_WAY, MAX_UNDER_WAY))
    }

    fn result_keys<'a>(&self, _: &Job, problem: &'a PreparedProblem) -> Result<ResultKeys<'a>> {
        portable_result_keys(problem)
    }

    fn fingerprint(
        &self,
        job: &Job,
        problem: &PreparedProblem,
        selection: &Selection,
    ) -> Result<Digest> {
        portable_fingerprint(job, problem, selection)
    }

    fn is_current(&self, provenance: &Provenance) -> bool {
        self.workers.have_toolchains_of(provenance)
    }

    fn judge(&self, job: &Job, request: &JudgingRequest) -> Result<Result<JudgedSubmission>> {
        let version = match self.version_of(request.whole_problem) {
            Ok(version) => version,
            Err(error @ (Error::Invalid(_) | Error::Fault(_))) => return Ok(Err(error)),
            Err(error) => return Err(error),
        };
        self.workers.warn_of_missing_languages(request.selection);
        loop {
            job.cancellation().check()?;
            let GradingJob { judging, was_done } = match self.enqueue(version, request)? {
                Ok(enqueued) => enqueued,
                Err(error) => return Ok(Err(error)),
            };
            if let Some(outcome) = self.wait_for_outcome(judging)?
                && (!was_done || self.can_take_over(&outcome))
            {
                return Ok(read_outcome(outcome, request));
            }
            self.release(request)?;
        }
    }

    fn release(&self, request: &JudgingRequest) -> Result<()> {
        let remove = || jobs::remove(&self.connection.database, self.owner(), request.key);
        self.connection.retry(|| self.connection.wait(remove()))
    }

    fn finish(&self) {
        let Connection { job, database, runtime, .. } = &self.connection;
        if let Err(error) = runtime.block_on(jobs::remove_all(database, self.owner())) {
            let message = format!("some judgings may be left in the queue: {error}");
            let help = Some("the next run of the same command uses or removes them".into());
            job.emit(Event::warning(Diagnostic { help, ..Diagnostic::new(message) }));
        }
    }
}
