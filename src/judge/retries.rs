//! The rules for running a program again when the way that we ran it may be why it exceeded a limit.

use std::time::Duration;

use crate::model::TestResult;
use crate::model::units::MIB;
use crate::program::usual_heap;
use crate::sandbox::{Measurements, RunLimits, StopReason};

/// Programs that run at the same time share caches and memory bandwidth, so each uses more CPU time
/// than it would alone. A run that takes more than this many times the limit is too slow regardless.
const PARALLEL_SLOWDOWN: f64 = 1.2;

/// The sandbox gives a program back the time that it waited for a core, but not the time that it
/// waited for an interactor which had none. So when a starved interactive test is repeated, both
/// programs get this many times their wall limits.
pub const STARVED_WALL_FACTOR: u32 = 4;

/// Returns the CPU time at which to stop a run. A parallel run goes on for a little longer than the
/// limit, so that we learn whether it is a borderline case.
pub fn cpu_cutoff(limit: Duration, is_parallel: bool) -> Duration {
    if is_parallel { limit.mul_f64(PARALLEL_SLOWDOWN) } else { limit }
}

/// Returns whether a run went on to twice the time limit, which is as far as it may be allowed to.
pub fn used_all_extra_time(result: &TestResult, limit: Duration) -> bool {
    result.usage.is_some_and(|usage| usage.cpu >= limit * 2)
}

/// For a run that shared the machine, returns whether it might keep to the limits if it ran alone.
pub fn needs_exclusive_rerun(run: &Measurements, limits: &RunLimits) -> bool {
    match run.stopped_by {
        None | Some(StopReason::AlreadyDecided) => {
            run.cpu > limits.cpu && run.memory <= limits.memory
        }
        // It began alone and was stopped right at the limit, but another run had started meanwhile.
        Some(StopReason::Cpu) => run.cpu < cpu_cutoff(limits.cpu, true),
        Some(StopReason::Wall) => run.was_starved(limits),
        Some(StopReason::Memory | StopReason::Output | StopReason::Scratch) => false,
    }
}

/// In an interactive test, each program also waits while the other is kept from running. Returns how
/// much time the submission lost to other work on the machine, in either way.
pub fn starved_in_interaction(submission: &Measurements, interactor: &Measurements) -> Duration {
    // If the two share a core, each one's CPU time shows up as the other's wait.
    let directly = submission.starved.saturating_sub(interactor.cpu);
    let through_interactor = interactor.starved.saturating_sub(submission.cpu);
    // The sandbox makes up only for the first kind. A little of the second is normal, and must not
    // turn every deadlock into a judge error.
    if through_interactor > submission.wall / 4 { directly + through_interactor } else { directly }
}

/// A binary search for a heap size at which a garbage-collected program keeps to the memory limit.
///
/// A collector fills the heap that it is given before it works hard, and the runtime and the stack
/// need memory on top of that. So with a heap as large as the limit, mere garbage can exceed the
/// limit. With a small heap, the live data may not fit. No single size suits every program.
pub struct HeapSearch {
    /// The largest size, in bytes, that is known to be too small.
    too_small: u64,
    /// The smallest size that is known to be too large.
    too_large: u64,
    next: u64,
    tries: u32,
}

impl HeapSearch {
    const MAX_TRIES: u32 = 3;
    /// With less than this, a runtime may fail to start, with a message that does not mention memory.
    const MIN_HEAP: u64 = 16 * MIB;

    /// Starts a search after a run with a heap of `memory_limit` has exceeded that limit.
    pub fn new(memory_limit: u64) -> Self {
        let next = usual_heap(memory_limit).max(Self::MIN_HEAP);
        Self { too_small: 0, too_large: memory_limit, next, tries: 0 }
    }

    /// Returns the size to try, or `None` if the search is over.
    pub fn next_size(&self) -> Option<u64> {
        let is_in_range = (Self::MIN_HEAP..self.too_large).contains(&self.next);
        (is_in_range && self.tries < Self::MAX_TRIES).then_some(self.next)
    }

    /// Records that the run with `next_size` failed. If it exceeded the memory limit, the heap was
    /// too large. Otherwise it was too small.
    pub fn record_failure(&mut self, exceeded_memory_limit: bool) {
        if exceeded_memory_limit {
            self.too_large = self.next;
        } else {
            self.too_small = self.next;
        }
        self.next = self.too_small.midpoint(self.too_large);
        self.tries += 1;
    }
}
