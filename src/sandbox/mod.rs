//! Runs programs under limits and returns facts about the runs. It knows nothing of answers.
//!
//! Three kinds of process take part:
//!
//! - The **judge** opens a `Session` for each program on each worker thread.
//! - A session's **helper** is this binary, executed again. It is small, so a program started from
//!   it does not inherit the judge's peak memory. It starts each run, watches the limits, keeps
//!   the end of stderr, and kills whatever is left.
//! - The **program** reads a sealed copy of its input, and writes to a pipe that the judge reads.
//!
//! Judge and helper talk over one socket. When that closes, for whatever reason, the helper kills
//! the program, removes its scratch folder and exits.
#![allow(unsafe_code)]

mod channel;
mod folder;
pub mod helper;
mod level;
mod protocol;
mod session;
mod stdin;

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use folder::ScratchFolder;
pub use level::{Level, Protections, Sandbox, largest_stack, machine_memory};
pub use session::{Helper, Session};

/// The hidden subcommand that makes this binary a helper.
pub const HELPER_COMMAND: &str = "__helper";

/// Threads that any program may have, in all its processes together.
#[cfg(confinable)]
const THREADS: u32 = 256;

/// What stays the same for every run of a program.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LaunchSpec {
    /// The absolute path of the executable, then its arguments.
    pub command: Vec<OsString>,
    /// The whole environment, but for `HOME` and `TMPDIR`, which name the scratch folder.
    pub environment: Vec<(OsString, OsString)>,
    /// Files and folders that the program may read, beside the system's programs and libraries.
    pub readable: Vec<OsString>,
    /// Folders that it may not read, even where they lie inside those.
    pub hidden: Vec<OsString>,
    /// The most that may be alive at once, the first one included.
    pub processes: u32,
    /// Where a change of a file's mode or times cannot be allowed, it is ignored, not refused.
    pub is_compiler: bool,
}

impl LaunchSpec {
    #[cfg(confinable)]
    fn threads(&self) -> u32 {
        THREADS.max(self.processes.saturating_mul(2))
    }
}

/// One run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunRequest {
    /// Added to the launch's command.
    pub arguments: Vec<OsString>,
    pub bounds: RunLimits,
    /// Sends stderr to the same pipe as stdout.
    pub merge_stderr: bool,
    /// The judge reads stdout, so time spent waiting for room there is not the program's.
    pub judge_reads: bool,
}

impl RunRequest {
    pub fn new(bounds: RunLimits) -> Self {
        Self { arguments: Vec::new(), bounds, merge_stderr: false, judge_reads: true }
    }
}

/// The points at which a run is stopped. Sizes are in bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RunLimits {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub output: u64,
    pub scratch: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
    Scratch,
    /// No limit: the judge had heard enough.
    NotNeeded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Termination {
    Exited(i32),
    Signalled(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Denial {
    /// A process beyond this many.
    Process(u32),
    /// A thread beyond this many.
    Thread(u32),
    Socket,
    OtherProcess,
    /// Memory, a queue or a semaphore that lives apart from any process.
    SharedObject,
    /// A change of a file's mode or times.
    Attributes,
    SystemCall(i64),
}

impl Default for Termination {
    fn default() -> Self {
        Self::Exited(0)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Measurements {
    pub ending: Termination,
    /// The bound at which the program was killed.
    pub stopped_by: Option<Limit>,
    /// `Output` or `Scratch`, if the program passed it, even when it ended by itself.
    pub overflowed: Option<Limit>,
    /// The last thing that the sandbox did not let it do.
    pub refusal: Option<Denial>,
    pub cpu: Duration,
    pub wall: Duration,
    /// Time spent ready to run, waiting for a core. Only measured at the wall bound.
    pub run_queue_wait: Duration,
    /// At the wall bound, it was waiting to read stdin.
    pub awaited_input: bool,
    /// Peak resident bytes.
    pub memory: u64,
    pub stderr: CapturedStream,
}

impl Measurements {
    /// Whether it ended badly by its own doing.
    pub fn crashed(&self) -> bool {
        self.ending != Termination::Exited(0) && self.stopped_by.is_none()
    }
}

/// Both ends of a stream that may be long.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CapturedStream {
    pub head: Vec<u8>,
    pub tail: Vec<u8>,
    pub length: u64,
}

impl CapturedStream {
    const KEPT: usize = 4096;

    fn push(&mut self, bytes: &[u8]) {
        self.length += bytes.len() as u64;
        self.head.extend_from_slice(&bytes[..bytes.len().min(Self::KEPT - self.head.len())]);
        self.tail.extend_from_slice(&bytes[bytes.len().saturating_sub(Self::KEPT)..]);
        self.tail.drain(..self.tail.len().saturating_sub(Self::KEPT));
    }
}
