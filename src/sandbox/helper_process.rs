//! The judge's end of the connection to one helper process.

use std::ffi::OsString;
use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use serde::Serialize;

use super::channel::Channel;
use super::measurements::{Measurements, StopReason};
use super::messages::{Order, Reply};
use crate::model::{Cancellation, Context, Error, Result};

/// The hidden subcommand that makes this binary act as a helper.
pub const HELPER_COMMAND: &str = "__helper";

/// A running helper. Dropping it makes the helper clean up and exit, and waits for that.
pub struct HelperProcess {
    process: Child,
    channel: Channel,
}

impl HelperProcess {
    /// Starts a helper and returns at once, so that it can load while the judge does other work.
    pub fn start() -> Result<Self> {
        Self::spawn().or_system_error(|| "cannot start a helper process")
    }

    fn spawn() -> io::Result<Self> {
        let (judge_end, helper_end) = UnixStream::pair()?;
        // This path works even if the binary is replaced while the judge is running.
        let binary = if cfg!(target_os = "linux") {
            "/proc/self/exe".into()
        } else {
            std::env::current_exe()?
        };
        let process = Command::new(binary)
            .arg0("ojudge")
            .arg(HELPER_COMMAND)
            .env_clear()
            .stdin(OwnedFd::from(helper_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { process, channel: Channel(judge_end) })
    }
}

impl Drop for HelperProcess {
    fn drop(&mut self) {
        _ = self.channel.0.shutdown(Shutdown::Both);
        _ = self.process.wait();
    }
}

/// A helper that works for one job. Every wait ends early if the job is cancelled.
pub(super) struct Connection {
    pub helper: HelperProcess,
    pub cancellation: Cancellation,
    /// The path of the program that the helper runs, for error messages.
    pub executable: OsString,
}

impl Connection {
    pub fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd]) -> Result<()> {
        match self.helper.channel.send(message, descriptors) {
            // A helper that has exited may have sent the reason first. The next read finds it.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            sent => sent.or_system_error(|| "cannot reach the helper process"),
        }
    }

    /// Waits until the helper has sent a reply or `other` is readable. Returns whether there is a
    /// reply.
    pub fn wait(&self, other: Option<BorrowedFd>) -> Result<bool> {
        self.wait_for_any(other.as_slice())
    }

    /// Like `wait`, for any number of other file descriptors.
    pub fn wait_for_any(&self, others: &[BorrowedFd]) -> Result<bool> {
        let own = [self.helper.channel.as_fd(), self.cancellation.as_fd()];
        let mut watched = Vec::from(own.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)));
        watched.extend(others.iter().map(|fd| PollFd::new(fd, PollFlags::IN)));
        retry_on_intr(|| poll(&mut watched, None))
            .or_system_error(|| "cannot wait for the program")?;
        self.cancellation.check()?;
        Ok(!watched[0].revents().is_empty())
    }

    /// Waits for the next reply, and returns it with the file descriptors that came with it.
    pub fn receive(&self) -> Result<(Reply, Vec<OwnedFd>)> {
        self.wait(None)?;
        match self.helper.channel.receive().or_system_error(|| "cannot hear the helper process")? {
            None => Err(Error::system("the helper process ended unexpectedly")),
            Some((Reply::Failed(cause), _)) => Err(Error::system(cause)),
            Some((Reply::NotStarted(errno), _)) => Err(Error::system(format!(
                "cannot execute {}: {}",
                self.executable.display(),
                io::Error::from_raw_os_error(errno)
            ))),
            Some(reply) => Ok(reply),
        }
    }

    /// Waits for the current run to end.
    pub fn receive_measurements(&self) -> Result<Measurements> {
        match self.receive()? {
            (Reply::Finished(measurements), _) => Ok(measurements),
            (Reply::PipeClosed, _) => self.receive_measurements(),
            _ => Err(unexpected_reply()),
        }
    }
}

pub(super) fn unexpected_reply() -> Error {
    Error::system("the helper process sent an unexpected reply")
}

/// A running program whose stdin and stdout are joined to another program. Its file descriptor
/// becomes readable when the program has ended.
pub struct PipedRun<'a>(pub(super) &'a Connection);

impl PipedRun<'_> {
    /// Waits until the program has ended or `other` is readable. Returns whether it has ended.
    pub fn wait_for_end_or(&self, other: BorrowedFd) -> Result<bool> {
        self.0.wait(Some(other))
    }

    /// Kills the program, because its result is no longer needed.
    pub fn stop(&self) -> Result<()> {
        self.0.send(&Order::Stop(StopReason::AlreadyDecided), &[])
    }

    /// Like `stop`, but only once the program is doing nothing except wait for input.
    pub fn stop_when_idle(&self) -> Result<()> {
        self.0.send(&Order::StopWhenIdle, &[])
    }

    /// Asks to be told when the program has closed `pipe` and is waiting for input. From then on,
    /// this run's file descriptor also becomes readable when that happens.
    pub fn report_when_closed(&self, pipe: BorrowedFd) -> Result<()> {
        let inode = rustix::fs::fstat(pipe).or_system_error(|| "cannot examine a pipe")?.st_ino;
        self.0.send(&Order::WatchPipe(inode), &[])
    }

    /// Returns the measurements when the program ends, or `None` if it first does what
    /// `report_when_closed` asked about.
    pub fn wait_for_end_or_close(&self) -> Result<Option<Measurements>> {
        match self.0.receive()? {
            (Reply::Finished(measurements), _) => Ok(Some(measurements)),
            (Reply::PipeClosed, _) => Ok(None),
            _ => Err(unexpected_reply()),
        }
    }

    /// Waits for the program to end.
    pub fn finish(self) -> Result<Measurements> {
        self.0.receive_measurements()
    }
}

impl AsFd for PipedRun<'_> {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.helper.channel.as_fd()
    }
}
