//! Asks the kernel which children and tracees have stopped or ended. Nothing here blocks.

use std::time::Duration;

use rustix::process::Pid;

use crate::model::units::KIB;
use crate::sandbox::Termination;

/// The error for a wait that matches no child or tracee, living or dead.
pub struct NoChildren;

/// What `wait4` reports about a process or thread that has stopped or ended.
pub struct WaitReport {
    pub pid: Pid,
    /// The raw status, which functions such as `libc::WIFSTOPPED` decode.
    pub status: i32,
    usage: libc::rusage,
}

impl WaitReport {
    /// Returns how the process ended. The report must not be that of a stop.
    pub fn termination(&self) -> Termination {
        if libc::WIFEXITED(self.status) {
            Termination::Exited(libc::WEXITSTATUS(self.status))
        } else {
            Termination::Signalled(libc::WTERMSIG(self.status))
        }
    }

    /// Returns the CPU time of the process and of all the children that it reaped.
    pub fn cpu_time(&self) -> Duration {
        to_duration(self.usage.ru_utime) + to_duration(self.usage.ru_stime)
    }

    /// Returns the peak resident memory, in bytes.
    pub fn peak_memory(&self) -> u64 {
        let unit = if cfg!(target_os = "macos") { 1 } else { KIB };
        self.usage.ru_maxrss as u64 * unit
    }
}

fn to_duration(time: libc::timeval) -> Duration {
    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
}

/// Reaps one child that has ended, if there is one.
pub fn reap_any_child() -> Result<Option<WaitReport>, NoChildren> {
    try_wait(-1, 0)
}

/// Consumes the pending stop or exit of the tracee `pid`, which may be a thread.
#[cfg(confinable)]
pub fn consume_event(pid: Pid) -> Result<Option<WaitReport>, NoChildren> {
    try_wait(pid.as_raw_pid(), libc::__WALL)
}

fn try_wait(target: i32, options: i32) -> Result<Option<WaitReport>, NoChildren> {
    let mut status = 0;
    // SAFETY: `rusage` holds only integers, so all zeros is a valid value.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: The call writes only to the two local variables.
    match unsafe { libc::wait4(target, &mut status, options | libc::WNOHANG, &mut usage) } {
        -1 => Err(NoChildren),
        pid => Ok(Pid::from_raw(pid).map(|pid| WaitReport { pid, status, usage })),
    }
}

/// A stop or an exit of a tracee, which the helper has not consumed yet.
#[cfg(confinable)]
pub struct PendingEvent {
    pub pid: Pid,
    /// Whether the tracee was ended by SIGKILL.
    pub is_sigkill: bool,
}

/// Returns the next stop or exit of any tracee, without consuming it.
#[cfg(confinable)]
pub fn peek_next_event() -> Result<Option<PendingEvent>, NoChildren> {
    peek(libc::P_ALL, 0)
}

/// Returns whether the helper traces `pid`. The id of a tracee cannot be reused until the helper
/// has reaped it, so a positive answer stays true until then.
#[cfg(confinable)]
pub fn is_tracee(pid: Pid) -> bool {
    peek(libc::P_PID, pid.as_raw_pid() as libc::id_t).is_ok()
}

#[cfg(confinable)]
fn peek(id_type: libc::idtype_t, id: libc::id_t) -> Result<Option<PendingEvent>, NoChildren> {
    let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT | libc::__WALL;
    // SAFETY: `siginfo_t` holds only integers, so all zeros is a valid value. The call writes only
    // to `info`. If no event is pending, the fields that are read below stay zero.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        if libc::waitid(id_type, id, &mut info, options) != 0 {
            return Err(NoChildren);
        }
        let is_sigkill = info.si_code == libc::CLD_KILLED && info.si_status() == libc::SIGKILL;
        Ok(Pid::from_raw(info.si_pid()).map(|pid| PendingEvent { pid, is_sigkill }))
    }
}
