//! What a task can use while it runs.

use std::path::PathBuf;

use tokio::runtime::Handle;

use super::database::Database;
use super::problems::ProblemCache;
use super::runs::RecentBuilds;
use crate::judge::Job;

/// A task runs on a plain thread, and waits for the database with `runtime.block_on`.
pub struct TaskContext<'a> {
    /// It is cancelled if the attempt is given up. Its `TestFinished` events reach live views.
    pub job: &'a Job,
    pub database: &'a Database,
    pub runtime: &'a Handle,
    pub problems: &'a ProblemCache,
    pub recent_builds: &'a RecentBuilds,
    /// Folders that no program may read, such as the server's data folder.
    pub unreadable: &'a [PathBuf],
}
