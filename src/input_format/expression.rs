//! The expressions that give bounds, sizes and conditions, and how they are evaluated.
//!
//! All arithmetic is on integers. A real number is held multiplied by a power of ten, and the parser
//! adds the multiplications that bring two operands to the same power.

use std::ops::Range;

use super::error::FormatError;

/// The limit on the magnitude of a value. It keeps the difference of any two values within `i128`.
pub const MAX_MAGNITUDE: i128 = 10i128.pow(37);

#[derive(Clone, Debug)]
pub struct Expression {
    /// The bytes of the declaration's text that the expression was parsed from.
    pub span: Range<usize>,
    /// The expression stands for its value divided by `10^decimals`. This is 0 for an integer and for
    /// a condition. It plays no part in evaluation.
    pub decimals: u32,
    pub node: ExpressionNode,
}

#[derive(Clone, Debug)]
pub enum ExpressionNode {
    Literal(i128),
    /// The value of the field that has this index. `DeclaredField` says what that is for each type.
    Field(usize),
    Binary {
        operator: Operator,
        left: Box<Expression>,
        right: Box<Expression>,
    },
}

/// A binary operator. The unary ones need no variants: `-x` is parsed as `0 - x`, and `not x` as
/// `0 == x`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    GreaterOrEqual,
    Greater,
    And,
    Or,
}

impl Operator {
    /// Returns whether the operator gives true or false, and not a number.
    fn gives_boolean(self) -> bool {
        matches!(
            self,
            Self::Less
                | Self::LessOrEqual
                | Self::Equal
                | Self::NotEqual
                | Self::GreaterOrEqual
                | Self::Greater
                | Self::And
                | Self::Or
        )
    }

    /// Returns the result of the operation, or a message that says why there is none.
    pub fn apply(self, left: i128, right: i128) -> Result<i128, &'static str> {
        let result = match self {
            Self::Divide | Self::Remainder if right == 0 => return Err("this divides by zero"),
            Self::Power if right < 0 => return Err("this has a negative exponent"),
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => Some(divide_rounding_down(left, right)),
            Self::Remainder => Some(left - divide_rounding_down(left, right) * right),
            Self::Power => {
                u32::try_from(right).ok().and_then(|exponent| left.checked_pow(exponent))
            }
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Less => Some(i128::from(left < right)),
            Self::LessOrEqual => Some(i128::from(left <= right)),
            Self::Equal => Some(i128::from(left == right)),
            Self::NotEqual => Some(i128::from(left != right)),
            Self::GreaterOrEqual => Some(i128::from(left >= right)),
            Self::Greater => Some(i128::from(left > right)),
            Self::And => Some(i128::from(left != 0 && right != 0)),
            Self::Or => Some(i128::from(left != 0 || right != 0)),
        };
        match result {
            Some(value) if (-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(&value) => Ok(value),
            _ => Err("this passes 1e37"),
        }
    }
}

/// Divides and rounds towards negative infinity. Rust's `/` rounds towards zero.
fn divide_rounding_down(dividend: i128, divisor: i128) -> i128 {
    let quotient = dividend / divisor;
    let is_negative = (dividend < 0) != (divisor < 0);
    if is_negative && dividend % divisor != 0 { quotient - 1 } else { quotient }
}

impl Expression {
    pub fn literal(value: i128, span: Range<usize>) -> Self {
        Self { span, decimals: 0, node: ExpressionNode::Literal(value) }
    }

    pub fn field(index: usize, span: Range<usize>) -> Self {
        Self { span, decimals: 0, node: ExpressionNode::Field(index) }
    }

    /// Returns `left OPERATOR right`, with a span that covers both operands.
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        let start = left.span.start.min(right.span.start);
        let end = left.span.end.max(right.span.end);
        let node = ExpressionNode::Binary { operator, left: left.into(), right: right.into() };
        Self { span: start..end, decimals: 0, node }
    }

    pub fn with_span(self, span: Range<usize>) -> Self {
        Self { span, ..self }
    }

    pub fn with_decimals(self, decimals: u32) -> Self {
        Self { decimals, ..self }
    }

    /// Returns the index of the field, if the expression is nothing but a field.
    pub fn as_field(&self) -> Option<usize> {
        match self.node {
            ExpressionNode::Field(index) => Some(index),
            ExpressionNode::Literal(_) | ExpressionNode::Binary { .. } => None,
        }
    }

    /// Returns whether the expression gives true or false, and not a number.
    pub fn is_condition(&self) -> bool {
        match &self.node {
            ExpressionNode::Binary { operator, .. } => operator.gives_boolean(),
            ExpressionNode::Literal(_) | ExpressionNode::Field(_) => false,
        }
    }

    /// Returns the index of each field that the expression uses, once for each use.
    pub fn used_fields(&self) -> Vec<usize> {
        match &self.node {
            ExpressionNode::Literal(_) => Vec::new(),
            ExpressionNode::Field(index) => vec![*index],
            ExpressionNode::Binary { left, right, .. } => {
                [left.used_fields(), right.used_fields()].concat()
            }
        }
    }

    /// Returns whether the expression uses no fields.
    pub fn is_constant(&self) -> bool {
        self.used_fields().is_empty()
    }

    /// Returns the value of the expression, which is 1 or 0 for a condition. `integers` holds the
    /// current value of each integer field, by the field's index.
    pub fn evaluate(&self, integers: &[i128]) -> Result<i128, FormatError> {
        match &self.node {
            ExpressionNode::Literal(value) => Ok(*value),
            ExpressionNode::Field(index) => Ok(integers[*index]),
            ExpressionNode::Binary { operator, left, right } => {
                let left = left.evaluate(integers)?;
                // `and` and `or` short-circuit, so that `a != 0 and b % a == 0` cannot fail.
                match operator {
                    Operator::And if left == 0 => return Ok(0),
                    Operator::Or if left != 0 => return Ok(1),
                    _ => {}
                }
                let right = right.evaluate(integers)?;
                let result = operator.apply(left, right);
                result.map_err(|message| FormatError::new(message, self.span.clone()))
            }
        }
    }
}
