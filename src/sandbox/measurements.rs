//! What the sandbox reports about a finished run.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::machine_limits::{LimitKind, MachineLimit};
use super::request::RunLimits;
use crate::model::Usage;
use crate::model::units::MIB;
use crate::model::utf8::{without_split_end, without_split_start};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Measurements {
    pub termination: Termination,
    /// The `errno` with which the kernel refused the executable. Only a request that has
    /// `may_be_malformed` can end in this way.
    pub exec_error: Option<i32>,
    /// Why the sandbox killed the program. It is `None` if the program ended by itself.
    pub stopped_by: Option<StopReason>,
    /// `Output` or `Scratch` if the program wrote too much, even if it then ended by itself.
    pub overflowed: Option<StopReason>,
    /// The last action that the sandbox denied to the program.
    pub denial: Option<Denial>,
    pub cpu: Duration,
    pub wall: Duration,
    /// How much of `wall` the program lost because other work on the machine had the cores.
    pub starved: Duration,
    /// A limit of the machine that the kernel enforced on the program. The limits on CPU time and on
    /// processes are always noticed, and the others only if the request has them watched.
    pub hit_limit: Option<MachineLimit>,
    /// Whether the program was traced. If not, it cannot be watched for the machine's limits.
    pub is_traced: bool,
    /// The start of a jury program's `CRASH_REPORT_FILE`, or nothing if there is no such file.
    pub crash_report: String,
    /// Whether the program left files in its private `/tmp`. Only a new session has an empty one.
    pub left_files_in_tmp: bool,
    /// Whether the program was blocked reading stdin when it reached the wall limit.
    pub awaited_input: bool,
    /// The peak resident memory, in bytes.
    pub memory: u64,
    pub stderr: CapturedStream,
}

impl Measurements {
    /// Returns the result of a run whose `exec` failed, if the content of an executable, such as the
    /// dynamic linker that it names, can cause `errno`.
    pub(super) fn of_malformed_executable(errno: i32) -> Option<Self> {
        /// A shell gives this exit code to a command that cannot be executed.
        const CANNOT_EXECUTE: Termination = Termination::Exited(126);
        let may_be_content = match errno {
            libc::ENOEXEC | libc::ENOENT | libc::EACCES => true,
            libc::ENOTDIR | libc::ELOOP | libc::ENAMETOOLONG => true,
            #[cfg(target_os = "linux")]
            libc::ELIBBAD => true,
            _ => false,
        };
        may_be_content.then(|| Self {
            termination: CANNOT_EXECUTE,
            exec_error: Some(errno),
            ..Self::default()
        })
    }

    /// Returns whether the program ended by itself, with a signal or a nonzero exit code.
    pub fn crashed(&self) -> bool {
        self.termination != Termination::Exited(0) && self.stopped_by.is_none()
    }

    /// Returns whether the program was stopped before it had had the wall time that `limits` grant,
    /// because the machine was so busy that the sandbox gave up waiting.
    pub fn was_starved(&self, limits: &RunLimits) -> bool {
        self.stopped_by == Some(StopReason::Wall)
            && !self.starved.is_zero()
            && self.wall.saturating_sub(self.starved) < limits.wall
    }

    /// Returns which of `suspects` is to blame for this failed run. `watched` is a repeat of the run
    /// that was watched for them. Without one that got as far, any that could be the cause is blamed.
    pub fn limit_to_blame(
        &self,
        watched: Option<&Self>,
        suspects: &[MachineLimit],
        limits: &RunLimits,
    ) -> Option<MachineLimit> {
        if let Some(watched) = watched {
            let timed_out = matches!(watched.stopped_by, Some(StopReason::Cpu | StopReason::Wall));
            if watched.hit_limit.is_some() || !timed_out {
                return watched.hit_limit;
            }
        }
        /// A program that found the disk full may have deleted its files since.
        const NEARLY_FULL: u64 = 16 * MIB;
        // Rust aborts when it notices that a stack has overflowed.
        let may_be_stack_overflow = matches!(
            self.termination,
            Termination::Signalled(libc::SIGSEGV | libc::SIGBUS | libc::SIGABRT)
        );
        let could_be_cause = |limit: &MachineLimit| match limit.kind {
            LimitKind::Stack => limit.value < limits.memory && may_be_stack_overflow,
            LimitKind::DiskSpace => limit.value < NEARLY_FULL,
            _ => true,
        };
        let mut causes = suspects.iter().copied().filter(could_be_cause);
        causes.next().filter(|_| self.crashed() && self.exec_error.is_none())
    }

    /// Returns the figures that go into a result.
    pub fn usage(&self) -> Usage {
        let (exit_code, signal) = match self.termination {
            _ if self.exec_error.is_some() => (None, None),
            Termination::Exited(code) => (Some(code), None),
            Termination::Signalled(signal) => (None, Some(signal)),
        };
        Usage { cpu: self.cpu, wall: self.wall, memory: self.memory, exit_code, signal }
    }
}

/// Why the sandbox stops a program. All but the last are limits that the program has exceeded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StopReason {
    Cpu,
    Wall,
    Memory,
    Output,
    Scratch,
    /// The program exceeded no limit, but the other side of an interactive test had already decided
    /// the verdict, or nobody wanted the rest of a relayed output.
    AlreadyDecided,
}

/// How a process ended: with an exit code, or by a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Termination {
    Exited(i32),
    Signalled(i32),
}

impl Default for Termination {
    fn default() -> Self {
        Self::Exited(0)
    }
}

/// An action that the sandbox does not allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Denial {
    /// Having more than this many processes.
    Process(u32),
    /// Having more than this many threads.
    Thread(u32),
    /// Opening a socket.
    Socket,
    /// Signalling, tracing or changing a process that is not the program's own.
    OtherProcess,
    /// Creating shared memory, a queue or a semaphore that can outlive its process.
    SharedObject,
    /// Changing a file's mode or times.
    Attributes,
    /// Making the system call with this number.
    SystemCall(i64),
}

/// The first and the last 4 KiB of a stream, which overlap if it is short, and its first MiB.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CapturedStream {
    pub head: Vec<u8>,
    pub tail: Vec<u8>,
    /// The length of the whole stream, in bytes.
    pub length: u64,
    /// A much longer start of the stream than `head`, and how many bytes came after it.
    pub start: Vec<u8>,
    pub length_after_start: u64,
}

impl CapturedStream {
    const KEPT: usize = 4096;
    const KEPT_IN_START: usize = 1 << 20;

    /// Returns all that was kept, in order, with a line in place of any part that was not.
    pub fn text(&self) -> Vec<u8> {
        if let Some(overlap) = (self.tail.len() as u64).checked_sub(self.length_after_start) {
            return [&self.start, &self.tail[overlap as usize..]].concat();
        }
        let (start, tail) = (without_split_end(&self.start), without_split_start(&self.tail));
        let lost =
            self.length_after_start + (self.start.len() - start.len()) as u64 - tail.len() as u64;
        [start, format!("\n[ojudge left out {lost} bytes here]\n").as_bytes(), tail].concat()
    }

    /// Replaces each of the kept parts by what `change` makes of them.
    pub fn edit(&mut self, change: impl Fn(&[u8]) -> Vec<u8>) {
        if self.length_after_start <= self.tail.len() as u64 {
            // After the change, it would not be known where in the tail the start ends.
            self.start = self.text();
            self.length_after_start = 0;
        }
        let gap = self.length_after_start.saturating_sub(self.tail.len() as u64);
        let before_tail = self.length - self.tail.len() as u64;
        self.start = change(&self.start);
        self.head = change(&self.head);
        self.tail = change(&self.tail);
        self.length = before_tail + self.tail.len() as u64;
        if gap > 0 {
            self.length_after_start = gap + self.tail.len() as u64;
        }
    }

    /// Appends `bytes` to the stream.
    pub fn push(&mut self, bytes: &[u8]) {
        self.length += bytes.len() as u64;
        let for_start = bytes.len().min(Self::KEPT_IN_START.saturating_sub(self.start.len()));
        self.start.extend_from_slice(&bytes[..for_start]);
        self.length_after_start += (bytes.len() - for_start) as u64;
        let room_in_head = Self::KEPT - self.head.len();
        self.head.extend_from_slice(&bytes[..bytes.len().min(room_in_head)]);
        self.tail.extend_from_slice(&bytes[bytes.len().saturating_sub(Self::KEPT)..]);
        self.tail.drain(..self.tail.len().saturating_sub(Self::KEPT));
    }
}
