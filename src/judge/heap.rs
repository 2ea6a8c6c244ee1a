//! Looks for a heap size at which a program with a garbage collector keeps to the memory limit.
//!
//! A collector fills the heap that it is given before it works hard. The runtime and the stack come
//! on top, so with a heap as large as the limit, garbage alone can pass that. With a small one, live
//! data may not fit. No one size serves every program.

use crate::model::units::MIB;
use crate::program::usual_heap;

const MOST_TRIES: u32 = 3;
/// With less, a runtime may fail to start, in ways that do not mention memory.
const SMALLEST: u64 = 16 * MIB;

pub struct HeapSearch {
    /// In bytes. The first is too small, and the second too large.
    bounds: (u64, u64),
    next: u64,
    tries: u32,
}

impl HeapSearch {
    /// After a run that passed `limit`, with a heap of that size.
    pub fn below(limit: u64) -> Self {
        Self { bounds: (0, limit), next: usual_heap(limit).max(SMALLEST), tries: 0 }
    }

    pub fn size(&self) -> Option<u64> {
        Some(self.next)
            .filter(|size| self.tries < MOST_TRIES && (SMALLEST..self.bounds.1).contains(size))
    }

    pub fn note_failure(&mut self, passed_the_limit: bool) {
        *if passed_the_limit { &mut self.bounds.1 } else { &mut self.bounds.0 } = self.next;
        (self.next, self.tries) = (self.bounds.0.midpoint(self.bounds.1), self.tries + 1);
    }
}
