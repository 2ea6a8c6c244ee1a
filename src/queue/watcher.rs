//! Tells those who wait for a judging when it may have changed.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;

use super::database::Database;
use super::judgings::{self, Judging, State};
use super::notifications::{CHANGED_JUDGING, listen};
use super::query::query;
pub use super::subscribers::Subscription;
use crate::model::Result;

/// The watched judgings are read this often in any case. That covers a notification that was lost,
/// and the other processes on a SQLite database, which cannot send any.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// Clones share one listener and one poller, which stop when the last of them is dropped.
#[derive(Clone)]
pub struct Watcher {
    database: Database,
    _tasks: Arc<JoinSet<Infallible>>,
}

impl Watcher {
    pub async fn start(database: &Database) -> Result<Self> {
        let watched = database.clone();
        let mut tasks = JoinSet::new();
        tasks.spawn(poll(database.clone()));
        tasks.spawn(async move {
            let wake =
                |id: &str| id.parse().into_iter().for_each(|id| watched.subscribers.wake(id));
            listen(&watched, CHANGED_JUDGING, wake).await
        });
        Ok(Self { database: database.clone(), _tasks: tasks.into() })
    }

    /// Subscribe before reading the judging, so that no change is missed.
    pub fn subscribe(&self, judging: i64) -> Subscription {
        self.database.subscribers.subscribe(judging)
    }

    /// Returns the judging once it is done or cancelled, or `None` if there is no such judging.
    pub async fn wait_until_finished(&self, id: i64) -> Result<Option<Judging>> {
        let mut subscription = self.subscribe(id);
        loop {
            match judgings::read(&self.database, id).await? {
                Some(Judging { state: State::Queued | State::Running, .. }) => {}
                finished => return Ok(finished),
            }
            subscription.changed().await;
        }
    }
}

/// All of a judging that a subscriber may be waiting on.
#[derive(PartialEq, sqlx::FromRow)]
struct Status {
    id: i64,
    state: String,
    attempt: i64,
    last_test: Option<i64>,
    /// A rejudge that is applied takes a submission away from its judging.
    has_submission: bool,
}

/// Wakes the subscribers of each judging that has changed, with one query for all of them.
async fn poll(database: Database) -> Infallible {
    let mut before = HashMap::new();
    loop {
        tokio::time::sleep(POLL_INTERVAL).await;
        let watched = database.subscribers.judgings();
        // If this fails, everyone is woken, and finds out for themselves.
        let current = read_statuses(&database, &watched).await.unwrap_or_default();
        for id in watched {
            if current.get(&id).is_none_or(|status| before.get(&id) != Some(status)) {
                database.subscribers.wake(id);
            }
        }
        before = current;
    }
}

async fn read_statuses(database: &Database, ids: &[i64]) -> Result<HashMap<i64, Status>> {
    if ids.is_empty() {
        return Ok(HashMap::new());
    }
    let ids: Vec<String> = ids.iter().map(i64::to_string).collect();
    let statuses: Vec<Status> = query(format!(
        "SELECT id, state, attempt,
            (SELECT max(test) FROM progress p WHERE p.judging = j.id AND p.attempt = j.attempt)
                AS last_test,
            EXISTS (SELECT 1 FROM submissions s WHERE s.judging = j.id) AS has_submission
        FROM judgings j WHERE id IN ({})",
        ids.join(", ")
    ))
    .fetch_all(database)
    .await?;
    Ok(statuses.into_iter().map(|status| (status.id, status)).collect())
}
