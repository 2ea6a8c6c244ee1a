//! Shares work among the judge's jobs.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::Judge;
use crate::model::{Context, Event, Result};

impl Judge<'_> {
    /// How many workers share `count` pieces of work. Counting the cores takes long enough to
    /// matter beside a single test, so it waits until there is a choice.
    pub fn workers(&self, count: usize) -> usize {
        // Two runs on the threads of one core slow each other down, and their times swing.
        let cores =
            || thread::available_parallelism().map_or(1, usize::from).min(num_cpus::get_physical());
        if count < 2 { 1 } else { count.min(*self.jobs.get_or_init(cores)) }
    }

    /// Whether `count` pieces of work will run beside each other.
    pub fn is_crowded(&self, count: usize) -> bool {
        self.workers(count) > 1
    }

    /// Does `work` on the items in order, each worker with a state of its own from `prepare`.
    ///
    /// The results end with the first one that `is_last`, or with the first error, whatever the
    /// number of jobs.
    pub fn share<Item: Sync, State, Done: Send>(
        &self,
        title: String,
        items: &[Item],
        prepare: impl Fn() -> State + Sync,
        work: impl Fn(&mut State, usize, &Item) -> Result<Done> + Sync,
        is_last: impl Fn(&Done) -> bool + Sync,
    ) -> Result<Vec<Done>> {
        (self.sink)(Event::Stage { title, steps: items.len() });
        let step = |state: &mut State, index: usize| {
            work(state, index, &items[index]).inspect(|_| (self.sink)(Event::Step))
        };
        self.share_numbers(items.len(), prepare, step, is_last)
    }

    /// The same for the numbers below `count`, which may be more than will ever be reached.
    pub fn share_numbers<State, Done: Send>(
        &self,
        count: usize,
        prepare: impl Fn() -> State + Sync,
        work: impl Fn(&mut State, usize) -> Result<Done> + Sync,
        is_last: impl Fn(&Done) -> bool + Sync,
    ) -> Result<Vec<Done>> {
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
        let worker = || {
            let (mut state, mut finished) = (prepare(), Vec::new());
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if index >= end.load(Ordering::Relaxed) {
                    return finished;
                }
                let result = self.interrupt.check().and_then(|()| work(&mut state, index));
                if result.as_ref().map_or(true, &is_last) {
                    end.fetch_min(index + 1, Ordering::Relaxed);
                }
                finished.push((index, result));
            }
        };
        let mut finished = thread::scope(|scope| -> Result<Vec<_>> {
            let others = (1..self.workers(count))
                .map(|_| thread::Builder::new().spawn_scoped(scope, worker));
            let others: Vec<_> =
                others.collect::<Result<_, _>>().or_fault(|| "cannot start a job")?;
            let mut finished = worker();
            for other in others {
                finished
                    .extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            Ok(finished)
        })?;
        self.interrupt.check()?;
        finished.sort_unstable_by_key(|(index, _)| *index);
        finished.into_iter().take(end.into_inner()).map(|(_, result)| result).collect()
    }
}
