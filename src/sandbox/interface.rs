//! The interface through which the rest of the crate runs programs.

use std::io::Read;
use std::os::fd::BorrowedFd;

use super::folder::ScratchFolder;
use super::helper_process::PipedRun;
use super::level::SandboxLevel;
use super::machine_limits::MachineLimit;
use super::measurements::Measurements;
use super::relay::Relay;
use super::request::{LaunchSpec, RunLimits, RunRequest};
use crate::model::{Cancellation, Data, Result};

pub trait Sandbox: Send + Sync {
    /// Returns the level in use. The first call may have to try the levels to find one that works.
    fn level(&self, cancellation: &Cancellation) -> Result<SandboxLevel>;

    /// Returns whether the level is other than `SandboxLevel::None`. This needs no trial, because the
    /// sandbox never falls back to that level by itself.
    fn isolates(&self) -> bool;

    /// Returns the machine's own limits that a program could reach while it keeps to `limits`.
    fn suspect_limits(&self, limits: &RunLimits) -> Vec<MachineLimit>;

    /// Sets up the sandbox for one program. Setting `cancellation` stops any run in the session.
    fn open(&self, launch: &LaunchSpec, cancellation: &Cancellation) -> Result<Box<dyn Session>>;
}

/// A function that reads a program's stdout while the program runs. It may stop early.
pub type OutputReader<'a> = &'a mut dyn FnMut(&mut dyn Read) -> Result<()>;

/// A sandbox that is set up for one program, and runs it any number of times, one run at a time.
///
/// After any error, the session must be dropped, because its program may still be running.
pub trait Session: Send {
    /// Returns an empty scratch folder. The next run starts in this folder, and what it leaves
    /// there can be read until the run after that.
    fn scratch(&mut self) -> Result<ScratchFolder>;

    /// Runs the program on `input`, and calls `read_output` once while it runs. Returns the
    /// measurements and the whole output, however much of it `read_output` has read.
    fn run(
        &mut self,
        request: RunRequest,
        input: &Data,
        read_output: OutputReader,
    ) -> Result<(Measurements, Data)>;

    /// Starts the program with the given stdin and stdout, and returns without waiting for it.
    /// This is for interactive tests, in which two programs are joined by pipes.
    fn start_piped(
        &mut self,
        request: RunRequest,
        stdin: BorrowedFd,
        stdout: BorrowedFd,
    ) -> Result<PipedRun<'_>>;

    /// Runs the program, and passes on its input and its output as they are written. Time that it
    /// spends waiting for either does not count towards the wall limit.
    fn run_relayed(&mut self, request: RunRequest, relay: Relay) -> Result<Measurements>;
}
