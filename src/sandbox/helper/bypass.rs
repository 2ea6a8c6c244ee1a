//! Lets the helper make system calls that its own seccomp filter forbids.
//!
//! Installing a filter takes longer than running a small test, so the helper installs the filter
//! once, on itself, and every program inherits it. The helper still needs a few calls that programs
//! must not make. The filter allows those calls if they carry a secret random number, in an
//! argument that the kernel ignores. A program cannot learn the number, because it can read neither
//! the filter nor the helper's memory or registers.

use std::io;

use libc::{c_long, c_ulong};
use rustix::rand::{GetRandomFlags, getrandom};

/// The secret number. Each helper has its own.
#[derive(Clone, Copy)]
pub struct BypassToken(u64);

impl BypassToken {
    /// The index of the argument in which `syscall` passes the token.
    pub const ARGUMENT_INDEX: u8 = 5;
    /// The index of the argument that holds the token in a call to `clone`. The C library's wrapper
    /// cannot set the sixth argument, so the token goes in `parent_tid`, which is otherwise unused.
    pub const CLONE_ARGUMENT_INDEX: u8 = 2;

    pub fn generate() -> io::Result<Self> {
        let mut bytes = [0; 8];
        getrandom(&mut bytes, GetRandomFlags::empty())?;
        Ok(Self(u64::from_ne_bytes(bytes)))
    }

    /// Returns the number itself, which must never be shown to a program.
    pub fn secret(self) -> u64 {
        self.0
    }

    /// Makes the system call `number`, with the token as its sixth argument.
    ///
    /// # Safety
    /// The arguments must be valid for the system call, which must take at most five.
    pub unsafe fn syscall(self, number: c_long, arguments: [c_ulong; 5]) -> io::Result<c_long> {
        let [first, second, third, fourth, fifth] = arguments;
        // SAFETY: The caller guarantees that the five arguments are valid, and the kernel ignores
        // the sixth.
        match unsafe { libc::syscall(number, first, second, third, fourth, fifth, self.0) } {
            -1 => Err(io::Error::last_os_error()),
            result => Ok(result),
        }
    }

    /// Sends SIGKILL to the process `target`. A negative `target` names a process group.
    pub fn kill(self, target: i32) {
        let arguments = [target as c_ulong, libc::SIGKILL as c_ulong, 0, 0, 0];
        // SAFETY: `kill` takes no pointers.
        _ = unsafe { self.syscall(libc::SYS_kill, arguments) };
    }
}
