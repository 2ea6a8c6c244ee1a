//! What the sandbox reports about a finished run.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::Usage;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Measurements {
    pub ending: Termination,
    /// Why the sandbox killed the program. It is `None` if the program ended by itself.
    pub stopped_by: Option<Limit>,
    /// `Output` or `Scratch` if the program wrote too much, even if it then ended by itself.
    pub overflowed: Option<Limit>,
    /// The last action that the sandbox denied to the program.
    pub refusal: Option<Denial>,
    pub cpu: Duration,
    pub wall: Duration,
    /// How long the program was ready to run but had no core. It is only measured for a program
    /// that reaches the wall limit.
    pub run_queue_wait: Duration,
    /// Whether the program was blocked reading stdin when it reached the wall limit.
    pub awaited_input: bool,
    /// The peak resident memory, in bytes.
    pub memory: u64,
    pub stderr: CapturedStream,
}

impl Measurements {
    /// Returns whether the program ended by itself, with a signal or a nonzero exit code.
    pub fn crashed(&self) -> bool {
        self.ending != Termination::Exited(0) && self.stopped_by.is_none()
    }

    /// Returns the figures that go into a result.
    pub fn usage(&self) -> Usage {
        let (exit_code, signal) = match self.ending {
            Termination::Exited(code) => (Some(code), None),
            Termination::Signalled(signal) => (None, Some(signal)),
        };
        Usage { cpu: self.cpu, wall: self.wall, memory: self.memory, exit_code, signal }
    }
}

/// A reason to stop a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
    Scratch,
    /// The program passed no limit, but the other side of an interactive test had already decided
    /// the verdict.
    NotNeeded,
}

/// How a process ended: with an exit code, or by a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Termination {
    Exited(i32),
    Signalled(i32),
}

impl Default for Termination {
    fn default() -> Self {
        Self::Exited(0)
    }
}

/// An action that the sandbox does not allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Denial {
    /// Having more than this many processes.
    Process(u32),
    /// Having more than this many threads.
    Thread(u32),
    /// Opening a socket.
    Socket,
    /// Signalling, tracing or changing a process that is not the program's own.
    OtherProcess,
    /// Creating shared memory, a queue or a semaphore that can outlive its process.
    SharedObject,
    /// Changing a file's mode or times.
    Attributes,
    /// Making the system call with this number.
    SystemCall(i64),
}

/// The first and the last 4 KiB of a stream. They overlap if the stream is short.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CapturedStream {
    pub head: Vec<u8>,
    pub tail: Vec<u8>,
    /// The length of the whole stream, in bytes.
    pub length: u64,
}

impl CapturedStream {
    const KEPT: usize = 4096;

    /// Appends `bytes` to the stream.
    pub fn push(&mut self, bytes: &[u8]) {
        self.length += bytes.len() as u64;
        let room_in_head = Self::KEPT - self.head.len();
        self.head.extend_from_slice(&bytes[..bytes.len().min(room_in_head)]);
        self.tail.extend_from_slice(&bytes[bytes.len().saturating_sub(Self::KEPT)..]);
        self.tail.drain(..self.tail.len().saturating_sub(Self::KEPT));
    }
}
