//! The verdicts.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    Accepted,
    Partial,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    JudgeError,
    Skipped,
}

impl Verdict {
    /// Each verdict with its code and its meaning, in the order of the variants.
    const NAMES: [(Self, &str, &str); 10] = [
        (Self::Accepted, "AC", "accepted"),
        (Self::Partial, "PA", "partly accepted"),
        (Self::WrongAnswer, "WA", "wrong answer"),
        (Self::TimeLimit, "TLE", "time limit exceeded"),
        (Self::MemoryLimit, "MLE", "memory limit exceeded"),
        (Self::OutputLimit, "OLE", "output limit exceeded"),
        (Self::RuntimeError, "RTE", "run-time error"),
        (Self::CompileError, "CE", "compile error"),
        (Self::JudgeError, "JE", "judge error"),
        (Self::Skipped, "SKIP", "skipped"),
    ];

    pub fn code(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    /// Returns the code of every verdict.
    #[cfg(feature = "server")]
    pub fn codes() -> impl Iterator<Item = &'static str> {
        Self::NAMES.into_iter().map(|(_, code, _)| code)
    }

    pub fn meaning(self) -> &'static str {
        Self::NAMES[self as usize].2
    }

    /// Returns whether the verdict says something about the submission. `SKIP` and `JE` do not,
    /// so a test that got one of them still has to be judged.
    pub fn is_final(self) -> bool {
        !matches!(self, Self::Skipped | Self::JudgeError)
    }

    /// Returns whether a test with this verdict was tried and was not accepted.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Skipped)
    }
}

impl Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.code())
    }
}

impl FromStr for Verdict {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let known = Self::NAMES.iter().find(|(_, code, _)| code.eq_ignore_ascii_case(text));
        known.map(|(verdict, ..)| *verdict).ok_or_else(|| {
            format!("`{text}` is not a verdict; use AC, PA, WA, TLE, MLE, OLE, RTE or CE")
        })
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

impl<'de> Deserialize<'de> for Verdict {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
