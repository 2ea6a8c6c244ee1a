//! Parses expressions by recursive descent.
//!
//! The rules are listed here from the one that binds most loosely to the one that binds most
//! tightly. Each has a method of the same name.
//!
//! ```text
//! disjunction = conjunction { "or" conjunction }
//! conjunction = comparison { "and" comparison }
//! comparison  = "not" comparison | sum { ("<" | "<=" | "==" | "=" | "!=" | ">=" | ">") sum }
//! sum         = product { ("+" | "-") product }
//! product     = factor { ("*" | "/" | "%") factor }
//! factor      = "-" factor | atom [ "^" factor ]
//! atom        = LITERAL | NAME | "(" disjunction ")" | ("min" | "max") "(" sum { "," sum } ")"
//!             | "len(" NAME ")" | "sum(" sum ")"
//! ```

use std::ops::Range;

use super::cursor::{LineCursor, SPACES_HINT};
use super::error::FormatError;
use super::expression::{Expression, MAX_MAGNITUDE, Operator};
use super::real::{MAX_DECIMALS, combine};

/// The limit on the comparisons and factors in one expression. Parsing and evaluation are both
/// recursive, so this protects the stack.
const MAX_PARTS: usize = 200;

/// A symbol must come before any shorter symbol that it starts with, as `<=` does before `<`.
const COMPARISON_OPERATORS: [(&str, Operator); 7] = [
    ("<=", Operator::LessOrEqual),
    (">=", Operator::GreaterOrEqual),
    ("!=", Operator::NotEqual),
    ("==", Operator::Equal),
    ("=", Operator::Equal),
    ("<", Operator::Less),
    (">", Operator::Greater),
];
const SUM_OPERATORS: [(&str, Operator); 2] = [("+", Operator::Add), ("-", Operator::Subtract)];
const PRODUCT_OPERATORS: [(&str, Operator); 3] =
    [("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];

type ParseResult = Result<Expression, FormatError>;

/// Gives the names in an expression their meaning. Each method returns `Expression::field`, with the
/// decimals of that field.
pub trait Scope {
    /// Returns the number that is called `name`.
    fn number(&mut self, name: &str, span: Range<usize>) -> ParseResult;

    /// Returns the length of the word that is called `name`.
    fn length(&mut self, name: &str, span: Range<usize>) -> ParseResult;

    /// Parses what follows `sum(`, up to and including the `)`. `start` is the offset of `sum`.
    fn sum(&mut self, cursor: &mut LineCursor, start: usize) -> ParseResult {
        let message = "a `where` with `sum` goes on a line of its own, after what it adds up";
        Err(FormatError::new(message, start..cursor.offset - 1))
    }
}

/// Parses an expression that gives a number, which may be real.
pub fn parse_number(cursor: &mut LineCursor, scope: &mut dyn Scope) -> ParseResult {
    let mut parser = ExpressionParser { scope, part_count: 0 };
    require_number(parser.sum(cursor)?)
}

/// Parses an expression that gives true or false. It may have spaces anywhere.
pub fn parse_condition(cursor: &mut LineCursor, scope: &mut dyn Scope) -> ParseResult {
    let mut parser = ExpressionParser { scope, part_count: 0 };
    require_condition(cursor.with_spaces(|cursor| parser.disjunction(cursor))?)
}

struct ExpressionParser<'a> {
    scope: &'a mut dyn Scope,
    part_count: usize,
}

impl ExpressionParser<'_> {
    fn disjunction(&mut self, cursor: &mut LineCursor) -> ParseResult {
        let mut expression = self.conjunction(cursor)?;
        while cursor.eat_keyword("or") {
            let left = require_condition(expression)?;
            let right = require_condition(self.conjunction(cursor)?)?;
            expression = Expression::binary(Operator::Or, left, right);
        }
        Ok(expression)
    }

    fn conjunction(&mut self, cursor: &mut LineCursor) -> ParseResult {
        let mut expression = self.comparison(cursor)?;
        while cursor.eat_keyword("and") {
            let left = require_condition(expression)?;
            let right = require_condition(self.comparison(cursor)?)?;
            expression = Expression::binary(Operator::And, left, right);
        }
        Ok(expression)
    }

    /// Parses a comparison, or a chain of them: `a < b <= c` means `a < b and b <= c`.
    fn comparison(&mut self, cursor: &mut LineCursor) -> ParseResult {
        self.count_part(cursor)?;
        cursor.skip_spaces();
        let start = cursor.offset;
        if cursor.eat_keyword("not") {
            let zero = Expression::literal(0, start..start);
            let operand = require_condition(self.comparison(cursor)?)?;
            return Ok(Expression::binary(Operator::Equal, zero, operand));
        }
        let mut left = self.sum(cursor)?;
        let mut chain = None;
        while let Some(operator) = eat_operator(cursor, &COMPARISON_OPERATORS) {
            let right = require_number(self.sum(cursor)?)?;
            let comparison = combine(operator, require_number(left)?, right.clone())?;
            chain = match chain {
                Some(earlier) => Some(Expression::binary(Operator::And, earlier, comparison)),
                None => Some(comparison),
            };
            left = right;
        }
        Ok(chain.unwrap_or(left))
    }

    fn sum(&mut self, cursor: &mut LineCursor) -> ParseResult {
        self.left_associative(cursor, &SUM_OPERATORS, Self::product)
    }

    fn product(&mut self, cursor: &mut LineCursor) -> ParseResult {
        self.left_associative(cursor, &PRODUCT_OPERATORS, Self::factor)
    }

    /// Parses one or more numeric operands with any of `operators` between them.
    fn left_associative(
        &mut self,
        cursor: &mut LineCursor,
        operators: &[(&str, Operator)],
        parse_operand: fn(&mut Self, &mut LineCursor) -> ParseResult,
    ) -> ParseResult {
        let mut expression = parse_operand(self, cursor)?;
        while let Some(operator) = eat_operator(cursor, operators) {
            let left = require_number(expression)?;
            let right = require_number(parse_operand(self, cursor)?)?;
            expression = combine(operator, left, right)?;
        }
        Ok(expression)
    }

    /// Parses an atom with any signs and exponents: `-2^3^2` means `-(2^(3^2))`.
    fn factor(&mut self, cursor: &mut LineCursor) -> ParseResult {
        self.count_part(cursor)?;
        if cursor.eat("-") {
            let zero = Expression::literal(0, cursor.offset - 1..cursor.offset);
            let operand = require_number(self.factor(cursor)?)?;
            return combine(Operator::Subtract, zero, operand);
        }
        let atom = self.atom(cursor)?;
        if !cursor.eat("^") {
            return Ok(atom);
        }
        let base = require_number(atom)?;
        let exponent = require_number(self.factor(cursor)?)?;
        combine(Operator::Power, base, exponent)
    }

    fn atom(&mut self, cursor: &mut LineCursor) -> ParseResult {
        let start = cursor.offset;
        if cursor.eat("(") {
            let inner = cursor.with_spaces(|cursor| self.rest_of_parentheses(cursor))?;
            return Ok(inner.with_span(start..cursor.offset));
        }
        let name = cursor.peek_name();
        if name.is_empty() {
            return parse_literal(cursor);
        }
        cursor.offset += name.len();
        if name == "min" || name == "max" {
            let call = cursor.with_spaces(|cursor| self.min_or_max_arguments(cursor, name))?;
            return Ok(call.with_span(start..cursor.offset));
        }
        // Without a parenthesis after them, `sum` and `len` are the names of fields.
        if name == "sum" && cursor.rest().starts_with('(') {
            cursor.offset += 1;
            return cursor.with_spaces(|cursor| self.scope.sum(cursor, start));
        }
        if name == "len" && cursor.rest().starts_with('(') {
            cursor.offset += 1;
            let length = cursor.with_spaces(|cursor| self.rest_of_length(cursor))?;
            return Ok(length.with_span(start..cursor.offset));
        }
        self.scope.number(name, start..cursor.offset)
    }

    /// Parses what follows `len(`, up to and including the `)`.
    fn rest_of_length(&mut self, cursor: &mut LineCursor) -> ParseResult {
        cursor.skip_spaces();
        let start = cursor.offset;
        let name = cursor.peek_name();
        if name.is_empty() {
            return Err(cursor.error("expected the name of a word"));
        }
        cursor.offset += name.len();
        let length = self.scope.length(name, start..cursor.offset)?;
        cursor.expect(")", "to close `len(`")?;
        Ok(length)
    }

    /// Parses what follows an opening parenthesis, up to and including the closing one.
    fn rest_of_parentheses(&mut self, cursor: &mut LineCursor) -> ParseResult {
        let inner = self.disjunction(cursor)?;
        cursor.expect(")", "to close the parenthesis")?;
        Ok(inner)
    }

    /// Parses the parentheses that follow `function`, which is `min` or `max`.
    fn min_or_max_arguments(&mut self, cursor: &mut LineCursor, function: &str) -> ParseResult {
        cursor.expect("(", &format!("after `{function}`"))?;
        // The comma acts as the operator, so `min(a, b, c)` becomes `min(min(a, b), c)`.
        let operator = if function == "min" { Operator::Min } else { Operator::Max };
        let call = require_number(self.left_associative(cursor, &[(",", operator)], Self::sum)?)?;
        cursor.expect(")", &format!("to close `{function}(`"))?;
        Ok(call)
    }

    fn count_part(&mut self, cursor: &LineCursor) -> Result<(), FormatError> {
        self.part_count += 1;
        if self.part_count > MAX_PARTS {
            return Err(cursor.error("this expression is too long"));
        }
        Ok(())
    }
}

/// Consumes the first of `operators` whose symbol comes next, and returns that operator.
fn eat_operator(cursor: &mut LineCursor, operators: &[(&str, Operator)]) -> Option<Operator> {
    for &(symbol, operator) in operators {
        if cursor.eat(symbol) {
            return Some(operator);
        }
    }
    None
}

/// Parses an integer such as `12`, `1_000`, `2e5` or `1.5e3`, or a real such as `0.5` or `1e-6`.
fn parse_literal(cursor: &mut LineCursor) -> ParseResult {
    // A literal may contain a dot, but the `..` of an interval ends it.
    let rest = cursor.rest();
    let ends_literal = |&(offset, c): &(usize, char)| {
        let is_exponent_sign = c == '-' && rest[..offset].ends_with(['e', 'E']);
        let is_part = c.is_ascii_alphanumeric() || c == '.' || c == '_' || is_exponent_sign;
        !is_part || rest[offset..].starts_with("..")
    };
    let typed = &rest[..rest.char_indices().find(ends_literal).map_or(rest.len(), |(end, _)| end)];
    if typed.is_empty() {
        let hint = if rest.starts_with(' ') { SPACES_HINT } else { "" };
        return Err(cursor.error(format!("expected a number or a name{hint}")));
    }
    let span = cursor.offset..cursor.offset + typed.len();
    cursor.offset = span.end;
    match literal_value(typed) {
        Some((value, decimals)) if value <= MAX_MAGNITUDE => {
            Ok(Expression::literal(value, span).with_decimals(decimals))
        }
        _ => Err(FormatError::new(format!("`{typed}` is not a number up to 1e37"), span)),
    }
}

/// Returns the integer that a literal is held as, and its decimals. Returns `None` if the literal is
/// malformed or has too many digits.
fn literal_value(typed: &str) -> Option<(i128, u32)> {
    let text = typed.replace('_', "").to_lowercase();
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let exponent: i32 = exponent.parse().ok()?;
    let shift = exponent.checked_sub(i32::try_from(fraction.len()).ok()?)?;
    if shift >= 0 {
        return Some((digits.checked_mul(10i128.checked_pow(shift.unsigned_abs())?)?, 0));
    }
    let decimals = shift.unsigned_abs();
    (decimals <= MAX_DECIMALS).then_some((digits, decimals))
}

fn require_number(expression: Expression) -> ParseResult {
    if expression.is_condition() {
        return Err(FormatError::new("expected a number here, not a comparison", expression.span));
    }
    Ok(expression)
}

fn require_condition(expression: Expression) -> ParseResult {
    if !expression.is_condition() {
        let message = "expected a comparison here, such as `x < y`";
        return Err(FormatError::new(message, expression.span));
    }
    Ok(expression)
}
