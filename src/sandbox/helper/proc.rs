//! What `/proc` tells of running processes. Where there is none, it tells nothing.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::DirEntryExt;
use std::time::Duration;

use rustix::process::Pid;

use crate::model::units::KIB;

/// A file of `/proc`, which gives all that it has in one read.
fn read(path: String) -> Option<String> {
    let mut buffer = [0; 4096];
    let length = File::open(path).ok()?.read(&mut buffer).ok()?;
    Some(String::from_utf8_lossy(&buffer[..length]).into_owned())
}

/// The number after `key` at the start of a line.
fn field(text: &str, key: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}

/// The field of `/proc/PID/stat` that proc(5) numbers `number`, and those after it.
fn stat_fields<const COUNT: usize>(pid: Pid, number: usize) -> Option<[u64; COUNT]> {
    let stat = read(format!("/proc/{pid}/stat"))?;
    // The second field is a name, which may hold anything.
    let mut fields = stat.rsplit_once(')')?.1.split_whitespace().skip(number - 3);
    Some([(); COUNT].map(|()| fields.next().and_then(|field| field.parse().ok()).unwrap_or(0)))
}

fn numbered(folder: &str) -> impl Iterator<Item = (Pid, u64)> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| {
        Some((Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?, entry.ino()))
    })
}

pub fn threads(pid: Pid) -> impl Iterator<Item = Pid> {
    numbered(&format!("/proc/{pid}/task")).map(|(thread, _)| thread)
}

pub fn parent(pid: Pid) -> Option<Pid> {
    Pid::from_raw(stat_fields::<1>(pid, 4)?[0] as i32)
}

/// The hard limit on its CPU time, in seconds.
#[cfg(confinable)]
pub fn cpu_limit(pid: Pid) -> Option<u64> {
    let limits = read(format!("/proc/{pid}/limits"))?;
    let soft_and_hard = limits.lines().find_map(|line| line.strip_prefix("Max cpu time"))?;
    soft_and_hard.split_whitespace().nth(1)?.parse().ok()
}

/// The CPU time of a process, all threads together.
#[cfg(target_os = "linux")]
pub fn own_cpu(pid: Pid) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: each call writes only to the local variable that it is given.
    let failed = unsafe {
        libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) != 0
            || libc::clock_gettime(clock, &mut time) != 0
    };
    (!failed).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

#[cfg(not(target_os = "linux"))]
pub fn own_cpu(_: Pid) -> Option<Duration> {
    None
}

/// The number and the arguments of the system call that a thread is blocked or stopped in.
#[cfg(target_os = "linux")]
pub fn current_call(thread: Pid) -> Option<(i64, Vec<u64>)> {
    let text = read(format!("/proc/{thread}/syscall"))?;
    let (number, arguments) = text.split_once(' ')?;
    let arguments = arguments
        .split_whitespace()
        .filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok());
    Some((number.parse().ok()?, arguments.collect()))
}

/// Whether no thread of `processes` is running, and one is waiting to read stdin. A program that
/// only sleeps has more to say.
pub fn await_input(processes: &[Pid]) -> bool {
    let is_running = |thread: &Pid| {
        read(format!("/proc/{thread}/status")).is_some_and(|status| status.contains("State:\tR"))
    };
    let threads: Vec<Pid> = processes.iter().flat_map(|&pid| threads(pid)).collect();
    !threads.iter().any(is_running)
        && (threads.is_empty() || threads.iter().any(|&thread| is_reading(thread)))
}

#[cfg(target_os = "linux")]
fn is_reading(thread: Pid) -> bool {
    // Where the call cannot be seen, being blocked has to do.
    let Some((call, arguments)) = current_call(thread) else { return true };
    let open_file = |descriptor: u64| fs::read_link(format!("/proc/{thread}/fd/{descriptor}")).ok();
    let is_set = |argument: usize| arguments.get(argument).is_some_and(|&value| value != 0);
    match call {
        libc::SYS_read | libc::SYS_readv | libc::SYS_splice => {
            arguments.first().is_some_and(|&fd| open_file(fd) == open_file(0))
        }
        libc::SYS_ppoll | libc::SYS_pselect6 => is_set(0) && is_set(1),
        libc::SYS_epoll_pwait => arguments.get(3).is_some_and(|&timeout| timeout as i32 == -1),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll | libc::SYS_select => is_set(0) && is_set(1),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => arguments.get(3).is_some_and(|&timeout| timeout as i32 == -1),
        _ => false,
    }
}

#[cfg(not(target_os = "linux"))]
fn is_reading(_: Pid) -> bool {
    true
}

/// The CPU time of the children that a process has waited for.
pub fn reaped_cpu(pid: Pid) -> Duration {
    let ticks: u64 = stat_fields::<2>(pid, 16).unwrap_or_default().iter().sum();
    Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
}

/// Whether the process is between `vfork` and `exec`, when its parent's memory shows as its own.
pub fn borrows_parents_memory(pid: Pid) -> bool {
    const FORKED_WITHOUT_EXEC: u64 = 0x40;
    let is_blocked = |parent: Pid| {
        threads(parent).any(|thread| {
            read(format!("/proc/{thread}/status"))
                .is_some_and(|status| status.contains("State:\tD"))
        })
    };
    let size = |pid: Pid| stat_fields::<1>(pid, 23);
    stat_fields::<1>(pid, 9).is_some_and(|[flags]| flags & FORKED_WITHOUT_EXEC != 0)
        && parent(pid).is_some_and(|parent| size(parent) == size(pid) && is_blocked(parent))
}

/// The longest time that a thread of the process has spent waiting for a core.
pub fn starvation(pid: Pid) -> Duration {
    let waited = |thread| {
        read(format!("/proc/{pid}/task/{thread}/schedstat"))?.split(' ').nth(1)?.parse().ok()
    };
    Duration::from_nanos(threads(pid).filter_map(waited).max().unwrap_or(0))
}

/// The most resident bytes since the process last called `exec`.
pub fn peak_memory(pid: Pid) -> Option<u64> {
    Some(field(&read(format!("/proc/{pid}/status"))?, "VmHWM:")? * KIB)
}

/// The memory of a process, in bytes.
#[derive(Clone, Copy)]
pub struct Memory {
    /// A living thread, through which the rest can be read.
    thread: Pid,
    pub resident: u64,
    /// The part of that which is shared memory.
    pub shared: u64,
}

impl Memory {
    pub fn of(pid: Pid) -> Option<Self> {
        // A main thread that has exited reports no memory, though the other threads go on.
        Self::through(pid).or_else(|| threads(pid).find_map(Self::through))
    }

    fn through(thread: Pid) -> Option<Self> {
        let status = read(format!("/proc/{thread}/status"))?;
        // Page tables are not resident memory, but a program can pile them up with little else.
        let resident = field(&status, "VmRSS:")?.max(field(&status, "VmPTE:").unwrap_or(0));
        Some(Self {
            thread,
            resident: resident * KIB,
            shared: field(&status, "RssShmem:").unwrap_or(0) * KIB,
        })
    }

    /// `resident` and `shared`, with each page divided among its users. This is slow.
    pub fn proportional(&self) -> (u64, u64) {
        let rollup = read(format!("/proc/{}/smaps_rollup", self.thread)).unwrap_or_default();
        let size = |key| field(&rollup, key).unwrap_or(0) * KIB;
        (size("Pss:"), size("Pss_Shmem:"))
    }
}

/// Finds this process's descendants by their parents.
#[derive(Default)]
pub struct Census {
    /// Processes known to be none of ours. The inode number tells a reused id from the old one.
    strangers: HashSet<(Pid, u64)>,
}

impl Census {
    /// Parents come before their children.
    pub fn descendants(&mut self) -> Vec<Pid> {
        let mut everyone: HashSet<(Pid, u64)> = numbered("/proc").collect();
        let parents: HashMap<Pid, Option<Pid>> =
            everyone.difference(&self.strangers).map(|&(pid, _)| (pid, parent(pid))).collect();
        let mut family = vec![rustix::process::getpid()];
        let mut next = 0;
        while let Some(&member) = family.get(next) {
            family
                .extend(parents.iter().filter(|(_, of)| **of == Some(member)).map(|(pid, _)| *pid));
            next += 1;
        }
        // A process whose parent vanished under us is looked at again next time.
        let listed: HashSet<Pid> = everyone.iter().map(|(pid, _)| *pid).collect();
        let is_final = |pid: &Pid| match parents.get(pid) {
            Some(Some(parent)) => listed.contains(parent) && parents.get(parent) != Some(&None),
            _ => true,
        };
        everyone.retain(|(pid, _)| !family.contains(pid) && is_final(pid));
        self.strangers = everyone;
        family.split_off(1)
    }
}
