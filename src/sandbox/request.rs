//! What the judge asks the sandbox to run.

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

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
    pub hidden: Vec<OsString>,
    /// How many processes may be alive at once, including the first.
    pub processes: u32,
    /// Whether the program is a compiler. A compiler is sampled less often. And where the sandbox
    /// cannot allow a change of a file's mode or times, the call does nothing and reports success.
    pub is_compiler: bool,
}

impl LaunchSpec {
    /// Returns how many threads the program may have, in all of its processes together.
    #[cfg(confinable)]
    pub(super) fn threads(&self) -> u32 {
        self.processes.saturating_mul(2).max(256)
    }
}

/// The settings of one run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunRequest {
    /// Arguments to append to the command of the `LaunchSpec`.
    pub arguments: Vec<OsString>,
    pub bounds: RunLimits,
    /// Whether stderr goes to the same pipe as stdout.
    pub merge_stderr: bool,
    /// Whether the judge is the reader of stdout. If so, time that the program spends blocked on a
    /// full pipe is the judge's fault, and does not count towards the wall limit.
    pub judge_reads: bool,
}

impl RunRequest {
    pub fn new(bounds: RunLimits) -> Self {
        Self { arguments: Vec::new(), bounds, merge_stderr: false, judge_reads: true }
    }
}

/// The limits at which a run is stopped. Sizes are in bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RunLimits {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub output: u64,
    /// The total size of the files in the scratch folder.
    pub scratch: u64,
}
