//! Runs a submission on a problem's tests, decides the verdicts and scores them.

mod answers;
mod conversation;
mod crash;
mod decide;
mod evidence;
mod grader;
mod heap;
mod inputs;
mod juror;
mod jury;
mod pool;
mod progress;
mod protocol;
mod runner;
mod score;
mod submission;
mod time_limit;
mod trial;
mod witness;

use std::collections::HashSet;
use std::sync::atomic::AtomicUsize;
use std::sync::{Mutex, OnceLock, RwLock};

use crate::model::{Cancellation, EventSink};
use crate::program::Builder;
use crate::sandbox::Sandbox;
pub use answers::fingerprint;
pub use inputs::generate;
pub use juror::{Juror, Validity};
pub use jury::{Jury, Role};
pub use progress::Extent;
pub use runner::{Call, Runner};
pub use score::max_points;
pub use submission::Plan;
pub use time_limit::Timed;

/// What judging needs, whatever the problem.
pub struct Judge<'a> {
    pub sandbox: &'a Sandbox,
    pub builder: &'a Builder<'a>,
    pub sink: EventSink<'a>,
    pub interrupt: &'a Cancellation,
    jobs: OnceLock<usize>,
    /// Every run holds this shared, but for a run that must have the machine to itself.
    floor: RwLock<()>,
    /// Jobs that have run out of submissions, and can take on tests of those that are left.
    spare_jobs: AtomicUsize,
    /// The languages whose runtimes have been seen to start.
    working_runtimes: Mutex<HashSet<String>>,
}

impl<'a> Judge<'a> {
    /// Without `jobs`, there is one for each physical core that is available.
    pub fn new(
        sandbox: &'a Sandbox,
        builder: &'a Builder<'a>,
        sink: EventSink<'a>,
        interrupt: &'a Cancellation,
        jobs: Option<usize>,
    ) -> Self {
        Self {
            sandbox,
            builder,
            sink,
            interrupt,
            jobs: jobs.map(OnceLock::from).unwrap_or_default(),
            floor: RwLock::default(),
            spare_jobs: AtomicUsize::new(0),
            working_runtimes: Mutex::default(),
        }
    }
}
