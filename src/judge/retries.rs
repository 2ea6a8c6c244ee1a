//! The rules for running a program again when the way that we ran it may be why it passed a limit.

use std::time::Duration;

use crate::model::units::MIB;
use crate::program::usual_heap;
use crate::sandbox::{Limit, Measurements, RunLimits};

/// Programs that run at the same time share caches and memory bandwidth, so each uses more CPU time
/// than it would alone. A run that takes more than this many times the limit is too slow regardless.
const PARALLEL_SLOWDOWN: f64 = 1.2;

/// Returns the CPU time at which to stop a run. A parallel run goes on for a little longer than the
/// limit, so that we learn whether it is a borderline case.
pub fn cpu_cutoff(limit: Duration, is_parallel: bool) -> Duration {
    if is_parallel { limit.mul_f64(PARALLEL_SLOWDOWN) } else { limit }
}

/// For a run that shared the machine, returns whether it might keep to the limits if it ran alone.
pub fn needs_exclusive_rerun(run: &Measurements, limits: &RunLimits) -> bool {
    match run.stopped_by {
        None | Some(Limit::NotNeeded) => run.cpu > limits.cpu && run.memory <= limits.memory,
        // It began alone and was stopped right at the limit, but another run had started meanwhile.
        Some(Limit::Cpu) => run.cpu < cpu_cutoff(limits.cpu, true),
        Some(Limit::Wall) => run.run_queue_wait > run.wall / 10,
        Some(Limit::Memory | Limit::Output | Limit::Scratch) => false,
    }
}

/// A binary search for a heap size at which a garbage-collected program keeps to the memory limit.
///
/// A collector fills the heap that it is given before it works hard, and the runtime and the stack
/// need memory on top of that. So with a heap as large as the limit, mere garbage can pass the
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

    /// Starts a search after a run with a heap of `memory_limit` has passed that limit.
    pub fn new(memory_limit: u64) -> Self {
        let next = usual_heap(memory_limit).max(Self::MIN_HEAP);
        Self { too_small: 0, too_large: memory_limit, next, tries: 0 }
    }

    /// Returns the size to try, or `None` if the search is over.
    pub fn next_size(&self) -> Option<u64> {
        let is_in_range = (Self::MIN_HEAP..self.too_large).contains(&self.next);
        (is_in_range && self.tries < Self::MAX_TRIES).then_some(self.next)
    }

    /// Records that the run with `next_size` failed. If it passed the memory limit, the heap was
    /// too large. Otherwise it was too small.
    pub fn record_failure(&mut self, passed_memory_limit: bool) {
        if passed_memory_limit {
            self.too_large = self.next;
        } else {
            self.too_small = self.next;
        }
        self.next = self.too_small.midpoint(self.too_large);
        self.tries += 1;
    }
}
