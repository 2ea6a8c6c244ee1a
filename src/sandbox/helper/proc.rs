//! Reads facts about running processes, mostly from `/proc`.
//!
//! A process can exit at any moment, and some systems have no `/proc`. Neither is an error: the
//! functions here then return `None`, zero or an empty list.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::DirEntryExt;
use std::time::Duration;

use rustix::process::Pid;

use crate::model::units::KIB;

// These are positions of fields in `/proc/PID/stat`, counted from 1 as in proc(5).
const STAT_STATE: usize = 3;
const STAT_PARENT: usize = 4;
const STAT_FLAGS: usize = 9;
const STAT_CHILDREN_USER_TIME: usize = 16;
const STAT_PRIORITY: usize = 18;
const STAT_VIRTUAL_SIZE: usize = 23;
const STAT_POLICY: usize = 41;

// These are lines of `/proc/PID/status`.
const STATE_RUNNING: &str = "State:\tR";
const STATE_UNINTERRUPTIBLE: &str = "State:\tD";

/// Returns the text of a file in `/proc`. A read that does not fill the buffer has reached the end,
/// so most files take only one. `status` is longer for a user who is in many groups.
fn read_proc_file(path: String) -> Option<String> {
    let mut file = File::open(path).ok()?;
    let mut buffer = [0; 4096];
    let length = file.read(&mut buffer).ok()?;
    let mut bytes = buffer[..length].to_vec();
    if length == buffer.len() {
        file.read_to_end(&mut bytes).ok()?;
    }
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// Finds the line of `text` that starts with `key`, and returns the number that follows the key.
fn number_after(text: &str, key: &str) -> Option<u64> {
    let rest_of_line = text.lines().find_map(|line| line.strip_prefix(key))?;
    rest_of_line.split_whitespace().next()?.parse().ok()
}

/// Returns `COUNT` consecutive fields of `/proc/PID/stat`, starting at the position `first`. A
/// field that is missing or is not a number is returned as zero.
fn stat_fields<const COUNT: usize>(pid: Pid, first: usize) -> Option<[u64; COUNT]> {
    let stat = read_proc_file(format!("/proc/{pid}/stat"))?;
    // The second field is the name of the process in parentheses, and may contain any character.
    // The state is the first field after it.
    let (_, after_name) = stat.rsplit_once(')')?;
    let fields = after_name.split_whitespace().skip(first - STAT_STATE);
    let mut values = [0; COUNT];
    for (value, field) in values.iter_mut().zip(fields) {
        *value = field.parse().unwrap_or(0);
    }
    Some(values)
}

fn stat_field(pid: Pid, position: usize) -> Option<u64> {
    let [value] = stat_fields(pid, position)?;
    Some(value)
}

fn is_in_state(thread: Pid, state_line: &str) -> bool {
    read_proc_file(format!("/proc/{thread}/status"))
        .is_some_and(|status| status.contains(state_line))
}

/// The folder in `/proc` of one process or thread.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ProcFolder {
    pub pid: Pid,
    /// The inode number tells a process apart from an earlier one that had the same id.
    inode: u64,
}

/// Lists the entries of `parent` whose names are process or thread ids.
fn list_proc_folders(parent: &str) -> impl Iterator<Item = ProcFolder> + use<> {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    entries.filter_map(|entry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        Some(ProcFolder { pid: Pid::from_raw(id)?, inode: entry.ino() })
    })
}

/// Lists every process that the helper can see.
pub fn all_processes() -> impl Iterator<Item = ProcFolder> {
    list_proc_folders("/proc")
}

pub fn threads(pid: Pid) -> impl Iterator<Item = Pid> {
    list_proc_folders(&format!("/proc/{pid}/task")).map(|folder| folder.pid)
}

pub fn parent(pid: Pid) -> Option<Pid> {
    Pid::from_raw(stat_field(pid, STAT_PARENT)? as i32)
}

/// Returns the hard limit on the CPU time of a process, in seconds.
#[cfg(confinable)]
pub fn hard_cpu_limit(pid: Pid) -> Option<u64> {
    let limits = read_proc_file(format!("/proc/{pid}/limits"))?;
    let soft_and_hard = limits.lines().find_map(|line| line.strip_prefix("Max cpu time"))?;
    soft_and_hard.split_whitespace().nth(1)?.parse().ok()
}

/// Returns the soft limit that `/proc/PID/limits` lists under `name`, unless it is unlimited.
#[cfg(confinable)]
pub fn soft_limit(pid: Pid, name: &str) -> Option<u64> {
    number_after(&read_proc_file(format!("/proc/{pid}/limits"))?, name)
}

/// Returns the CPU time of all the threads of a process, without that of its children.
#[cfg(target_os = "linux")]
pub fn cpu_time(pid: Pid) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: Each call writes only to the local variable that it is given.
    let failed = unsafe {
        libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) != 0
            || libc::clock_gettime(clock, &mut time) != 0
    };
    if failed {
        return None;
    }
    Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

#[cfg(not(target_os = "linux"))]
pub fn cpu_time(_: Pid) -> Option<Duration> {
    None
}

/// Returns the CPU time of the children that a process has reaped.
pub fn reaped_children_cpu_time(pid: Pid) -> Duration {
    let [user_ticks, system_ticks] = stat_fields(pid, STAT_CHILDREN_USER_TIME).unwrap_or_default();
    let ticks = user_ticks + system_ticks;
    Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
}

/// Returns how long a thread has run, and how long it has waited for a core.
pub fn scheduler_times(thread: Pid) -> Option<(Duration, Duration)> {
    let statistics = read_proc_file(format!("/proc/{thread}/schedstat"))?;
    let mut times = statistics.split(' ').map(|field| field.parse().map(Duration::from_nanos));
    Some((times.next()?.ok()?, times.next()?.ok()?))
}

/// Returns the priority and the scheduling policy of a thread.
pub fn priority(thread: Pid) -> Option<(u64, u64)> {
    Some((stat_field(thread, STAT_PRIORITY)?, stat_field(thread, STAT_POLICY)?))
}

/// Returns the number and the arguments of the system call in which a thread is blocked or stopped.
#[cfg(target_os = "linux")]
pub fn current_syscall(thread: Pid) -> Option<(i64, Vec<u64>)> {
    let text = read_proc_file(format!("/proc/{thread}/syscall"))?;
    let (number, arguments) = text.split_once(' ')?;
    let arguments = arguments
        .split_whitespace()
        .filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok());
    Some((number.parse().ok()?, arguments.collect()))
}

/// Returns whether no thread of `processes` is running, and at least one is waiting to read stdin.
/// A program that is only sleeping does not count, because it may still write more output. If no
/// threads can be found, the answer is `true`.
pub fn is_waiting_for_input(processes: &[Pid]) -> bool {
    let all_threads: Vec<Pid> = processes.iter().flat_map(|&pid| threads(pid)).collect();
    if all_threads.iter().any(|&thread| is_in_state(thread, STATE_RUNNING)) {
        return false;
    }
    all_threads.is_empty() || all_threads.iter().any(|&thread| is_blocked_on_input(thread))
}

/// Returns whether `processes` are waiting for input, and none of them has the pipe `inode` open.
pub fn has_closed_and_waits(processes: &[Pid], inode: u64) -> bool {
    let pipe = format!("pipe:[{inode}]");
    let open_files = |pid: &Pid| {
        let descriptors = fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten();
        descriptors.filter_map(|descriptor| fs::read_link(descriptor.path()).ok())
    };
    // A process that has died has no pipe open either. It has no files at all, so that is tested last.
    !processes.iter().flat_map(open_files).any(|file| file.as_os_str() == pipe.as_str())
        && is_waiting_for_input(processes)
        && processes.iter().flat_map(open_files).next().is_some()
}

/// Returns whether a thread that is not running is in a call that may be waiting for stdin.
#[cfg(target_os = "linux")]
fn is_blocked_on_input(thread: Pid) -> bool {
    // If the system call cannot be seen, any blocked thread is assumed to be reading.
    let Some((call, arguments)) = current_syscall(thread) else { return true };
    let file_of = |descriptor: u64| fs::read_link(format!("/proc/{thread}/fd/{descriptor}")).ok();
    let is_nonzero = |index: usize| arguments.get(index).is_some_and(|&value| value != 0);
    // A `poll` or a `select` that watches no descriptors is just a way to sleep.
    let watches_descriptors = is_nonzero(0) && is_nonzero(1);
    let has_no_epoll_timeout = arguments.get(3).is_some_and(|&timeout| timeout as i32 == -1);
    match call {
        libc::SYS_read | libc::SYS_readv | libc::SYS_splice => {
            // The program may have duplicated or reopened stdin, so the files are compared.
            arguments.first().is_some_and(|&descriptor| file_of(descriptor) == file_of(0))
        }
        libc::SYS_ppoll | libc::SYS_pselect6 => watches_descriptors,
        libc::SYS_epoll_pwait => has_no_epoll_timeout,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll | libc::SYS_select => watches_descriptors,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => has_no_epoll_timeout,
        _ => false,
    }
}

#[cfg(not(target_os = "linux"))]
fn is_blocked_on_input(_: Pid) -> bool {
    true
}

/// Returns whether a process is between `vfork` and `exec`. During that time it shares its parent's
/// memory, which `/proc` reports for both of them.
pub fn shares_parent_memory(pid: Pid) -> bool {
    /// The kernel's flag `PF_FORKNOEXEC`.
    const FORKED_WITHOUT_EXEC: u64 = 0x40;
    let Some(flags) = stat_field(pid, STAT_FLAGS) else { return false };
    if flags & FORKED_WITHOUT_EXEC == 0 {
        return false;
    }
    let Some(parent) = parent(pid) else { return false };
    // The thread that called `vfork` sleeps uninterruptibly until the child calls `exec`.
    stat_field(parent, STAT_VIRTUAL_SIZE) == stat_field(pid, STAT_VIRTUAL_SIZE)
        && threads(parent).any(|thread| is_in_state(thread, STATE_UNINTERRUPTIBLE))
}

/// Returns the peak resident memory of a process since it last called `exec`, in bytes.
pub fn peak_memory(pid: Pid) -> Option<u64> {
    let status = read_proc_file(format!("/proc/{pid}/status"))?;
    Some((number_after(&status, "VmHWM:")? * KIB).max(resident_or_swapped(&status)?))
}

/// Returns the size that `/proc/PID/status` lists under `key`, in bytes.
#[cfg(confinable)]
pub fn status_size(pid: Pid, key: &str) -> Option<u64> {
    Some(number_after(&read_proc_file(format!("/proc/{pid}/status"))?, key)? * KIB)
}

/// Returns the bytes that a process uses, from its `status`. Pages that the machine has moved to
/// swap count too, or a program would pass on a machine that is short of memory.
fn resident_or_swapped(status: &str) -> Option<u64> {
    Some((number_after(status, "VmRSS:")? + number_after(status, "VmSwap:").unwrap_or(0)) * KIB)
}

/// An amount of resident memory, in bytes.
#[derive(Clone, Copy)]
pub struct ResidentSize {
    pub total: u64,
    /// The part of `total` that is shared memory.
    pub shared: u64,
}

/// The memory of one process at one moment.
pub struct ProcessMemory {
    /// A living thread of the process, whose folder in `/proc` describes the memory.
    thread: Pid,
    /// The size in which a page counts in full, even if other processes use it too.
    pub size: ResidentSize,
}

impl ProcessMemory {
    pub fn read(pid: Pid) -> Option<Self> {
        // A main thread that has exited reports no memory, even while other threads keep running.
        Self::read_from_thread(pid).or_else(|| threads(pid).find_map(Self::read_from_thread))
    }

    fn read_from_thread(thread: Pid) -> Option<Self> {
        let status = read_proc_file(format!("/proc/{thread}/status"))?;
        let resident = resident_or_swapped(&status)?;
        let page_tables = number_after(&status, "VmPTE:").unwrap_or(0) * KIB;
        let shared = number_after(&status, "RssShmem:").unwrap_or(0) * KIB;
        // The kernel does not count page tables as resident memory, but a program can build huge
        // ones while it uses little else.
        let total = resident.max(page_tables);
        Some(Self { thread, size: ResidentSize { total, shared } })
    }

    /// Returns the size in which each page is divided among the processes that use it. This is
    /// slow.
    pub fn proportional_size(&self) -> ResidentSize {
        let path = format!("/proc/{}/smaps_rollup", self.thread);
        let rollup = read_proc_file(path).unwrap_or_default();
        let size = |key: &str| number_after(&rollup, key).unwrap_or(0) * KIB;
        ResidentSize { total: size("Pss:") + size("SwapPss:"), shared: size("Pss_Shmem:") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_in_swap_count_as_memory() {
        let status = "VmHWM:\t 900 kB\nVmRSS:\t 700 kB\nVmSwap:\t 500 kB\n";
        assert_eq!(resident_or_swapped(status), Some(1200 * KIB));
    }
}
