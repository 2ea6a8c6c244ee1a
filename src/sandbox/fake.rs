//! A sandbox for unit tests. It starts no process and reads no clock: a function supplied by the
//! test says what each run prints and how long it took.

use std::fs::File;
use std::os::fd::BorrowedFd;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use tempfile::TempDir;

use super::folder::ScratchFolder;
use super::helper_process::PipedRun;
use super::interface::{OutputReader, Sandbox, Session};
use super::level::SandboxLevel;
use super::machine_limits::MachineLimit;
use super::measurements::{Measurements, StopReason, Termination};
use super::relay::Relay;
use super::request::{LaunchSpec, RunLimits, RunRequest};
use crate::model::{Cancellation, Data, Error, Result};

/// One run that the judge has asked for.
pub struct FakeRun<'a> {
    pub launch: &'a LaunchSpec,
    pub request: &'a RunRequest,
    /// The text on stdin, without blanks at its ends.
    pub input: String,
    /// The scratch folder, if the judge has asked for one.
    pub folder: Option<&'a Path>,
    cancellation: &'a Cancellation,
}

impl FakeRun<'_> {
    /// Returns the last word of the command. For `ProgramSpec::Builtin(id)`, that is `id`.
    pub fn program(&self) -> &str {
        self.launch.command.last().and_then(|word| word.to_str()).unwrap_or_default()
    }

    /// Acts as a program that never ends: blocks until the job is cancelled.
    pub fn hang(&self) -> Result<FakeOutput> {
        while self.cancellation.check().is_ok() {
            _ = poll(&mut [PollFd::new(self.cancellation, PollFlags::IN)], None);
        }
        Err(Error::Cancelled)
    }
}

/// What a run would do if it had no limits. The fake applies the CPU limit to it.
#[derive(Default)]
pub struct FakeOutput {
    pub stdout: String,
    pub measured: Measurements,
}

impl FakeOutput {
    pub fn printing(stdout: impl Into<String>) -> Self {
        Self { stdout: stdout.into(), ..Self::default() }
    }

    pub fn after_ms(mut self, cpu: u64) -> Self {
        self.measured.cpu = Duration::from_millis(cpu);
        self.measured.wall = self.measured.cpu;
        self
    }

    pub fn exiting(mut self, code: i32) -> Self {
        self.measured.termination = Termination::Exited(code);
        self
    }
}

type Behaviour = dyn Fn(&FakeRun) -> Result<FakeOutput> + Send + Sync;

pub struct FakeSandbox {
    behaviour: Arc<Behaviour>,
    pub machine_limits: Vec<MachineLimit>,
}

impl FakeSandbox {
    pub fn new(behaviour: impl Fn(&FakeRun) -> Result<FakeOutput> + Send + Sync + 'static) -> Self {
        Self { behaviour: Arc::new(behaviour), machine_limits: Vec::new() }
    }
}

impl Sandbox for FakeSandbox {
    fn level(&self, _: &Cancellation) -> Result<SandboxLevel> {
        Ok(SandboxLevel::None)
    }

    fn isolates(&self) -> bool {
        false
    }

    fn suspect_limits(&self, _: &RunLimits) -> Vec<MachineLimit> {
        self.machine_limits.clone()
    }

    fn open(&self, launch: &LaunchSpec, cancellation: &Cancellation) -> Result<Box<dyn Session>> {
        Ok(Box::new(FakeSession {
            behaviour: self.behaviour.clone(),
            launch: launch.clone(),
            cancellation: cancellation.clone(),
            folder: None,
        }))
    }
}

struct FakeSession {
    behaviour: Arc<Behaviour>,
    launch: LaunchSpec,
    cancellation: Cancellation,
    folder: Option<TempDir>,
}

impl Session for FakeSession {
    fn scratch(&mut self) -> Result<ScratchFolder> {
        let path = self.folder.insert(tempfile::tempdir().unwrap()).path();
        Ok(ScratchFolder::new(path.into(), File::open(path).unwrap().into()))
    }

    fn run(
        &mut self,
        request: RunRequest,
        input: &Data,
        read_output: OutputReader,
    ) -> Result<(Measurements, Data)> {
        let FakeOutput { stdout, mut measured } = (self.behaviour)(&FakeRun {
            launch: &self.launch,
            request: &request,
            input: String::from_utf8_lossy(&input.head(u64::MAX).unwrap()).trim().to_owned(),
            folder: self.folder.as_ref().map(TempDir::path),
            cancellation: &self.cancellation,
        })?;
        // The real sandbox samples the CPU time, so it stops a program just after the limit.
        let stopped_at = request.limits.cpu + Duration::from_millis(1);
        if measured.cpu > stopped_at {
            measured.cpu = stopped_at;
            measured.wall = stopped_at;
            measured.stopped_by = Some(StopReason::Cpu);
            measured.termination = Termination::Signalled(libc::SIGKILL);
        }
        read_output(&mut stdout.as_bytes())?;
        Ok((measured, stdout.as_str().into()))
    }

    fn start_piped(&mut self, _: RunRequest, _: BorrowedFd, _: BorrowedFd) -> Result<PipedRun<'_>> {
        Err(Error::system("the fake sandbox cannot run interactive tests"))
    }

    fn run_relayed(&mut self, _: RunRequest, _: Relay) -> Result<Measurements> {
        Err(Error::system("the fake sandbox cannot relay a run"))
    }
}
