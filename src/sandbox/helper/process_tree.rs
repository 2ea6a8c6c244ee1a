//! Keeps track of a program and all its descendants: samples them, kills them and reaps them.
//!
//! There are two ways to do that. With a `Tracer`, the helper hears of every process when it starts
//! and when it ends. Without one, it finds the processes by scanning `/proc`.

use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::process::{Pid, getpid};

#[cfg(confinable)]
use super::bypass::BypassToken;
#[cfg(confinable)]
use super::confine::{Confinement, Tracer};
use super::context::IoContext;
use super::descendants::DescendantScanner;
use super::poll::wait_until_readable;
use super::proc;
use super::run_stats::RunStats;
use super::wait::{self, NoChildren, WaitReport};
use crate::model::units::KIB;
use crate::sandbox::{Denial, RunRequest};

/// How many events are handled before the caller gets control back. Without this limit, a program
/// could cause so many events that the helper never checks its limits.
const MAX_EVENTS_PER_BATCH: usize = 64;
/// How long to wait for killed processes to end, before looking for more processes to kill.
const KILL_RETRY_DELAY: Duration = Duration::from_millis(5);

pub struct ProcessTree {
    /// This socket is readable when a child may have stopped or ended.
    wake_rx: UnixStream,
    /// The other end of `wake_rx`. The handler of SIGCHLD writes to a copy of it.
    wake_tx: UnixStream,
    scanner: DescendantScanner,
    #[cfg(confinable)]
    tracer: Option<Tracer>,
    /// In a sandbox, the helper needs this token in order to kill a process.
    #[cfg(confinable)]
    bypass: Option<BypassToken>,
    /// The limits that each sample checks. They are only set in a sandbox without a tracer, where
    /// nothing can refuse to start one process or thread too many.
    sampled_task_limits: Option<TaskLimits>,
    /// The helper's own peak memory when it was last read, in bytes.
    helper_peak_memory: u64,
    /// The process that the helper started for the current run. It leads a process group.
    main_process: Option<Pid>,
    pub stats: RunStats,
}

/// How many processes and threads a program may have at the same time.
#[derive(Clone, Copy)]
struct TaskLimits {
    max_processes: u32,
    max_threads: u32,
}

impl TaskLimits {
    /// Returns the limit that `processes` exceed, if there is one.
    fn exceeded_by(self, processes: &[Pid]) -> Option<Denial> {
        if processes.len() > self.max_processes as usize {
            return Some(Denial::Process(self.max_processes));
        }
        let threads: usize = processes.iter().map(|&pid| proc::threads(pid).count()).sum();
        if threads > self.max_threads as usize {
            return Some(Denial::Thread(self.max_threads));
        }
        None
    }
}

impl ProcessTree {
    pub fn new() -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        rustix::process::set_child_subreaper(Some(getpid()))
            .or_cannot("adopt orphaned processes")?;
        let (wake_rx, wake_tx) = UnixStream::pair().or_cannot("create a socket pair")?;
        wake_rx.set_nonblocking(true)?;
        wake_tx.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, wake_tx.try_clone()?)
            .or_cannot("catch SIGCHLD")?;
        Ok(Self {
            wake_rx,
            wake_tx,
            scanner: DescendantScanner::default(),
            #[cfg(confinable)]
            tracer: None,
            #[cfg(confinable)]
            bypass: None,
            sampled_task_limits: None,
            helper_peak_memory: 0,
            main_process: None,
            stats: RunStats::default(),
        })
    }

    /// Prepares for programs that run in the sandbox `confinement`.
    #[cfg(confinable)]
    pub fn use_confinement(
        &mut self,
        confinement: &Confinement,
        launch: &crate::sandbox::LaunchSpec,
    ) {
        self.tracer = confinement.new_tracer(launch);
        self.bypass = Some(confinement.bypass);
        if self.tracer.is_none() {
            self.sampled_task_limits =
                Some(TaskLimits { max_processes: launch.processes, max_threads: launch.threads() });
        }
    }

    /// Forgets the previous run, and starts to track `main_process`.
    #[cfg_attr(not(confinable), expect(unused_variables))]
    pub fn begin_run(&mut self, main_process: Pid, request: &RunRequest) {
        self.main_process = Some(main_process);
        self.stats = RunStats::default();
        #[cfg(confinable)]
        if let Some(tracer) = &mut self.tracer {
            tracer.begin_run(main_process, request);
        }
    }

    pub fn is_traced(&self) -> bool {
        #[cfg(confinable)]
        return self.tracer.is_some();
        #[cfg(not(confinable))]
        false
    }

    /// Handles the children that have stopped or ended while the program runs.
    pub fn handle_events(&mut self) {
        _ = self.handle_event_batch(false);
    }

    /// Handles the events that are pending, up to `MAX_EVENTS_PER_BATCH`. `is_killing` says that
    /// the helper is ending the run, so a stopped process is killed instead of being resumed.
    fn handle_event_batch(&mut self, is_killing: bool) -> Result<(), NoChildren> {
        for _ in 0..MAX_EVENTS_PER_BATCH {
            let found_event = self.handle_next_event(is_killing)?;
            if found_event {
                // The measurements are complete, so the judge can have them without more delay.
                if self.stats.is_final && !is_killing {
                    return Ok(());
                }
            } else {
                // The wake-up socket is only drained when no event is pending. If it held anything,
                // the loop looks once more, because an event may have arrived just before the read.
                let was_woken = (&self.wake_rx).read(&mut [0; 256]).is_ok();
                if !was_woken {
                    return Ok(());
                }
            }
        }
        // More events may be pending, so the caller's next poll must return at once.
        _ = (&self.wake_tx).write(&[0]);
        Ok(())
    }

    /// Handles one stop or exit, and returns whether there was one.
    #[cfg_attr(not(confinable), expect(unused_variables))]
    fn handle_next_event(&mut self, is_killing: bool) -> Result<bool, NoChildren> {
        #[cfg(confinable)]
        if let Some(tracer) = &mut self.tracer {
            let Some(event) = wait::peek_next_event()? else { return Ok(false) };
            let exit =
                handle_tracee_event(tracer, &mut self.stats, self.main_process, event, is_killing);
            if let Some(exit) = exit {
                self.record_exit(&exit);
            }
            return Ok(true);
        }
        let Some(exit) = wait::reap_any_child()? else { return Ok(false) };
        self.stats.add_reaped_cpu(exit.cpu_time());
        self.record_exit(&exit);
        Ok(true)
    }

    /// Records the peak memory of a process that has ended, and how the main process ended.
    fn record_exit(&mut self, exit: &WaitReport) {
        let peak = exit.peak_memory();
        let has_exact_peak = self.stats.measured_at_exit == Some(exit.pid);
        if !has_exact_peak || !self.may_be_helper_peak(peak) {
            self.stats.record_memory(peak);
        }
        if Some(exit.pid) == self.main_process && self.stats.termination.is_none() {
            self.stats.termination = Some(exit.termination());
        }
    }

    /// Returns whether `peak`, which `wait4` reported for the program, may really be the helper's.
    /// The kernel never reports less than the peak memory of the process that started the program.
    fn may_be_helper_peak(&mut self, peak: u64) -> bool {
        /// The kernel's counts of resident memory are only approximate.
        const TOLERANCE: u64 = 512 * KIB;
        // A peak can only grow, so the helper's is read again only if that could change the answer.
        if peak > self.helper_peak_memory + TOLERANCE {
            self.helper_peak_memory = proc::peak_memory(getpid()).unwrap_or(0);
        }
        peak <= self.helper_peak_memory + TOLERANCE
    }

    /// Brings `stats` up to date, and returns the processes that are still alive. If the program
    /// exceeds `sampled_task_limits`, this also kills it.
    pub fn sample(&mut self, memory_limit: u64) -> Vec<Pid> {
        #[cfg(confinable)]
        if let Some(tracer) = &self.tracer {
            let processes = tracer.processes();
            for &pid in &processes {
                self.stats.read_cpu_clock(pid);
            }
            self.stats.sample_memory(&processes, tracer.mapped_shared_memory, memory_limit);
            return processes;
        }
        let processes = self.scanner.scan();
        self.stats.sample_untraced_cpu(&processes);
        self.stats.sample_memory(&processes, 0, memory_limit);
        if let Some(task_limits) = self.sampled_task_limits {
            if let Some(denial) = task_limits.exceeded_by(&processes) {
                self.stats.denial = Some(denial);
            }
            if self.stats.denial.is_some() {
                self.kill_known_processes();
            }
        }
        processes
    }

    /// Kills every process of the run, and returns when all of them have been reaped.
    pub fn kill_and_reap(&mut self) {
        // The loop ends with `NoChildren`.
        while self.handle_event_batch(true).is_ok() {
            self.kill_known_processes();
            wait_until_readable([Some(self.wake_rx.as_fd())], KILL_RETRY_DELAY);
        }
        self.main_process = None;
    }

    /// Sends SIGKILL to the processes that can be safely reached at this moment.
    fn kill_known_processes(&mut self) {
        #[cfg(confinable)]
        if let Some(tracer) = &self.tracer {
            tracer.kill_all();
            return;
        }
        // Outside the program's process group, only the helper's own children are killed, because
        // their ids cannot be reused before the helper reaps them. When they die, the helper adopts
        // their children, and a later call kills those.
        let mut children = self.scanner.scan();
        children.retain(|&pid| proc::parent(pid) == Some(getpid()));
        if let Some(group_leader) = self.main_process {
            self.send_sigkill(-group_leader.as_raw_pid());
        }
        for child in children {
            self.send_sigkill(child.as_raw_pid());
        }
    }

    /// Kills the process `target`. A negative `target` names a process group.
    fn send_sigkill(&self, target: i32) {
        #[cfg(confinable)]
        if let Some(bypass) = self.bypass {
            bypass.kill(target);
            return;
        }
        // SAFETY: `kill` takes no pointers.
        unsafe { libc::kill(target, libc::SIGKILL) };
    }
}

/// Consumes the stop or the exit of a tracee, passes it to `tracer`, and updates `stats`. Returns
/// the exit that the caller must record, if there is one.
#[cfg(confinable)]
fn handle_tracee_event(
    tracer: &mut Tracer,
    stats: &mut RunStats,
    main_process: Option<Pid>,
    event: wait::PendingEvent,
    is_killing: bool,
) -> Option<WaitReport> {
    let pid = event.pid;
    // These two steps come first, because the CPU clock and the resource limits of a process
    // cannot be read once it has been reaped.
    stats.read_cpu_clock(pid);
    if event.is_sigkill && !is_killing && !tracer.may_have_caused_sigkill(pid) {
        stats.was_killed_from_outside = true;
    }
    let Ok(Some(mut report)) = wait::consume_event(pid) else { return None };
    if !libc::WIFSTOPPED(report.status) {
        tracer.handle_exit(pid);
        return Some(report);
    }

    // The final stop of the main process is the last chance to read its exact peak memory, so that
    // is done before the tracer resumes it.
    let exit_status = tracer.exit_status_at_final_stop(pid, report.status);
    let is_main_process_exiting = exit_status.is_some() && Some(pid) == main_process;
    let exact_peak = if is_main_process_exiting { proc::peak_memory(pid) } else { None };
    let is_last_task = tracer.has_single_task();
    tracer.handle_stop(pid, report.status, is_killing);
    stats.denial = tracer.last_denial;
    stats.hit_limit = tracer.hit_limit;
    stats.record_memory(tracer.mapped_shared_memory);
    let (Some(exit_status), Some(exact_peak)) = (exit_status, exact_peak) else { return None };

    stats.measured_at_exit = Some(pid);
    let is_sigkill = libc::WIFSIGNALED(exit_status) && libc::WTERMSIG(exit_status) == libc::SIGKILL;
    if is_sigkill && !is_killing && !tracer.may_have_caused_sigkill(pid) {
        stats.was_killed_from_outside = true;
    }
    stats.record_memory(exact_peak);
    if !is_last_task {
        return None;
    }
    // Nothing of the program can run again. The stop is reported as the exit, so that the judge
    // does not have to wait while the kernel frees the process.
    stats.is_final = true;
    report.status = exit_status;
    Some(report)
}

/// The descriptor is readable when `handle_events` may have something to do.
impl AsFd for ProcessTree {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.wake_rx.as_fd()
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill_and_reap();
    }
}
