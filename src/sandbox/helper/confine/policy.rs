//! What a system call that the filter did not allow is asking for.

use libc::*;

use super::filter::{CHANGE_A_PROCESS, CHANGE_ATTRIBUTES, ESCAPING_CLONE, FORKS, SEND_SIGNALS};
use crate::sandbox::Denial;

pub enum Wish {
    Thread,
    Process,
    /// This many bytes of shared anonymous memory.
    SharedMemory(u64),
    /// To signal or change the process with this id, or the group that it leads.
    Reach(pid_t),
    /// To change a file's mode or times.
    Attributes,
    Harmless,
    /// With the error to give. C libraries probe for many calls and cope with an error, so only
    /// what an author would have meant is worth telling them about.
    Forbidden(c_int, Option<Denial>),
}

#[allow(non_upper_case_globals, reason = "the names are libc's")]
pub fn classify(call: c_long, arguments: [u64; 6]) -> Wish {
    let [first, second, _, fourth, ..] = arguments.map(|argument| argument as c_int);
    let refuse = |refusal| Wish::Forbidden(EPERM, Some(refusal));
    match call {
        SYS_clone if first & ESCAPING_CLONE != 0 => refuse(Denial::SystemCall(call)),
        SYS_clone if first & CLONE_THREAD != 0 => Wish::Thread,
        SYS_clone => Wish::Process,
        _ if FORKS.contains(&call) => Wish::Process,
        SYS_mmap if fourth & MAP_HUGETLB == 0 => Wish::SharedMemory(arguments[1]),
        SYS_mmap => Wish::Forbidden(ENOMEM, None),

        // A program's groups are all its own, since it cannot join one that is not.
        SYS_setsid => Wish::Harmless,
        SYS_setpgid if second == 0 => Wish::Harmless,
        SYS_setpgid | SYS_setpriority if call == SYS_setpgid || first == PRIO_PROCESS as c_int => {
            Wish::Reach(second)
        }
        SYS_kill if first == 0 => Wish::Harmless,
        SYS_timer_create => Wish::Harmless,
        SYS_kill if first < -1 => Wish::Reach(first.saturating_neg()),
        _ if SEND_SIGNALS.contains(&call) || CHANGE_A_PROCESS.contains(&call) => Wish::Reach(first),
        SYS_ptrace | SYS_process_vm_readv | SYS_process_vm_writev | SYS_setpriority => {
            refuse(Denial::OtherProcess)
        }

        // This is how the C library looks for a name service cache, unasked.
        SYS_socket if first == AF_UNIX && second == SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK => {
            Wish::Forbidden(EACCES, None)
        }
        SYS_socket | SYS_socketpair | SYS_connect | SYS_bind => {
            Wish::Forbidden(EACCES, Some(Denial::Socket))
        }
        SYS_memfd_create | SYS_shmget | SYS_msgget | SYS_semget | SYS_mq_open => {
            Wish::Forbidden(ENOSYS, Some(Denial::SharedObject))
        }
        _ if CHANGE_ATTRIBUTES.contains(&call) => Wish::Attributes,
        SYS_mount | SYS_unshare | SYS_setns | SYS_chroot | SYS_setuid | SYS_setgid | SYS_keyctl
        | SYS_add_key => refuse(Denial::SystemCall(call)),
        SYS_ioctl => Wish::Forbidden(ENOTTY, None),
        SYS_fcntl | SYS_prctl => Wish::Forbidden(EINVAL, None),
        SYS_fallocate | SYS_setxattr..=SYS_fremovexattr => Wish::Forbidden(EOPNOTSUPP, None),
        _ => Wish::Forbidden(ENOSYS, None),
    }
}

/// Whether the call can lead to a SIGKILL, now or later. Runtimes send other signals all the time.
#[allow(non_upper_case_globals, reason = "the names are libc's")]
pub fn may_kill(call: c_long, arguments: [u64; 6]) -> bool {
    let [first, second, third, ..] = arguments.map(|argument| argument as c_int);
    match call {
        SYS_tgkill | SYS_rt_tgsigqueueinfo => third == SIGKILL,
        _ if SEND_SIGNALS.contains(&call) => second == SIGKILL,
        // This is what the parent gets when the child ends.
        SYS_clone => first & CSIGNAL == SIGKILL,
        _ => call == SYS_timer_create,
    }
}
