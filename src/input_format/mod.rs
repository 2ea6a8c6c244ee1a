//! One declaration of an input's shape, which serves as validator, generator and shrinker.

mod draw;
mod expression;
mod parse;
mod random;
mod refit;
mod shrink;
mod validate;
mod value;

use std::ops::Range;

pub use draw::Size;
use expression::Expression;
pub use random::Random;
pub use shrink::{chunks, lowest};
pub use validate::Reached;

#[derive(Clone, Debug)]
pub struct InputFormat {
    /// As it was written.
    pub text: String,
    statements: Vec<Statement>,
    /// Every field. An expression names one by its index here.
    fields: Vec<Field>,
}

/// Something wrong with a declaration, at these bytes of its text.
#[derive(Clone, Debug, PartialEq)]
pub struct Flaw {
    pub message: String,
    pub span: Range<usize>,
}

impl Flaw {
    fn new(message: impl Into<String>, span: Range<usize>) -> Self {
        Self { message: message.into(), span }
    }
}

#[derive(Clone, Debug)]
enum Statement {
    Line { fields: Range<usize>, condition: Option<Expression> },
    Repeat { times: Expression, body: Vec<Statement> },
    Tree { vertices: Expression },
}

#[derive(Clone, Debug)]
struct Field {
    name: String,
    shape: Shape,
    /// The size of something later depends on it.
    is_count: bool,
}

#[derive(Clone, Debug)]
enum Shape {
    Integer(Interval),
    Array { length: Expression, values: Interval, distinct: bool, sorted: bool },
    Word { length: Interval, alphabet: Vec<char> },
}

#[derive(Clone, Debug)]
struct Interval {
    low: Expression,
    high: Expression,
}

impl Interval {
    fn evaluate(&self, known: &[i128]) -> Result<(i128, i128), Flaw> {
        Ok((self.low.evaluate(known)?, self.high.evaluate(known)?))
    }

    fn span(&self) -> Range<usize> {
        self.low.span.start..self.high.span.end
    }
}

impl InputFormat {
    /// The declaration without its layout, which has no bearing on what is drawn.
    pub fn essence(&self) -> String {
        let lines = self
            .text
            .lines()
            .filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#'));
        lines.map(|line| format!("{}\n", line.trim_end())).collect()
    }

    fn quote(&self, span: Range<usize>) -> &str {
        &self.text[span]
    }
}

#[cfg(test)]
mod tests;
