//! A session that runs its program through a helper process.

use std::io::{self, PipeReader, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};

use super::folder::ScratchFolder;
use super::helper_process::{Connection, HelperProcess, PipedRun, unexpected_reply};
use super::interface::{OutputReader, Session};
use super::level::{Protections, SandboxLevel};
use super::measurements::{Measurements, StopReason};
use super::messages::{Order, Reply, Setup};
use super::relay::{self, Relay};
use super::request::{LaunchSpec, RunRequest};
use super::stdin;
use crate::model::{Cancellation, Context, Data, Result, Spool};

/// The capacity that Linux gives to a new pipe.
const DEFAULT_PIPE_SIZE: usize = 1 << 16;

pub struct HelperSession {
    connection: Connection,
    pub protections: Protections,
}

impl HelperSession {
    /// Tells `helper` to set up the sandbox for a program, and waits until it has.
    pub fn open(
        helper: HelperProcess,
        level: SandboxLevel,
        launch: &LaunchSpec,
        cancellation: &Cancellation,
    ) -> Result<Self> {
        let executable = launch.command.first().cloned().unwrap_or_default();
        let connection = Connection { helper, cancellation: cancellation.clone(), executable };
        let temporary_folder = std::path::absolute(std::env::temp_dir())
            .or_system_error(|| "cannot find the temporary folder")?
            .into();
        connection.send(&Setup { level, launch: launch.clone(), temporary_folder }, &[])?;
        match connection.receive()? {
            (Reply::Ready(protections), _) => Ok(Self { connection, protections }),
            _ => Err(unexpected_reply()),
        }
    }
}

impl Session for HelperSession {
    fn scratch(&mut self) -> Result<ScratchFolder> {
        self.connection.send(&Order::Scratch, &[])?;
        let (Reply::Scratch(path), mut descriptors) = self.connection.receive()? else {
            return Err(unexpected_reply());
        };
        Ok(ScratchFolder::new(path.into(), descriptors.pop().ok_or_else(unexpected_reply)?))
    }

    fn run(
        &mut self,
        request: RunRequest,
        input: &Data,
        read_output: OutputReader,
    ) -> Result<(Measurements, Data)> {
        let stdin = stdin::private_copy(input).or_system_error(|| "cannot prepare the input")?;
        // We keep the writing end open, so the output never ends before the helper's reply comes.
        let (pipe, writing_end) = io::pipe().or_system_error(|| "cannot create a pipe")?;
        rustix::io::ioctl_fionbio(&pipe, true).or_system_error(|| "cannot create a pipe")?;
        let limit = request.limits.output;
        self.connection.send(&Order::Run(request), &[stdin.as_fd(), writing_end.as_fd()])?;
        let mut stdout = ProgramStdout {
            connection: &self.connection,
            pipe,
            copy: Spool::default(),
            length: 0,
            limit,
            is_pipe_empty: true,
            measurements: None,
        };
        read_output(&mut stdout)?;
        stdout.finish()
    }

    fn start_piped(
        &mut self,
        request: RunRequest,
        stdin: BorrowedFd,
        stdout: BorrowedFd,
    ) -> Result<PipedRun<'_>> {
        let request = RunRequest { judge_reads: false, ..request };
        self.connection.send(&Order::Run(request), &[stdin, stdout])?;
        Ok(PipedRun(&self.connection))
    }

    fn run_relayed(&mut self, request: RunRequest, relay: Relay) -> Result<Measurements> {
        relay::run(&self.connection, request, relay)
    }
}

/// The stdout of a running program. Reading ends when the program has ended, or when the output
/// exceeds its limit.
struct ProgramStdout<'a> {
    connection: &'a Connection,
    pipe: PipeReader,
    /// Everything that has been read, up to the limit.
    copy: Spool,
    /// How many bytes have been read from the pipe.
    length: u64,
    limit: u64,
    /// Whether the last read emptied the pipe, in which case we wait before the next one.
    is_pipe_empty: bool,
    /// It is set once the helper has reported the end of the run.
    measurements: Option<Measurements>,
}

impl ProgramStdout<'_> {
    /// Reads the rest of the output, and returns the measurements and the whole output.
    fn finish(mut self) -> Result<(Measurements, Data)> {
        // There is usually nothing left, so the large buffer is only allocated when there is.
        let mut buffer = vec![0; 512];
        while self.read(&mut buffer).or_system_error(|| "cannot keep the program's output")? > 0 {
            buffer.resize(DEFAULT_PIPE_SIZE, 0);
        }
        let mut measurements = match self.measurements {
            Some(measurements) => measurements,
            None => self.connection.receive_measurements()?,
        };
        if self.length > self.limit {
            measurements.overflowed = Some(StopReason::Output);
        }
        Ok((measurements, self.copy.finish()))
    }

    /// Counts and copies `bytes`, and stops the program if they exceed the limit. Returns how many
    /// of them are within the limit.
    fn record(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let before = self.length;
        self.length += bytes.len() as u64;
        #[cfg(target_os = "linux")]
        if (before..self.length).contains(&(DEFAULT_PIPE_SIZE as u64)) {
            // With a larger pipe, a program that prints a lot waits less for us. The kernel may
            // refuse, which only costs time.
            _ = rustix::pipe::fcntl_setpipe_size(&self.pipe, 1 << 20);
        }
        if self.length > self.limit {
            self.connection
                .send(&Order::Stop(StopReason::Output), &[])
                .map_err(io::Error::other)?;
        }
        let within_limit = (self.length.min(self.limit) - before) as usize;
        self.copy.write_all(&bytes[..within_limit])?;
        Ok(within_limit)
    }

    /// Waits until there is more output or the run has ended.
    fn wait(&mut self) -> Result<()> {
        if self.connection.wait(Some(self.pipe.as_fd()))? {
            self.measurements = Some(self.connection.receive_measurements()?);
        }
        Ok(())
    }
}

impl Read for ProgramStdout<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.length <= self.limit && !buffer.is_empty() {
            if self.is_pipe_empty && self.measurements.is_none() {
                self.wait().map_err(io::Error::other)?;
            }
            match self.pipe.read(buffer) {
                Ok(length) => {
                    self.is_pipe_empty = length < buffer.len();
                    return self.record(&buffer[..length]);
                }
                Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
                Err(_) if self.measurements.is_some() => break,
                Err(_) => self.is_pipe_empty = true,
            }
        }
        Ok(0)
    }
}
