//! The few tracing requests that the helper makes.

use std::io;

use libc::{c_int, c_long, c_ulong};
use rustix::process::Pid;

use super::Pass;

const OPTIONS: c_int = libc::PTRACE_O_TRACESECCOMP
    | libc::PTRACE_O_TRACECLONE
    | libc::PTRACE_O_TRACEFORK
    | libc::PTRACE_O_TRACEVFORK
    | libc::PTRACE_O_TRACEEXIT
    | libc::PTRACE_O_EXITKILL;

/// A process that is ours to trace.
#[derive(Clone, Copy)]
pub struct Tracee {
    pub pid: Pid,
    pub pass: Pass,
}

/// The start of the kernel's `ptrace_syscall_info`, as it is at a seccomp stop.
#[repr(C)]
#[derive(Default)]
struct SyscallInfo {
    header: [u64; 3],
    number: u64,
    arguments: [u64; 6],
}

impl Tracee {
    /// # Safety
    /// `address` and `data` must be what `request` expects.
    unsafe fn request(self, request: c_ulong, address: usize, data: usize) -> io::Result<()> {
        let arguments =
            [request, self.pid.as_raw_pid() as c_ulong, address as c_ulong, data as c_ulong, 0];
        // SAFETY: the caller vouches for the arguments.
        unsafe { self.pass.call(libc::SYS_ptrace, arguments) }.map(drop)
    }

    /// Traces the process and all that it starts. They are killed if the helper dies.
    pub fn seize(self) -> io::Result<()> {
        // SAFETY: the data is a number, not a pointer.
        unsafe { self.request(libc::PTRACE_SEIZE as _, 0, OPTIONS as usize) }
    }

    /// This fails only for a process that was killed meanwhile, which needs no resuming.
    pub fn resume(self, signal: c_int) {
        // SAFETY: the data is a number, not a pointer.
        _ = unsafe { self.request(libc::PTRACE_CONT as _, 0, signal as usize) };
    }

    /// Leaves a process that stopped itself stopped, until a signal continues it.
    pub fn listen(self) {
        // SAFETY: the request takes no data.
        _ = unsafe { self.request(libc::PTRACE_LISTEN as _, 0, 0) };
    }

    /// The thread or process that was just started, or the status that this one is exiting with.
    pub fn event_message(self) -> Option<c_int> {
        let mut message: c_ulong = 0;
        // SAFETY: the kernel writes one `c_ulong` to the local variable.
        unsafe { self.request(libc::PTRACE_GETEVENTMSG as _, 0, &raw mut message as usize) }
            .ok()?;
        Some(message as c_int)
    }

    /// The number and the arguments of the call that the process is stopped in.
    pub fn system_call(self) -> io::Result<(c_long, [u64; 6])> {
        const GET_SYSCALL_INFO: c_ulong = 0x420e;
        let mut info = SyscallInfo::default();
        // SAFETY: the kernel writes at most the given size to the local variable.
        unsafe { self.request(GET_SYSCALL_INFO, size_of_val(&info), &raw mut info as usize) }?;
        Ok((info.number as c_long, info.arguments))
    }

    /// Makes the call return `result` without being carried out.
    #[cfg(target_arch = "x86_64")]
    pub fn skip_call(self, result: c_long) -> io::Result<()> {
        [(libc::ORIG_RAX, -1), (libc::RAX, result)].into_iter().try_for_each(|(register, value)| {
            // SAFETY: the address is an offset among the tracee's registers, and the data a number.
            unsafe {
                self.request(libc::PTRACE_POKEUSER as _, register as usize * 8, value as usize)
            }
        })
    }

    /// Makes the call return `result` without being carried out.
    #[cfg(target_arch = "aarch64")]
    pub fn skip_call(self, mut result: c_long) -> io::Result<()> {
        const CALL_NUMBER: usize = 0x404;
        let mut no_call: c_int = -1;
        let number =
            libc::iovec { iov_base: (&raw mut no_call).cast(), iov_len: size_of::<c_int>() };
        let first_register =
            libc::iovec { iov_base: (&raw mut result).cast(), iov_len: size_of::<c_long>() };
        [(CALL_NUMBER, number), (libc::NT_PRSTATUS as usize, first_register)]
            .into_iter()
            .try_for_each(|(set, mut values)| {
                // SAFETY: each `iovec` describes a local variable that outlives the call.
                unsafe { self.request(libc::PTRACE_SETREGSET as _, set, &raw mut values as usize) }
            })
    }
}
