//! Keeps track of who on this server watches which contest.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use tokio::sync::watch;

use super::snapshot::Snapshot;

#[derive(Default)]
pub struct WatchedContests(Mutex<HashMap<String, Arc<WatchedContest>>>);

#[derive(Default)]
pub struct WatchedContest {
    /// It is `None` until the first snapshot has been taken.
    latest: Mutex<Option<Arc<Snapshot>>>,
    watchers: Mutex<HashMap<u64, Watcher>>,
    next_number: AtomicU64,
}

/// Dropping it ends its stream.
struct Watcher {
    session: Option<String>,
    wake: watch::Sender<()>,
}

/// One stream's place among the watchers.
pub struct Watch {
    contest: Arc<WatchedContest>,
    number: u64,
    woken: watch::Receiver<()>,
}

impl WatchedContests {
    /// Adds a watcher, whose `session` is given if they are signed in. If the contest was not being
    /// watched, `start_polling` is called with it.
    pub fn watch(
        &self,
        id: &str,
        session: Option<String>,
        start_polling: impl FnOnce(Arc<WatchedContest>),
    ) -> Watch {
        let mut contests = self.0.lock();
        let contest = contests.entry(id.into()).or_insert_with(|| {
            let contest = Arc::<WatchedContest>::default();
            start_polling(contest.clone());
            contest
        });
        let number = contest.next_number.fetch_add(1, Ordering::Relaxed);
        let (wake, mut woken) = watch::channel(());
        contest.watchers.lock().insert(number, Watcher { session, wake });
        if contest.latest().is_some() {
            woken.mark_changed();
        }
        Watch { contest: contest.clone(), number, woken }
    }

    /// Forgets a contest, and ends its streams.
    pub fn remove(&self, id: &str) {
        if let Some(contest) = self.0.lock().remove(id) {
            contest.watchers.lock().clear();
        }
    }

    /// Returns the latest snapshot of each contest that has one.
    pub fn snapshots(&self) -> Vec<Arc<Snapshot>> {
        self.0.lock().values().filter_map(|contest| contest.latest()).collect()
    }
}

impl WatchedContest {
    pub fn latest(&self) -> Option<Arc<Snapshot>> {
        self.latest.lock().clone()
    }

    pub fn watcher_count(&self) -> usize {
        self.watchers.lock().len()
    }

    pub fn sessions(&self) -> Vec<String> {
        self.watchers.lock().values().filter_map(|watcher| watcher.session.clone()).collect()
    }

    /// Ends the streams of the sessions that have ended, and passes the snapshot to the others.
    pub fn publish(&self, snapshot: Snapshot, has_ended: impl Fn(&str) -> bool) {
        let mut watchers = self.watchers.lock();
        watchers.retain(|_, watcher| !watcher.session.as_deref().is_some_and(&has_ended));
        *self.latest.lock() = Some(Arc::new(snapshot));
        for watcher in watchers.values() {
            watcher.wake.send_replace(());
        }
    }
}

impl Watch {
    /// Returns the latest snapshot at first, and then waits for each new one. `None` ends the stream.
    pub async fn next_snapshot(&mut self) -> Option<Arc<Snapshot>> {
        self.woken.changed().await.ok()?;
        // A stream that was slow to wake must not get a snapshot from after its session ended.
        let watchers = self.contest.watchers.lock();
        self.contest.latest().filter(|_| watchers.contains_key(&self.number))
    }

    pub fn watcher_count(&self) -> usize {
        self.contest.watcher_count()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.contest.watchers.lock().remove(&self.number);
    }
}
