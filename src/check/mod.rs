//! Compares an output with an answer as the bytes arrive, and explains a difference.

mod compare;
mod explain;
mod float;
mod stream;
mod unordered;
mod window;

use std::fmt::{self, Display};
use std::io::{self, BufReader, Read};

use crate::model::{CheckResult, Data, Verdict};
use crate::reference::coverage::checker::{self as coverage, Finding};
use compare::Difference;
pub use float::Tolerance;
use stream::Stream;
pub use window::{head_excerpt, tail_excerpt};

/// A built-in checker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Tokens {
        ignore_case: bool,
    },
    Lines {
        ignore_case: bool,
    },
    Exact,
    UnorderedLines {
        ignore_case: bool,
    },
    Float {
        tolerance: Tolerance,
        ignore_case: bool,
    },
    /// By tokens, with the very same blanks around them.
    Spaced {
        tolerance: Option<Tolerance>,
        ignore_case: bool,
    },
    QueensCoverage,
}

impl Default for Comparison {
    fn default() -> Self {
        Self::Tokens { ignore_case: false }
    }
}

/// What a comparison found. A difference is only put into words once the output is complete.
pub enum Compared {
    Decided(CheckResult),
    Differs(Comparison, Difference),
}

impl Comparison {
    /// Reads `output` no further than it must.
    pub fn compare(
        self,
        input: &Data,
        output: &mut dyn Read,
        answer: &Data,
    ) -> io::Result<Compared> {
        let mut answer = answer.open()?;
        let (output, answer) = (&mut Stream::new(output), &mut Stream::new(&mut answer));
        let difference = match self {
            Self::Tokens { ignore_case } => compare::tokens::<false>(output, answer, ignore_case)?,
            Self::Lines { ignore_case } => compare::tokens::<true>(output, answer, ignore_case)?,
            Self::Exact => compare::bytes(output, answer)?,
            Self::Float { tolerance, ignore_case } => {
                float::compare::<false>(output, answer, Some(tolerance), ignore_case)?
            }
            Self::Spaced { tolerance, ignore_case } => {
                float::compare::<true>(output, answer, tolerance, ignore_case)?
            }
            Self::UnorderedLines { ignore_case } => {
                return unordered::check(output, answer, ignore_case).map(Compared::Decided);
            }
            Self::QueensCoverage => {
                let finding = coverage::check(&mut BufReader::new(input.open()?), output, answer)?;
                return Ok(Compared::Decided(finding.into()));
            }
        };
        Ok(match difference {
            None => Compared::Decided(CheckResult::accepted()),
            Some(difference) => Compared::Differs(self, difference),
        })
    }

    /// Whether an output that is a copy of the answer always passes.
    pub fn accepts_any_copy(self) -> bool {
        self != Self::QueensCoverage
    }

    pub fn check(self, input: &Data, output: &Data, answer: &Data) -> io::Result<CheckResult> {
        self.compare(input, &mut output.open()?, answer)?.explain(output, answer)
    }
}

impl Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (kind, ignore_case) = match *self {
            Self::Tokens { ignore_case } => ("tokens".into(), ignore_case),
            Self::Lines { ignore_case } => ("lines".into(), ignore_case),
            Self::Exact => ("exact".into(), false),
            Self::UnorderedLines { ignore_case } => ("unordered-lines".into(), ignore_case),
            Self::Float { tolerance, ignore_case } => (format!("float, {tolerance}"), ignore_case),
            Self::Spaced { tolerance, ignore_case } => {
                let tolerance = tolerance.map(|tolerance| format!(", {tolerance}"));
                (format!("tokens and blanks{}", tolerance.unwrap_or_default()), ignore_case)
            }
            Self::QueensCoverage => ("builtin:queens-coverage".into(), false),
        };
        write!(out, "{kind}{}", if ignore_case { ", ignoring case" } else { "" })
    }
}

impl Compared {
    pub fn explain(self, output: &Data, answer: &Data) -> io::Result<CheckResult> {
        match self {
            Self::Decided(checked) => Ok(checked),
            Self::Differs(comparison, difference) => {
                explain::explain(comparison, difference, output, answer)
            }
        }
    }
}

impl From<Finding> for CheckResult {
    fn from(finding: Finding) -> Self {
        match finding {
            Finding::Optimal => Self::accepted(),
            Finding::Wrong { reason, picture } => {
                Self { details: picture, ..Self::new(Verdict::WrongAnswer, reason) }
            }
            Finding::JuryWrong(reason) => Self::new(Verdict::JudgeError, reason),
        }
    }
}

#[cfg(test)]
mod tests;
