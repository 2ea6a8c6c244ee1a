//! What came of a run. It is stored as JSON, so a later release must still read it.

use serde::{Deserialize, Serialize};

use super::task::Bytes;

#[derive(Clone, Serialize, Deserialize)]
pub struct RunReport {
    pub status: RunStatus,
    /// Why the run failed. It is empty if the status says enough.
    pub message: String,
    pub compile_output: String,
    pub stdout: Bytes,
    pub stderr: Bytes,
    /// It is `None` if the program was never started.
    pub usage: Option<RunUsage>,
}

/// A fault of the machine is not among these, because it is an error and is tried again.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunStatus {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    Crashed,
    CompileError,
    /// The compiler succeeded, but made nothing that can be executed.
    NotExecutable,
}

/// The times and the memory are averages over the repetitions. The rest is from the last one.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct RunUsage {
    pub cpu_ms: u64,
    pub wall_ms: u64,
    pub memory_bytes: u64,
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
}

impl RunReport {
    /// Returns the report on a program that could not be started.
    pub(super) fn without_a_run(status: RunStatus, compile_output: String) -> Self {
        Self {
            status,
            message: String::new(),
            compile_output,
            stdout: Bytes::default(),
            stderr: Bytes::default(),
            usage: None,
        }
    }
}
