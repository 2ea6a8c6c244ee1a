//! What the other threads tell the main thread.

use crate::model::{Result, SubmissionResult, TestResult};
use crate::workflow::watch::Change;

/// Each `run` is the number of a run. Messages of a run that has been cancelled are ignored.
pub enum Message {
    Changed(Change),
    /// The submission has compiled, and its tests are starting.
    Built {
        run: u64,
    },
    TestFailed {
        run: u64,
        test: Box<TestResult>,
    },
    Finished {
        run: u64,
        result: Box<Result<SubmissionResult>>,
    },
    /// The user has ended the command.
    Stop,
}
