//! What the parts of a worker share.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Once, Weak};

use parking_lot::Mutex;
use tokio::sync::{OwnedMutexGuard, Semaphore};

use super::intake::Intake;
use crate::judge::Engine;
use crate::queue::database::Database;
use crate::queue::problems::ProblemCache;
use crate::queue::runs::RecentBuilds;

pub struct WorkerSettings {
    pub engine: Arc<Engine>,
    /// How many judgings run at once. It is the number of the engine's slots.
    pub slots: usize,
    /// Folders that no program may read.
    pub unreadable: Vec<PathBuf>,
}

pub(super) struct Worker {
    /// No other worker has this name, now or later.
    pub name: String,
    pub settings: WorkerSettings,
    /// It is for tasks and their outcomes.
    pub database: Database,
    /// It is for all else that a worker writes. If a crash undoes that, a judging only runs again.
    pub bookkeeping: Database,
    pub problems: ProblemCache,
    pub recent_builds: RecentBuilds,
    pub intake: Intake,
    /// It has a permit for each slot.
    pub slots: Semaphore,
    /// The digest of the offer of languages that this machine was found to meet.
    pub checked_offer: Mutex<Option<String>>,
    /// It is for the line in the log that says that the worker is ready.
    pub announcement: Once,
    judging_locks: Mutex<HashMap<i64, Weak<tokio::sync::Mutex<()>>>>,
}

impl Worker {
    pub fn new(database: Database, settings: WorkerSettings) -> Self {
        let system = rustix::system::uname();
        let host = system.nodename().to_string_lossy();
        let random = uuid::Uuid::new_v4().as_fields().0;
        Self {
            name: format!("{host}-{}-{random:08x}", std::process::id()),
            slots: Semaphore::new(settings.slots),
            settings,
            bookkeeping: database.without_durability(),
            database,
            problems: ProblemCache::default(),
            recent_builds: RecentBuilds::default(),
            intake: Intake::default(),
            checked_offer: Mutex::default(),
            announcement: Once::new(),
            judging_locks: Mutex::default(),
        }
    }

    /// Waits until nothing else in this process works on the judging. After a pause or an outage,
    /// apalis may hand a worker a job that it is still running.
    pub async fn lock_judging(&self, judging: i64) -> OwnedMutexGuard<()> {
        let lock = {
            let mut locks = self.judging_locks.lock();
            locks.retain(|_, lock| lock.strong_count() > 0);
            let lock = locks.get(&judging).and_then(Weak::upgrade).unwrap_or_default();
            locks.insert(judging, Arc::downgrade(&lock));
            lock
        };
        lock.lock_owned().await
    }
}
