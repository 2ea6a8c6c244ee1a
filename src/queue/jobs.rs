//! The tables of apalis, which has a job for each judging that is not finished.
//!
//! apalis decides which worker has which job, and gives the jobs of a dead worker to others. The
//! state of a judging and the count of its attempts are in our own table.

use std::time::Duration;

use apalis::prelude::TaskBuilder;

use super::database::{Database, Pools, Transaction, TransactionConnection};
use super::query::query;
use crate::model::{Error, Result};

/// The name of the one queue. Each of its jobs holds the id of a judging, and has that id as its
/// idempotency key too, which is indexed.
pub(super) const QUEUE: &str = "judgings";

pub(super) const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(2);
/// A worker that has missed this many heartbeats loses its jobs.
pub(super) const MISSED_HEARTBEATS: usize = 4;
pub(super) const LEASE: Duration = HEARTBEAT_INTERVAL.saturating_mul(MISSED_HEARTBEATS as u32);

/// A worker that has been silent for this long is forgotten. If it was only paused, it registers
/// again.
pub(super) const FORGET_AFTER: Duration = Duration::from_secs(60);

/// Adds a job for each pair of a judging's id and its priority. A higher priority goes first.
pub(super) async fn push(transaction: &mut Transaction, judgings: &[(i64, usize)]) -> Result<()> {
    let job = |&(id, priority): &(i64, usize)| {
        TaskBuilder::new(id.to_string().into_bytes())
            .idempotency_key(id.to_string())
            .priority(priority)
            // apalis orders jobs of equal priority by this time, which has only whole seconds. We give
            // it the id instead. As a time that is long past, so the job can run at once, and the
            // order is exactly that of arrival.
            .run_at_timestamp(id as u64)
            // apalis would also count the attempts that are excused, and would not tell us of the last.
            .max_attempts(i32::MAX as usize)
            .build()
    };
    let jobs: Vec<_> = judgings.iter().map(job).collect();
    let pushed = match &mut transaction.connection {
        TransactionConnection::Sqlite(connection) => {
            let connection: &mut sqlx::SqliteConnection = connection;
            let pushed = apalis_sqlite::queries::push_tasks(connection, QUEUE, &jobs).await;
            pushed.map_err(|error| error.to_string())
        }
        TransactionConnection::Postgres(connection) => {
            let connection: &mut sqlx::PgConnection = connection;
            let pushed = apalis_postgres::queries::push_tasks(connection, QUEUE, jobs).await;
            pushed.map_err(|error| error.to_string())
        }
    };
    pushed.map_err(|error| Error::system(format!("the database failed: {error}")))?;
    transaction.has_new_judging = true;
    Ok(())
}

/// Keeps every worker from taking the job of a judging for about a second. It then comes last among
/// the jobs of its priority.
pub(super) async fn postpone(database: &Database, judging: i64) -> Result<()> {
    let time = match database.pools {
        Pools::Sqlite { .. } => "unixepoch() + 1",
        // Workers look for jobs at a fixed interval, so after a fixed delay the same one would
        // always be the first.
        Pools::Postgres(_) => "now() + (0.5 + random()) * interval '1 second'",
    };
    let jobs = jobs_table(database);
    query(format!(
        "UPDATE {jobs} SET run_at = {time} WHERE job_type = $1 AND idempotency_key = $2"
    ))
    .bind(QUEUE)
    .bind(judging.to_string())
    .execute(database)
    .await?;
    Ok(())
}

/// Removes the job of a judging, unless a worker has taken it.
pub(super) async fn remove_waiting(transaction: &mut Transaction, judging: i64) -> Result<()> {
    let jobs = jobs_table(&transaction.database);
    query(format!(
        "DELETE FROM {jobs} WHERE job_type = $1 AND idempotency_key = $2 AND lock_by IS NULL"
    ))
    .bind(QUEUE)
    .bind(judging.to_string())
    .execute(transaction)
    .await?;
    Ok(())
}

/// Removes the jobs that are done, and the workers that are long dead.
pub(super) async fn remove_finished(database: &Database) -> Result<()> {
    let (jobs, workers) = (jobs_table(database), workers_table(database));
    query(format!("DELETE FROM {jobs} WHERE job_type = $1 AND status = 'Done'"))
        .bind(QUEUE)
        .execute(database)
        .await?;
    let is_recent = was_seen_within(database, FORGET_AFTER);
    query(format!(
        "DELETE FROM {workers} AS w WHERE worker_type = $1 AND NOT {is_recent}
            AND NOT EXISTS (SELECT 1 FROM {jobs} WHERE lock_by = w.id)"
    ))
    .bind(QUEUE)
    .execute(database)
    .await?;
    Ok(())
}

/// Returns a subquery for the names of the sessions that have had a heartbeat within `time`.
pub(super) fn sessions_seen_within(database: &Database, time: Duration) -> String {
    format!(
        "(SELECT id FROM {} WHERE {})",
        workers_table(database),
        was_seen_within(database, time)
    )
}

/// Returns a subquery for the name of the session that has the job whose key is in `parameter`.
pub(super) fn holder_of_job(database: &Database, parameter: &str) -> String {
    let jobs = jobs_table(database);
    format!(
        "(SELECT lock_by FROM {jobs} WHERE job_type = '{QUEUE}' AND idempotency_key = {parameter})"
    )
}

fn was_seen_within(database: &Database, time: Duration) -> String {
    let seconds = time.as_secs();
    match database.pools {
        Pools::Sqlite { .. } => format!("(last_seen > unixepoch() - {seconds})"),
        Pools::Postgres(_) => format!("(last_seen > now() - interval '{seconds} seconds')"),
    }
}

pub(super) fn jobs_table(database: &Database) -> &'static str {
    match database.pools {
        Pools::Sqlite { .. } => "Jobs",
        Pools::Postgres(_) => "apalis.jobs",
    }
}

fn workers_table(database: &Database) -> &'static str {
    match database.pools {
        Pools::Sqlite { .. } => "Workers",
        Pools::Postgres(_) => "apalis.workers",
    }
}
