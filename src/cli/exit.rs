//! The exit codes, which scripts depend on.

use crate::model::{Error, Verdict};

/// When a command works on several problems, it exits with the highest code of any of them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    Rejected = 1,
    Invalid = 2,
    JudgeFailed = 3,
    Interrupted = 130,
}

impl Exit {
    pub fn rejected_if(is_rejected: bool) -> Self {
        if is_rejected { Self::Rejected } else { Self::Success }
    }

    /// Returns the highest of `exits`, or `Success` if there are none.
    pub fn highest(exits: impl IntoIterator<Item = Self>) -> Self {
        exits.into_iter().max().unwrap_or(Self::Success)
    }
}

impl From<&Error> for Exit {
    fn from(error: &Error) -> Self {
        match error {
            Error::Invalid(_) => Self::Invalid,
            Error::Fault(_) | Error::System(_) => Self::JudgeFailed,
            Error::Cancelled => Self::Interrupted,
        }
    }
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Success,
            Verdict::JudgeError => Self::JudgeFailed,
            _ => Self::Rejected,
        }
    }
}
