//! Passes news between processes, with the `NOTIFY` and `LISTEN` of PostgreSQL.
//!
//! A notification only makes things quicker. Whoever listens also polls, so it may be lost.

use std::convert::Infallible;
use std::time::Duration;

use sqlx::postgres::PgListener;
use sqlx::{Executor, PgPool};
use tokio::time::{sleep, timeout};

use super::database::{Database, Pools, Transaction, postgres_pool};
use super::query::{Query, query};
use crate::model::Result;

/// The channel on which apalis announces each new job.
pub(super) const NEW_JOB: &str = "apalis::job::insert";
/// The channel that carries the id of each judging that has a new state or new progress.
pub(super) const CHANGED_JUDGING: &str = "ojudge_changed_judging";

/// A connection that has been silent for this long is tested, as a firewall may have dropped it.
const MAX_SILENCE: Duration = Duration::from_secs(30);
const RECONNECT_DELAY: Duration = Duration::from_secs(1);

/// Wakes the subscribers of a judging in every process, after a change that has been committed.
pub(super) async fn announce_change(database: &Database, judging: i64) {
    database.subscribers.wake(judging);
    if let Pools::Postgres(_) = database.pools {
        _ = notification(judging).execute(database).await;
    }
}

/// Wakes the subscribers of a judging in every process, once `transaction` is committed.
pub(super) async fn announce_on_commit(transaction: &mut Transaction, judging: i64) -> Result<()> {
    transaction.changed_judgings.push(judging);
    if let Pools::Postgres(_) = transaction.database.pools {
        notification(judging).execute(transaction).await?;
    }
    Ok(())
}

fn notification(judging: i64) -> Query {
    query("SELECT pg_notify($1, $2)").bind(CHANGED_JUDGING).bind(judging.to_string())
}

/// Calls `receive` with the payload of each notification on `channel`. On SQLite there are none.
pub(super) async fn listen(
    database: &Database,
    channel: &str,
    receive: impl Fn(&str) + Sync,
) -> Infallible {
    let Pools::Postgres(shared) = &database.pools else { return std::future::pending().await };
    loop {
        // A listener keeps its connection, so it does not take one of those that others wait for.
        let pool = postgres_pool(1).connect_lazy_with((*shared.connect_options()).clone());
        _ = listen_until_disconnected(&pool, channel, &receive).await;
        sleep(RECONNECT_DELAY).await;
    }
}

async fn listen_until_disconnected(
    pool: &PgPool,
    channel: &str,
    receive: impl Fn(&str),
) -> sqlx::Result<()> {
    let mut listener = PgListener::connect_with(pool).await?;
    listener.eager_reconnect(false);
    listener.listen(channel).await?;
    loop {
        match timeout(MAX_SILENCE, listener.try_recv()).await {
            Ok(received) => match received? {
                Some(notification) => receive(notification.payload()),
                None => return Ok(()),
            },
            Err(_) => match timeout(MAX_SILENCE, listener.execute("SELECT 1")).await {
                Ok(answer) => _ = answer?,
                Err(_) => return Ok(()),
            },
        }
    }
}
