//! Records the start and the end of each attempt at a judging.
//!
//! An attempt is counted when it starts, so one that kills its worker has been counted too. If it
//! then ends for a reason that has nothing to do with the judging, it is excused.

use super::state::Worker;
use crate::model::{Error, Result};
use crate::queue::database::now;
use crate::queue::jobs::{LEASE, holder_of_job, sessions_seen_within};
use crate::queue::languages::OFFER_DIGEST;
use crate::queue::notifications::announce_change;
use crate::queue::query::{Query, query};
use crate::queue::schema::{MIGRATIONS_TABLE, SCHEMA_VERSION};
use crate::queue::task::Outcome;

pub(super) const MAX_ATTEMPTS: i64 = 3;

/// A worker on which a judging has failed leaves it to the others for this many milliseconds.
const TIME_FOR_OTHERS: i64 = 60_000;

/// Matches the judging only while this attempt is its current one. `Attempt::query` binds it.
const IS_CURRENT: &str = "id = $1 AND attempt = $2 AND worker = $3 AND state = 'running'";

/// A judging that is neither done nor cancelled, as it was before this worker's attempt.
#[derive(sqlx::FromRow)]
pub(super) struct Unfinished {
    id: i64,
    attempt: i64,
    worker: Option<String>,
    started_at: Option<i64>,
    pub failed_attempts: i64,
    pub failure: Option<String>,
    pub task: String,
    schema_version: i64,
    offer: String,
}

pub(super) struct Attempt<'a> {
    pub worker: &'a Worker,
    pub judging: i64,
    pub number: i64,
}

impl Unfinished {
    pub async fn read(worker: &Worker, id: i64) -> Result<Option<Self>> {
        query(format!(
            "SELECT id, attempt, worker, started_at, failure, task,
                attempt - excused_attempts AS failed_attempts,
                (SELECT max(version) FROM {MIGRATIONS_TABLE}) AS schema_version,
                {OFFER_DIGEST} AS offer
            FROM judgings WHERE id = $1 AND state IN ('queued', 'running')"
        ))
        .bind(id)
        .fetch_optional(&worker.bookkeeping)
        .await
    }

    /// Returns whether the schema and the offered languages are those that the worker has checked.
    pub fn suits(&self, worker: &Worker) -> bool {
        self.schema_version == SCHEMA_VERSION
            && worker.checked_offer.lock().as_ref() == Some(&self.offer)
    }

    /// Returns whether it has just failed on this worker, and another could try it. Otherwise one
    /// broken worker, being the only one with free slots, would use up all the attempts.
    pub async fn is_for_another(&self, worker: &Worker) -> Result<bool> {
        let failed_here = self.failure.is_some() && self.worker.as_ref() == Some(&worker.name);
        if !failed_here || self.started_at.is_some_and(|time| now() - time > TIME_FOR_OTHERS) {
            return Ok(false);
        }
        let alive = sessions_seen_within(&worker.bookkeeping, LEASE);
        let (others,): (i64,) = query(format!(
            "SELECT count(*) FROM worker_details
            WHERE name <> $1 AND paused IS NULL AND session IN {alive}"
        ))
        .bind(&worker.name)
        .fetch_one(&worker.bookkeeping)
        .await?;
        Ok(others > 0)
    }

    /// Starts the next attempt. It returns `None` if the judging has changed since it was read, or
    /// if `session` has lost the job.
    pub async fn start<'a>(
        &self,
        worker: &'a Worker,
        session: &str,
    ) -> Result<Option<Attempt<'a>>> {
        let attempt = Attempt { worker, judging: self.id, number: self.attempt + 1 };
        let holder = holder_of_job(&worker.bookkeeping, "$5");
        let start = attempt.query(format!(
            "UPDATE judgings
            SET state = 'running', attempt = $2, worker = $3, started_at = $4, failure = NULL
            WHERE id = $1 AND attempt = $2 - 1 AND state IN ('queued', 'running') AND {holder} = $6"
        ));
        let start = start.bind(now()).bind(self.id.to_string()).bind(session);
        if start.execute(&worker.bookkeeping).await? == 0 {
            return Ok(None);
        }
        announce_change(&worker.bookkeeping, self.id).await;
        Ok(Some(attempt))
    }
}

impl Attempt<'_> {
    /// Returns false once the judging has been cancelled or another attempt has started.
    pub async fn is_current(&self) -> Result<bool> {
        let count = self.query(format!("SELECT count(*) FROM judgings WHERE {IS_CURRENT}"));
        Ok(count.fetch_one::<(i64,)>(&self.worker.bookkeeping).await?.0 > 0)
    }

    /// Stores the outcome if this is still the current attempt, and returns whether it was.
    pub async fn finish(&self, outcome: &Outcome) -> Result<bool> {
        let json = serde_json::to_string(outcome).map_err(|error| Error::system(error.to_string()));
        let finish = self.query(format!(
            "UPDATE judgings SET state = 'done', outcome = $4, finished_at = $5, verdict = $6,
                score = $7 WHERE {IS_CURRENT}"
        ));
        let (verdict, score) = outcome.verdict_and_score();
        let finish = finish.bind(json?).bind(now()).bind(verdict).bind(score);
        let is_stored = finish.execute(&self.worker.database).await? > 0;
        announce_change(&self.worker.bookkeeping, self.judging).await;
        Ok(is_stored)
    }

    /// Ends this attempt as a failed one, and lets the judging wait for the next.
    pub async fn fail(&self, cause: &str) -> Result<()> {
        self.query(format!(
            "UPDATE judgings SET state = 'queued', failure = $4 WHERE {IS_CURRENT}"
        ))
        .bind(cause.replace('\0', " "))
        .execute(&self.worker.bookkeeping)
        .await?;
        announce_change(&self.worker.bookkeeping, self.judging).await;
        Ok(())
    }

    /// Ends this attempt so that it does not count, even if another has started meanwhile.
    pub async fn excuse(&self) -> Result<()> {
        self.query(format!(
            "UPDATE judgings SET excused_attempts = excused_attempts + 1,
                state = CASE WHEN {IS_CURRENT} THEN 'queued' ELSE state END
            WHERE id = $1 AND state IN ('queued', 'running')"
        ))
        .execute(&self.worker.bookkeeping)
        .await?;
        announce_change(&self.worker.bookkeeping, self.judging).await;
        Ok(())
    }

    fn query(&self, sql: String) -> Query {
        query(sql).bind(self.judging).bind(self.number).bind(&self.worker.name)
    }
}
