//! A program and all its descendants: reaping them, adding them up and killing them.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::process::{Pid, getpid};

use super::Step;
#[cfg(confinable)]
use super::confine::{Confinement, Pass, Tracer};
use super::proc::{self, Census, Memory};
use crate::model::units::KIB;
use crate::sandbox::{Denial, RunLimits, Termination};

pub struct Tree {
    /// Readable when a child may have changed state.
    bell: UnixStream,
    clapper: UnixStream,
    /// Finds the processes when there is no tracer to know them.
    census: Census,
    #[cfg(confinable)]
    tracer: Option<Tracer>,
    #[cfg(confinable)]
    pass: Option<Pass>,
    /// The most processes and threads, where they must be counted because they cannot be refused.
    head_count: Option<(u32, u32)>,
    own_peak: u64,
    program: Option<Pid>,
    pub account: Account,
}

/// What one run has used so far.
#[derive(Default)]
pub struct Account {
    /// How the first process ended.
    pub ending: Option<Termination>,
    /// Nothing of the program can run again, though the kernel may still be clearing it away.
    pub is_final: bool,
    pub peak_memory: u64,
    pub refusal: Option<Denial>,
    /// A process got a SIGKILL that neither we nor the program sent. Only a tracer can tell.
    pub was_killed_from_outside: bool,
    /// Each process's own time when last seen. A tracer sees every one at its end, so then this is
    /// exact. Otherwise it catches the children that nobody waits for.
    seen_cpu: HashMap<Pid, Duration>,
    /// The program, once its figures have been read at its exit. Its clock runs on while the
    /// kernel frees its memory, which it should not pay for.
    closed: Option<Pid>,
    /// Of processes whose ids were used again.
    forgotten_cpu: Duration,
    /// Without a tracer: of the children that we reaped, with all that they reaped.
    reaped_cpu: Duration,
    /// Without a tracer: that, and the same for the living, when last sampled.
    sampled_cpu: Duration,
}

impl Account {
    pub fn cpu(&self) -> Duration {
        let seen = self.forgotten_cpu + self.seen_cpu.values().sum();
        seen.max(self.reaped_cpu).max(self.sampled_cpu)
    }

    fn see(&mut self, pid: Pid) -> Duration {
        let Some(own) = proc::own_cpu(pid).filter(|_| self.closed != Some(pid)) else {
            return Duration::ZERO;
        };
        self.forgotten_cpu +=
            self.seen_cpu.insert(pid, own).filter(|&before| before > own).unwrap_or_default();
        own
    }
}

struct Waited {
    pid: Pid,
    status: i32,
    usage: libc::rusage,
}

/// Takes one change of state, if there is any. `Err` means that there is nobody to wait for.
fn wait(target: i32, options: i32) -> Result<Option<Waited>, ()> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which all zeros is a value.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: the call writes only to the two local variables.
    match unsafe { libc::wait4(target, &mut status, options | libc::WNOHANG, &mut usage) } {
        -1 => Err(()),
        pid => Ok(Pid::from_raw(pid).map(|pid| Waited { pid, status, usage })),
    }
}

impl Tree {
    pub fn new() -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        rustix::process::set_child_subreaper(Some(getpid())).step("adopt orphaned processes")?;
        let (bell, clapper) = UnixStream::pair().step("create a socket pair")?;
        bell.set_nonblocking(true)?;
        clapper.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, clapper.try_clone()?)
            .step("catch SIGCHLD")?;
        Ok(Self {
            bell,
            clapper,
            census: Census::default(),
            #[cfg(confinable)]
            tracer: None,
            #[cfg(confinable)]
            pass: None,
            head_count: None,
            own_peak: 0,
            program: None,
            account: Account::default(),
        })
    }

    #[cfg(confinable)]
    pub fn confine(&mut self, confinement: &Confinement, launch: &crate::sandbox::LaunchSpec) {
        self.tracer = confinement.tracer(launch);
        self.pass = Some(confinement.pass);
        self.head_count = self.tracer.is_none().then(|| (launch.processes, launch.threads()));
    }

    /// Begins the account of a new run.
    #[cfg_attr(not(confinable), expect(unused_variables))]
    pub fn plant(&mut self, program: Pid, bounds: &RunLimits) {
        self.program = Some(program);
        self.account = Account::default();
        #[cfg(confinable)]
        if let Some(tracer) = &mut self.tracer {
            tracer.begin(program, super::spawn::cpu_backstop(bounds).1.maximum);
        }
    }

    /// Deals with children that have stopped or ended, and tells whether any are left.
    pub fn reap(&mut self) -> bool {
        self.reap_some(false)
    }

    fn reap_some(&mut self, ending: bool) -> bool {
        // A program that keeps us busy must not keep us from watching its limits.
        const AT_ONCE: usize = 64;
        for _ in 0..AT_ONCE {
            match self.next_change(ending) {
                Ok(true) if self.account.is_final && !ending => return true,
                Ok(true) => {}
                // The bell is only silenced when all is done, and a last look follows that.
                Ok(false) if (&self.bell).read(&mut [0; 256]).is_ok() => {}
                Ok(false) => return true,
                Err(()) => return false,
            }
        }
        _ = (&self.clapper).write(&[0]);
        true
    }

    #[cfg_attr(not(confinable), expect(unused_variables))]
    fn next_change(&mut self, ending: bool) -> Result<bool, ()> {
        #[cfg(confinable)]
        if let Some(tracer) = &mut self.tracer {
            let Some(event) = tracer.next_event()? else { return Ok(false) };
            let pid = event.pid;
            let is_unasked = |tracer: &Tracer| !ending && !tracer.may_have_caused_kill(pid);
            // Its clock and its limits are gone once it has been waited for.
            self.account.see(pid);
            self.account.was_killed_from_outside |= event.is_kill && is_unasked(tracer);
            let Ok(Some(waited)) = wait(pid.as_raw_pid(), libc::__WALL) else { return Ok(true) };
            if libc::WIFSTOPPED(waited.status) {
                let last_stop =
                    tracer.last_stop(pid, waited.status).filter(|_| Some(pid) == self.program);
                let peak = last_stop.and_then(|_| proc::peak_memory(pid));
                let is_alone = tracer.is_alone();
                tracer.note_stop(pid, waited.status, ending);
                self.account.refusal = tracer.refusal;
                self.account.peak_memory = self.account.peak_memory.max(tracer.shared_memory);
                if let (Some(status), Some(peak)) = (last_stop, peak) {
                    self.account.closed = Some(pid);
                    let is_kill =
                        libc::WIFSIGNALED(status) && libc::WTERMSIG(status) == libc::SIGKILL;
                    self.account.was_killed_from_outside |= is_kill && is_unasked(tracer);
                    self.account.peak_memory = self.account.peak_memory.max(peak);
                    if is_alone {
                        self.account.is_final = true;
                        self.note_end(&Waited { status, ..waited });
                    }
                }
            } else {
                tracer.note_end(pid);
                self.note_end(&waited);
            }
            return Ok(true);
        }
        let Some(waited) = wait(-1, 0)? else { return Ok(false) };
        let time =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        self.account.reaped_cpu += time(waited.usage.ru_utime) + time(waited.usage.ru_stime);
        self.note_end(&waited);
        Ok(true)
    }

    fn note_end(&mut self, &Waited { pid, status, ref usage }: &Waited) {
        let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
        let peak = usage.ru_maxrss as u64 * unit;
        if self.account.closed != Some(pid) || !self.may_be_inherited(peak) {
            self.account.peak_memory = self.account.peak_memory.max(peak);
        }
        if Some(pid) == self.program {
            self.account.ending.get_or_insert(match libc::WIFEXITED(status) {
                true => Termination::Exited(libc::WEXITSTATUS(status)),
                false => Termination::Signalled(libc::WTERMSIG(status)),
            });
        }
    }

    /// The kernel's figure is never below the peak of the process that started the program.
    fn may_be_inherited(&mut self, peak: u64) -> bool {
        const COUNTING_ERROR: u64 = 512 * KIB;
        if peak > self.own_peak + COUNTING_ERROR {
            self.own_peak = proc::peak_memory(getpid()).unwrap_or(0);
        }
        peak <= self.own_peak + COUNTING_ERROR
    }

    /// Brings the account up to date, and gives the processes that are still running.
    pub fn sample(&mut self, memory_bound: u64) -> Vec<Pid> {
        #[cfg(confinable)]
        if let Some(tracer) = &self.tracer {
            let (processes, shared) = (tracer.processes(), tracer.shared_memory);
            processes.iter().for_each(|&pid| _ = self.account.see(pid));
            self.sample_memory(&processes, shared, memory_bound);
            return processes;
        }
        let processes = self.census.descendants();
        // Parents first, or a child that is reaped meanwhile would count twice.
        let living: Duration =
            processes.iter().map(|&pid| proc::reaped_cpu(pid) + self.account.see(pid)).sum();
        self.account.sampled_cpu = self.account.sampled_cpu.max(self.account.reaped_cpu + living);
        self.sample_memory(&processes, 0, memory_bound);
        if let Some((most_processes, most_threads)) = self.head_count {
            if processes.len() > most_processes as usize {
                self.account.refusal = Some(Denial::Process(most_processes));
            } else if processes.iter().map(|&pid| proc::threads(pid).count()).sum::<usize>()
                > most_threads as usize
            {
                self.account.refusal = Some(Denial::Thread(most_threads));
            }
            if self.account.refusal.is_some() {
                self.kill_all();
            }
        }
        processes
    }

    /// Adds up resident memory, in which `shared` bytes count once whether resident or not.
    fn sample_memory(&mut self, processes: &[Pid], shared: u64, bound: u64) {
        let has_own = |pid: &&Pid| processes.len() == 1 || !proc::borrows_parents_memory(**pid);
        let spaces: Vec<Memory> =
            processes.iter().filter(has_own).filter_map(|&pid| Memory::of(pid)).collect();
        let total = |size: fn(&Memory) -> (u64, u64)| {
            let (all, in_shared) =
                spaces.iter().map(size).fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
            all + shared.saturating_sub(in_shared)
        };
        let mut sum = total(|space| (space.resident, space.shared));
        // Only a sum over the bound is worth the cost of being exact about pages in common.
        if sum > bound && spaces.len() > 1 {
            sum = total(Memory::proportional);
        }
        self.account.peak_memory = self.account.peak_memory.max(sum);
    }

    /// Kills and reaps everything.
    pub fn fell(&mut self) {
        while self.reap_some(true) {
            self.kill_all();
            super::watch::wait_for([Some(self.bell.as_fd())], Duration::from_millis(5));
        }
        self.program = None;
    }

    fn kill_all(&mut self) {
        #[cfg(confinable)]
        if let Some(tracer) = &self.tracer {
            return tracer.kill_all();
        }
        // Beyond the group, only our own children, whose ids cannot be reused before we reap
        // them. Theirs become ours as they die.
        let mut children = self.census.descendants();
        children.retain(|&pid| proc::parent(pid) == Some(getpid()));
        let group = self.program.map(|leader| -leader.as_raw_pid());
        for target in group.into_iter().chain(children.into_iter().map(|pid| pid.as_raw_pid())) {
            #[cfg(confinable)]
            if let Some(pass) = self.pass {
                pass.kill(target);
                continue;
            }
            // SAFETY: `kill` takes no pointers.
            unsafe { libc::kill(target, libc::SIGKILL) };
        }
    }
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
