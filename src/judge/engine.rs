//! The state that all judging in one process shares.

use std::collections::HashSet;
use std::sync::Arc;

use parking_lot::Mutex;

use super::scheduler::Scheduler;
use crate::language::Languages;
use crate::program::Builder;
use crate::sandbox::Sandbox;
use crate::storage::Cache;

pub struct EngineSettings {
    pub sandbox: Box<dyn Sandbox>,
    pub cache: Arc<Cache>,
    /// How many programs may run at once. The default is the number of physical cores.
    pub slots: Option<usize>,
    /// The default is the built-in languages with the user's `languages.yaml` applied.
    pub languages: Option<Languages>,
}

/// Any number of threads can share an engine through an `Arc`, each with its own `Job`. It
/// remembers only what succeeded, so one job's failure never affects a later job.
pub struct Engine {
    pub(super) sandbox: Box<dyn Sandbox>,
    pub(super) cache: Arc<Cache>,
    pub(super) builder: Builder,
    pub(super) scheduler: Scheduler,
    /// The ids of the languages whose runtimes are known to run a hello-world program.
    pub(super) working_runtimes: Mutex<HashSet<String>>,
}

impl Engine {
    pub fn new(settings: EngineSettings) -> Arc<Self> {
        Arc::new(Self {
            sandbox: settings.sandbox,
            builder: Builder::new(settings.cache.clone(), settings.languages),
            cache: settings.cache,
            scheduler: Scheduler::new(settings.slots),
            working_runtimes: Mutex::default(),
        })
    }

    #[cfg(feature = "server")]
    pub fn slot_count(&self) -> usize {
        self.scheduler.slot_count()
    }
}
