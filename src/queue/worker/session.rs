//! Runs apalis, from one registration of a worker until it stops or the database fails.
//!
//! The worker of apalis is one future, which looks for a job each time that it is polled with a slot
//! free. It sends heartbeats and acknowledgements only between two such queries.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use apalis::prelude::{BoxDynError, WorkerBuilder, WorkerBuilderExt, WorkerContext, WorkerError};
use tokio::time::{sleep, timeout};

use super::handler::{Handled, handle};
use super::state::Worker;
use crate::model::{Error, Result};
use crate::queue::database::Pools;
use crate::queue::jobs::{HEARTBEAT_INTERVAL, MISSED_HEARTBEATS, QUEUE, postpone};

/// With no news of a job, a worker looks for one this often.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// apalis misses news that comes while it is looking for a job, so it looks again after this time.
const SECOND_LOOK: Duration = Duration::from_millis(25);
/// How long a session that is stopping may take to acknowledge its last jobs.
const TIME_TO_CLOSE: Duration = Duration::from_secs(5);

/// Takes jobs under the name `session`, which must be new, until the worker has stopped. If it fails,
/// the judgings that are running go on.
pub(super) async fn run(worker: &Arc<Worker>, session: &str) -> Result<()> {
    let context = WorkerContext::new(session);
    let handler = {
        let worker = worker.clone();
        move |judging: i64, context: WorkerContext| take(worker.clone(), context, judging)
    };
    // The crates for the two databases have the same interface, but no trait for it.
    macro_rules! run_on {
        ($backend:ident::$storage:ident, $pool:expr) => {{
            let config = $backend::Config::default()
                .queue(QUEUE)
                // A worker must not hold jobs for which it has no slot.
                .batch_size(1)
                .heartbeat_interval(HEARTBEAT_INTERVAL)
                .missed_heartbeats(MISSED_HEARTBEATS)
                // A job belongs to a worker once it is fetched. Locking only marks it as running.
                .lock_tasks(false);
            let storage = $backend::$storage::<i64>::new($pool).with_config(config);
            let builder = WorkerBuilder::new(&context).backend(storage);
            Box::pin(builder.concurrency(worker.settings.slots).build(handler).run())
        }};
    }
    let apalis: futures_util::future::BoxFuture<Result<(), WorkerError>> =
        match &worker.bookkeeping.pools {
            Pools::Sqlite { writer, .. } => run_on!(apalis_sqlite::SqliteStorage, writer),
            Pools::Postgres(pool) => run_on!(apalis_postgres::PostgresStorage, pool),
        };
    // apalis sends no heartbeats once it is told to stop, so that waits until nothing is running.
    let stop = async {
        worker.intake.drained().await;
        _ = context.stop();
        sleep(TIME_TO_CLOSE).await;
    };
    tokio::select! {
        ended = apalis => ended.map_err(|error| Error::system(error.to_string())),
        never = keep_polling(worker, &context) => match never {},
        () = stop => Ok(()),
    }
}

/// It shares a task with apalis, which is therefore polled whenever this wakes up.
async fn keep_polling(worker: &Worker, context: &WorkerContext) -> Infallible {
    let mut delay = POLL_INTERVAL;
    loop {
        let has_news = timeout(delay, worker.database.new_judging.notified()).await.is_ok();
        delay = if has_news { SECOND_LOOK } else { POLL_INTERVAL };
        if context.is_paused() && worker.intake.is_open() {
            _ = context.resume();
        }
    }
}

/// Handles one job. An error gives it back to the queue.
async fn take(
    worker: Arc<Worker>,
    context: WorkerContext,
    judging: i64,
) -> Result<(), BoxDynError> {
    let Some(admission) = worker.intake.admit() else {
        // Only here, before the first `await`, is apalis sure not to be looking for a job. If it were
        // paused in that query, it would keep its transaction open and send no more heartbeats.
        _ = context.pause();
        return Err("the worker takes no jobs now".into());
    };
    let session = context.name().to_owned();
    // As a task of its own, the judging outlives a session that fails.
    let is_finished = tokio::spawn(async move {
        let mut handled = handle(&worker, &session, judging).await;
        if let Ok(Handled::Postponed) = handled {
            handled = postpone(&worker.bookkeeping, judging).await.and(handled);
        }
        let handled = handled.unwrap_or_else(|error| {
            tracing::warn!(judging, %error, "a judging goes back to the queue");
            Handled::Declined
        });
        if handled == Handled::Declined {
            worker.intake.rest();
        }
        drop(admission);
        handled == Handled::Finished
    });
    if is_finished.await? { Ok(()) } else { Err("the judging needs another attempt".into()) }
}
