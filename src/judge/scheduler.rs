//! Decides which programs may run now.
//!
//! The scheduler has a fixed number of slots, one for each core. Every compilation and every run
//! holds a slot, so the machine is never asked to do more than it has cores for. A run whose time
//! must not be disturbed takes all the slots. Requests are served in the order of their arrival.
//!
//! The scheduler also limits how many extra threads `parallel_map` starts.

use std::collections::VecDeque;
use std::sync::OnceLock;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use crate::model::{Cancellation, Result};

/// A thread that waits for a slot checks this often whether its job has been cancelled.
const CANCELLATION_CHECK_INTERVAL: Duration = Duration::from_millis(50);

pub struct Scheduler {
    slot_count: OnceLock<usize>,
    state: Mutex<State>,
    slot_released: Condvar,
}

#[derive(Default)]
struct State {
    /// How many `Slot` values exist.
    holders: usize,
    /// Whether the only holder has all the slots.
    is_exclusive: bool,
    /// The tickets of the waiting requests, oldest first.
    queue: VecDeque<u64>,
    next_ticket: u64,
    /// How many requests have been granted so far.
    grants: u64,
    /// How many threads are at work in addition to the clients' own. It can be negative while
    /// clients' threads wait for others.
    extra_threads: isize,
    /// How many clients have said that they are at work. A sole client need not say so.
    clients: isize,
}

impl State {
    fn working_threads(&self) -> isize {
        self.clients.max(1) + self.extra_threads
    }
}

impl Scheduler {
    /// Without a `slot_count`, there is one slot for each physical core that the process may use.
    pub fn new(slot_count: Option<usize>) -> Self {
        Self {
            slot_count: slot_count.map(OnceLock::from).unwrap_or_default(),
            state: Mutex::default(),
            slot_released: Condvar::new(),
        }
    }

    /// Counting the cores takes a noticeable part of the time for a single small test, so it is
    /// put off until two things want to run at once.
    pub(super) fn slot_count(&self) -> usize {
        *self.slot_count.get_or_init(|| {
            // Two runs on the hardware threads of one core slow each other down unpredictably.
            let available = std::thread::available_parallelism().map_or(1, usize::from);
            available.min(num_cpus::get_physical())
        })
    }

    /// Waits for a free slot. The calling thread must not hold one already.
    pub fn take_slot(&self, cancellation: &Cancellation) -> Result<Slot<'_>> {
        self.take(false, cancellation)
    }

    /// Waits until nothing else is running, and keeps it so until the result is dropped.
    pub fn take_all_slots(&self, cancellation: &Cancellation) -> Result<Slot<'_>> {
        self.take(true, cancellation)
    }

    fn take(&self, exclusive: bool, cancellation: &Cancellation) -> Result<Slot<'_>> {
        let mut state = self.state.lock();
        let ticket = state.next_ticket;
        state.next_ticket += 1;
        state.queue.push_back(ticket);
        let outcome = loop {
            if let Err(cancelled) = cancellation.check() {
                break Err(cancelled);
            }
            let has_room = state.holders == 0
                || (!exclusive && !state.is_exclusive && state.holders < self.slot_count());
            if has_room && state.queue.front() == Some(&ticket) {
                break Ok(());
            }
            self.slot_released.wait_for(&mut state, CANCELLATION_CHECK_INTERVAL);
        };
        state.queue.retain(|&waiting| waiting != ticket);
        // The next request in the queue may be able to go ahead too.
        self.slot_released.notify_all();
        outcome?;
        state.holders += 1;
        state.is_exclusive = exclusive;
        state.grants += 1;
        let began_shared = !exclusive && (state.holders > 1 || state.extra_threads > 0);
        Ok(Slot { scheduler: self, grant: state.grants, began_shared })
    }

    /// Blocks until `count` requests are waiting, so that a test can fix the order of events. The
    /// deadline only keeps a failing test from hanging.
    #[cfg(test)]
    pub fn wait_until_queued(&self, count: usize) {
        let deadline = std::time::Instant::now() + Duration::from_secs(60);
        while self.state.lock().queue.len() < count {
            assert!(std::time::Instant::now() < deadline, "no request had to wait for a slot");
            std::thread::yield_now();
        }
    }

    /// Gives permission to start one more thread, unless every slot already has a thread.
    pub fn try_add_thread(&self) -> Option<ThreadCount<'_>> {
        let max_threads = self.max_threads();
        let mut state = self.state.lock();
        if state.working_threads() >= max_threads {
            return None;
        }
        state.extra_threads += 1;
        Some(ThreadCount { scheduler: self, change: 1 })
    }

    /// Returns whether an extra thread should end, because other clients need its slot. Threads
    /// that take turns at the slots move from core to core, which slows their programs down.
    pub fn has_too_many_threads(&self) -> bool {
        let max_threads = self.max_threads();
        let state = self.state.lock();
        state.clients > 1 && state.working_threads() > max_threads
    }

    fn max_threads(&self) -> isize {
        isize::try_from(self.slot_count()).unwrap_or(isize::MAX)
    }

    /// Counts the calling thread as one of several clients, until `work` returns.
    #[cfg(any(feature = "server", test))]
    pub fn as_client<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Client<'a>(&'a Scheduler);
        impl Drop for Client<'_> {
            fn drop(&mut self) {
                self.0.state.lock().clients -= 1;
            }
        }
        self.state.lock().clients += 1;
        let _client = Client(self);
        work()
    }

    /// Records that the calling thread is only waiting for other threads, so that another may be
    /// started in its place.
    pub fn pause_thread(&self) -> ThreadCount<'_> {
        self.state.lock().extra_threads -= 1;
        ThreadCount { scheduler: self, change: -1 }
    }
}

/// The right to run a program. Dropping it frees the slot.
pub struct Slot<'a> {
    scheduler: &'a Scheduler,
    /// The value of `State::grants` when this slot was granted.
    grant: u64,
    began_shared: bool,
}

impl Slot<'_> {
    /// Returns whether other work has been going on at any time since this slot was taken.
    pub fn has_been_shared(&self) -> bool {
        self.began_shared || self.scheduler.state.lock().grants != self.grant
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        let mut state = self.scheduler.state.lock();
        state.holders -= 1;
        state.is_exclusive = false;
        self.scheduler.slot_released.notify_all();
    }
}

/// A change to the number of threads at work, which is undone when this value is dropped.
pub struct ThreadCount<'a> {
    scheduler: &'a Scheduler,
    change: isize,
}

impl Drop for ThreadCount<'_> {
    fn drop(&mut self) {
        self.scheduler.state.lock().extra_threads -= self.change;
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;
    use crate::model::Error;

    #[test]
    fn a_request_for_all_slots_is_not_overtaken_by_later_requests() {
        let scheduler = Scheduler::new(Some(2));
        let never = Cancellation::new().unwrap();
        let order = Mutex::new(Vec::new());
        let running = scheduler.take_slot(&never).unwrap();
        thread::scope(|scope| {
            scope.spawn(|| {
                let _all = scheduler.take_all_slots(&never).unwrap();
                order.lock().push("exclusive");
            });
            scheduler.wait_until_queued(1);
            scope.spawn(|| {
                let _one = scheduler.take_slot(&never).unwrap();
                order.lock().push("later");
            });
            scheduler.wait_until_queued(2);
            order.lock().push("running");
            drop(running);
        });
        assert_eq!(*order.lock(), ["running", "exclusive", "later"]);
    }

    #[test]
    fn a_second_client_takes_the_place_of_an_extra_thread() {
        let scheduler = Scheduler::new(Some(2));
        scheduler.as_client(|| {
            let extra = scheduler.try_add_thread().unwrap();
            assert!(!scheduler.has_too_many_threads());
            scheduler.as_client(|| {
                assert!(scheduler.has_too_many_threads());
                drop(extra);
                assert!(!scheduler.has_too_many_threads() && scheduler.try_add_thread().is_none());
            });
            assert!(scheduler.try_add_thread().is_some());
        });
    }

    #[test]
    fn a_cancelled_request_leaves_the_queue() {
        let scheduler = Scheduler::new(Some(2));
        let never = Cancellation::new().unwrap();
        let cancellation = Cancellation::new().unwrap();
        let _running = scheduler.take_slot(&never).unwrap();
        thread::scope(|scope| {
            let waiting = scope.spawn(|| scheduler.take_all_slots(&cancellation).err());
            scheduler.wait_until_queued(1);
            cancellation.cancel();
            assert!(matches!(waiting.join().unwrap(), Some(Error::Cancelled)));
        });
        assert!(scheduler.take_slot(&never).is_ok());
    }

    #[test]
    fn a_slot_knows_whether_another_was_taken_meanwhile() {
        let scheduler = Scheduler::new(Some(2));
        let never = Cancellation::new().unwrap();
        let first = scheduler.take_slot(&never).unwrap();
        assert!(!first.has_been_shared());
        assert!(scheduler.take_slot(&never).unwrap().has_been_shared());
        assert!(first.has_been_shared());
    }
}
