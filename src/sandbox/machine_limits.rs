//! Limits that the machine sets on every program, such as those of `ulimit`. They can be below what
//! a problem grants, and a failure that one of them causes is not the program's fault.
//!
//! Nothing here is used until a run has failed. `suspect_limits` then lists the limits that are low
//! enough to matter, which on most machines is none. If there are any, the run is repeated with
//! `RunRequest::watched_limits`, and the helper reports whether the kernel enforced one of them.

use std::fmt::{self, Display};
use std::fs;
use std::os::unix::fs::MetadataExt;

use rustix::process::{Resource, Rlimit, getrlimit, getuid, setrlimit};
use serde::{Deserialize, Serialize};

use crate::model::units::{MIB, show_size};

/// The memory in the buffers of pipes and socket pairs is not measured. This limit on the open
/// files of a sandboxed process keeps that memory small.
pub(super) const MAX_OPEN_FILES: u64 = 512;
/// How many threads a program may have, unless it may have a great many processes.
pub(super) const USUAL_MAX_THREADS: u32 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LimitKind {
    AddressSpace,
    Data,
    Stack,
    Cpu,
    FileSize,
    OpenFiles,
    Processes,
    /// The free space in the temporary folder, at the levels that keep scratch folders there.
    DiskSpace,
    /// The sandbox level cannot give a program a `/tmp` of its own.
    NoTmp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MachineLimit {
    pub kind: LimitKind,
    /// It is in bytes, in seconds or a count, and `u64::MAX` if it is not known.
    pub value: u64,
}

impl MachineLimit {
    pub const NO_TMP: Self = Self { kind: LimitKind::NoTmp, value: 0 };

    /// Returns the hard limit on `resource`.
    pub(super) fn hard(kind: LimitKind, resource: Resource) -> Self {
        Self { kind, value: getrlimit(resource).maximum.unwrap_or(u64::MAX) }
    }
}

impl Display for MachineLimit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let size = show_size(self.value);
        let count = self.value;
        let (what, option) = match self.kind {
            LimitKind::AddressSpace => (format!("address space to {size}"), 'v'),
            LimitKind::Data => (format!("data to {size}"), 'd'),
            LimitKind::Stack => (format!("stacks to {size}"), 's'),
            LimitKind::Cpu => (format!("CPU time to {count} s"), 't'),
            LimitKind::FileSize => (format!("files to {size}"), 'f'),
            LimitKind::OpenFiles => (format!("open files to {count}"), 'n'),
            LimitKind::Processes => {
                return out.write_str(
                    "the machine had no process or thread left to give (see `ulimit -u`, and any container's limit)",
                );
            }
            LimitKind::DiskSpace => {
                return out.write_str("the temporary folder ran out of disk space (see TMPDIR)");
            }
            LimitKind::NoTmp => {
                return out.write_str(
                    "it uses /tmp, which only the sandbox level `namespaces` can provide (it could use $TMPDIR)",
                );
            }
        };
        write!(out, "the machine limits {what} (see `ulimit -{option}`)")
    }
}

/// Raises this process's soft limits towards its hard limits. Helpers and programs inherit them, so
/// a shell's `ulimit -S` changes no verdict.
pub fn raise_soft_limits() {
    let wanted = [
        (Resource::As, u64::MAX),
        (Resource::Data, u64::MAX),
        (Resource::Cpu, u64::MAX),
        (Resource::Fsize, u64::MAX),
        (Resource::Nproc, u64::MAX),
        // Some programs close every possible descriptor when they start.
        (Resource::Nofile, 4096),
        // This is for the judge itself. The helper sets the stack of each program.
        (Resource::Stack, 8 * MIB),
    ];
    for (resource, wanted) in wanted {
        let Rlimit { current: Some(current), maximum } = getrlimit(resource) else { continue };
        let raised = wanted.min(maximum.unwrap_or(u64::MAX));
        if raised > current {
            let current = Some(raised).filter(|&limit| limit != u64::MAX);
            _ = setrlimit(resource, Rlimit { current, maximum });
        }
    }
    // A write beyond the hard limit on the size of a file then fails with an error that we report.
    // SAFETY: This installs no handler.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// Returns the machine's limits that a program could reach if it may write `scratch` bytes to files.
/// `uses_disk` says that its scratch folder is in the temporary folder.
pub(super) fn suspect_limits(scratch: u64, uses_disk: bool) -> Vec<MachineLimit> {
    // Runtimes reserve any amount of address space, and programs ask for an unlimited stack.
    let granted = [
        (LimitKind::AddressSpace, Resource::As, u64::MAX),
        (LimitKind::Data, Resource::Data, u64::MAX),
        (LimitKind::Stack, Resource::Stack, u64::MAX),
        (LimitKind::FileSize, Resource::Fsize, scratch),
        (LimitKind::OpenFiles, Resource::Nofile, MAX_OPEN_FILES),
    ];
    let mut suspects = Vec::new();
    for (kind, resource, granted) in granted {
        suspects
            .extend(Some(MachineLimit::hard(kind, resource)).filter(|hard| hard.value < granted));
    }
    let processes = MachineLimit::hard(LimitKind::Processes, Resource::Nproc);
    if is_short_of_threads(processes.value) {
        suspects.push(processes);
    }
    // Parallel runs share the disk, and may have freed their part of it by now.
    if uses_disk && let Some(free) = free_disk_space().filter(|&free| free / 4 < scratch) {
        suspects.push(MachineLimit { kind: LimitKind::DiskSpace, value: free });
    }
    suspects
}

/// Returns whether this user's threads leave less room under `limit` than a program may use. The
/// limit does not apply to root.
fn is_short_of_threads(limit: u64) -> bool {
    let user = getuid();
    if user.is_root() || limit == u64::MAX {
        return false;
    }
    let room = limit.saturating_sub(USUAL_MAX_THREADS.into());
    // The number of all users' threads is quicker to get, and usually settles the question.
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let all_threads = load.split(['/', ' ']).nth(4).and_then(|count| count.parse::<u64>().ok());
    if all_threads.is_some_and(|count| count < room) {
        return false;
    }
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let thread_folders = processes.filter_map(|entry| entry.path().join("task").metadata().ok());
    let own = thread_folders.filter(|folder| folder.uid() == user.as_raw());
    // A folder has two links, and one more for each folder in it.
    own.map(|folder| folder.nlink().saturating_sub(2)).sum::<u64>() >= room
}

/// Returns how many more bytes the temporary folder can hold. Every file needs an inode too.
fn free_disk_space() -> Option<u64> {
    const BYTES_PER_INODE: u64 = 4096;
    let disk = rustix::fs::statvfs(std::env::temp_dir()).ok()?;
    let bytes = disk.f_bavail.saturating_mul(disk.f_frsize);
    // A file system that has no fixed number of inodes reports none.
    let inodes = if disk.f_files == 0 { u64::MAX } else { disk.f_favail };
    Some(bytes.min(inodes.saturating_mul(BYTES_PER_INODE)))
}
