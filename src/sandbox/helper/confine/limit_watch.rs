//! Recognises the moments at which the kernel enforces one of the machine's limits on a tracee.
//!
//! A program may lower its own limits, so one of them only counts while the tracee still has the
//! machine's value for it.

use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use libc::*;
use rustix::process::{Pid, Resource};

use crate::model::units::KIB;
use crate::sandbox::helper::proc;
use crate::sandbox::{LimitKind, MachineLimit, RunRequest, total_memory};

#[derive(Default)]
pub struct LimitWatch {
    watched: Vec<MachineLimit>,
    /// The run's own limit on memory.
    memory: u64,
}

impl LimitWatch {
    pub fn new(request: &RunRequest) -> Self {
        Self { watched: request.watched_limits.clone(), memory: request.limits.memory }
    }

    /// Returns whether the result of every system call has to be looked at.
    pub fn is_active(&self) -> bool {
        !self.watched.is_empty()
    }

    fn find(&self, kind: LimitKind) -> Option<MachineLimit> {
        self.watched.iter().copied().find(|limit| limit.kind == kind)
    }

    /// Returns the watched limit of this kind, if it is also the soft limit of `pid`.
    fn in_force(&self, pid: Pid, kind: LimitKind) -> Option<MachineLimit> {
        let name = match kind {
            LimitKind::AddressSpace => "Max address space",
            LimitKind::Data => "Max data size",
            LimitKind::Stack => "Max stack size",
            LimitKind::FileSize => "Max file size",
            LimitKind::OpenFiles => "Max open files",
            _ => return self.find(kind),
        };
        self.find(kind).filter(|limit| proc::soft_limit(pid, name) == Some(limit.value))
    }

    /// Returns the lower of the two limits that make an allocation fail.
    fn memory_limit(&self, pid: Pid) -> Option<MachineLimit> {
        let kinds = [LimitKind::AddressSpace, LimitKind::Data];
        kinds
            .into_iter()
            .filter_map(|kind| self.in_force(pid, kind))
            .min_by_key(|limit| limit.value)
    }

    /// Returns the limit that made the system call at whose end `pid` is stopped fail with `errno`.
    #[allow(non_upper_case_globals, reason = "the names are libc's")]
    pub fn after_failed_call(&self, pid: Pid, errno: c_int) -> Option<MachineLimit> {
        if ![EAGAIN, ENOMEM, EMFILE, EFBIG, ENOSPC, EDQUOT, EPERM, EACCES].contains(&errno) {
            return None;
        }
        // A call that the tracer has cancelled has no arguments, and no valid number.
        let (call, arguments) = proc::current_syscall(pid)?;
        let arguments: [u64; 6] = arguments.get(..6)?.try_into().ok()?;
        let is_stack = |index: usize| arguments[index] == Resource::Stack as u64;
        match (errno, call) {
            (EAGAIN, _) if call == SYS_clone || super::filter::FORK_CALLS.contains(&call) => {
                Some(MachineLimit::hard(LimitKind::Processes, Resource::Nproc))
            }
            // This much would have been refused without any limit.
            (ENOMEM, SYS_mmap)
                if arguments[1] > total_memory()
                    && arguments[2] as c_int & PROT_WRITE != 0
                    && arguments[3] as c_int & MAP_NORESERVE == 0 =>
            {
                None
            }
            // `brk` reports no error, but allocators go on to try `mmap`.
            (ENOMEM, SYS_mmap | SYS_mremap | SYS_mprotect | SYS_execve) => self.memory_limit(pid),
            (EMFILE, _) => self.in_force(pid, LimitKind::OpenFiles),
            (EFBIG, _) => self.in_force(pid, LimitKind::FileSize),
            (ENOSPC | EDQUOT, _) => self.find(LimitKind::DiskSpace),
            (EPERM, SYS_prlimit64) if is_stack(1) => self.find(LimitKind::Stack),
            (EPERM, super::filter::SETRLIMIT) if is_stack(0) => self.find(LimitKind::Stack),
            (EACCES, _) => self.find(LimitKind::NoTmp).filter(|_| {
                created_path(pid, call, arguments).is_some_and(|path| is_temporary_file(&path))
            }),
            _ => None,
        }
    }

    /// Returns the limit that made an access to `address` fault, if that was a stack overflow.
    pub fn after_fault(&self, pid: Pid, address: u64, stack_pointer: u64) -> Option<MachineLimit> {
        // A large frame is first touched anywhere above the stack pointer, or just below it.
        let frame =
            stack_pointer.saturating_sub(64 * KIB)..stack_pointer.saturating_add(self.memory);
        // Stacks grow downwards, so a fault above the top is from an index out of range.
        if !frame.contains(&address) || top_of_stack(pid).is_some_and(|top| address >= top) {
            return None;
        }
        let size = proc::status_size(pid, "VmSize:").unwrap_or(0);
        let address_space = self.in_force(pid, LimitKind::AddressSpace);
        let stack = self.in_force(pid, LimitKind::Stack);
        stack.or(address_space.filter(|limit| limit.value < size.saturating_add(self.memory)))
    }

    /// Returns the limit that has affected `pid`, which is exiting, without a failed call or a fault.
    /// `has_started` says whether the kernel got as far as loading the program.
    pub fn at_exit(&self, pid: Pid, has_started: bool) -> Option<MachineLimit> {
        if !has_started {
            return self.memory_limit(pid);
        }
        // Some runtimes read the limit, and raise an error of their own well before they reach it.
        let stack = self.in_force(pid, LimitKind::Stack)?;
        (proc::status_size(pid, "VmStk:")? > stack.value / 2).then_some(stack)
    }
}

/// Returns the address at which the main thread's stack ends. Those of other threads are below it.
fn top_of_stack(pid: Pid) -> Option<u64> {
    let maps = fs::read(format!("/proc/{pid}/maps")).ok()?;
    let maps = String::from_utf8_lossy(&maps);
    let line = maps.lines().rfind(|line| line.ends_with("[stack]"))?;
    u64::from_str_radix(line.split(['-', ' ']).nth(1)?, 16).ok()
}

/// If a call creates a file or a folder, returns its absolute path.
#[allow(non_upper_case_globals, reason = "the names are libc's")]
fn created_path(pid: Pid, call: c_long, arguments: [u64; 6]) -> Option<PathBuf> {
    let writes = |flags: u64| flags as c_int & (O_CREAT | O_WRONLY | O_RDWR) != 0;
    let address = match call {
        SYS_openat if writes(arguments[2]) => arguments[1],
        SYS_mkdirat | SYS_mknodat => arguments[1],
        #[cfg(target_arch = "x86_64")]
        SYS_open if writes(arguments[1]) => arguments[0],
        #[cfg(target_arch = "x86_64")]
        SYS_creat | SYS_mkdir | SYS_mknod => arguments[0],
        _ => return None,
    };
    let mut bytes = [0; 512];
    File::open(format!("/proc/{pid}/mem")).ok()?.read_at(&mut bytes, address).ok()?;
    let name = std::ffi::OsStr::from_bytes(bytes.split(|&byte| byte == 0).next()?);
    Some(fs::read_link(format!("/proc/{pid}/cwd")).ok()?.join(name))
}

fn is_temporary_file(path: &Path) -> bool {
    let Ok(name) = path.strip_prefix("/tmp") else { return false };
    // Java tries to keep statistics there, and does just as well without them.
    name.components().count() <= 1 && !name.as_os_str().as_bytes().starts_with(b"hsperfdata_")
}
