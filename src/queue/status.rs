//! Says which workers are alive and how much work there is.

use super::database::{Database, Pools};
use super::jobs::{LEASE, sessions_seen_within};
use super::judgings::Class;
use super::query::query;
use crate::model::Result;

pub struct QueueStatus {
    /// The workers that are alive, sorted by name.
    pub workers: Vec<WorkerStatus>,
    /// How many judgings wait for a worker.
    pub queued: i64,
    /// How many have been started. That includes those of a worker that has just died.
    pub running: i64,
}

impl QueueStatus {
    /// Returns whether any worker takes judgings.
    pub fn can_judge(&self) -> bool {
        self.workers.iter().any(|worker| worker.paused.is_none())
    }
}

#[derive(sqlx::FromRow)]
pub struct WorkerStatus {
    /// Its host's name, its process id and a random part.
    pub name: String,
    pub slots: i64,
    /// How many judgings it is running.
    pub running: i64,
    /// Its release of ojudge.
    pub version: String,
    /// Why it takes no judgings, if that is so.
    pub paused: Option<String>,
}

/// Its cost grows with the length of the queue, and not with the number of finished judgings.
pub async fn read(database: &Database) -> Result<QueueStatus> {
    let alive = sessions_seen_within(database, LEASE);
    let workers = query(format!(
        "SELECT name, slots, version, paused,
            (SELECT count(*) FROM judgings WHERE state = 'running' AND worker = name) AS running
        FROM worker_details WHERE session IN {alive} ORDER BY name"
    ))
    .fetch_all(database)
    .await?;
    let (queued, running) = query(
        "SELECT (SELECT count(*) FROM judgings WHERE state = 'queued'),
            (SELECT count(*) FROM judgings WHERE state = 'running')",
    )
    .fetch_one(database)
    .await?;
    Ok(QueueStatus { workers, queued, running })
}

/// The unfinished judgings of one class.
#[derive(sqlx::FromRow)]
pub struct ClassStatus {
    pub queued: i64,
    pub running: i64,
    /// When the judging that has waited longest was queued.
    pub waiting_since: Option<i64>,
}

pub async fn read_class(database: &Database, class: Class) -> Result<ClassStatus> {
    let select = query(
        "SELECT count(*) FILTER (WHERE state = 'queued') AS queued,
            count(*) FILTER (WHERE state = 'running') AS running,
            min(created_at) FILTER (WHERE state = 'queued') AS waiting_since
        FROM judgings WHERE state IN ('queued', 'running') AND class = $1",
    );
    select.bind(class as i64).fetch_one(database).await
}

/// Returns how many bytes the database takes on its disk.
pub async fn database_size(database: &Database) -> Result<u64> {
    let sql = match database.pools {
        Pools::Sqlite { .. } => {
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        }
        Pools::Postgres(_) => "SELECT pg_database_size(current_database())",
    };
    let (size,): (i64,) = query(sql).fetch_one(database).await?;
    Ok(size as u64)
}
