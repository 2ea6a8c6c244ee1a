//! What all requests share.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;

use super::accounts::{AdminToken, Passwords};
use super::client_address::Network;
use super::health::HealthCheck;
use super::judge0::{Catalog, housekeeping};
use super::limits::ServerLimits;
use super::live::WatchedContests;
use super::request_counts::RequestCounts;
use super::standings::StandingsCache;
use super::throttle::Throttle;
use crate::judge::Job;
use crate::model::Result;
use crate::queue::Database;
use crate::queue::problems::ProblemPaths;
use crate::queue::watcher::Watcher;

pub type AppState = Arc<ServerState>;

pub struct ServerSettings {
    /// Whether the Judge0 API is offered.
    pub judge0: bool,
    /// Whether the Judge0 API takes requests without a token.
    pub judge0_no_token: bool,
    /// How long the submissions of the Judge0 API are kept.
    pub judge0_keep: Duration,
    /// The reverse proxies whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<Network>,
    pub admin_token: Option<AdminToken>,
}

/// What it takes to load the problems again.
pub struct ProblemSources {
    /// It is cancelled when the server is told to stop.
    pub job: Job,
    pub paths: ProblemPaths,
    /// What no program may read: the problems and the data folder.
    pub unreadable: Vec<PathBuf>,
}

pub struct ServerState {
    pub(super) database: Database,
    pub(super) watcher: Watcher,
    pub(super) problems: ProblemSources,
    /// It is set if the Judge0 API is offered.
    pub(super) judge0: Option<Catalog>,
    pub(super) settings: ServerSettings,
    pub(super) limits: ServerLimits,
    pub(super) throttle: Throttle,
    pub(super) passwords: Passwords,
    pub(super) health: HealthCheck,
    pub(super) request_counts: RequestCounts,
    pub(super) standings: StandingsCache,
    pub(super) watched_contests: WatchedContests,
    is_stopping: watch::Sender<bool>,
}

impl ServerState {
    pub async fn new(
        database: Database,
        problems: ProblemSources,
        settings: ServerSettings,
        limits: ServerLimits,
    ) -> Result<AppState> {
        let mut judge0 = None;
        if settings.judge0 {
            judge0 = Some(Catalog::load(problems.job.clone(), database.clone()).await?);
            tokio::spawn(housekeeping::run(database.clone(), settings.judge0_keep));
        }
        Ok(Arc::new(Self {
            watcher: Watcher::start(&database).await?,
            database,
            problems,
            judge0,
            settings,
            throttle: Throttle::new(&limits),
            limits,
            passwords: Passwords::start()?,
            health: HealthCheck::default(),
            request_counts: RequestCounts::default(),
            standings: StandingsCache::default(),
            watched_contests: WatchedContests::default(),
            is_stopping: watch::Sender::new(false),
        }))
    }

    /// Makes the server take no more connections, and end its waits and event streams.
    pub fn stop(&self) {
        self.is_stopping.send_replace(true);
    }

    /// Completes once the server is told to stop. A route that waits must then reply at once. The
    /// middleware ends event streams, so they need not look at this.
    pub fn stopping(&self) -> impl Future<Output = ()> + Send + use<> {
        let mut receiver = self.is_stopping.subscribe();
        async move { _ = receiver.wait_for(|&is_stopping| is_stopping).await }
    }
}
