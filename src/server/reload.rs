//! Reads the server's paths again, for the API and for the pages.

use tokio::runtime::Handle;
use tokio::task::{JoinHandle, spawn_blocking};

use super::state::{AppState, ProblemSources};
use crate::model::Result;
use crate::queue::problems::{LoadOptions, LoadReport, load};

/// The reload goes on even if nobody waits for it.
pub fn start_reload(state: AppState, options: LoadOptions) -> JoinHandle<Result<LoadReport>> {
    spawn_blocking(move || {
        let ProblemSources { job, paths, unreadable } = &state.problems;
        load(job, &state.database, &Handle::current(), paths, unreadable, options)
    })
}
