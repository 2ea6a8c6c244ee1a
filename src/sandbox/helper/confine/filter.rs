//! Defines the seccomp filter, which lists the system calls that a program may make without the
//! tracer's approval.

use std::io;

use libc::*;

use super::bpf::{AllowList, ArgumentCheck};
use super::landlock::{MIN_ABI_FOR_SIGNALS, MIN_ABI_FOR_TRUNCATION};
use crate::sandbox::Protections;
use crate::sandbox::helper::bypass::BypassToken;
use crate::sandbox::helper::context::IoContext;

/// The calls that are always allowed. They affect only the caller, its descriptors, or files to
/// which the mounts or Landlock give it access.
#[rustfmt::skip]
const HARMLESS_CALLS: &[c_long] = &[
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

/// More calls that are always allowed, which differ from one architecture to another.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const HARMLESS_ARCH_CALLS: &[c_long] = &[
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_creat, SYS_unlink, SYS_rmdir,
    SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_mknod, SYS_dup2, SYS_pipe, SYS_sendfile,
    SYS_fadvise64, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_pause,
    SYS_alarm, SYS_time, SYS_getpgrp, SYS_getrlimit, SYS_arch_prctl,
];
/// These are the numbers of `renameat`, `sendfile`, `getrlimit` and `fadvise64`. The
/// `libc` crate does not name them on every AArch64 target.
#[cfg(target_arch = "aarch64")]
const HARMLESS_ARCH_CALLS: &[c_long] = &[38, 71, 163, 223];

#[cfg(target_arch = "x86_64")]
pub const SETRLIMIT: c_long = SYS_setrlimit;
#[cfg(target_arch = "aarch64")]
pub const SETRLIMIT: c_long = 164;

/// The calls that change the mode or the times of a file. Landlock does not restrict them, so they
/// are only safe when the root folder is read-only.
#[cfg(target_arch = "x86_64")]
pub const ATTRIBUTE_CALLS: &[c_long] =
    &[SYS_fchmod, SYS_fchmodat, FCHMODAT2, SYS_utimensat, SYS_chmod, SYS_utime, SYS_utimes];
#[cfg(target_arch = "aarch64")]
pub const ATTRIBUTE_CALLS: &[c_long] = &[SYS_fchmod, SYS_fchmodat, FCHMODAT2, SYS_utimensat];
const FCHMODAT2: c_long = 452;

/// The calls that send a signal. The first argument of each is the receiving process or thread.
pub const SIGNAL_CALLS: [c_long; 5] =
    [SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];

/// The calls that change the scheduling of a process. The first argument of each is
/// that process, and 0 stands for the caller.
pub const PROCESS_SETTING_CALLS: [c_long; 3] =
    [SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam];

/// The calls other than `clone` that start a process.
#[cfg(target_arch = "x86_64")]
pub const FORK_CALLS: &[c_long] = &[SYS_fork, SYS_vfork];
#[cfg(target_arch = "aarch64")]
pub const FORK_CALLS: &[c_long] = &[];

/// The flags of `clone` that create a namespace, or a child that is not traced, or a child that
/// has another parent than the caller.
pub const FORBIDDEN_CLONE_FLAGS: c_int = CLONE_NEWNS
    | CLONE_NEWCGROUP
    | CLONE_NEWUTS
    | CLONE_NEWIPC
    | CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNET
    | CLONE_UNTRACED
    | CLONE_PARENT;

/// The calls that open a file, each with the index of the argument that holds the flags.
#[cfg(target_arch = "x86_64")]
const OPEN_CALLS: &[(c_long, u8)] = &[(SYS_openat, 2), (SYS_open, 1)];
#[cfg(target_arch = "aarch64")]
const OPEN_CALLS: &[(c_long, u8)] = &[(SYS_openat, 2)];

/// The calls that create a folder, each with the index of the argument that holds the mode.
#[cfg(target_arch = "x86_64")]
const MKDIR_CALLS: &[(c_long, u8)] = &[(SYS_mkdirat, 2), (SYS_mkdir, 1)];
#[cfg(target_arch = "aarch64")]
const MKDIR_CALLS: &[(c_long, u8)] = &[(SYS_mkdirat, 2)];

/// The facts about the sandbox that decide which calls are safe in it.
pub struct FilterSettings {
    pub bypass: BypassToken,
    /// Whether the level is `namespaces`, where the root folder is read-only and no other process
    /// of the machine can be reached.
    pub has_namespaces: bool,
    pub protections: Protections,
    /// Whether the program may have more than one process.
    pub may_fork: bool,
}

impl FilterSettings {
    fn has_landlock_abi(&self, min_version: u32) -> bool {
        self.protections.landlock_abi.is_some_and(|version| version >= min_version)
    }
}

/// Installs the filter on the helper, from which every program inherits it. A call that the filter
/// does not allow goes to the tracer. If there is no tracer, the call fails with `ENOSYS`.
pub fn install(settings: &FilterSettings) -> io::Result<()> {
    let default_action = if settings.protections.traced {
        SECCOMP_RET_TRACE
    } else {
        SECCOMP_RET_ERRNO | ENOSYS as u32
    };
    build_allow_list(settings).install(default_action).or_cannot("install the seccomp filter")
}

fn build_allow_list(settings: &FilterSettings) -> AllowList {
    let mut list = AllowList::default();
    allow_helper_calls(&mut list, settings.bypass);
    list.allow_all(HARMLESS_CALLS);
    list.allow_all(HARMLESS_ARCH_CALLS);
    allow_calls_with_safe_arguments(&mut list);
    allow_permission_calls(&mut list, settings);
    allow_open_and_truncate(&mut list, settings);
    if !settings.protections.traced {
        allow_calls_without_tracer(&mut list, settings);
    }
    list
}

/// Allows the calls that only the helper may make, if they carry its token.
fn allow_helper_calls(list: &mut AllowList, bypass: BypassToken) {
    for call in [SYS_kill, SYS_ptrace, SYS_mount, SYS_umount2, SYS_setpgid] {
        list.allow_if_u64_equals(call, BypassToken::ARGUMENT_INDEX, bypass.secret());
    }
    list.allow_if_u64_equals(SYS_clone, BypassToken::CLONE_ARGUMENT_INDEX, bypass.secret());
}

/// Allows the calls that are safe in every sandbox, but only with certain arguments.
fn allow_calls_with_safe_arguments(list: &mut AllowList) {
    // A process may change its own settings, for which it passes 0 as the process id.
    for call in PROCESS_SETTING_CALLS {
        list.allow_if(call, &[ArgumentCheck::equals(0, 0)]);
    }
    // It may read any limit, but may not set the one on processes. So when the kernel refuses to
    // start a process, the machine is to blame.
    list.allow_if_u64_equals(SYS_prlimit64, 2, 0);
    // Every other limit has a number that differs in one of these bits.
    for bit in [1, 2, 4, 8] {
        let differs =
            |index| ArgumentCheck::masked_equals(index, bit, bit & !(RLIMIT_NPROC as c_int));
        list.allow_if(SYS_prlimit64, &[ArgumentCheck::equals(0, 0), differs(1)]);
        list.allow_if(SETRLIMIT, &[differs(0)]);
    }
    list.allow_if(
        SYS_setpriority,
        &[ArgumentCheck::equals(0, PRIO_PROCESS as c_int), ArgumentCheck::equals(1, 0)],
    );

    // A mapping must be private or backed by a file, and must not use huge pages. Shared anonymous
    // memory and huge pages can be held without showing up as resident memory.
    list.allow_if(SYS_mmap, &[ArgumentCheck::bits_clear(3, MAP_SHARED | MAP_HUGETLB)]);
    list.allow_if(SYS_mmap, &[ArgumentCheck::bits_clear(3, MAP_ANONYMOUS | MAP_HUGETLB)]);

    // Datagram sockets are left out, because even one half of a pair can send to any address.
    const SOCKET_TYPE_MASK: c_int = 0xf;
    for socket_type in [SOCK_STREAM, SOCK_SEQPACKET] {
        let is_unix = ArgumentCheck::equals(0, AF_UNIX);
        let has_type = ArgumentCheck::masked_equals(1, SOCKET_TYPE_MASK, socket_type);
        list.allow_if(SYS_socketpair, &[is_unix, has_type]);
    }

    // This allows the commands 0 to 7, which are `F_DUPFD` to `F_SETLKW`. The commands after those
    // can direct signals at other processes and take leases on files.
    list.allow_if(SYS_fcntl, &[ArgumentCheck::bits_clear(1, !7)]);
    list.allow_if_one_of(SYS_fcntl, 1, &[F_DUPFD_CLOEXEC, F_GETPIPE_SZ, F_GET_SEALS]);
    let requests = [TCGETS, TCGETS2, TIOCGWINSZ, TIOCGPGRP, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    list.allow_if_one_of(SYS_ioctl, 1, &requests.map(|request| request as c_int));
    list.allow_if_one_of(SYS_prctl, 0, &[PR_SET_NAME, PR_GET_NAME, PR_SET_VMA, PR_CAPBSET_READ]);
}

/// Allows the calls that choose the permissions of files and folders, as far as that is safe.
fn allow_permission_calls(list: &mut AllowList, settings: &FilterSettings) {
    if settings.has_namespaces {
        list.allow_all(ATTRIBUTE_CALLS);
        list.allow(SYS_umask);
        for &(call, _) in MKDIR_CALLS {
            list.allow(call);
        }
    } else {
        // The owner must keep full access to every folder. Otherwise the helper could neither
        // measure nor remove the scratch folder.
        const OWNER_ACCESS: c_int = 0o700;
        list.allow_if(SYS_umask, &[ArgumentCheck::bits_clear(0, OWNER_ACCESS)]);
        for &(call, mode_index) in MKDIR_CALLS {
            let keeps_access = ArgumentCheck::masked_equals(mode_index, OWNER_ACCESS, OWNER_ACCESS);
            list.allow_if(call, &[keeps_access]);
        }
    }
}

/// Allows opening files, in such a way that a program cannot truncate a file that it may not write.
fn allow_open_and_truncate(list: &mut AllowList, settings: &FilterSettings) {
    if settings.has_namespaces || settings.has_landlock_abi(MIN_ABI_FOR_TRUNCATION) {
        list.allow(SYS_truncate);
        for &(call, _) in OPEN_CALLS {
            list.allow(call);
        }
    } else {
        // `O_TRUNC` empties even a file that is opened only for reading. So the flag is only
        // allowed together with write access, which every version of Landlock checks.
        const ACCESS_MODE: c_int = 3;
        for &(call, flags_index) in OPEN_CALLS {
            list.allow_if(call, &[ArgumentCheck::bits_clear(flags_index, O_TRUNC)]);
            for mode in [O_WRONLY, O_RDWR] {
                list.allow_if(
                    call,
                    &[ArgumentCheck::masked_equals(flags_index, ACCESS_MODE, mode)],
                );
            }
        }
    }
}

/// Allows the calls that programs need and that a tracer would otherwise decide on.
fn allow_calls_without_tracer(list: &mut AllowList, settings: &FilterSettings) {
    let required_flags = if settings.may_fork { 0 } else { CLONE_THREAD };
    let checked_flags = FORBIDDEN_CLONE_FLAGS | required_flags;
    list.allow_if(SYS_clone, &[ArgumentCheck::masked_equals(0, checked_flags, required_flags)]);
    list.allow(SYS_timer_create);
    if settings.may_fork {
        list.allow_all(FORK_CALLS);
    }
    // Signals are only safe if something else keeps them from reaching other processes.
    if settings.has_namespaces || settings.has_landlock_abi(MIN_ABI_FOR_SIGNALS) {
        list.allow_all(&SIGNAL_CALLS);
    }
}
