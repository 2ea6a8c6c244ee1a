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
pub mod helper;
mod protocol;
mod session;
mod stdin;

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{Interrupt, Result};
pub use session::Session;

/// The hidden subcommand that makes this binary a helper.
pub const HELPER_COMMAND: &str = "__helper";

/// How far a program is kept from the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    /// Portable process calls and limits only.
    None,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Sandbox {
    level: Level,
    interrupt: Interrupt,
}

impl Sandbox {
    pub fn new(level: Level, interrupt: Interrupt) -> Self {
        Self { level, interrupt }
    }

    pub fn level(&self) -> Level {
        self.level
    }

    pub fn open(&self, launch: &Launch) -> Result<Session> {
        Session::open(self.level, launch, self.interrupt.clone())
    }
}

/// What stays the same for every run of a program.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Launch {
    /// The absolute path of the executable, then its arguments.
    pub command: Vec<OsString>,
    /// The whole environment, but for `HOME` and `TMPDIR`, which name the scratch folder.
    pub environment: Vec<(OsString, OsString)>,
}

/// One run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// Added to the launch's command.
    pub arguments: Vec<OsString>,
    pub bounds: Bounds,
    /// Sends stderr to the same pipe as stdout.
    pub merge_stderr: bool,
}

impl Request {
    pub fn new(bounds: Bounds) -> Self {
        Self { arguments: Vec::new(), bounds, merge_stderr: false }
    }
}

/// The points at which a run is stopped. Sizes are in bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bounds {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub output: u64,
    pub scratch: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bound {
    Cpu,
    Wall,
    Memory,
    Output,
    Scratch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
}

impl Default for Ending {
    fn default() -> Self {
        Self::Exited(0)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Measurements {
    pub ending: Ending,
    /// The bound at which the program was killed.
    pub stopped_by: Option<Bound>,
    /// `Output` or `Scratch`, if the program passed it, even when it ended by itself.
    pub overflowed: Option<Bound>,
    pub cpu: Duration,
    pub wall: Duration,
    /// Time spent ready to run, waiting for a core. Only measured at the wall bound.
    pub starved: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    pub stderr: Captured,
}

/// Both ends of a stream that may be long.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Captured {
    pub head: Vec<u8>,
    pub tail: Vec<u8>,
    pub length: u64,
}

impl Captured {
    const KEPT: usize = 4096;

    fn push(&mut self, bytes: &[u8]) {
        self.length += bytes.len() as u64;
        self.head.extend_from_slice(&bytes[..bytes.len().min(Self::KEPT - self.head.len())]);
        self.tail.extend_from_slice(&bytes[bytes.len().saturating_sub(Self::KEPT)..]);
        self.tail.drain(..self.tail.len().saturating_sub(Self::KEPT));
    }
}
