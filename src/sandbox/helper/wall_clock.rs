//! Measures the wall time of a run, without the time for which the whole judge was paused, as by
//! `docker pause` or a suspended virtual machine.
//!
//! The helper reads this clock every few milliseconds, so a long gap between two readings is a pause.
//! A program can delay the helper too, by keeping it busy or by taking its core. So the time in which
//! either of them ran, or the helper waited for a core, is never part of a pause.

use std::time::{Duration, Instant};

use rustix::process::getpid;

use super::proc;
use super::starvation::helper_cpu;

const MIN_PAUSE: Duration = Duration::from_millis(250);
/// A program that keeps the disk busy may block the helper now and then. With this limit, it cannot
/// prolong its run for ever in that way.
const MAX_PAUSES: u32 = 8;

pub struct WallClock {
    elapsed: Duration,
    last_reading: Instant,
    /// The value of `busy_time` at the last reading.
    last_busy: Duration,
    pauses: u32,
}

impl WallClock {
    pub fn since(started: Instant) -> Self {
        let last_busy = busy_time(Duration::ZERO);
        Self { elapsed: Duration::ZERO, last_reading: started, last_busy, pauses: 0 }
    }

    /// Returns the wall time so far. `program_cpu` is the CPU time of the run.
    pub fn read(&mut self, program_cpu: Duration) -> Duration {
        self.advance_to(Instant::now(), busy_time(program_cpu))
    }

    /// Leaves out the time since the last reading.
    pub fn skip(&mut self) {
        self.last_reading = Instant::now();
    }

    fn advance_to(&mut self, now: Instant, busy: Duration) -> Duration {
        let gap = now.saturating_duration_since(self.last_reading);
        let idle = gap.saturating_sub(busy.saturating_sub(self.last_busy));
        let is_pause = idle >= MIN_PAUSE && self.pauses < MAX_PAUSES;
        self.pauses += u32::from(is_pause);
        self.elapsed += if is_pause { gap - idle } else { gap };
        (self.last_reading, self.last_busy) = (now, busy);
        self.elapsed
    }
}

fn busy_time(program_cpu: Duration) -> Duration {
    let (_, helper_wait) = proc::scheduler_times(getpid()).unwrap_or_default();
    program_cpu + helper_cpu() + helper_wait
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each step is a gap between two readings, and the busy time in it. All are in milliseconds.
    fn wall_after(steps: &[(u64, u64)]) -> u128 {
        let mut clock = WallClock::since(Instant::now());
        for &(gap, busy) in steps {
            let now = clock.last_reading + Duration::from_millis(gap);
            clock.advance_to(now, clock.last_busy + Duration::from_millis(busy));
        }
        clock.elapsed.as_millis()
    }

    #[test]
    fn only_a_long_gap_in_which_nothing_ran_is_left_out() {
        assert_eq!(wall_after(&[(5, 0), (200, 0)]), 205);
        assert_eq!(wall_after(&[(5, 5), (12_000, 3), (5, 0)]), 13);
        assert_eq!(wall_after(&[(3000, 2900), (3000, 6000)]), 6000);
    }

    #[test]
    fn endless_gaps_do_not_stop_the_clock() {
        assert_eq!(wall_after(&[(1000, 0); MAX_PAUSES as usize + 2]), 2000);
    }
}
