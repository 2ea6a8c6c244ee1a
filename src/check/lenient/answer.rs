//! Reads an answer in the way that a lenient checker does, and checks outputs against it.

use std::io;

use super::item::ItemKind;
use super::number::plain_number;
use super::pattern::Pattern;
use super::terms::Terms;
use super::{contains, numbers};
use crate::check::position::end_of_last_token;
use crate::check::tolerance::Tolerance;
use crate::model::{Data, Diagnostic, Judgement, Verdict};

/// Like `Comparison`, this is serialised into the digest of a problem.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub enum LenientChecker {
    /// The output must have the answer's words and numbers, whole and in order.
    Contains { ignore_case: bool },
    /// The last numbers of the output must be those of the answer.
    Numbers { tolerance: Tolerance },
    /// The answer is a regular expression, which must match somewhere in the output.
    Regex { ignore_case: bool },
}

impl LenientChecker {
    pub fn name(self) -> &'static str {
        match self {
            Self::Contains { .. } => "contains",
            Self::Numbers { .. } => "numbers",
            Self::Regex { .. } => "regex",
        }
    }

    /// The inner error says why the answer cannot be used. Its message continues a sentence that
    /// starts with "the answer".
    pub fn read_answer(self, answer: &Data) -> io::Result<Result<LenientAnswer, Diagnostic>> {
        let expected = match self {
            Self::Contains { ignore_case } => {
                let terms = Terms::read(answer, |item| Some(item.key(ignore_case)))?;
                terms.map(|terms| Expected::Contains { terms, ignore_case })
            }
            Self::Numbers { tolerance } => {
                let terms = Terms::read(answer, |item| {
                    (item.kind == ItemKind::Number).then(|| plain_number(item.text))
                })?;
                terms.map(|terms| Expected::Numbers { terms, tolerance })
            }
            Self::Regex { ignore_case } => Pattern::read(answer, ignore_case)?.map(Expected::Regex),
        };
        let expected = match expected {
            Ok(expected) => expected,
            Err(reason) => return Ok(Err(reason)),
        };
        let (flaw, help) = match &expected {
            _ if end_of_last_token(answer)?.is_none() => {
                ("is empty", "to expect no output, use the checker `tokens`")
            }
            Expected::Contains { terms, .. } if terms.as_written.is_empty() => {
                ("has no word and no number", "to check punctuation, use `lines` or `regex`")
            }
            Expected::Numbers { terms, .. } if terms.as_written.is_empty() => {
                ("has no number", "to check words, use `contains` or `regex`")
            }
            Expected::Regex(pattern) if pattern.matches_empty_text() => {
                ("matches the empty text", "make it match at least one character, as `+` does")
            }
            _ => return Ok(Ok(LenientAnswer { data: answer.clone(), expected })),
        };
        let consequence = match self {
            Self::Regex { .. } => "a program that prints nothing",
            _ => "any output",
        };
        let message = format!("{flaw}, so `{}` would accept {consequence}", self.name());
        Ok(Err(Diagnostic { help: Some(help.into()), ..Diagnostic::new(message) }))
    }

    /// Checks a complete output. An answer that cannot be used gives a judge error.
    pub fn check(self, output: &Data, answer: &Data) -> io::Result<Judgement> {
        match self.read_answer(answer)? {
            Ok(answer) if answer.accepts(output)? => Ok(Judgement::accepted()),
            Ok(answer) => answer.explain(output),
            Err(reason) => Ok(Judgement::new(Verdict::JudgeError, format!("the answer {reason}"))),
        }
    }
}

/// An answer that has been read and found usable.
pub struct LenientAnswer {
    data: Data,
    pub(super) expected: Expected,
}

pub(super) enum Expected {
    Contains { terms: Terms, ignore_case: bool },
    Numbers { terms: Terms, tolerance: Tolerance },
    Regex(Pattern),
}

impl LenientAnswer {
    pub fn data(&self) -> &Data {
        &self.data
    }

    pub fn accepts(&self, output: &Data) -> io::Result<bool> {
        match &self.expected {
            Expected::Contains { terms, ignore_case } => {
                contains::accepts(terms, *ignore_case, output)
            }
            Expected::Numbers { terms, tolerance } => numbers::accepts(terms, *tolerance, output),
            Expected::Regex(pattern) => pattern.accepts(output),
        }
    }

    /// Returns whether the answer is text that a program could print as it is. That is so unless it
    /// is a regular expression with special characters.
    pub fn is_plain_text(&self) -> bool {
        match &self.expected {
            Expected::Regex(pattern) => pattern.is_plain_text(),
            _ => true,
        }
    }

    fn explain(&self, output: &Data) -> io::Result<Judgement> {
        match &self.expected {
            Expected::Contains { terms, ignore_case } => {
                contains::explain(terms, *ignore_case, output, &self.data)
            }
            Expected::Numbers { terms, tolerance } => {
                numbers::explain(terms, *tolerance, output, &self.data)
            }
            Expected::Regex(pattern) => pattern.explain(output, &self.data),
        }
    }
}
