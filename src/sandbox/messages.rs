//! The messages that the judge and a helper exchange.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use super::level::{Protections, SandboxLevel};
use super::measurements::{Measurements, StopReason};
use super::request::{LaunchSpec, RunRequest};

/// The judge's first message. The helper answers with `Reply::Ready` or `Reply::Failed`.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub level: SandboxLevel,
    pub launch: LaunchSpec,
    /// The folder in which to create scratch folders, at the levels that have no tmpfs.
    pub temporary_folder: OsString,
}

/// Any later message from the judge.
#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Asks for an empty scratch folder. The next run finds whatever the judge puts there.
    Scratch,
    /// Starts a run. The file descriptors for stdin and stdout come with this message, and in a
    /// relayed run also one for stderr.
    Run(RunRequest),
    /// Kills the program for this reason, if it is still running.
    Stop(StopReason),
    /// Kills the program once it is doing nothing except wait for input.
    StopWhenIdle,
    /// Asks for `Reply::PipeClosed` once the program is waiting for input, and no longer has the
    /// pipe with this inode number open.
    WatchPipe(u64),
}

/// A message from the helper.
#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ready(Protections),
    /// The path of the scratch folder as the program sees it. A file descriptor for the folder
    /// comes with this message.
    Scratch(OsString),
    Finished(Measurements),
    /// The answer to `Order::WatchPipe`. The run goes on.
    PipeClosed,
    /// The program of a relayed run has begun to wait for input. The run goes on.
    AwaitsInput,
    /// The program could not be executed, and this was the `errno`.
    NotStarted(i32),
    /// The helper itself failed, with this message.
    Failed(String),
}
