//! The seccomp filter: the system calls that a program makes without asking.

use std::io;

use libc::*;

use super::Pass;
use super::bpf::{Allowed, Bits};
use super::landlock::{GUARDS_SIGNALS, GUARDS_TRUNCATION};
use crate::sandbox::Protections;
use crate::sandbox::helper::Step;

/// These touch only the caller, its descriptors, or files that the mounts or Landlock allow.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_splice, SYS_tee, SYS_copy_file_range, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_unlinkat, SYS_renameat2,
    SYS_linkat, SYS_symlinkat, SYS_mknodat,
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier, SYS_get_mempolicy,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_eventfd2, SYS_signalfd4, SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq,
    SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_getsockname,
    SYS_getpeername, SYS_getsockopt,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall,
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_getitimer, SYS_setitimer, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime, SYS_times,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_setresuid,
    SYS_setresgid, SYS_capget, SYS_capset, SYS_getrusage, SYS_getpriority, SYS_getcpu,
    SYS_getrandom, SYS_uname, SYS_sysinfo, SYS_personality, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min,
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid,
    SYS_landlock_create_ruleset, SYS_landlock_add_rule, SYS_landlock_restrict_self,
];

/// The same, among the calls that differ between architectures.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const HARMLESS_HERE: &[c_long] = &[
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_creat, SYS_unlink, SYS_rmdir,
    SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_mknod, SYS_dup2, SYS_pipe, SYS_sendfile,
    SYS_fadvise64, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_pause,
    SYS_alarm, SYS_time, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_arch_prctl,
];
/// renameat, sendfile, getrlimit, setrlimit and fadvise64, which `libc` does not name everywhere.
#[cfg(target_arch = "aarch64")]
const HARMLESS_HERE: &[c_long] = &[38, 71, 163, 164, 223];

/// Landlock does not guard these, so they are safe only on a read-only root.
#[cfg(target_arch = "x86_64")]
pub const CHANGE_ATTRIBUTES: &[c_long] =
    &[SYS_fchmod, SYS_fchmodat, FCHMODAT2, SYS_utimensat, SYS_chmod, SYS_utime, SYS_utimes];
#[cfg(target_arch = "aarch64")]
pub const CHANGE_ATTRIBUTES: &[c_long] = &[SYS_fchmod, SYS_fchmodat, FCHMODAT2, SYS_utimensat];
const FCHMODAT2: c_long = 452;

/// The first argument of each is the process or thread that gets the signal.
pub const SEND_SIGNALS: [c_long; 5] =
    [SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];

/// The first argument of each is the process to change, and 0 is the caller.
pub const CHANGE_A_PROCESS: [c_long; 4] =
    [SYS_prlimit64, SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam];

#[cfg(target_arch = "x86_64")]
pub const FORKS: &[c_long] = &[SYS_fork, SYS_vfork];
#[cfg(target_arch = "aarch64")]
pub const FORKS: &[c_long] = &[];

/// Flags of `clone` that would make a namespace, or a child out of the tracer's or its parent's reach.
pub const ESCAPING_CLONE: c_int = CLONE_NEWNS
    | CLONE_NEWCGROUP
    | CLONE_NEWUTS
    | CLONE_NEWIPC
    | CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNET
    | CLONE_UNTRACED
    | CLONE_PARENT;

/// A call, and its argument that holds the flags or the mode.
#[cfg(target_arch = "x86_64")]
const OPENS: &[(c_long, u8)] = &[(SYS_openat, 2), (SYS_open, 1)];
#[cfg(target_arch = "x86_64")]
const MKDIRS: &[(c_long, u8)] = &[(SYS_mkdirat, 2), (SYS_mkdir, 1)];
#[cfg(target_arch = "aarch64")]
const OPENS: &[(c_long, u8)] = &[(SYS_openat, 2)];
#[cfg(target_arch = "aarch64")]
const MKDIRS: &[(c_long, u8)] = &[(SYS_mkdirat, 2)];

fn equal(argument: u8, value: c_int) -> Bits {
    (argument, !0, value)
}

fn allowed(pass: Pass, isolated: bool, protections: Protections, may_fork: bool) -> Allowed {
    let mut allowed = Allowed::default();
    for call in [SYS_kill, SYS_ptrace, SYS_mount, SYS_umount2, SYS_setpgid] {
        allowed.when_whole(call, Pass::ARGUMENT, pass.0);
    }
    allowed.when_whole(SYS_clone, Pass::CLONE_ARGUMENT, pass.0);
    allowed.always(HARMLESS);
    allowed.always(HARMLESS_HERE);
    CHANGE_A_PROCESS.iter().for_each(|&call| allowed.when(call, &[equal(0, 0)]));
    allowed.when(SYS_setpriority, &[equal(0, PRIO_PROCESS as c_int), equal(1, 0)]);
    // Shared anonymous memory and huge pages can be held without being resident.
    allowed.when(SYS_mmap, &[(3, MAP_SHARED | MAP_HUGETLB, 0)]);
    allowed.when(SYS_mmap, &[(3, MAP_ANONYMOUS | MAP_HUGETLB, 0)]);
    // A datagram socket could send to any address, even one that is half of a pair.
    for kind in [SOCK_STREAM, SOCK_SEQPACKET] {
        allowed.when(SYS_socketpair, &[equal(0, AF_UNIX), (1, 0xf, kind)]);
    }
    // The commands from F_DUPFD to F_SETLKW. Those after them aim signals and take leases.
    allowed.when(SYS_fcntl, &[(1, !7, 0)]);
    allowed.when_any(SYS_fcntl, 1, &[F_DUPFD_CLOEXEC, F_GETPIPE_SZ, F_GET_SEALS]);
    let requests = [TCGETS, TCGETS2, TIOCGWINSZ, TIOCGPGRP, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    allowed.when_any(SYS_ioctl, 1, &requests.map(|request| request as c_int));
    allowed.when_any(SYS_prctl, 0, &[PR_SET_NAME, PR_GET_NAME, PR_SET_VMA, PR_CAPBSET_READ]);

    let abi = protections.landlock_abi.unwrap_or(0);
    if isolated {
        allowed.always(CHANGE_ATTRIBUTES);
        allowed.always(&[SYS_umask]);
        MKDIRS.iter().for_each(|&(call, _)| allowed.always(&[call]));
    } else {
        // A folder that its owner cannot list could be neither measured nor removed.
        allowed.when(SYS_umask, &[(0, 0o700, 0)]);
        MKDIRS.iter().for_each(|&(call, mode)| allowed.when(call, &[(mode, 0o700, 0o700)]));
    }
    if isolated || abi >= GUARDS_TRUNCATION {
        allowed.always(&[SYS_truncate]);
        OPENS.iter().for_each(|&(call, _)| allowed.always(&[call]));
    } else {
        for &(call, flags) in OPENS {
            // O_TRUNC empties even a file that is opened only for reading.
            for condition in [(flags, O_TRUNC, 0), (flags, 3, O_WRONLY), (flags, 3, O_RDWR)] {
                allowed.when(call, &[condition]);
            }
        }
    }
    if !protections.traced {
        let kind = if may_fork { 0 } else { CLONE_THREAD };
        allowed.when(SYS_clone, &[(0, ESCAPING_CLONE | kind, kind)]);
        allowed.always(&[SYS_timer_create]);
        allowed.always(if may_fork { FORKS } else { &[] });
        allowed.always(if isolated || abi >= GUARDS_SIGNALS { &SEND_SIGNALS } else { &[] });
    }
    allowed
}

/// Any other call goes to the tracer, or without one fails with ENOSYS.
pub fn install(
    pass: Pass,
    isolated: bool,
    protections: Protections,
    may_fork: bool,
) -> io::Result<()> {
    let otherwise =
        if protections.traced { SECCOMP_RET_TRACE } else { SECCOMP_RET_ERRNO | ENOSYS as u32 };
    allowed(pass, isolated, protections, may_fork)
        .install(otherwise)
        .step("install the seccomp filter")
}
