//! Decides when the standings of a contest are read again, and lets one request at a time do so.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::task::spawn_blocking;

use super::contest_data::{ContestData, View};
use super::read::{KnownGroups, SubmissionRow, read_changes, read_problems};
use super::snapshot::Standings;
use crate::model::{Context, Result, Viewer};
use crate::queue::{Database, now};
use crate::server::accounts::User;
use crate::server::contests::{ContestAccess, StoredContest, list_participants};
use crate::server::error::ApiResult;

const RECENT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct StandingsCache {
    by_contest: parking_lot::Mutex<HashMap<String, Arc<tokio::sync::Mutex<Option<Cached>>>>>,
}

struct Cached {
    data: ContestData,
    groups: KnownGroups,
    /// Every submission and result from before this moment is in `data`.
    read_at: Option<Moment>,
    /// When the contest was last found to be still at the revision of `data`.
    confirmed_at: Option<Moment>,
}

/// The moment just before something was read from the database.
#[derive(Clone, Copy)]
struct Moment {
    time: Instant,
    write_count: u64,
}

impl Moment {
    fn now(database: &Database) -> Self {
        Self { time: Instant::now(), write_count: database.write_count() }
    }

    /// Returns whether what was read then can lack only what other processes wrote in the last second.
    fn is_recent_at(self, asked_at: Self) -> bool {
        self.write_count >= asked_at.write_count && self.time + RECENT > asked_at.time
    }

    fn is_after(self, asked_at: Self) -> bool {
        self.time > asked_at.time
    }
}

impl StandingsCache {
    /// Returns standings that have every submission and result that was stored before the call.
    pub async fn get(
        &self,
        database: &Database,
        contest: &StoredContest,
        viewer: Viewer,
    ) -> Result<Arc<Standings>> {
        self.get_standings(Moment::is_after, database, contest, viewer).await
    }

    /// Like `get`, but what other servers and workers stored in the last second may be missing.
    pub async fn get_recent(
        &self,
        database: &Database,
        contest: &StoredContest,
        viewer: Viewer,
    ) -> Result<Arc<Standings>> {
        self.get_standings(Moment::is_recent_at, database, contest, viewer).await
    }

    /// Like `ContestAccess::find`, but as recent as `get_recent`. It usually needs no query.
    pub async fn find_recent_access(
        &self,
        database: &Database,
        id: &str,
        user: Option<&User>,
    ) -> ApiResult<ContestAccess> {
        let asked_at = Moment::now(database);
        let slot = self.by_contest.lock().get(id).cloned().unwrap_or_default();
        if let Some(Cached { data, confirmed_at: Some(confirmed_at), .. }) = &*slot.lock().await
            && confirmed_at.is_recent_at(asked_at)
        {
            let participant = user.and_then(|user| data.participant(user.id));
            return Ok(ContestAccess::with_participant(data.contest.clone(), user, participant));
        }
        let access = ContestAccess::find(database, id, user).await?;
        if let Some(cached) = &mut *slot.lock().await
            && cached.serves(&access.contest)
        {
            cached.confirmed_at = Some(asked_at);
        }
        Ok(access)
    }

    /// `is_new_enough` gets the moment of the last read, and that of this call.
    async fn get_standings(
        &self,
        is_new_enough: fn(Moment, Moment) -> bool,
        database: &Database,
        contest: &StoredContest,
        viewer: Viewer,
    ) -> Result<Arc<Standings>> {
        let asked_at = Moment::now(database);
        let slot = self.by_contest.lock().entry(contest.id.clone()).or_default().clone();
        let mut slot = slot.lock_owned().await;
        let cached = match &mut *slot {
            Some(cached) if cached.serves(contest) => cached,
            outdated => {
                let problems = read_problems(database, contest).await?;
                let participants = list_participants(database, contest).await?;
                let data = ContestData::new(contest.clone(), problems, participants);
                let groups = outdated.take().map(|old| old.groups).unwrap_or_default();
                outdated.insert(Cached { data, groups, read_at: None, confirmed_at: None })
            }
        };
        let view = View::new(&cached.data.contest.timetable, viewer, now());

        // All the requests that waited for the lock during one read share the next.
        let started_at = Moment::now(database);
        let needs_read = cached.read_at.is_none_or(|read_at| !is_new_enough(read_at, asked_at));
        let changes = if needs_read { cached.read_changes(database).await? } else { Vec::new() };
        let read_at = if needs_read { Some(started_at) } else { cached.read_at };
        if changes.is_empty()
            && let Some(standings) = cached.data.ready_standings(view)
        {
            cached.read_at = read_at;
            return Ok(standings);
        }

        // This takes the lock along, so it ends properly even if the client leaves.
        let compute = move || {
            let cached = slot.as_mut().expect("it has been filled above");
            cached.data.record(&changes, &cached.groups)?;
            cached.read_at = read_at;
            Ok(cached.data.compute_standings(view))
        };
        spawn_blocking(compute).await.or_system_error(|| "scoring crashed")?
    }
}

impl Cached {
    /// A request that read the contest just before a change gets the standings from after it.
    fn serves(&self, contest: &StoredContest) -> bool {
        self.data.contest.revision >= contest.revision
    }

    async fn read_changes(&mut self, database: &Database) -> Result<Vec<SubmissionRow>> {
        let ContestData { contest, last_id, unfinished, .. } = &self.data;
        let unfinished: Vec<i64> = unfinished.iter().copied().collect();
        let changes = read_changes(database, &contest.id, *last_id, &unfinished).await?;
        self.groups.read_missing(database, contest.definition.scoring, &changes).await?;
        Ok(changes)
    }
}
