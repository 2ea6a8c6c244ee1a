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
                others.collect::<Result<_, _>>().or_system_error(|| "cannot start a job")?;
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

    /// Shares out submissions, each of which is judged in company.
    pub fn share_submissions<Item: Sync, Done: Send>(
        &self,
        title: String,
        items: &[Item],
        work: impl Fn(&Item) -> Result<Done> + Sync,
    ) -> Result<Vec<Done>> {
        self.spare_jobs
            .store(self.workers(usize::MAX) - self.workers(items.len()), Ordering::Relaxed);
        self.share(title, items, || Job(&self.spare_jobs), |_, _, item| work(item), |_| false)
    }

    /// Does `work` for the numbers below `count` on this thread, and on spare jobs as they appear.
    pub(super) fn share_with_spares<State>(
        &self,
        count: usize,
        prepare: impl Fn() -> State + Sync,
        work: impl Fn(&mut State, usize) -> Result<()> + Sync,
    ) -> Result<()> {
        let next = AtomicUsize::new(0);
        let worker = |recruit: &mut dyn FnMut()| {
            let mut state = prepare();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if index >= count {
                    return Ok(());
                }
                recruit();
                let done = self.interrupt.check().and_then(|()| work(&mut state, index));
                done.inspect_err(|_| next.store(count, Ordering::Relaxed))?;
            }
        };
        let take_spare = || {
            self.spare_jobs
                .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |spare| spare.checked_sub(1))
        };
        thread::scope(|scope| {
            let mut helpers = Vec::new();
            let own = worker(&mut || {
                while helpers.len() < count.saturating_sub(next.load(Ordering::Relaxed))
                    && take_spare().is_ok()
                {
                    let job = Job(&self.spare_jobs);
                    // With no thread to be had, this one does it all.
                    let Ok(helper) =
                        thread::Builder::new().spawn_scoped(scope, || (worker(&mut || ()), job).0)
                    else {
                        break;
                    };
                    helpers.push(helper);
                }
            });
            let joined = helpers.into_iter().map(|helper| {
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            joined.fold(own, Result::and)
        })
    }
}

/// A job that becomes a spare one when it is dropped.
struct Job<'a>(&'a AtomicUsize);

impl Drop for Job<'_> {
    fn drop(&mut self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}
