//! Measures for how long other work on the machine has kept a program from running.
//!
//! The kernel counts how long each thread has been ready to run without having a core. A program can
//! cause such waits itself, with its other threads or by keeping the helper busy. So the CPU time
//! that those used while the thread existed is taken off its wait.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use rustix::process::{Pid, getpid};
use rustix::time::{ClockId, clock_gettime};

use super::proc;

/// The time between two readings. A run that is shorter than this costs none.
const INTERVAL: Duration = Duration::from_millis(50);

pub struct StarvationMeter {
    started: Instant,
    last_reading: Instant,
    /// The CPU time of the program and the helper together, at the last reading.
    own_cpu: Duration,
    /// Every thread that a reading has found, including those that have ended since.
    threads: HashMap<Pid, ThreadRecord>,
    total: Duration,
}

struct ThreadRecord {
    /// The value of `own_cpu` at the last reading before the thread was started.
    own_cpu_before: Duration,
    starved: Duration,
}

impl StarvationMeter {
    pub fn start() -> Self {
        let now = Instant::now();
        Self {
            started: now,
            last_reading: now,
            own_cpu: helper_cpu(),
            threads: HashMap::new(),
            total: Duration::ZERO,
        }
    }

    /// Takes a reading of `processes` if one is due. `program_cpu` is the CPU time of the run.
    pub fn update(&mut self, processes: &[Pid], program_cpu: Duration) {
        let interval = self.last_reading.elapsed();
        if interval < INTERVAL {
            return;
        }
        let own_cpu = program_cpu + helper_cpu();
        let threads = processes.iter().flat_map(|&pid| proc::threads(pid));
        let losses: Vec<Duration> = threads.filter_map(|id| self.new_loss(id, own_cpu)).collect();
        self.own_cpu = own_cpu;
        self.last_reading = Instant::now();

        // Threads may wait one after another, so their losses are added up. They may also wait at the
        // same time, so the sum is limited to the interval. The kernel only counts a wait when it
        // ends, though, so that of a single thread can be longer.
        let Some(&longest) = losses.iter().max() else { return };
        let lost = losses.iter().sum::<Duration>().min(interval.max(longest));
        let not_running = self.started.elapsed().saturating_sub(program_cpu);
        self.total = (self.total + lost).min(not_running).max(self.total);
    }

    /// Returns the time that `thread` has lost since the last reading, if there is any.
    fn new_loss(&mut self, thread: Pid, own_cpu: Duration) -> Option<Duration> {
        let (running, waiting) = proc::scheduler_times(thread)?;
        let new = ThreadRecord { own_cpu_before: self.own_cpu, starved: Duration::ZERO };
        let record = self.threads.entry(thread).or_insert(new);
        let used_by_others = own_cpu.saturating_sub(record.own_cpu_before + running);
        let loss = waiting.saturating_sub(used_by_others + record.starved);
        // A thread that has lowered its own priority has asked to wait.
        if loss.is_zero() || proc::priority(thread) != proc::priority(getpid()) {
            return None;
        }
        record.starved += loss;
        Some(loss)
    }

    /// Returns the time that the program has lost so far.
    pub fn total(&self) -> Duration {
        self.total
    }
}

pub fn helper_cpu() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
