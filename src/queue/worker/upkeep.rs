//! What a worker does from time to time beside judging: it checks that it may go on, says how it is,
//! and removes the rows that nobody needs any more.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::time::sleep;

use super::health::check_machine;
use super::state::Worker;
use crate::model::Result;
use crate::queue::grading::describe_toolchains;
use crate::queue::jobs::{self, HEARTBEAT_INTERVAL, sessions_seen_within};
use crate::queue::languages::{OFFER_DIGEST, Offer};
use crate::queue::query::query;
use crate::queue::schema::{MIGRATIONS_TABLE, SCHEMA_VERSION};

const CLEANING_INTERVAL: Duration = Duration::from_secs(10);
/// A new session is looked for this often until apalis has registered it.
const REGISTRATION_INTERVAL: Duration = Duration::from_millis(50);

/// A session that has sent no heartbeat for this long is taken to hang, as on a connection that a
/// network fault has cut without closing it.
const MAX_SILENCE: Duration = Duration::from_secs(30);

/// Keeps up a session, and returns if that seems to hang.
pub(super) async fn keep_up(worker: Arc<Worker>, session: String) {
    let mut upkeep = Upkeep {
        worker: &worker,
        session: &session,
        described: None,
        last_cleaning: Instant::now(),
    };
    let mut last_sign_of_life = Instant::now();
    loop {
        let mut delay = HEARTBEAT_INTERVAL;
        match tokio::time::timeout(MAX_SILENCE, upkeep.step()).await {
            Ok(Ok(true)) => last_sign_of_life = Instant::now(),
            Ok(Err(error)) => tracing::warn!(%error, "the worker cannot do its upkeep"),
            Ok(Ok(false)) if upkeep.described.is_none() => delay = REGISTRATION_INTERVAL,
            Ok(Ok(false)) | Err(_) => {}
        }
        if last_sign_of_life.elapsed() > MAX_SILENCE {
            return;
        }
        sleep(delay).await;
    }
}

struct Upkeep<'a> {
    worker: &'a Worker,
    session: &'a str,
    /// The value of `worker_details.paused` that was last stored for this session.
    described: Option<Option<String>>,
    last_cleaning: Instant,
}

impl Upkeep<'_> {
    /// Returns whether the session's heartbeats are arriving.
    async fn step(&mut self) -> Result<bool> {
        let Self { worker, session, .. } = *self;
        let alive = sessions_seen_within(&worker.bookkeeping, jobs::LEASE);
        let (is_alive, schema_version, offer): (bool, i64, String) = query(format!(
            "SELECT $1 IN {alive}, (SELECT max(version) FROM {MIGRATIONS_TABLE}), {OFFER_DIGEST}"
        ))
        .bind(session)
        .fetch_one(&worker.bookkeeping)
        .await?;
        if schema_version != SCHEMA_VERSION {
            worker.intake.stop_as_outdated();
            return Ok(is_alive);
        }
        let is_new_offer = worker.checked_offer.lock().as_ref() != Some(&offer);
        if is_new_offer || worker.intake.trouble().is_some() {
            let checked = check_machine(worker, Offer::read(&worker.bookkeeping).await?).await;
            worker.intake.set_trouble(checked.err().map(|error| error.to_string()));
        }
        let stopping = worker.intake.is_stopping().then(|| "it is stopping".to_owned());
        let paused = stopping.or(worker.intake.trouble());
        // Other workers would remove the description of a session that is not registered.
        if is_alive && self.described.as_ref() != Some(&paused) {
            describe(worker, session, paused.as_deref()).await?;
            self.described = Some(paused);
            // Only now do `grade` and the servers see the worker.
            worker.announcement.call_once(|| {
                let slots = worker.settings.slots;
                tracing::info!(worker = worker.name, slots, "the worker is ready");
            });
        }
        if is_alive && self.last_cleaning.elapsed() >= CLEANING_INTERVAL {
            self.last_cleaning = Instant::now();
            // Another worker removes this one's row if it has been silent for long, and a toolchain may
            // have been replaced.
            self.described = None;
            clean(worker).await?;
        }
        Ok(is_alive)
    }
}

async fn describe(worker: &Worker, session: &str, paused: Option<&str>) -> Result<()> {
    let toolchains = describe_toolchains(&worker.bookkeeping, &worker.settings.engine).await?;
    query(
        "INSERT INTO worker_details (name, session, slots, version, paused, toolchains)
        VALUES ($1, $2, $3, $4, $5, $6)
        ON CONFLICT (name) DO UPDATE SET session = $2, paused = $5, toolchains = $6",
    )
    .bind(&worker.name)
    .bind(session)
    .bind(worker.settings.slots as i64)
    .bind(env!("CARGO_PKG_VERSION"))
    .bind(paused)
    .bind(toolchains)
    .execute(&worker.bookkeeping)
    .await?;
    Ok(())
}

pub(super) async fn sign_off(worker: &Worker) -> Result<()> {
    let delete = query("DELETE FROM worker_details WHERE name = $1").bind(&worker.name);
    delete.execute(&worker.bookkeeping).await.map(drop)
}

pub(super) async fn clean(worker: &Worker) -> Result<()> {
    let database = &worker.bookkeeping;
    jobs::remove_finished(database).await?;
    let known = sessions_seen_within(database, jobs::FORGET_AFTER);
    query(format!("DELETE FROM worker_details WHERE session NOT IN {known}"))
        .execute(database)
        .await?;
    query("DELETE FROM progress WHERE judging NOT IN (SELECT id FROM judgings WHERE state = 'running')")
        .execute(database)
        .await?;
    Ok(())
}
