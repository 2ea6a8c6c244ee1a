//! Wraps the few `ptrace` requests that the helper makes.

use std::io;

use libc::{c_int, c_long, c_ulong};
use rustix::process::Pid;

use crate::sandbox::helper::bypass::BypassToken;

/// A tracee stops when the seccomp filter passes on one of its calls, when it has started a thread
/// or a process, and when it exits. It is killed if the helper dies.
const TRACE_OPTIONS: c_int = libc::PTRACE_O_TRACESECCOMP
    | libc::PTRACE_O_TRACECLONE
    | libc::PTRACE_O_TRACEFORK
    | libc::PTRACE_O_TRACEVFORK
    | libc::PTRACE_O_TRACEEXIT
    | libc::PTRACE_O_TRACESYSGOOD
    | libc::PTRACE_O_EXITKILL;

/// The stop signal of a tracee that is at the start or the end of a system call.
pub const SYSCALL_STOP: c_int = libc::SIGTRAP | 0x80;

#[derive(Clone, Copy, PartialEq)]
pub enum TraceMode {
    Usual,
    /// A tracee also stops when it has executed a program, so that all its calls can be watched.
    StopAtExec,
}

/// A process or thread that the helper traces, or is about to trace.
#[derive(Clone, Copy)]
pub struct Tracee {
    pub pid: Pid,
    /// The seccomp filter forbids `ptrace` without this token.
    pub bypass: BypassToken,
}

/// The first fields of the kernel's `ptrace_syscall_info`, as they are laid out at a seccomp stop.
/// At the end of a call, `number` holds the result.
#[repr(C)]
#[derive(Default)]
struct SyscallInfo {
    kind_of_stop: u8,
    _padding_and_architecture: [u8; 7],
    _instruction_pointer: u64,
    stack_pointer: u64,
    number: u64,
    arguments: [u64; 6],
}

impl Tracee {
    /// # Safety
    /// `address` and `data` must be valid for `request`.
    unsafe fn ptrace(self, request: c_ulong, address: usize, data: usize) -> io::Result<()> {
        let arguments =
            [request, self.pid.as_raw_pid() as c_ulong, address as c_ulong, data as c_ulong, 0];
        // SAFETY: The caller guarantees that the arguments are valid.
        unsafe { self.bypass.syscall(libc::SYS_ptrace, arguments) }?;
        Ok(())
    }

    /// Starts to trace the process, and all the threads and processes that it will start.
    pub fn seize(self, mode: TraceMode) -> io::Result<()> {
        let at_exec = if mode == TraceMode::StopAtExec { libc::PTRACE_O_TRACEEXEC } else { 0 };
        // SAFETY: The data of this request is a number, not a pointer.
        unsafe { self.ptrace(libc::PTRACE_SEIZE as _, 0, (TRACE_OPTIONS | at_exec) as usize) }
    }

    /// Lets a stopped tracee continue, and delivers `signal` to it unless that is 0.
    pub fn resume(self, signal: c_int) {
        // An error is ignored, because it means that the tracee does not need to be resumed: it has
        // been killed meanwhile, or it was not stopped.
        // SAFETY: The data of this request is a number, not a pointer.
        _ = unsafe { self.ptrace(libc::PTRACE_CONT as _, 0, signal as usize) };
    }

    /// Like `resume`, but the tracee stops again at the next start or end of a system call.
    pub fn resume_until_syscall(self, signal: c_int) {
        // SAFETY: The data of this request is a number, not a pointer.
        _ = unsafe { self.ptrace(libc::PTRACE_SYSCALL as _, 0, signal as usize) };
    }

    /// Leaves a tracee that got a signal such as SIGSTOP stopped, until SIGCONT continues it.
    pub fn listen(self) {
        // SAFETY: This request takes no data.
        _ = unsafe { self.ptrace(libc::PTRACE_LISTEN as _, 0, 0) };
    }

    /// Returns the detail of the event at which the tracee is stopped. That is the id of the thread
    /// or process that it has just started, or the status with which it is exiting.
    pub fn event_message(self) -> Option<c_int> {
        let mut message: c_ulong = 0;
        // SAFETY: The kernel writes one `c_ulong` to the local variable.
        unsafe { self.ptrace(libc::PTRACE_GETEVENTMSG as _, 0, &raw mut message as usize) }.ok()?;
        Some(message as c_int)
    }

    /// Returns the number and the arguments of the system call at which the tracee is stopped.
    pub fn pending_syscall(self) -> io::Result<(c_long, [u64; 6])> {
        let info = self.syscall_info()?;
        Ok((info.number as c_long, info.arguments))
    }

    /// Returns the `errno` of the system call at whose end the tracee is stopped, if it failed.
    pub fn syscall_error(self) -> Option<c_int> {
        const END_OF_CALL: u8 = 2;
        let info = self.syscall_info().ok().filter(|info| info.kind_of_stop == END_OF_CALL)?;
        let result = info.number as i64;
        (-4095..0).contains(&result).then(|| -result as c_int)
    }

    /// For a tracee that is about to get a SIGSEGV, returns the address that it could not access,
    /// and its stack pointer.
    pub fn fault(self) -> Option<(u64, u64)> {
        // SAFETY: `siginfo_t` holds only integers, so all zeros is a valid value, and any of its
        // fields may be read. The kernel writes one `siginfo_t` to the local variable.
        let address = unsafe {
            let mut signal: libc::siginfo_t = std::mem::zeroed();
            self.ptrace(libc::PTRACE_GETSIGINFO as _, 0, &raw mut signal as usize).ok()?;
            signal.si_addr() as u64
        };
        Some((address, self.syscall_info().ok()?.stack_pointer))
    }

    fn syscall_info(self) -> io::Result<SyscallInfo> {
        const GET_SYSCALL_INFO: c_ulong = 0x420e;
        let mut info = SyscallInfo::default();
        // SAFETY: The kernel writes at most the given number of bytes to the local variable.
        unsafe { self.ptrace(GET_SYSCALL_INFO, size_of_val(&info), &raw mut info as usize) }?;
        Ok(info)
    }

    /// Makes the pending system call return `result` without being carried out.
    #[cfg(target_arch = "x86_64")]
    pub fn skip_syscall(self, result: c_long) -> io::Result<()> {
        // The kernel skips a call whose number has been changed to -1.
        self.set_register(libc::ORIG_RAX, -1)?;
        self.set_register(libc::RAX, result)
    }

    #[cfg(target_arch = "x86_64")]
    fn set_register(self, register: c_int, value: c_long) -> io::Result<()> {
        let offset = register as usize * size_of::<c_long>();
        // SAFETY: The address is an offset among the tracee's registers, and the data is a number.
        unsafe { self.ptrace(libc::PTRACE_POKEUSER as _, offset, value as usize) }
    }

    /// Makes the pending system call return `result` without being carried out.
    #[cfg(target_arch = "aarch64")]
    pub fn skip_syscall(self, result: c_long) -> io::Result<()> {
        /// The register set that holds only the number of the system call.
        const NT_ARM_SYSTEM_CALL: usize = 0x404;
        // The kernel skips a call whose number has been changed to -1.
        self.set_first_register::<c_int>(NT_ARM_SYSTEM_CALL, -1)?;
        // The first general register holds the result of a call.
        self.set_first_register::<c_long>(libc::NT_PRSTATUS as usize, result)
    }

    /// Sets the first register of `register_set`. `T` must be an integer of that register's size.
    #[cfg(target_arch = "aarch64")]
    fn set_first_register<T>(self, register_set: usize, mut value: T) -> io::Result<()> {
        let mut buffer = libc::iovec { iov_base: (&raw mut value).cast(), iov_len: size_of::<T>() };
        // SAFETY: The `iovec` and the value that it describes are local variables, which outlive
        // the call.
        unsafe { self.ptrace(libc::PTRACE_SETREGSET as _, register_set, &raw mut buffer as usize) }
    }
}
