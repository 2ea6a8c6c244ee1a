//! A program and all its descendants: reaping them, adding them up and killing them.

use std::collections::HashMap;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group};

use super::Step;
use super::proc::{self, Census, Memory};
use crate::sandbox::Ending;

pub struct Tree {
    /// Readable when a child may have changed state.
    bell: UnixStream,
    census: Census,
    program: Option<Pid>,
    pub account: Account,
}

/// What one run has used so far.
#[derive(Default)]
pub struct Account {
    /// How the first process ended.
    pub ending: Option<Ending>,
    pub peak_memory: u64,
    /// Of the children that we reaped, with all that they reaped.
    reaped_cpu: Duration,
    /// Each process's own time when last seen. This catches children that nobody waits for.
    seen_cpu: HashMap<Pid, Duration>,
    sampled_cpu: Duration,
}

impl Account {
    pub fn cpu(&self) -> Duration {
        self.reaped_cpu.max(self.sampled_cpu).max(self.seen_cpu.values().sum())
    }
}

impl Tree {
    pub fn new() -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        rustix::process::set_child_subreaper(Some(getpid())).step("adopt orphaned processes")?;
        let (bell, clapper) = UnixStream::pair().step("create a socket pair")?;
        bell.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, clapper).step("catch SIGCHLD")?;
        Ok(Self { bell, census: Census::default(), program: None, account: Account::default() })
    }

    /// Begins the account of a new run.
    pub fn plant(&mut self, program: Pid) {
        self.program = Some(program);
        self.account = Account::default();
    }

    /// Reaps the children that have ended, and tells whether any are left.
    pub fn reap(&mut self) -> bool {
        _ = (&self.bell).read(&mut [0; 64]);
        loop {
            let mut status = 0;
            // SAFETY: `rusage` is plain integers, for which all zeros is a value.
            let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
            // SAFETY: the call writes only to the two local variables.
            let reaped = unsafe { libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage) };
            let Some(pid) = Pid::from_raw(reaped.max(0)) else { return reaped == 0 };
            self.charge(&usage);
            if Some(pid) == self.program {
                self.account.ending = Some(match libc::WIFEXITED(status) {
                    true => Ending::Exited(libc::WEXITSTATUS(status)),
                    false => Ending::Signalled(libc::WTERMSIG(status)),
                });
            }
        }
    }

    fn charge(&mut self, usage: &libc::rusage) {
        let time =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
        self.account.reaped_cpu += time(usage.ru_utime) + time(usage.ru_stime);
        self.account.peak_memory = self.account.peak_memory.max(usage.ru_maxrss as u64 * unit);
    }

    /// Brings the account up to date with the processes that are still running.
    pub fn sample(&mut self, memory_bound: u64) {
        let (mut cpu, mut spaces) = (self.account.reaped_cpu, Vec::<Memory>::new());
        // Parents first, or a child that is reaped meanwhile would count twice.
        for pid in self.census.descendants() {
            cpu += proc::reaped_cpu(pid);
            if let Some(own) = proc::own_cpu(pid) {
                cpu += own;
                self.account.seen_cpu.insert(pid, own);
            }
            spaces.extend(Memory::of(pid).filter(|_| !proc::borrows_parents_memory(pid)));
        }
        self.account.sampled_cpu = self.account.sampled_cpu.max(cpu);
        self.account.peak_memory = self.account.peak_memory.max(total_memory(spaces, memory_bound));
    }

    pub fn starvation(&mut self) -> Duration {
        self.census.descendants().into_iter().map(proc::starvation).max().unwrap_or_default()
    }

    /// Kills and reaps everything.
    pub fn fell(&mut self) {
        while self.reap() {
            if let Some(group) = self.program {
                _ = kill_process_group(group, Signal::KILL);
            }
            // Only our own children, whose ids cannot be reused before we reap them. Theirs
            // become ours as they die.
            for pid in self.census.descendants() {
                if proc::parent(pid) == Some(getpid()) {
                    _ = kill_process(pid, Signal::KILL);
                }
            }
            super::watch::wait_for([Some(self.bell.as_fd())], Duration::from_millis(5));
        }
        self.program = None;
    }
}

/// Adds up resident memory. Only a sum over the bound is worth the cost of being exact about the
/// pages that processes share.
fn total_memory(spaces: Vec<Memory>, bound: u64) -> u64 {
    let sum = spaces.iter().map(|space| space.resident).sum();
    if sum <= bound || spaces.len() == 1 {
        return sum;
    }
    spaces.iter().map(Memory::proportional).sum()
}

impl AsFd for Tree {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.bell.as_fd()
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.fell();
    }
}
