//! One client's use of the engine.

use std::sync::Arc;

use super::engine::Engine;
use super::parallel::parallel_map;
use super::scheduler::Scheduler;
use crate::language::Languages;
use crate::model::{Cancellation, Event, EventSink, Result, Stage};
use crate::program::BuildNotes;
use crate::sandbox::SandboxLevel;
use crate::storage::Cache;

/// A job is a piece of work that can be cancelled as a whole and reports to one listener, such as
/// one command of the command line. Jobs on the same engine share its slots and nothing else.
#[derive(Clone)]
pub struct Job {
    pub(super) engine: Arc<Engine>,
    pub(super) cancellation: Cancellation,
    pub(super) events: EventSink,
    pub(super) expects_many_builds: bool,
    pub(super) build_notes: Option<Arc<BuildNotes>>,
    /// If it is set, it limits the threads of `parallel_map` in place of the engine's scheduler.
    thread_limit: Option<Arc<Scheduler>>,
}

impl Job {
    pub fn new(engine: Arc<Engine>, cancellation: Cancellation, events: EventSink) -> Self {
        Self {
            engine,
            cancellation,
            events,
            expects_many_builds: false,
            build_notes: None,
            thread_limit: None,
        }
    }

    /// Returns the same job, told that it will compile about `count` programs. If those are many,
    /// headers are precompiled at their first use.
    pub fn expecting_builds(&self, count: usize) -> Self {
        Self { expects_many_builds: count >= 30, ..self.clone() }
    }

    /// Returns the same job with up to `count` threads, however many slots the engine has. It is for
    /// work that mostly waits for other machines. Any program that it runs still takes a slot.
    pub fn with_threads(&self, count: usize) -> Self {
        Self { thread_limit: Some(Scheduler::new(Some(count)).into()), ..self.clone() }
    }

    /// Returns the same job without its events, for work that the listener should not hear of.
    pub fn without_events(&self) -> Self {
        Self { events: Arc::new(|_| {}), ..self.clone() }
    }

    /// Returns the same job with only its notes and warnings, for work that runs beside other work
    /// whose progress is shown.
    pub fn without_progress(&self) -> Self {
        let listener = self.events.clone();
        let events = Arc::new(move |event| {
            if matches!(event, Event::Note { .. } | Event::Warning { .. }) {
                listener(event);
            }
        });
        Self { events, ..self.clone() }
    }

    /// Returns a job for one version of a program that is being edited. It has a cancellation of its
    /// own, and its builds fill in `notes`.
    pub fn for_one_edit(&self, cancellation: Cancellation, notes: Arc<BuildNotes>) -> Self {
        Self { cancellation, build_notes: Some(notes), ..self.clone() }
    }

    /// Returns the same job with another listener.
    pub fn with_listener(&self, events: EventSink) -> Self {
        Self { events, ..self.clone() }
    }

    /// Does `work` on this thread, beside other jobs that do the same on theirs. Such jobs start more
    /// threads only for the slots that none of them needs.
    #[cfg(feature = "server")]
    pub fn beside_other_jobs<T>(&self, work: impl FnOnce() -> T) -> T {
        self.engine.scheduler.as_client(work)
    }

    pub fn emit(&self, event: Event) {
        (self.events)(event);
    }

    #[cfg(feature = "server")]
    pub fn events(&self) -> &EventSink {
        &self.events
    }

    pub fn cancellation(&self) -> &Cancellation {
        &self.cancellation
    }

    pub fn cache(&self) -> &Arc<Cache> {
        &self.engine.cache
    }

    pub fn languages(&self) -> Result<&Languages> {
        self.engine.builder.languages()
    }

    pub fn is_installed(&self, language_id: &str) -> bool {
        self.engine.builder.is_installed(language_id)
    }

    pub fn sandbox_level(&self) -> Result<SandboxLevel> {
        self.engine.sandbox.level(&self.cancellation)
    }

    /// Calls `work` on each item in parallel, and reports the progress as `stage`. Each thread has
    /// its own state from `new_state`. The results are in the order of the items.
    pub fn run_stage<Item: Sync, State, Output: Send>(
        &self,
        stage: Stage,
        items: &[Item],
        new_state: impl Fn() -> State + Sync,
        work: impl Fn(&mut State, &Item) -> Result<Output> + Sync,
    ) -> Result<Vec<Output>> {
        self.emit(Event::StageStarted { stage, steps: items.len() });
        let step = |state: &mut State, index: usize| {
            let output = work(state, &items[index])?;
            self.emit(Event::StepFinished);
            Ok(output)
        };
        self.parallel_map(items.len(), new_state, step, |_| false)
    }

    /// Calls `work` on the numbers below `count` in parallel, and returns the results in order.
    ///
    /// The results end with the first one for which `is_last` is true. If a call fails before that,
    /// its error is returned. Either way, the outcome is the same as with a single thread.
    pub fn parallel_map<State, Output: Send>(
        &self,
        count: usize,
        new_state: impl Fn() -> State + Sync,
        work: impl Fn(&mut State, usize) -> Result<Output> + Sync,
        is_last: impl Fn(&Output) -> bool + Sync,
    ) -> Result<Vec<Output>> {
        let scheduler = self.thread_limit.as_deref().unwrap_or(&self.engine.scheduler);
        parallel_map(scheduler, &self.cancellation, count, &new_state, &work, &is_last)
    }
}
