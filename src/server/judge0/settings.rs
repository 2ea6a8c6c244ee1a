//! The limits and options of a submission, with Judge0's defaults and ranges.

use serde::{Deserialize, Serialize};

use crate::model::units::KIB;
use crate::queue::runs::TaskLimits;

/// The largest number of submissions in a batch.
pub const MAX_BATCH_SIZE: usize = 20;

/// A numeric field of a request.
pub struct Range {
    pub name: &'static str,
    pub default: f64,
    pub min: f64,
    pub max: f64,
}

const fn range(name: &'static str, default: u32, min: u32, max: u32) -> Range {
    Range { name, default: default as f64, min: min as f64, max: max as f64 }
}

pub const CPU_TIME_LIMIT: Range = range("cpu_time_limit", 5, 0, 15);
pub const CPU_EXTRA_TIME: Range = range("cpu_extra_time", 1, 0, 5);
pub const WALL_TIME_LIMIT: Range = range("wall_time_limit", 10, 1, 20);
pub const MEMORY_LIMIT: Range = range("memory_limit", 128_000, 2048, 512_000);
pub const STACK_LIMIT: Range = range("stack_limit", 64_000, 0, 128_000);
pub const MAX_PROCESSES: Range = range("max_processes_and_or_threads", 60, 1, 120);
pub const MAX_FILE_SIZE: Range = range("max_file_size", 1024, 0, 4096);
pub const NUMBER_OF_RUNS: Range = range("number_of_runs", 1, 1, 20);

/// The fields have Judge0's names and units: times are in seconds, and sizes are in KiB. This is
/// stored as JSON, so a later release must still read it.
#[derive(Serialize, Deserialize)]
pub struct Settings {
    pub cpu_time_limit: f64,
    pub cpu_extra_time: f64,
    pub wall_time_limit: f64,
    pub memory_limit: u32,
    pub stack_limit: u32,
    pub max_processes_and_or_threads: u32,
    pub max_file_size: u32,
    pub number_of_runs: u32,
    pub enable_per_process_and_thread_time_limit: bool,
    pub enable_per_process_and_thread_memory_limit: bool,
    pub redirect_stderr_to_stdout: bool,
    pub compiler_options: Option<String>,
    pub command_line_arguments: Option<String>,
}

impl Settings {
    /// In Judge0, a limit of 0 means that there is none. Here it means the most that is allowed.
    pub fn task_limits(&self) -> TaskLimits {
        let unless_zero = |limit: f64, most: f64| if limit == 0.0 { most } else { limit };
        let milliseconds = |seconds: f64| (seconds * 1000.0).round().max(1.0) as u64;
        TaskLimits {
            cpu_ms: milliseconds(unless_zero(self.cpu_time_limit, WALL_TIME_LIMIT.max)),
            wall_ms: milliseconds(self.wall_time_limit),
            memory_bytes: u64::from(self.memory_limit) * KIB,
            stack_bytes: Some(u64::from(self.stack_limit) * KIB).filter(|&bytes| bytes > 0),
            output_bytes: unless_zero(self.max_file_size.into(), MAX_FILE_SIZE.max) as u64 * KIB,
            processes: self.max_processes_and_or_threads,
        }
    }
}
