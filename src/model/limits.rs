//! The limits that a problem sets on each run.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::units::MIB;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time, user plus system, of all threads and child processes.
    pub time: Duration,
    /// Peak resident memory, in bytes.
    pub memory: u64,
    /// Elapsed time. The method `wall` applies the default.
    pub wall: Option<Duration>,
    /// Bytes of output. The method `output` applies the default.
    pub output: Option<u64>,
    /// Processes alive at once, including the first. The default depends on the program.
    pub processes: Option<u32>,
}

impl Default for Limits {
    fn default() -> Self {
        let time = Duration::from_secs(2);
        Self { time, memory: 256 * MIB, wall: None, output: None, processes: None }
    }
}

impl Limits {
    /// Sets the time limit. If that raises it, an explicit wall limit is raised by the same factor.
    pub fn set_time(&mut self, time: Duration) {
        let factor = time.div_duration_f64(self.time).max(1.0);
        self.wall = self.wall.map(|wall| wall.mul_f64(factor));
        self.time = time;
    }

    /// Returns the wall limit, which by default is twice the time limit plus a second.
    pub fn wall(&self) -> Duration {
        self.wall.unwrap_or(self.time * 2 + Duration::from_secs(1))
    }

    /// Returns the output limit, which by default is 64 MiB or twice the size of the answer,
    /// whichever is larger.
    pub fn output(&self, answer_size: u64) -> u64 {
        self.output.unwrap_or((64 * MIB).max(answer_size.saturating_mul(2)))
    }
}
