//! The task that takes snapshots of one contest for as long as anyone watches it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::model::Result;
use crate::server::accounts::find_ended_sessions;
use crate::server::live::{Snapshot, WatchedContest};
use crate::server::state::AppState;

const INTERVAL: Duration = Duration::from_secs(1);
/// The task outlasts its last watcher by this long, as they may only be going to another page.
const LINGER: Duration = Duration::from_secs(10);

/// When it ends, so do the streams. Their browsers connect again, which starts another task.
pub async fn poll_contest(state: AppState, id: String, contest: Arc<WatchedContest>) {
    let polling = tokio::spawn(poll_while_watched(state.clone(), id.clone(), contest));
    // As a task of its own, it cannot skip the removal by panicking.
    if let Ok(Err(error)) = polling.await {
        tracing::warn!(%error, contest = id, "the event streams of a contest end early");
    }
    state.watched_contests.remove(&id);
}

async fn poll_while_watched(
    state: AppState,
    id: String,
    contest: Arc<WatchedContest>,
) -> Result<()> {
    let mut last_watched = Instant::now();
    while last_watched.elapsed() < LINGER {
        let previous = contest.latest();
        let taking = Snapshot::take(&state.database, &state.standings, &id, previous.as_deref());
        let Some(snapshot) = taking.await? else { break };
        // Sessions are checked last, so a stream gets only what there was while its session lasted.
        let ended = find_ended_sessions(&state.database, contest.sessions()).await?;
        contest.publish(snapshot, |session| ended.contains(session));
        tokio::time::sleep(INTERVAL).await;
        if contest.watcher_count() > 0 {
            last_watched = Instant::now();
        }
    }
    Ok(())
}
