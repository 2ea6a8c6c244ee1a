//! A request to stop one job.

use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::event::{PollFd, PollFlags, poll};

use super::{Context, Error, Result};

/// A flag that is set at most once. Clones share the flag.
///
/// A thread can test it with `check`, or wait for it with `poll`, because its file descriptor
/// becomes readable when it is set and stays readable.
#[derive(Clone, Debug)]
pub struct Cancellation {
    is_cancelled: Arc<AtomicBool>,
    wake_rx: Arc<UnixStream>,
    wake_tx: Arc<UnixStream>,
}

impl Cancellation {
    pub fn new() -> Result<Self> {
        let (wake_rx, wake_tx) =
            UnixStream::pair().or_system_error(|| "cannot create a socket pair")?;
        Ok(Self { is_cancelled: Arc::default(), wake_rx: wake_rx.into(), wake_tx: wake_tx.into() })
    }

    /// Sets the flag. The job's running programs are killed, and it returns `Error::Cancelled`.
    pub fn cancel(&self) {
        if !self.is_cancelled.swap(true, Ordering::SeqCst) {
            // The socket is empty and both of its ends are open, so this write cannot fail.
            _ = rustix::io::write(&*self.wake_tx, &[0]);
        }
    }

    /// Arranges for the flag to be set when the process receives `signal`.
    pub fn cancel_on_signal(&self, signal: i32) -> io::Result<()> {
        signal_hook::flag::register(signal, self.is_cancelled.clone())?;
        signal_hook::low_level::pipe::register(signal, self.wake_tx.try_clone()?)?;
        Ok(())
    }

    /// Arranges for the process to exit at once if it receives `signal` when the flag is already
    /// set. This must be called before `cancel_on_signal`, as the actions run in that order.
    pub fn exit_on_repeated_signal(&self, signal: i32, exit_code: i32) -> io::Result<()> {
        let is_cancelled = self.is_cancelled.clone();
        signal_hook::flag::register_conditional_shutdown(signal, exit_code, is_cancelled)?;
        Ok(())
    }

    /// Blocks until the flag is set.
    pub fn wait(&self) {
        while self.check().is_ok() {
            _ = poll(&mut [PollFd::new(self, PollFlags::IN)], None);
        }
    }

    /// Returns a reader of `source` that fails with `Error::Cancelled` once the flag is set.
    pub fn cancellable(&self, source: impl Read) -> impl Read {
        CancellableReader { source, cancellation: self }
    }

    /// Returns `Error::Cancelled` if the flag is set.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled.load(Ordering::SeqCst) { Err(Error::Cancelled) } else { Ok(()) }
    }
}

impl AsFd for Cancellation {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.wake_rx.as_fd()
    }
}

struct CancellableReader<'a, R> {
    source: R,
    cancellation: &'a Cancellation,
}

impl<R: Read> Read for CancellableReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.cancellation.check().map_err(io::Error::other)?;
        self.source.read(buffer)
    }
}
