//! The syntax tree of an input format.

use std::ops::Range;

use super::error::FormatError;
use super::expression::Expression;

#[derive(Clone, Debug)]
pub struct Declaration {
    /// The text that was parsed. Every span in the tree is a range of its bytes.
    pub text: String,
    pub statements: Vec<FormatStatement>,
    /// Every field, in the order of the text. Everything else refers to a field by its index here.
    pub fields: Vec<DeclaredField>,
}

impl Declaration {
    /// Returns an expression as it was written.
    pub fn text_of(&self, expression: &Expression) -> &str {
        &self.text[expression.span.clone()]
    }
}

#[derive(Clone, Debug)]
pub enum FormatStatement {
    /// One line of input, with the indices of its fields and any `where` condition.
    Line { fields: Range<usize>, condition: Option<Expression> },
    /// `repeat TIMES: BODY`.
    Repeat { times: Expression, body: Vec<FormatStatement> },
    /// `tree VERTICES`, which stands for one line for each edge of a tree.
    Tree { vertices: Expression },
}

/// A named integer, array or word.
#[derive(Clone, Debug)]
pub struct DeclaredField {
    pub name: String,
    pub field_type: FieldType,
    /// Whether this field is a count: an integer that determines the size of something later in the
    /// input, either directly or through the bounds of another count.
    pub is_count: bool,
}

#[derive(Clone, Debug)]
pub enum FieldType {
    /// An integer, as in `n:1..100`.
    Integer(Interval),
    /// An array of integers, as in `a[n]:1..100 distinct sorted`.
    Array { length: Expression, values: Interval, distinct: bool, sorted: bool },
    /// A word, as in `s[1..50]:{a-z}`. The alphabet is sorted and has no duplicates.
    Word { length: Interval, alphabet: Vec<char> },
}

impl FieldType {
    /// Returns the interval that bounds an integer, the elements of an array, or a word's length.
    pub fn interval(&self) -> &Interval {
        match self {
            Self::Integer(interval) => interval,
            Self::Array { values, .. } => values,
            Self::Word { length, .. } => length,
        }
    }
}

/// An inclusive range, written `LOW..HIGH`, whose ends may depend on earlier fields.
#[derive(Clone, Debug)]
pub struct Interval {
    pub low: Expression,
    pub high: Expression,
}

impl Interval {
    /// Evaluates both ends. `integers` holds the current value of each integer field.
    pub fn evaluate(&self, integers: &[i128]) -> Result<Bounds, FormatError> {
        Ok(Bounds { low: self.low.evaluate(integers)?, high: self.high.evaluate(integers)? })
    }

    pub fn span(&self) -> Range<usize> {
        self.low.span.start..self.high.span.end
    }

    /// Returns whether both ends are the same piece of text, as for the length in `s[n]:{ab}`.
    pub fn is_single_expression(&self) -> bool {
        self.low.span == self.high.span
    }
}

/// An inclusive range of integers, which is what an `Interval` evaluates to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: i128,
    pub high: i128,
}

impl Bounds {
    /// Returns the bounds of an index into `alphabet`.
    pub fn of_alphabet(alphabet: &[char]) -> Self {
        Self { low: 0, high: alphabet.len() as i128 - 1 }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, number: i128) -> bool {
        (self.low..=self.high).contains(&number)
    }

    /// Returns the number in the range that is nearest to zero. The range must not be empty.
    pub fn nearest_to_zero(self) -> i128 {
        0.clamp(self.low, self.high)
    }
}
