//! Judge0's statuses, and which one a judging has.

use serde_json::{Value, json};

use crate::queue::Outcome;
use crate::queue::judgings::State;
use crate::queue::runs::{RunReport, RunStatus};

/// The description of each status, starting with the one whose id is 1.
const DESCRIPTIONS: [&str; 14] = [
    "In Queue",
    "Processing",
    "Accepted",
    "Wrong Answer",
    "Time Limit Exceeded",
    "Compilation Error",
    "Runtime Error (SIGSEGV)",
    "Runtime Error (SIGXFSZ)",
    "Runtime Error (SIGFPE)",
    "Runtime Error (SIGABRT)",
    "Runtime Error (NZEC)",
    "Runtime Error (Other)",
    "Internal Error",
    "Exec Format Error",
];

#[derive(Clone, Copy, PartialEq)]
pub struct Status(pub i64);

impl Status {
    pub const IN_QUEUE: Self = Self(1);
    pub const PROCESSING: Self = Self(2);
    const ACCEPTED: Self = Self(3);
    const WRONG_ANSWER: Self = Self(4);
    const TIME_LIMIT: Self = Self(5);
    const COMPILATION_ERROR: Self = Self(6);
    const SIGSEGV: Self = Self(7);
    const SIGXFSZ: Self = Self(8);
    const SIGFPE: Self = Self(9);
    const SIGABRT: Self = Self(10);
    const NONZERO_EXIT_CODE: Self = Self(11);
    const OTHER_SIGNAL: Self = Self(12);
    const INTERNAL_ERROR: Self = Self(13);
    const EXEC_FORMAT_ERROR: Self = Self(14);

    pub fn all() -> impl Iterator<Item = Self> {
        (1..=DESCRIPTIONS.len() as i64).map(Self)
    }

    pub fn of(state: State, outcome: Option<&Outcome>) -> Self {
        match (state, outcome) {
            (State::Queued, _) => Self::IN_QUEUE,
            (State::Running, _) => Self::PROCESSING,
            (_, Some(Outcome::Run(report))) => Self::of_report(report),
            _ => Self::INTERNAL_ERROR,
        }
    }

    fn of_report(report: &RunReport) -> Self {
        match report.status {
            RunStatus::Accepted => Self::ACCEPTED,
            RunStatus::WrongAnswer => Self::WRONG_ANSWER,
            RunStatus::TimeLimit => Self::TIME_LIMIT,
            RunStatus::CompileError => Self::COMPILATION_ERROR,
            RunStatus::NotExecutable => Self::EXEC_FORMAT_ERROR,
            RunStatus::MemoryLimit | RunStatus::OutputLimit | RunStatus::Crashed => {
                match termination(report).1 {
                    None => Self::NONZERO_EXIT_CODE,
                    Some(libc::SIGSEGV) => Self::SIGSEGV,
                    Some(libc::SIGXFSZ) => Self::SIGXFSZ,
                    Some(libc::SIGFPE) => Self::SIGFPE,
                    Some(libc::SIGABRT) => Self::SIGABRT,
                    Some(_) => Self::OTHER_SIGNAL,
                }
            }
        }
    }

    pub fn is_final(self) -> bool {
        self != Self::IN_QUEUE && self != Self::PROCESSING
    }

    pub fn description(self) -> &'static str {
        let known = Self::all().zip(DESCRIPTIONS).find(|(status, _)| *status == self);
        known.map_or("Unknown", |(_, description)| description)
    }

    pub fn to_json(self) -> Value {
        json!({"id": self.0, "description": self.description()})
    }
}

/// Returns the exit code and the signal to report. Judge0 has no status for memory or output, so
/// its clients recognise those limits by the way in which its sandbox ends the program.
pub fn termination(report: &RunReport) -> (Option<i32>, Option<i32>) {
    match (report.status, report.usage) {
        (_, None) => (None, None),
        (RunStatus::MemoryLimit, _) => (Some(128 + libc::SIGKILL), None),
        (RunStatus::OutputLimit, _) => (Some(0), Some(libc::SIGXFSZ)),
        (_, Some(usage)) => (Some(usage.exit_code.unwrap_or(0)), usage.signal),
    }
}
