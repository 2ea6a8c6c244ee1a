//! Lets the plain threads of `grade` use the database, and wait for it while it restarts.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio::sync::watch;

use crate::judge::Job;
use crate::model::{Error, Event, Result};
use crate::queue::cancellation::until_cancelled;
use crate::queue::database::Database;
use crate::queue::query::query;

/// The grading stops if the database cannot be reached for this long.
const MAX_OUTAGE: Duration = Duration::from_secs(10 * 60);
/// It also stops if a step fails this often although the database answers, as when its disk is full.
const MAX_FAILURES: u32 = 10;
const PAUSE_BEFORE_RETRY: Duration = Duration::from_millis(500);

pub struct Connection {
    pub job: Job,
    pub database: Database,
    pub runtime: Handle,
    is_cancelled: watch::Receiver<bool>,
    /// It keeps the threads from each reporting the same outage.
    is_down: AtomicBool,
}

impl Connection {
    pub fn new(job: &Job, database: Database, runtime: Handle) -> Self {
        let (cancel, is_cancelled) = watch::channel(false);
        let cancellation = job.cancellation().clone();
        runtime.spawn(async move {
            until_cancelled(&cancellation).await;
            cancel.send_replace(true);
        });
        Self { job: job.clone(), database, runtime, is_cancelled, is_down: false.into() }
    }

    /// Blocks until `future` is ready, or drops it if the job is cancelled first.
    pub fn wait<T>(&self, future: impl Future<Output = Result<T>>) -> Result<T> {
        let mut is_cancelled = self.is_cancelled.clone();
        self.runtime.block_on(async {
            tokio::select! {
                biased;
                _ = is_cancelled.wait_for(|is_cancelled| *is_cancelled) => Err(Error::Cancelled),
                result = future => result,
            }
        })
    }

    /// Calls `step` until it succeeds, or until it is clear that trying again does not help.
    pub fn retry<T>(&self, step: impl Fn() -> Result<T>) -> Result<T> {
        let mut failures = 0;
        loop {
            let error = match step() {
                Err(error) if error.is_retryable() => error,
                result => return result,
            };
            let was_down = self.wait_until_reachable(&error)?;
            failures += u32::from(!was_down);
            if failures == MAX_FAILURES {
                // The error's own advice is kept, as a part of the message.
                let error = Error::system(error.to_string());
                return Err(error.help("once that is mended, the same command carries on"));
            }
            self.pause()?;
        }
    }

    /// Returns whether there was any need to wait.
    fn wait_until_reachable(&self, cause: &Error) -> Result<bool> {
        let started = Instant::now();
        let mut was_down = false;
        while let Err(error) = self.wait(query("SELECT 1").execute(&self.database)) {
            self.job.cancellation().check()?;
            if started.elapsed() > MAX_OUTAGE {
                return Err(error.help("once it is back, the same command carries on"));
            }
            if !self.is_down.swap(true, Ordering::Relaxed) {
                self.job.emit(Event::note(format!("{cause}; waiting for it to come back")));
            }
            was_down = true;
            self.pause()?;
        }
        if self.is_down.swap(false, Ordering::Relaxed) {
            self.job.emit(Event::note("the database is back"));
        }
        Ok(was_down)
    }

    fn pause(&self) -> Result<()> {
        self.wait(async {
            tokio::time::sleep(PAUSE_BEFORE_RETRY).await;
            Ok(())
        })
    }
}
