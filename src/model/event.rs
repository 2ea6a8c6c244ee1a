//! What a job reports while it works, for a progress bar or for a live view of the results.

use std::sync::Arc;

use serde::Serialize;

use super::{Diagnostic, TestResult, Verdict};

/// The receiver of a job's events. It is called from the job's worker threads, so it should
/// return quickly.
pub type EventSink = Arc<dyn Fn(Event) + Send + Sync>;

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// The job has begun work whose length is not known.
    ActivityStarted { activity: Activity },
    /// The job has begun work that consists of `steps` steps.
    StageStarted { stage: Stage, steps: usize },
    /// One step of the current stage is done.
    StepFinished,
    /// A submission has compiled, and is about to run on `tests` tests.
    JudgingStarted { submission: String, tests: usize },
    /// A test has its final result. The tests of one submission are reported in their declared
    /// order, each exactly once, however many of them run in parallel.
    TestFinished { submission: String, index: usize, result: Box<TestResult> },
    /// A submission has its verdict. This is the last event about it.
    JudgingFinished { submission: String, verdict: Verdict },
    /// The user should know this, although nothing is wrong.
    Note { message: String },
    /// Something is probably wrong, but the job goes on.
    Warning { diagnostic: Diagnostic },
}

impl Event {
    pub fn note(message: impl Into<String>) -> Self {
        Self::Note { message: message.into() }
    }

    pub fn warning(diagnostic: Diagnostic) -> Self {
        Self::Warning { diagnostic }
    }
}

/// Work whose length is not known in advance.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Activity {
    Compiling {
        file: String,
    },
    /// Work that is done once for a language, such as precompiling a header.
    Precompiling {
        what: String,
    },
    ReadingSubmissions,
    Searching {
        seed: u64,
    },
    Hardening {
        seed: u64,
    },
    Shrinking {
        input_bytes: u64,
    },
}

/// Work that consists of a known number of steps. Each `problem` is the id of a problem.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Stage {
    GeneratingInputs {
        problem: String,
    },
    ValidatingInputs {
        problem: String,
    },
    RunningReference {
        problem: String,
    },
    DerivingTimeLimit {
        problem: String,
    },
    JudgingSolutions {
        problem: String,
    },
    /// Each step is one of several problems that are generated or verified side by side.
    WorkingOnProblems,
    Grading,
    ShrinkingFailures,
    TryingLanguages,
}
