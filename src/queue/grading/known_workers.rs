//! Follows which workers are running while a class is graded, and which toolchains they have.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

use super::toolchains::{WorkerToolchains, of_live_workers};
use crate::judge::Job;
use crate::model::{Diagnostic, Digest, Event, Result};
use crate::queue::database::Database;
use crate::submission::{SelectedProgram, Selection};
use crate::workflow::grade::backend::Provenance;

const REFRESH_INTERVAL: Duration = Duration::from_secs(1);

pub struct KnownWorkers {
    job: Job,
    /// How many threads are waiting for a judging.
    waiting: AtomicUsize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    live: Vec<WorkerToolchains>,
    /// The toolchains of every worker that has been live during this run. A worker that stops
    /// halfway through does not make its results stale.
    seen: HashSet<BTreeMap<String, Digest>>,
    /// The warnings that have been given, so that each is given once.
    warnings: HashSet<String>,
}

/// Counts a thread as waiting until it is dropped.
pub struct Waiting<'a>(&'a AtomicUsize);

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

impl KnownWorkers {
    pub fn new(job: &Job) -> Self {
        Self { job: job.clone(), waiting: 0.into(), state: Mutex::default() }
    }

    pub async fn refresh(&self, database: &Database) -> Result<()> {
        let live = of_live_workers(database).await?;
        let mut state = self.state.lock();
        state.seen.extend(live.iter().map(|worker| worker.toolchains.clone()));
        state.live = live;
        Ok(())
    }

    /// Refreshes until the runtime ends, and says so whenever judgings start to wait for a worker.
    pub async fn keep_fresh(self: Arc<Self>, database: Database) {
        let mut was_stalled = false;
        loop {
            tokio::time::sleep(REFRESH_INTERVAL).await;
            // The threads that wait for judgings report a database that is down.
            if self.refresh(&database).await.is_err() {
                continue;
            }
            let is_stalled = self.slots() == 0 && self.waiting.load(Ordering::Relaxed) > 0;
            if is_stalled && !was_stalled {
                self.job.emit(Event::note(
                    "no worker is running, so the submissions are waiting; start `ojudge worker` on this database",
                ));
            }
            was_stalled = is_stalled;
        }
    }

    pub fn count_as_waiting(&self) -> Waiting<'_> {
        self.waiting.fetch_add(1, Ordering::Relaxed);
        Waiting(&self.waiting)
    }

    pub fn slots(&self) -> usize {
        self.state.lock().live.iter().map(|worker| worker.slots).sum()
    }

    /// Returns whether each toolchain of a result is still that of some worker. Without any worker
    /// that cannot be told, so the result is taken to hold, with a warning.
    pub fn have_toolchains_of(&self, provenance: &Provenance) -> bool {
        let mut state = self.state.lock();
        if state.seen.is_empty() {
            let message = "no worker is running, so stored results are used without checking that the workers' toolchains are unchanged";
            self.warn_once(&mut state, message.into(), "run this again once a worker is running");
            return true;
        }
        provenance.toolchains.iter().all(|(name, digest)| {
            state.seen.iter().any(|toolchains| toolchains.get(name) == digest.as_ref())
        })
    }

    /// Any worker may take any judging, so all of them need the languages of all the submissions.
    pub fn warn_of_missing_languages(&self, selection: &Selection) {
        let mut state = self.state.lock();
        for candidate in &selection.best {
            let Ok(SelectedProgram::Sources(sources)) = candidate.program() else { continue };
            let language = &sources.language;
            let lacking =
                state.live.iter().filter(|worker| !worker.toolchains.contains_key(&language.id));
            let names: Vec<&str> = lacking.map(|worker| worker.name.as_str()).collect();
            if !names.is_empty() {
                let message = format!(
                    "{} is not installed on these workers, so its submissions may get JE: {}",
                    language.name,
                    names.join(", ")
                );
                self.warn_once(&mut state, message, "install it there, and run this again");
            }
        }
    }

    fn warn_once(&self, state: &mut State, message: String, help: &str) {
        if state.warnings.insert(message.clone()) {
            let diagnostic = Diagnostic { help: Some(help.into()), ..Diagnostic::new(message) };
            self.job.emit(Event::warning(diagnostic));
        }
    }
}
