//! Classifies the system calls that the seccomp filter passes to the tracer. The functions here
//! look only at the call. The tracer makes the decisions that depend on the state of the run.

use libc::*;

use super::filter::{
    ATTRIBUTE_CALLS, FORBIDDEN_CLONE_FLAGS, FORK_CALLS, PROCESS_SETTING_CALLS, SIGNAL_CALLS,
};
use crate::sandbox::Denial;

/// What a program is trying to do with a system call.
pub enum SyscallIntent {
    StartThread,
    StartProcess,
    /// The call maps this many bytes of shared anonymous memory.
    MapSharedMemory(u64),
    /// The call signals or changes the process with this id, or the group which that process leads.
    AffectProcess(pid_t),
    /// The call changes the mode or the times of a file.
    ChangeAttributes,
    /// The call is always allowed.
    Harmless,
    /// The call always fails with `errno`.
    Forbidden {
        errno: c_int,
        /// What to tell the program's author. C libraries try many calls on their own and cope
        /// with an error, so this is only set for calls that the author probably meant to make.
        denial: Option<Denial>,
    },
}

fn deny(errno: c_int, denial: Denial) -> SyscallIntent {
    SyscallIntent::Forbidden { errno, denial: Some(denial) }
}

fn deny_silently(errno: c_int) -> SyscallIntent {
    SyscallIntent::Forbidden { errno, denial: None }
}

/// Returns what a call is for. The filter must not have allowed the call: for example, an `mmap`
/// only gets here if it asks for shared anonymous memory or for huge pages.
#[allow(non_upper_case_globals, reason = "the names are libc's")]
pub fn classify(call: c_long, arguments: [u64; 6]) -> SyscallIntent {
    use SyscallIntent::*;

    let [first, second, _, fourth, ..] = arguments.map(|argument| argument as c_int);
    match call {
        SYS_clone if first & FORBIDDEN_CLONE_FLAGS != 0 => deny(EPERM, Denial::SystemCall(call)),
        SYS_clone if first & CLONE_THREAD != 0 => StartThread,
        SYS_clone => StartProcess,
        _ if FORK_CALLS.contains(&call) => StartProcess,
        SYS_mmap if fourth & MAP_HUGETLB == 0 => MapSharedMemory(arguments[1]),
        SYS_mmap => deny_silently(ENOMEM),

        // A program can create process groups, but cannot join a group of any other program. So
        // signalling the caller's own group, as `kill(0, ...)` does, only reaches the program.
        SYS_setsid => Harmless,
        SYS_setpgid if second == 0 => Harmless,
        SYS_setpgid => AffectProcess(second),
        SYS_setpriority if first == PRIO_PROCESS as c_int => AffectProcess(second),
        SYS_kill if first == 0 => Harmless,
        // This call is only traced so that `may_lead_to_sigkill` sees it.
        SYS_timer_create => Harmless,
        // A target below -1 names a process group.
        SYS_kill if first < -1 => AffectProcess(first.saturating_neg()),
        _ if SIGNAL_CALLS.contains(&call) => AffectProcess(first),
        SYS_prlimit64 if second == RLIMIT_NPROC as c_int => deny_silently(EPERM),
        SYS_prlimit64 => AffectProcess(first),
        _ if PROCESS_SETTING_CALLS.contains(&call) => AffectProcess(first),
        SYS_ptrace | SYS_process_vm_readv | SYS_process_vm_writev | SYS_setpriority => {
            deny(EPERM, Denial::OtherProcess)
        }

        // The C library opens such a socket on its own, to look for a name service cache.
        SYS_socket if first == AF_UNIX && second == SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK => {
            deny_silently(EACCES)
        }
        SYS_socket | SYS_socketpair | SYS_connect | SYS_bind => deny(EACCES, Denial::Socket),
        SYS_memfd_create | SYS_shmget | SYS_msgget | SYS_semget | SYS_mq_open => {
            deny(ENOSYS, Denial::SharedObject)
        }
        _ if ATTRIBUTE_CALLS.contains(&call) => ChangeAttributes,
        SYS_mount | SYS_unshare | SYS_setns | SYS_chroot | SYS_setuid | SYS_setgid | SYS_keyctl
        | SYS_add_key => deny(EPERM, Denial::SystemCall(call)),

        // Each of these fails as it would on a system that does not support the operation.
        SYS_ioctl => deny_silently(ENOTTY),
        SYS_fcntl | SYS_prctl => deny_silently(EINVAL),
        SYS_fallocate | SYS_setxattr..=SYS_fremovexattr => deny_silently(EOPNOTSUPP),
        _ => deny_silently(ENOSYS),
    }
}

/// Returns whether a call can cause a SIGKILL, at once or later. Calls that send other signals do
/// not count, because language runtimes make them all the time.
#[allow(non_upper_case_globals, reason = "the names are libc's")]
pub fn may_lead_to_sigkill(call: c_long, arguments: [u64; 6]) -> bool {
    let [first, second, third, ..] = arguments.map(|argument| argument as c_int);
    match call {
        SYS_tgkill | SYS_rt_tgsigqueueinfo => third == SIGKILL,
        _ if SIGNAL_CALLS.contains(&call) => second == SIGKILL,
        // These bits choose the signal that the parent gets when the child ends.
        SYS_clone => first & CSIGNAL == SIGKILL,
        // A timer can send any signal, and the arguments only point to the one that was chosen.
        SYS_timer_create => true,
        _ => false,
    }
}
