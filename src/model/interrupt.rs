//! A request to stop, which a thread can test for or wait on beside other descriptors.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Error, Result};

#[derive(Clone, Debug)]
pub struct Cancellation {
    raised: Arc<AtomicBool>,
    /// Becomes readable once the interrupt is raised, and stays so.
    bell: Arc<UnixStream>,
}

impl Cancellation {
    /// An interrupt that any of `signals` raises.
    pub fn on_signals(signals: &[i32]) -> io::Result<Self> {
        let raised = Arc::<AtomicBool>::default();
        let (bell, clapper) = UnixStream::pair()?;
        for &signal in signals {
            signal_hook::flag::register(signal, raised.clone())?;
            signal_hook::low_level::pipe::register(signal, clapper.try_clone()?)?;
        }
        Ok(Self { raised, bell: bell.into() })
    }

    pub fn check(&self) -> Result<()> {
        if self.raised.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}

impl AsFd for Cancellation {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.bell.as_fd()
    }
}
