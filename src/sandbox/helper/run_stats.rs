//! Adds up the CPU time and the memory of all the processes of one run.

use std::collections::HashMap;
use std::time::Duration;

use rustix::process::Pid;

use super::proc::{self, ProcessMemory, ResidentSize};
use crate::sandbox::{Denial, MachineLimit, Termination};

/// What is known so far about the current run.
#[derive(Default)]
pub struct RunStats {
    /// How the main process ended, once it has.
    pub termination: Option<Termination>,
    /// Whether the figures can no longer change, because no thread of the program can run again.
    /// The kernel may still be freeing the program's resources.
    pub is_final: bool,
    /// The peak resident memory, in bytes.
    pub peak_memory: u64,
    /// The last thing that the sandbox did not let the program do.
    pub denial: Option<Denial>,
    /// The first of the machine's limits that the tracer has seen enforced.
    pub hit_limit: Option<MachineLimit>,
    /// Whether a process got a SIGKILL that neither the helper nor the program sent. This can only
    /// be detected with a tracer.
    pub was_killed_from_outside: bool,
    /// The main process, once the tracer has measured it at its exit. Its CPU clock is ignored from
    /// then on, because the clock keeps running while the kernel frees the process's memory, and
    /// the program should not be charged for that.
    pub measured_at_exit: Option<Pid>,
    /// The latest reading of each process's CPU clock. A tracer reads every clock when its process
    /// ends, so with a tracer these add up to the exact time. Without one, they still cover the
    /// children that nobody reaps.
    cpu_by_process: HashMap<Pid, Duration>,
    /// The CPU time of the processes that left `cpu_by_process` because their ids were reused.
    cpu_of_reused_ids: Duration,
    /// The CPU time of the children that the helper has reaped, including all that they reaped.
    /// This is only used without a tracer.
    reaped_cpu: Duration,
    /// The highest sampled sum of `reaped_cpu` and the time of the living processes, including all
    /// that they reaped. This is only used without a tracer.
    sampled_cpu: Duration,
}

impl RunStats {
    /// Returns the CPU time of the run. Each way of counting can miss some time, so the highest
    /// count is the best.
    pub fn cpu(&self) -> Duration {
        let from_clocks = self.cpu_of_reused_ids + self.cpu_by_process.values().sum::<Duration>();
        from_clocks.max(self.reaped_cpu).max(self.sampled_cpu)
    }

    /// Reads the CPU clock of a process, and records and returns the time. Returns zero if the
    /// clock cannot be read or is ignored.
    pub fn read_cpu_clock(&mut self, pid: Pid) -> Duration {
        let Some(time) = proc::cpu_time(pid) else { return Duration::ZERO };
        if self.measured_at_exit == Some(pid) {
            return Duration::ZERO;
        }
        let previous = self.cpu_by_process.insert(pid, time);
        // A clock never runs backwards, so a lower reading comes from a new process with this id.
        if let Some(previous) = previous
            && previous > time
        {
            self.cpu_of_reused_ids += previous;
        }
        time
    }

    pub fn add_reaped_cpu(&mut self, time: Duration) {
        self.reaped_cpu += time;
    }

    /// Samples the CPU time of a run that has no tracer. In `processes`, every parent must come
    /// before its children. Otherwise a child that is reaped during the sample would count twice.
    pub fn sample_untraced_cpu(&mut self, processes: &[Pid]) {
        let mut total = self.reaped_cpu;
        for &pid in processes {
            total += proc::reaped_children_cpu_time(pid);
            total += self.read_cpu_clock(pid);
        }
        self.sampled_cpu = self.sampled_cpu.max(total);
    }

    /// Raises the peak memory to `bytes`, unless it is higher already.
    pub fn record_memory(&mut self, bytes: u64) {
        self.peak_memory = self.peak_memory.max(bytes);
    }

    /// Samples the total resident memory of `processes`. `mapped_shared` is the size of the shared
    /// memory that they have mapped, which counts whether or not it is resident.
    pub fn sample_memory(&mut self, processes: &[Pid], mapped_shared: u64, memory_limit: u64) {
        let mut readings = Vec::new();
        for &pid in processes {
            if processes.len() > 1 && proc::shares_parent_memory(pid) {
                continue;
            }
            if let Some(reading) = ProcessMemory::read(pid) {
                readings.push(reading);
            }
        }
        let mut total = total_memory(readings.iter().map(|reading| reading.size), mapped_shared);
        // That sum counts a page once for each process that uses it. The exact sum is slow to get,
        // so it is only worth getting when the quick one exceeds the limit.
        if total > memory_limit && readings.len() > 1 {
            let exact_sizes = readings.iter().map(ProcessMemory::proportional_size);
            total = total_memory(exact_sizes, mapped_shared);
        }
        self.record_memory(total);
    }
}

/// Returns the sum of `sizes`, plus the part of `mapped_shared` that they do not already include.
fn total_memory(sizes: impl Iterator<Item = ResidentSize>, mapped_shared: u64) -> u64 {
    let mut resident = 0;
    let mut resident_shared = 0;
    for size in sizes {
        resident += size.total;
        resident_shared += size.shared;
    }
    resident + mapped_shared.saturating_sub(resident_shared)
}
