//! What the judge asks the sandbox to run.

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::machine_limits::MachineLimit;

/// The file in the scratch folder in which a jury program's runtime reports an uncaught exception.
pub const CRASH_REPORT_FILE: &str = ".ojudge-crash";

/// How to start a program. It is the same for every run in a session.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LaunchSpec {
    /// The absolute path of the executable, followed by its arguments.
    pub command: Vec<OsString>,
    /// All environment variables except `HOME` and `TMPDIR`, which are set to the scratch folder.
    pub environment: Vec<(OsString, OsString)>,
    /// Files and folders that the program may read, in addition to the system's programs and
    /// libraries.
    pub readable: Vec<OsString>,
    /// Folders that the program may not read, even if they are inside a readable folder.
    pub unreadable: Vec<OsString>,
    /// Folders in which the program may open any folder, which gives it no file's content. A compiler
    /// stops if it cannot open a folder that has the name of a header, such as `queue`.
    pub listable: Vec<OsString>,
    /// How many processes may be alive at once, including the first.
    pub processes: u32,
    /// Whether the program is a compiler. A compiler is sampled less often. And where the sandbox
    /// cannot allow a change of a file's mode or times, the call does nothing and reports success.
    pub is_compiler: bool,
    /// Whether the program is the problem's own. It then gets a private `/tmp` if the level can
    /// provide one, and its `CRASH_REPORT_FILE` is read after each run.
    pub is_jury: bool,
}

impl LaunchSpec {
    /// Returns how many threads the program may have, in all of its processes together.
    #[cfg(confinable)]
    pub(super) fn threads(&self) -> u32 {
        self.processes.saturating_mul(2).max(super::machine_limits::USUAL_MAX_THREADS)
    }
}

/// The settings of one run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunRequest {
    /// Arguments to append to the command of the `LaunchSpec`.
    pub arguments: Vec<OsString>,
    pub limits: RunLimits,
    /// Whether stderr goes to the same pipe as stdout.
    pub merge_stderr: bool,
    /// A limit on the stack in bytes. Without one, the stack may use the whole memory limit.
    pub stack_limit: Option<u64>,
    /// Whether the judge is the reader of stdout. If so, time that the program spends blocked on a
    /// full pipe is the judge's fault, and does not count towards the wall limit.
    pub judge_reads: bool,
    /// Whether the judge reads stderr too, and may write stdin while the program runs. Time that the
    /// program spends waiting for either does not count towards the wall limit.
    pub is_relayed: bool,
    /// The machine's limits to watch for. If there are any, the program is stopped at each of its
    /// system calls, which makes it slower.
    pub watched_limits: Vec<MachineLimit>,
    /// Whether a contestant decides what is in the executable. If the kernel refuses that content,
    /// the run then has an `exec_error`, and is no failure of the sandbox.
    pub may_be_malformed: bool,
}

impl RunRequest {
    pub fn new(limits: RunLimits) -> Self {
        Self {
            arguments: Vec::new(),
            limits,
            merge_stderr: false,
            stack_limit: None,
            judge_reads: true,
            is_relayed: false,
            watched_limits: Vec::new(),
            may_be_malformed: false,
        }
    }
}

/// The limits at which a run is stopped. Sizes are in bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RunLimits {
    pub cpu: Duration,
    /// Time that other work on the machine keeps the program from running does not count.
    pub wall: Duration,
    pub memory: u64,
    pub output: u64,
    /// The total size of the files in the scratch folder.
    pub scratch: u64,
}
