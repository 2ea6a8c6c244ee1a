//! What the workers say about their toolchains, so that `grade` can tell whether a stored result
//! still holds without enqueuing anything.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::judge::portable_keys::installed_toolchains;
use crate::judge::{Engine, Job};
use crate::model::{Cancellation, Digest, Error, Result};
use crate::queue::database::{Database, Pools};
use crate::queue::jobs::{LEASE, sessions_seen_within};
use crate::queue::query::query;

pub struct WorkerToolchains {
    pub name: String,
    /// It is 0 while the worker takes no judgings.
    pub slots: usize,
    pub toolchains: BTreeMap<String, Digest>,
}

/// Returns this machine's value for the column `worker_details.toolchains`. `grade` cannot use a
/// SQLite database, so there the column stays null.
pub async fn describe_toolchains(
    database: &Database,
    engine: &Arc<Engine>,
) -> Result<Option<String>> {
    if let Pools::Sqlite { .. } = database.pools {
        return Ok(None);
    }
    let job = Job::new(engine.clone(), Cancellation::new()?, Arc::new(|_| {}));
    let found = tokio::task::spawn_blocking(move || installed_toolchains(&job)).await;
    let toolchains = found.map_err(|panic| Error::system(panic.to_string()))??;
    Ok(Some(serde_json::json!(toolchains).to_string()))
}

pub async fn of_live_workers(database: &Database) -> Result<Vec<WorkerToolchains>> {
    let alive = sessions_seen_within(database, LEASE);
    let rows: Vec<(String, i64, Option<String>)> = query(format!(
        "SELECT name, CASE WHEN paused IS NULL THEN slots ELSE 0 END, toolchains
        FROM worker_details WHERE session IN {alive} ORDER BY name"
    ))
    .fetch_all(database)
    .await?;
    let read = |(name, slots, toolchains): (String, i64, Option<String>)| WorkerToolchains {
        name,
        slots: slots.try_into().unwrap_or(0),
        toolchains: toolchains
            .and_then(|json| serde_json::from_str(&json).ok())
            .unwrap_or_default(),
    };
    Ok(rows.into_iter().map(read).collect())
}
