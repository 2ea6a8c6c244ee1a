//! Follows every thread and process of a run, and answers the calls that the filter passes on.

use std::collections::{HashMap, HashSet};

use libc::{c_int, c_long};
use rustix::process::{Pid, getpgid};

use super::Pass;
use super::policy::{Wish, classify, may_kill};
use super::ptrace::Tracee;
use crate::sandbox::helper::proc;
use crate::sandbox::{Denial, LaunchSpec};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Thread,
    Process,
}

pub struct Tracer {
    pass: Pass,
    most_processes: usize,
    most_threads: usize,
    is_compiler: bool,
    living: HashMap<Pid, Kind>,
    /// By who asked: starts that were allowed, and have not shown yet.
    promised: HashMap<Pid, Kind>,
    /// Processes that have ended, and may hold their ids until their parents wait for them.
    ended: HashSet<Pid>,
    /// Counted in full once it is mapped, because it can stay in use without being resident.
    pub shared_memory: u64,
    pub refusal: Option<Denial>,
    may_have_killed: bool,
    /// The kernel's limit that the program began with, in seconds.
    cpu_backstop: Option<u64>,
}

/// A stop or an end that is waiting for us.
pub struct Event {
    pub pid: Pid,
    /// It has ended by SIGKILL.
    pub is_kill: bool,
}

/// Looks for a change of state without consuming it. `Err` means that there is nobody to wait for.
fn peek(kind: libc::idtype_t, id: libc::id_t) -> Result<Option<Event>, ()> {
    let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT | libc::__WALL;
    // SAFETY: `siginfo_t` is plain integers; the call writes only to it, and sets the fields that
    // are read, or leaves them zero.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        if libc::waitid(kind, id, &mut info, options) == 0 {
            let is_kill = info.si_code == libc::CLD_KILLED && info.si_status() == libc::SIGKILL;
            Ok(Pid::from_raw(info.si_pid()).map(|pid| Event { pid, is_kill }))
        } else {
            Err(())
        }
    }
}

/// The id of a tracee cannot be reused until we have waited for it, so this stays true until then.
fn is_tracee(pid: Pid) -> bool {
    peek(libc::P_PID, pid.as_raw_pid() as libc::id_t).is_ok()
}

impl Tracer {
    pub(super) fn new(pass: Pass, launch: &LaunchSpec) -> Self {
        Self {
            pass,
            most_processes: launch.processes as usize,
            most_threads: launch.threads() as usize,
            is_compiler: launch.is_compiler,
            living: HashMap::new(),
            promised: HashMap::new(),
            ended: HashSet::new(),
            shared_memory: 0,
            refusal: None,
            may_have_killed: false,
            cpu_backstop: None,
        }
    }

    pub fn begin(&mut self, program: Pid, cpu_backstop: Option<u64>) {
        self.cpu_backstop = cpu_backstop;
        self.living = [(program, Kind::Process)].into();
        self.promised.clear();
        self.ended.clear();
        (self.shared_memory, self.refusal, self.may_have_killed) = (0, None, false);
    }

    /// Who has stopped or ended and is waiting for us. `Err` means that nobody is left.
    pub fn next_event(&self) -> Result<Option<Event>, ()> {
        peek(libc::P_ALL, 0)
    }

    /// Whether the program may have brought the SIGKILL of `pid`, which is not yet reaped, on
    /// itself. The kernel sends one at a CPU limit, which a program is free to lower.
    pub fn may_have_caused_kill(&self, pid: Pid) -> bool {
        self.may_have_killed || proc::cpu_limit(pid) != self.cpu_backstop
    }

    pub fn processes(&self) -> Vec<Pid> {
        self.living
            .iter()
            .filter(|(_, kind)| **kind == Kind::Process)
            .map(|(pid, _)| *pid)
            .collect()
    }

    pub fn kill_all(&self) {
        self.processes()
            .into_iter()
            .filter(|&pid| is_tracee(pid))
            .for_each(|pid| self.pass.kill(pid.as_raw_pid()));
    }

    /// The exit status, if this is the stop of a process that has run its last instruction, in
    /// every thread, and still has its memory.
    pub fn last_stop(&self, pid: Pid, status: c_int) -> Option<c_int> {
        let is_last = status >> 16 == libc::PTRACE_EVENT_EXIT
            && self.living.get(&pid) == Some(&Kind::Process)
            && (self.is_alone()
                || proc::current_call(pid).is_some_and(|(call, _)| call == libc::SYS_exit_group));
        is_last.then(|| Tracee { pid, pass: self.pass }.event_message()).flatten()
    }

    /// Whether the run is down to one thread.
    pub fn is_alone(&self) -> bool {
        self.living.len() == 1 && self.promised.is_empty()
    }

    pub fn note_end(&mut self, pid: Pid) {
        self.promised.remove(&pid);
        if self.living.remove(&pid) == Some(Kind::Process) {
            self.ended.insert(pid);
        }
    }

    /// Deals with a stop, and lets the tracee go on unless the run is `ending`.
    pub fn note_stop(&mut self, pid: Pid, status: c_int, ending: bool) {
        let tracee = Tracee { pid, pass: self.pass };
        let (signal, event) = (libc::WSTOPSIG(status), status >> 16);
        self.promised.remove(&pid);
        self.meet(pid);
        match event {
            libc::PTRACE_EVENT_EXIT => tracee.resume(0),
            _ if ending => self.pass.kill(pid.as_raw_pid()),
            0 => tracee.resume(signal),
            libc::PTRACE_EVENT_STOP if signal != libc::SIGTRAP => tracee.listen(),
            libc::PTRACE_EVENT_SECCOMP => {
                let answered = tracee.system_call().and_then(|(call, arguments)| {
                    self.may_have_killed |= may_kill(call, arguments);
                    match self.answer(pid, classify(call, arguments)) {
                        Some(result) => tracee.skip_call(result),
                        None => Ok(()),
                    }
                });
                // Resuming would carry out the call, so one that could not be refused is fatal.
                answered.map_or_else(|_| self.pass.kill(pid.as_raw_pid()), |()| tracee.resume(0));
            }
            libc::PTRACE_EVENT_CLONE | libc::PTRACE_EVENT_FORK | libc::PTRACE_EVENT_VFORK => {
                tracee
                    .event_message()
                    .and_then(Pid::from_raw)
                    .filter(|&child| is_tracee(child))
                    .into_iter()
                    .for_each(|child| self.meet(child));
                tracee.resume(0);
            }
            _ => tracee.resume(0),
        }
    }

    fn meet(&mut self, pid: Pid) {
        // Only the leader of a process has a CPU clock under its id.
        self.living.entry(pid).or_insert_with(|| {
            if proc::own_cpu(pid).is_some() { Kind::Process } else { Kind::Thread }
        });
    }

    /// What the call returns in place of being carried out, or `None` to let it through.
    fn answer(&mut self, asker: Pid, wish: Wish) -> Option<c_long> {
        let (errno, refusal) = match wish {
            Wish::Harmless => return None,
            Wish::Thread | Wish::Process => {
                let kind = if matches!(wish, Wish::Thread) { Kind::Thread } else { Kind::Process };
                let Some(refusal) = self.objection_to(kind) else {
                    self.promised.insert(asker, kind);
                    return None;
                };
                (libc::EAGAIN, Some(refusal))
            }
            Wish::SharedMemory(bytes) => {
                self.shared_memory = self.shared_memory.saturating_add(bytes);
                return None;
            }
            Wish::Reach(target) => match Pid::from_raw(target.max(0)) {
                Some(target) if is_tracee(target) => return None,
                Some(target) if self.ended.contains(&target) => (libc::ESRCH, None),
                _ => (libc::EPERM, Some(Denial::OtherProcess)),
            },
            // Linkers and build scripts mark their output executable, which we do for them later.
            Wish::Attributes if self.is_compiler => return Some(0),
            Wish::Attributes => (libc::EPERM, Some(Denial::Attributes)),
            Wish::Forbidden(errno, refusal) => (errno, refusal),
        };
        self.refusal = refusal.or(self.refusal);
        Some(-c_long::from(errno))
    }

    fn objection_to(&mut self, kind: Kind) -> Option<Denial> {
        self.ended.retain(|&pid| getpgid(Some(pid)).is_ok());
        let all = || self.living.values().chain(self.promised.values());
        let processes = all().filter(|kind| **kind == Kind::Process).count() + self.ended.len();
        if kind == Kind::Process && processes >= self.most_processes {
            Some(Denial::Process(self.most_processes as u32))
        } else {
            (all().count() >= self.most_threads).then_some(Denial::Thread(self.most_threads as u32))
        }
    }
}
