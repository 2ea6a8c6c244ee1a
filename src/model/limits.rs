//! The limits that a problem sets.

use std::time::Duration;

use super::units::MIB;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// CPU time, user plus system, of all threads and children.
    pub time: Duration,
    /// Peak resident memory, in bytes.
    pub memory: u64,
    pub wall: Option<Duration>,
    /// Bytes of output.
    pub output: Option<u64>,
    /// Processes alive at once, the first one included.
    pub processes: Option<u32>,
}

impl Default for Limits {
    fn default() -> Self {
        let time = Duration::from_secs(2);
        Self { time, memory: 256 * MIB, wall: None, output: None, processes: None }
    }
}

impl Limits {
    /// A wall limit that was set for the old time limit grows with it.
    pub fn set_time(&mut self, time: Duration) {
        self.wall = self.wall.map(|wall| wall.mul_f64(time.div_duration_f64(self.time).max(1.0)));
        self.time = time;
    }

    pub fn wall(&self) -> Duration {
        self.wall.unwrap_or(self.time * 2 + Duration::from_secs(1))
    }

    pub fn output(&self, answer_size: u64) -> u64 {
        self.output.unwrap_or((64 * MIB).max(answer_size.saturating_mul(2)))
    }
}
