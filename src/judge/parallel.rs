//! Spreads a list of tasks over as many threads as the scheduler allows.
//!
//! The calling thread always takes part. Whenever a thread begins a task and more are waiting, it
//! asks the scheduler for one more thread. Calls can therefore be nested. `verify`, for example,
//! maps over solutions and then over each solution's tests. At first every thread has a solution to
//! itself, and as the solutions run out, the freed threads help with the tests of those that remain.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, Scope};

use parking_lot::Mutex;

use super::scheduler::Scheduler;
use crate::model::{Cancellation, Result};

/// `Job::parallel_map` describes the arguments and the result.
pub fn parallel_map<State, Output: Send>(
    scheduler: &Scheduler,
    cancellation: &Cancellation,
    count: usize,
    new_state: &(dyn Fn() -> State + Sync),
    work: &(dyn Fn(&mut State, usize) -> Result<Output> + Sync),
    is_last: &(dyn Fn(&Output) -> bool + Sync),
) -> Result<Vec<Output>> {
    let tasks = Tasks {
        scheduler,
        cancellation,
        new_state,
        work,
        is_last,
        next: AtomicUsize::new(0),
        end: AtomicUsize::new(count),
        finished: Mutex::default(),
    };
    // The scope waits for the other threads after its closure has returned. This thread is idle
    // during that wait, so the closure returns the value that marks it as paused.
    let paused = thread::scope(|scope| {
        tasks.work_while(scope, |_| true);
        scheduler.pause_thread()
    });
    drop(paused);
    cancellation.check()?;
    let mut finished = tasks.finished.into_inner();
    finished.sort_unstable_by_key(|(index, _)| *index);
    finished.into_iter().take(tasks.end.into_inner()).map(|(_, result)| result).collect()
}

struct Tasks<'a, State, Output> {
    scheduler: &'a Scheduler,
    cancellation: &'a Cancellation,
    new_state: &'a (dyn Fn() -> State + Sync),
    work: &'a (dyn Fn(&mut State, usize) -> Result<Output> + Sync),
    is_last: &'a (dyn Fn(&Output) -> bool + Sync),
    /// The index of the next task to begin.
    next: AtomicUsize,
    /// No task at or after this index is needed. It is lowered by a failure or by a last result.
    end: AtomicUsize,
    finished: Mutex<Vec<(usize, Result<Output>)>>,
}

impl<State, Output: Send> Tasks<'_, State, Output> {
    /// Does tasks until none is left, or until `is_wanted` is false.
    fn work_while<'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        is_wanted: fn(&Scheduler) -> bool,
    ) {
        let mut state = (self.new_state)();
        while is_wanted(self.scheduler) {
            let index = self.next.fetch_add(1, Ordering::Relaxed);
            let end = self.end.load(Ordering::Relaxed);
            if index >= end {
                return;
            }
            if index + 1 < end {
                self.try_start_thread(scope);
            }
            let result = self.cancellation.check().and_then(|()| (self.work)(&mut state, index));
            if result.as_ref().map_or(true, self.is_last) {
                self.end.fetch_min(index + 1, Ordering::Relaxed);
            }
            self.finished.lock().push((index, result));
        }
    }

    fn try_start_thread<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        let Some(permission) = self.scheduler.try_add_thread() else { return };
        // If the system has no thread to give, the existing threads do the work.
        _ = thread::Builder::new().spawn_scoped(scope, move || {
            self.work_while(scope, |scheduler| !scheduler.has_too_many_threads());
            drop(permission);
        });
    }
}
