//! Keeps track of every thread and process of a run, and decides on the system calls that the
//! seccomp filter passes on. As in the kernel, a "task" is a thread or a process.

use std::collections::{HashMap, HashSet};
use std::io;

use libc::{c_int, c_long};
use rustix::process::{Pid, getpgid};

use super::limit_watch::LimitWatch;
use super::policy::{SyscallIntent, classify, may_lead_to_sigkill};
use super::ptrace::{SYSCALL_STOP, Tracee};
use crate::sandbox::helper::bypass::BypassToken;
use crate::sandbox::helper::wait::is_tracee;
use crate::sandbox::helper::{proc, rlimit};
use crate::sandbox::{Denial, LaunchSpec, MachineLimit, RunRequest};

#[derive(Clone, Copy, PartialEq)]
enum TaskKind {
    /// Any thread but the main thread of a process.
    Thread,
    /// The main thread of a process, whose id is also the id of the process.
    Process,
}

/// What happens to a system call that a tracee is stopped at.
enum SyscallDecision {
    Allow,
    /// The call is not carried out, but appears to succeed.
    FakeSuccess,
    /// The call fails with this `errno`.
    Fail(c_int),
}

pub struct Tracer {
    bypass: BypassToken,
    max_processes: usize,
    max_threads: usize,
    is_compiler: bool,
    live_tasks: HashMap<Pid, TaskKind>,
    /// The tasks that the tracer has allowed to be started but has not seen yet. They already count
    /// against the limits. The key is the thread that is starting the task.
    pending_tasks: HashMap<Pid, TaskKind>,
    /// The processes that have exited. Each may remain as a zombie, which keeps its id in use,
    /// until its parent reaps it.
    exited_processes: HashSet<Pid>,
    /// How many bytes of shared anonymous memory the run has mapped. Such memory counts in full
    /// from then on, because it can stay in use without being resident.
    pub mapped_shared_memory: u64,
    pub last_denial: Option<Denial>,
    /// Whether the program has made a call that can cause a SIGKILL.
    may_have_sent_sigkill: bool,
    /// The kernel's hard limit on CPU time that the program started with, in seconds.
    initial_cpu_limit: Option<u64>,
    limit_watch: LimitWatch,
    /// Whether the program has been loaded. This is only known while `limit_watch` is active.
    has_started: bool,
    pub hit_limit: Option<MachineLimit>,
}

/// Returns the `PTRACE_EVENT_*` value in the status of a stopped tracee, or 0 if there is none.
fn ptrace_event(status: c_int) -> c_int {
    status >> 16
}

impl Tracer {
    pub(super) fn new(bypass: BypassToken, launch: &LaunchSpec) -> Self {
        Self {
            bypass,
            max_processes: launch.processes as usize,
            max_threads: launch.threads() as usize,
            is_compiler: launch.is_compiler,
            live_tasks: HashMap::new(),
            pending_tasks: HashMap::new(),
            exited_processes: HashSet::new(),
            mapped_shared_memory: 0,
            last_denial: None,
            may_have_sent_sigkill: false,
            initial_cpu_limit: None,
            limit_watch: LimitWatch::default(),
            has_started: false,
            hit_limit: None,
        }
    }

    /// Forgets the previous run, and starts to track `main_process`.
    pub fn begin_run(&mut self, main_process: Pid, request: &RunRequest) {
        self.live_tasks = HashMap::from([(main_process, TaskKind::Process)]);
        self.pending_tasks.clear();
        self.exited_processes.clear();
        self.mapped_shared_memory = 0;
        self.last_denial = None;
        self.may_have_sent_sigkill = false;
        self.initial_cpu_limit = rlimit::cpu_backstop(&request.limits).values.maximum;
        self.limit_watch = LimitWatch::new(request);
        self.has_started = false;
        self.hit_limit = None;
    }

    /// Returns whether the program itself may have caused the SIGKILL that `pid` got. Besides
    /// sending the signal, a program can lower its CPU limit, at which the kernel sends SIGKILL.
    /// `pid` must not have been reaped yet.
    pub fn may_have_caused_sigkill(&self, pid: Pid) -> bool {
        self.may_have_sent_sigkill || proc::hard_cpu_limit(pid) != self.initial_cpu_limit
    }

    /// Returns the living processes of the run.
    pub fn processes(&self) -> Vec<Pid> {
        self.live_tasks
            .iter()
            .filter(|(_, kind)| **kind == TaskKind::Process)
            .map(|(pid, _)| *pid)
            .collect()
    }

    pub fn kill_all(&self) {
        for pid in self.processes() {
            // An id that is not a tracee's could belong to an unrelated process by now.
            if is_tracee(pid) {
                self.bypass.kill(pid.as_raw_pid());
            }
        }
    }

    /// Returns the status with which the process `pid` is exiting, if `stop_status` describes its
    /// final stop. At that stop none of its threads will run again, but it still has its memory.
    pub fn exit_status_at_final_stop(&self, pid: Pid, stop_status: c_int) -> Option<c_int> {
        if ptrace_event(stop_status) != libc::PTRACE_EVENT_EXIT
            || self.live_tasks.get(&pid) != Some(&TaskKind::Process)
        {
            return None;
        }
        // A main thread can exit while other threads keep running, unless it calls `exit_group`.
        let is_whole_process_exiting = self.has_single_task()
            || proc::current_syscall(pid).is_some_and(|(call, _)| call == libc::SYS_exit_group);
        if !is_whole_process_exiting {
            return None;
        }
        Tracee { pid, bypass: self.bypass }.event_message()
    }

    /// Returns whether the run has only one thread, and no other is being started.
    pub fn has_single_task(&self) -> bool {
        self.live_tasks.len() == 1 && self.pending_tasks.is_empty()
    }

    /// Records that the task `pid` has ended.
    pub fn handle_exit(&mut self, pid: Pid) {
        self.pending_tasks.remove(&pid);
        if self.live_tasks.remove(&pid) == Some(TaskKind::Process) {
            self.exited_processes.insert(pid);
        }
    }

    /// Handles a stop of the task `pid`, and lets it continue. If `is_killing` says that the helper
    /// is ending the run, the task is killed instead.
    pub fn handle_stop(&mut self, pid: Pid, status: c_int, is_killing: bool) {
        let tracee = Tracee { pid, bypass: self.bypass };
        let signal = libc::WSTOPSIG(status);
        // If this task was starting another, that call has succeeded or failed by now.
        self.pending_tasks.remove(&pid);
        // A new task may stop before its parent reports that it has started it.
        self.register_task(pid);
        if self.hit_limit.is_none() && !is_killing {
            self.hit_limit = self.limit_enforced_at_stop(tracee, status);
        }
        match ptrace_event(status) {
            libc::PTRACE_EVENT_EXIT => tracee.resume(0),
            _ if is_killing => self.bypass.kill(pid.as_raw_pid()),
            // The task stopped because it is about to get a signal, which is passed on.
            0 if signal != SYSCALL_STOP => self.resume(tracee, signal),
            // The task was suspended by a signal such as SIGSTOP.
            libc::PTRACE_EVENT_STOP if signal != libc::SIGTRAP => tracee.listen(),
            libc::PTRACE_EVENT_SECCOMP => match self.handle_syscall(tracee) {
                Ok(()) => self.resume(tracee, 0),
                // Resuming the task would carry out a call that may be forbidden.
                Err(_) => self.bypass.kill(pid.as_raw_pid()),
            },
            libc::PTRACE_EVENT_CLONE | libc::PTRACE_EVENT_FORK | libc::PTRACE_EVENT_VFORK => {
                // The new task may have ended and been reaped already.
                if let Some(child) = tracee.event_message().and_then(Pid::from_raw)
                    && is_tracee(child)
                {
                    self.register_task(child);
                }
                self.resume(tracee, 0);
            }
            _ => self.resume(tracee, 0),
        }
    }

    /// Lets `tracee` continue. If it is starting a task, its next stop shows whether the machine
    /// refused that. This costs nothing when the task starts, as the tracee stops for that anyway.
    fn resume(&self, tracee: Tracee, signal: c_int) {
        let is_watching = self.limit_watch.is_active() && self.hit_limit.is_none();
        if is_watching || self.pending_tasks.contains_key(&tracee.pid) {
            tracee.resume_until_syscall(signal);
        } else {
            tracee.resume(signal);
        }
    }

    /// Returns the limit of the machine that this stop shows to have been enforced, if any.
    fn limit_enforced_at_stop(&mut self, tracee: Tracee, status: c_int) -> Option<MachineLimit> {
        let watch = &self.limit_watch;
        match (ptrace_event(status), libc::WSTOPSIG(status)) {
            (0, SYSCALL_STOP) => watch.after_failed_call(tracee.pid, tracee.syscall_error()?),
            _ if !watch.is_active() => None,
            (0, libc::SIGSEGV) => {
                let (address, stack_pointer) = tracee.fault()?;
                watch.after_fault(tracee.pid, address, stack_pointer)
            }
            (libc::PTRACE_EVENT_EXEC, _) => {
                self.has_started = true;
                None
            }
            (libc::PTRACE_EVENT_EXIT, _) => watch.at_exit(tracee.pid, self.has_started),
            _ => None,
        }
    }

    /// Adds `pid` to the living tasks, unless it is known already.
    fn register_task(&mut self, pid: Pid) {
        // Only the id of a process has a CPU clock. The id of any other thread does not.
        self.live_tasks.entry(pid).or_insert_with(|| {
            if proc::cpu_time(pid).is_some() { TaskKind::Process } else { TaskKind::Thread }
        });
    }

    /// Decides on the system call at which `tracee` is stopped, and cancels the call unless it is
    /// allowed. The tracee stays stopped.
    fn handle_syscall(&mut self, tracee: Tracee) -> io::Result<()> {
        let (call, arguments) = tracee.pending_syscall()?;
        if may_lead_to_sigkill(call, arguments) {
            self.may_have_sent_sigkill = true;
        }
        match self.decide(tracee.pid, classify(call, arguments)) {
            SyscallDecision::Allow => Ok(()),
            SyscallDecision::FakeSuccess => tracee.skip_syscall(0),
            SyscallDecision::Fail(errno) => tracee.skip_syscall(-c_long::from(errno)),
        }
    }

    fn decide(&mut self, caller: Pid, intent: SyscallIntent) -> SyscallDecision {
        match intent {
            SyscallIntent::Harmless => SyscallDecision::Allow,
            SyscallIntent::StartThread => self.decide_on_new_task(caller, TaskKind::Thread),
            SyscallIntent::StartProcess => self.decide_on_new_task(caller, TaskKind::Process),
            SyscallIntent::MapSharedMemory(bytes) => {
                self.mapped_shared_memory = self.mapped_shared_memory.saturating_add(bytes);
                SyscallDecision::Allow
            }
            SyscallIntent::AffectProcess(target) => match Pid::from_raw(target.max(0)) {
                Some(target) if is_tracee(target) => SyscallDecision::Allow,
                Some(target) if self.exited_processes.contains(&target) => {
                    SyscallDecision::Fail(libc::ESRCH)
                }
                _ => self.deny(libc::EPERM, Denial::OtherProcess),
            },
            // Linkers and build scripts mark their output as executable. They need not succeed,
            // because the judge does that for them after the build.
            SyscallIntent::ChangeAttributes if self.is_compiler => SyscallDecision::FakeSuccess,
            SyscallIntent::ChangeAttributes => self.deny(libc::EPERM, Denial::Attributes),
            SyscallIntent::Forbidden { errno, denial: Some(denial) } => self.deny(errno, denial),
            SyscallIntent::Forbidden { errno, denial: None } => SyscallDecision::Fail(errno),
        }
    }

    /// Allows `caller` to start a task, unless that would exceed a limit.
    fn decide_on_new_task(&mut self, caller: Pid, kind: TaskKind) -> SyscallDecision {
        // Zombies count as processes. Those that have been reaped are forgotten here.
        self.exited_processes.retain(|&pid| getpgid(Some(pid)).is_ok());
        let tasks = self.live_tasks.values().chain(self.pending_tasks.values());
        let running_processes = tasks.filter(|kind| **kind == TaskKind::Process).count();
        let process_count = running_processes + self.exited_processes.len();
        let thread_count = self.live_tasks.len() + self.pending_tasks.len();
        if kind == TaskKind::Process && process_count >= self.max_processes {
            return self.deny(libc::EAGAIN, Denial::Process(self.max_processes as u32));
        }
        if thread_count >= self.max_threads {
            return self.deny(libc::EAGAIN, Denial::Thread(self.max_threads as u32));
        }
        self.pending_tasks.insert(caller, kind);
        SyscallDecision::Allow
    }

    /// Records `denial` for the verdict's message, and returns the decision to fail with `errno`.
    fn deny(&mut self, errno: c_int, denial: Denial) -> SyscallDecision {
        self.last_denial = Some(denial);
        SyscallDecision::Fail(errno)
    }
}
