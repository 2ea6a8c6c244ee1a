//! Lists the built-in checkers, and runs the one that a problem has chosen.

use std::fmt::{self, Display};
use std::io::{self, BufReader, Read};

use super::difference::Difference;
use super::explain::{ExplanationStyle, explain};
use super::lenient::LenientChecker;
use super::stream::OffsetReader;
use super::tolerance::Tolerance;
use super::{float, tokens, unordered};
use crate::model::{Data, Judgement, Verdict};
use crate::reference::coverage::checker::{self as coverage, CoverageVerdict};

/// A built-in checker.
///
/// It is serialised into the digest of a problem. Renaming a variant or a field, here or in
/// `Tolerance`, therefore makes `grade` judge again what it has stored.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub enum Comparison {
    /// The tokens must be the same. The whitespace around them does not matter.
    Tokens { ignore_case: bool },
    /// Each line must have the same tokens. Blank lines at the end do not matter.
    Lines { ignore_case: bool },
    /// The bytes must be the same.
    Exact,
    /// Like `Lines`, but the lines may come in any order.
    UnorderedLines { ignore_case: bool },
    /// Like `Tokens`, but numbers may differ within a tolerance.
    Float { tolerance: Tolerance, ignore_case: bool },
    /// Like `Tokens` or `Float`, but the whitespace around the tokens must be identical too.
    Spaced { tolerance: Option<Tolerance>, ignore_case: bool },
    /// The checker of the bundled problem `queens-coverage`, which accepts any optimal placement.
    QueensCoverage,
    /// `contains`, `numbers` or `regex`, under which the output may have text of its own.
    Lenient(LenientChecker),
}

impl Default for Comparison {
    fn default() -> Self {
        Self::Tokens { ignore_case: false }
    }
}

impl Comparison {
    /// Compares an output that may still be arriving with the answer. Reading stops as soon as the
    /// result is certain, so the rest of `output` may be left unread.
    pub fn compare(
        self,
        input: &Data,
        output: &mut dyn Read,
        answer: &Data,
    ) -> io::Result<ComparisonOutcome> {
        let answer_data = answer;
        let mut answer = answer.open()?;
        let answer = &mut OffsetReader::new(&mut answer);
        let output = &mut OffsetReader::new(output);
        let difference = match self {
            Self::Tokens { ignore_case } => tokens::compare::<false>(output, answer, ignore_case)?,
            Self::Lines { ignore_case } => tokens::compare::<true>(output, answer, ignore_case)?,
            Self::Exact => tokens::compare_bytes(output, answer)?,
            Self::Float { tolerance, ignore_case } => {
                float::compare::<false>(output, answer, Some(tolerance), ignore_case)?
            }
            Self::Spaced { tolerance, ignore_case } => {
                float::compare::<true>(output, answer, tolerance, ignore_case)?
            }
            Self::UnorderedLines { ignore_case } => {
                return Ok(match unordered::compare(output, answer_data, ignore_case)? {
                    Some(result) => ComparisonOutcome::Decided(result),
                    None => ComparisonOutcome::HasOtherLines { ignore_case },
                });
            }
            Self::Lenient(checker) => return Ok(ComparisonOutcome::NeedsWholeOutput(checker)),
            Self::QueensCoverage => {
                let verdict = coverage::check(&mut BufReader::new(input.open()?), output, answer)?;
                return Ok(ComparisonOutcome::Decided(coverage_result(verdict)));
            }
        };
        Ok(match difference {
            None => ComparisonOutcome::Decided(Judgement::accepted()),
            Some(difference) => {
                ComparisonOutcome::Differs(difference, self.explanation_style(difference))
            }
        })
    }

    /// Compares a complete output with the answer, and explains any difference.
    pub fn check(self, input: &Data, output: &Data, answer: &Data) -> io::Result<Judgement> {
        self.compare(input, &mut output.open()?, answer)?.explain(output, answer)
    }

    /// Returns whether an output that is a copy of the answer always passes.
    pub fn accepts_any_copy(self) -> bool {
        self != Self::QueensCoverage && !self.is_lenient()
    }

    /// Returns whether one output can pass tests whose answers are quite different, as it can under
    /// `contains`, `numbers` and `regex`.
    pub fn is_lenient(self) -> bool {
        self.lenient().is_some()
    }

    pub fn lenient(self) -> Option<LenientChecker> {
        if let Self::Lenient(checker) = self { Some(checker) } else { None }
    }

    /// Chooses how to describe a difference that this checker has found.
    fn explanation_style(self, difference: Difference) -> ExplanationStyle {
        let both_at_tokens = difference.output.is_at_token() && difference.answer.is_at_token();
        match self {
            Self::Exact => ExplanationStyle::Bytes,
            // A difference in whitespace cannot be described in terms of tokens.
            Self::Spaced { .. } if !both_at_tokens => ExplanationStyle::Whitespace,
            Self::Float { .. } | Self::Spaced { tolerance: Some(_), .. } => {
                ExplanationStyle::Numbers
            }
            Self::Tokens { ignore_case } | Self::Spaced { tolerance: None, ignore_case } => {
                ExplanationStyle::Tokens { ignore_case }
            }
            Self::Lines { ignore_case } => ExplanationStyle::Lines { ignore_case },
            // These write their own messages, and never report a `Difference`.
            Self::UnorderedLines { .. } | Self::QueensCoverage | Self::Lenient(_) => {
                ExplanationStyle::Bytes
            }
        }
    }

    fn ignores_case(self) -> bool {
        match self {
            Self::Tokens { ignore_case }
            | Self::Lines { ignore_case }
            | Self::UnorderedLines { ignore_case }
            | Self::Float { ignore_case, .. }
            | Self::Spaced { ignore_case, .. }
            | Self::Lenient(LenientChecker::Contains { ignore_case })
            | Self::Lenient(LenientChecker::Regex { ignore_case }) => ignore_case,
            Self::Exact | Self::QueensCoverage | Self::Lenient(LenientChecker::Numbers { .. }) => {
                false
            }
        }
    }
}

impl Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Tokens { .. } => out.write_str("tokens")?,
            Self::Lines { .. } => out.write_str("lines")?,
            Self::Exact => out.write_str("exact")?,
            Self::UnorderedLines { .. } => out.write_str("unordered-lines")?,
            Self::Float { tolerance, .. } => write!(out, "float, {tolerance}")?,
            Self::Spaced { tolerance: None, .. } => out.write_str("tokens and blanks")?,
            Self::Spaced { tolerance: Some(tolerance), .. } => {
                write!(out, "tokens and blanks, {tolerance}")?
            }
            Self::QueensCoverage => out.write_str("builtin:queens-coverage")?,
            Self::Lenient(LenientChecker::Numbers { tolerance }) => {
                write!(out, "numbers, {tolerance}")?
            }
            Self::Lenient(checker) => out.write_str(checker.name())?,
        }
        if self.ignores_case() {
            out.write_str(", ignoring case")?;
        }
        Ok(())
    }
}

/// What `Comparison::compare` has found.
pub enum ComparisonOutcome {
    /// The result is complete, and needs no further explanation.
    Decided(Judgement),
    /// The output is wrong. The difference can only be described once the output is complete.
    Differs(Difference, ExplanationStyle),
    /// The output is wrong, as it does not have the answer's lines in any order.
    HasOtherLines { ignore_case: bool },
    /// Nothing has been read yet, as this checker works on the complete output.
    NeedsWholeOutput(LenientChecker),
}

impl ComparisonOutcome {
    /// Returns the final result. `output` must be the whole of the output that was compared.
    pub fn explain(self, output: &Data, answer: &Data) -> io::Result<Judgement> {
        match self {
            Self::Decided(result) => Ok(result),
            Self::Differs(difference, style) => explain(difference, style, output, answer),
            Self::HasOtherLines { ignore_case } => unordered::explain(output, answer, ignore_case),
            Self::NeedsWholeOutput(checker) => checker.check(output, answer),
        }
    }
}

fn coverage_result(verdict: CoverageVerdict) -> Judgement {
    match verdict {
        CoverageVerdict::Optimal => Judgement::accepted(),
        CoverageVerdict::WrongAnswer { reason, picture } => {
            Judgement { notes: picture, ..Judgement::new(Verdict::WrongAnswer, reason) }
        }
        CoverageVerdict::JudgeError(reason) => Judgement::new(Verdict::JudgeError, reason),
    }
}
