//! How the helper gets past the filter that it shares with its programs.
//!
//! Installing a filter takes longer than a small test, so the helper installs it once, on itself.
//! The few forbidden calls that the helper needs carry a random number in an argument that the
//! kernel ignores. A program cannot read the filter, nor the helper's memory or registers.

use std::io;

use libc::{c_long, c_ulong};
use rustix::rand::{GetRandomFlags, getrandom};

#[derive(Clone, Copy)]
pub struct Pass(pub(super) u64);

impl Pass {
    /// The argument that holds the pass in `call`.
    pub(super) const ARGUMENT: u8 = 5;
    /// The C library's `clone` cannot set that one, so there it is the unused `parent_tid`.
    pub(super) const CLONE_ARGUMENT: u8 = 2;

    pub(super) fn new() -> io::Result<Self> {
        let mut bytes = [0; 8];
        getrandom(&mut bytes, GetRandomFlags::empty())?;
        Ok(Self(u64::from_ne_bytes(bytes)))
    }

    /// # Safety
    /// The arguments must be valid for the system call.
    pub(super) unsafe fn call(
        self,
        number: c_long,
        [a, b, c, d, e]: [c_ulong; 5],
    ) -> io::Result<c_long> {
        // SAFETY: the caller vouches for the five arguments, and the sixth is ignored.
        match unsafe { libc::syscall(number, a, b, c, d, e, self.0) } {
            -1 => Err(io::Error::last_os_error()),
            result => Ok(result),
        }
    }

    /// Kills a process, or the group `-target`.
    pub fn kill(self, target: i32) {
        // SAFETY: `kill` takes no pointers.
        _ = unsafe {
            self.call(libc::SYS_kill, [target as c_ulong, libc::SIGKILL as c_ulong, 0, 0, 0])
        };
    }
}
