//! The judge's end of a helper.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;

use super::channel::Channel;
use super::protocol::{Order, Reply, Setup};
use super::{
    HELPER_COMMAND, LaunchSpec, Level, Limit, Measurements, Protections, RunRequest, ScratchFolder,
    stdin,
};
use crate::model::{Cancellation, Context, Data, Error, Result, Spool};

/// A helper that has not been told yet what to run.
pub struct Helper {
    process: Child,
    channel: Channel,
}

impl Helper {
    /// Returns at once, so the helper can load while the judge does something else.
    pub fn start() -> Result<Self> {
        let start = || -> io::Result<Self> {
            let (ours, theirs) = UnixStream::pair()?;
            // On Linux this name stays good even if the binary is replaced during a run.
            let binary = if cfg!(target_os = "linux") {
                "/proc/self/exe".into()
            } else {
                std::env::current_exe()?
            };
            let mut command = Command::new(binary);
            command.arg0("ojudge").arg(HELPER_COMMAND).env_clear();
            let process = command
                .stdin(OwnedFd::from(theirs))
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()?;
            Ok(Self { process, channel: Channel(ours) })
        };
        start().or_system_error(|| "cannot start a helper process")
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        _ = self.channel.0.shutdown(Shutdown::Both);
        _ = self.process.wait();
    }
}

/// Runs one program any number of times, one run at a time.
pub struct Session {
    helper: Helper,
    interrupt: Cancellation,
    executable: OsString,
    pub(super) protections: Protections,
}

fn out_of_turn() -> Error {
    Error::fault("the helper process answered out of turn")
}

impl Session {
    pub(super) fn open(
        helper: Helper,
        level: Level,
        launch: &LaunchSpec,
        interrupt: Cancellation,
    ) -> Result<Self> {
        let executable = launch.command.first().cloned().unwrap_or_default();
        let mut session =
            Self { helper, interrupt, executable, protections: Protections::default() };
        let temporary_folder = std::path::absolute(std::env::temp_dir())
            .or_system_error(|| "cannot find the temporary folder")?
            .into();
        session.send(&Setup { level, launch: launch.clone(), temporary_folder }, &[])?;
        let (Reply::Ready(protections), _) = session.reply()? else { return Err(out_of_turn()) };
        session.protections = protections;
        Ok(session)
    }

    /// An empty scratch folder. The next run starts in it, and it lasts until the one after that.
    pub fn scratch(&mut self) -> Result<ScratchFolder> {
        self.send(&Order::Scratch, &[])?;
        let (Reply::Scratch(path), mut descriptors) = self.reply()? else {
            return Err(out_of_turn());
        };
        Ok(ScratchFolder::new(path.into(), descriptors.pop().ok_or_else(out_of_turn)?))
    }

    /// Starts a run on streams that the judge does not read. `measurements` waits for its end.
    pub fn start(
        &mut self,
        request: RunRequest,
        stdin: BorrowedFd,
        stdout: BorrowedFd,
    ) -> Result<()> {
        self.send(&Order::Run(RunRequest { judge_reads: false, ..request }), &[stdin, stdout])
    }

    pub fn stop(&self, reason: Limit) -> Result<()> {
        self.send(&Order::Stop(reason), &[])
    }

    /// Dismisses the program once it is doing nothing but wait for input.
    pub fn stop_when_idle(&self) -> Result<()> {
        self.send(&Order::StopWhenIdle, &[])
    }

    /// Starts a run, whose stdout is read from the returned value.
    pub fn run(&mut self, request: RunRequest, input: &Data) -> Result<Run<'_>> {
        let stdin = stdin::private_copy(input).or_system_error(|| "cannot prepare the input")?;
        let piping = || "cannot create a pipe";
        let (stdout, writer) = io::pipe().or_system_error(piping)?;
        rustix::io::ioctl_fionbio(&stdout, true).or_system_error(piping)?;
        let limit = request.bounds.output;
        self.send(&Order::Run(request), &[stdin.as_fd(), writer.as_fd()])?;
        Ok(Run {
            session: self,
            stdout,
            _writer: writer,
            kept: Spool::default(),
            length: 0,
            limit,
            drained: true,
            measurements: None,
        })
    }

    fn send(&self, message: &impl serde::Serialize, descriptors: &[BorrowedFd]) -> Result<()> {
        match self.helper.channel.send(message, descriptors) {
            // A helper that has gone may have said why, and the next read finds that.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            sent => sent.or_system_error(|| "cannot reach the helper process"),
        }
    }

    /// Waits until the helper or `other` has something to read, and tells whether the helper has.
    pub fn wait(&self, other: Option<BorrowedFd>) -> Result<bool> {
        let watched = [
            self.helper.channel.as_fd(),
            self.interrupt.as_fd(),
            other.unwrap_or(self.helper.channel.as_fd()),
        ];
        let mut watched = watched.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        retry_on_intr(|| poll(&mut watched, None))
            .or_system_error(|| "cannot wait for the program")?;
        self.interrupt.check()?;
        Ok(!watched[0].revents().is_empty())
    }

    fn reply(&self) -> Result<(Reply, Vec<OwnedFd>)> {
        self.wait(None)?;
        match self.helper.channel.receive().or_system_error(|| "cannot hear the helper process")? {
            None => Err(Error::fault("the helper process ended unexpectedly")),
            Some((Reply::Failed(cause), _)) => Err(Error::fault(cause)),
            Some((Reply::NotStarted(errno), _)) => Err(Error::fault(format!(
                "cannot execute {}: {}",
                self.executable.display(),
                io::Error::from_raw_os_error(errno)
            ))),
            Some(reply) => Ok(reply),
        }
    }

    pub fn measurements(&self) -> Result<Measurements> {
        match self.reply()? {
            (Reply::Finished(measurements), _) => Ok(measurements),
            _ => Err(out_of_turn()),
        }
    }
}

/// Readable when the run has ended.
impl AsFd for Session {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.helper.channel.as_fd()
    }
}

/// A program that is running. Reading gives its stdout, up to the output bound.
///
/// The session is out of step with its helper until `finish` succeeds.
pub struct Run<'a> {
    session: &'a mut Session,
    stdout: PipeReader,
    /// Held open, so that only the helper's reply ends the stream.
    _writer: PipeWriter,
    kept: Spool,
    length: u64,
    limit: u64,
    /// The last read left the pipe empty, so another would be wasted.
    drained: bool,
    measurements: Option<Measurements>,
}

impl Run<'_> {
    const DEFAULT_PIPE_SIZE: u64 = 1 << 16;

    /// Waits for the end of the run, and gives all of its output, read already or not.
    pub fn finish(mut self) -> Result<(Measurements, Data)> {
        let mut buffer = vec![0; 512];
        while self.read(&mut buffer).or_system_error(|| "cannot keep the program's output")? > 0 {
            buffer.resize(Self::DEFAULT_PIPE_SIZE as usize, 0);
        }
        let mut measurements = match self.measurements {
            Some(measurements) => measurements,
            None => self.session.measurements()?,
        };
        if self.length > self.limit {
            measurements.overflowed = Some(Limit::Output);
        }
        Ok((measurements, self.kept.finish()))
    }

    /// Accounts for `bytes` of output, and tells how many of them are within the bound.
    fn admit(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let before = self.length;
        self.length += bytes.len() as u64;
        #[cfg(target_os = "linux")]
        if (before..self.length).contains(&Self::DEFAULT_PIPE_SIZE) {
            // A larger pipe saves the program from waiting on us; it is fine to be refused one.
            _ = rustix::pipe::fcntl_setpipe_size(&self.stdout, 1 << 20);
        }
        if self.length > self.limit {
            self.session.stop(Limit::Output).map_err(io::Error::other)?;
        }
        let admitted = (self.length.min(self.limit) - before) as usize;
        self.kept.write_all(&bytes[..admitted])?;
        Ok(admitted)
    }
}

impl Read for Run<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.length <= self.limit && !buffer.is_empty() {
            if self.drained
                && self.measurements.is_none()
                && self.session.wait(Some(self.stdout.as_fd())).map_err(io::Error::other)?
            {
                self.measurements = Some(self.session.measurements().map_err(io::Error::other)?);
            }
            match self.stdout.read(buffer) {
                Ok(length) => {
                    self.drained = length < buffer.len();
                    return self.admit(&buffer[..length]);
                }
                Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
                Err(_) if self.measurements.is_some() => break,
                Err(_) => self.drained = true,
            }
        }
        Ok(0)
    }
}
