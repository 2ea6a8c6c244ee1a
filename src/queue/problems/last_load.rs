//! Keeps the report of the latest start or reload of any server, so that the jury's pages can show it.

use tokio::runtime::Handle;

use super::load_report::LoadReport;
use crate::model::{Context, Result};
use crate::queue::database::{Database, now};
use crate::queue::query::query;

pub struct LastLoad {
    pub started_at: i64,
    /// It is not set while the load goes on, or if its server was killed.
    pub finished_at: Option<i64>,
    /// It is that of the latest load that was completed.
    pub report: LoadReport,
    /// Why the load failed as a whole.
    pub error: Option<String>,
}

pub async fn read(database: &Database) -> Result<LastLoad> {
    let select = query("SELECT started_at, finished_at, report, error FROM last_load");
    let (started_at, finished_at, report, error): (_, _, Option<String>, _) =
        select.fetch_one(database).await?;
    let report = report.map(|json| serde_json::from_str(&json)).transpose();
    let report = report.or_system_error(|| "cannot read the report of the last load")?;
    Ok(LastLoad { started_at, finished_at, report: report.unwrap_or_default(), error })
}

/// Calls `load`, and stores when that began and what came of it. It blocks.
pub(super) fn record(
    database: &Database,
    runtime: &Handle,
    load: impl FnOnce() -> Result<LoadReport>,
) -> Result<LoadReport> {
    let start = query("UPDATE last_load SET started_at = $1, finished_at = NULL");
    runtime.block_on(start.bind(now()).execute(database))?;
    let outcome = load();
    let report = outcome.as_ref().ok().map(serde_json::to_string).transpose();
    let finish =
        query("UPDATE last_load SET finished_at = $1, report = coalesce($2, report), error = $3")
            .bind(now())
            .bind(report.or_system_error(|| "cannot write the report of a load")?)
            .bind(outcome.as_ref().err().map(|error| error.to_string().replace('\0', "")));
    if let Err(error) = runtime.block_on(finish.execute(database)) {
        tracing::warn!(%error, "the report of a load cannot be stored");
    }
    outcome
}
