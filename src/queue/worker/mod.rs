//! Takes judgings from the queue, runs them, and stores their outcomes.
//!
//! apalis hands out the jobs (`session.rs`). For each, `handler.rs` makes an attempt, which
//! `attempt.rs` records. `intake.rs` says when to take nothing, as when `health.rs` finds the machine
//! unfit. docs/workers.md describes what happens after each kind of failure.

mod attempt;
mod handler;
mod health;
mod intake;
mod progress;
mod session;
mod state;
mod upkeep;

use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::timeout;

use super::database::Database;
use super::languages::Offer;
use super::notifications::{NEW_JOB, listen};
use super::schema::from_later_release;
use crate::model::Result;
use state::Worker;
pub use state::WorkerSettings;

/// How long a worker waits before it registers again after the database has failed.
const RECONNECT_DELAY: Duration = Duration::from_secs(1);

/// Takes judgings until `shutdown` completes, and then lets the running ones finish.
///
/// It fails at once if this machine is unfit, and later only if a newer release upgrades the
/// database. It outlasts any outage of the database.
pub async fn run(
    database: Database,
    settings: WorkerSettings,
    shutdown: impl Future<Output = ()> + Send + 'static,
) -> Result<()> {
    let worker = Arc::new(Worker::new(database, settings));
    health::check_machine(&worker, Offer::read(&worker.database).await?).await?;
    upkeep::clean(&worker).await?;

    let mut background = JoinSet::new();
    let database = worker.database.clone();
    background.spawn(async move {
        listen(&database, NEW_JOB, |_| database.new_judging.notify_one()).await;
    });
    let intake = worker.intake.clone();
    background.spawn(async move {
        shutdown.await;
        tracing::info!("the worker stops when its running judgings are done");
        intake.stop();
    });

    run_sessions(&worker).await;
    _ = timeout(RECONNECT_DELAY, upkeep::sign_off(&worker)).await;
    if worker.intake.is_outdated() { Err(from_later_release()) } else { Ok(()) }
}

/// Returns when the worker has stopped.
async fn run_sessions(worker: &Arc<Worker>) {
    for number in 1.. {
        // Under an old name, the jobs that the failed session held would never be given to others.
        let name = format!("{}/{number}", worker.name);
        // The upkeep is a task of its own, because apalis looks for a job whenever its task wakes up.
        let mut upkeep = JoinSet::new();
        upkeep.spawn(upkeep::keep_up(worker.clone(), name.clone()));
        let error = tokio::select! {
            ended = session::run(worker, &name) => match ended {
                Ok(()) => return,
                Err(error) => error.to_string(),
            },
            _ = upkeep.join_next() => "its heartbeats do not arrive".to_owned(),
        };
        tracing::warn!(error, "the worker has lost the database, and will register again");
        if timeout(RECONNECT_DELAY, worker.intake.drained()).await.is_ok() {
            return;
        }
    }
}
