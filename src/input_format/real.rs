//! Real numbers, which are held as integers multiplied by a power of ten. Comparisons with their
//! bounds are therefore exact.

use std::fmt::{self, Display};

use super::error::FormatError;
use super::expression::{Expression, Operator};

/// The limit on the digits after the point, in a field and in any part of an expression.
pub const MAX_DECIMALS: u32 = 36;

/// Returns what 1 is held as, among numbers with this many decimals.
pub fn unit(decimals: u32) -> i128 {
    10i128.pow(decimals)
}

/// Displays `scaled / 10^decimals` with all its decimals.
pub struct Decimal {
    pub scaled: i128,
    pub decimals: u32,
}

impl Decimal {
    /// Returns the number of decimals without the zeros at their end.
    pub fn significant_decimals(&self) -> u32 {
        (0..self.decimals)
            .find(|kept| self.scaled % unit(self.decimals - kept) == 0)
            .unwrap_or(self.decimals)
    }
}

impl Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.decimals == 0 {
            return self.scaled.fmt(formatter);
        }
        let sign = if self.scaled < 0 { "-" } else { "" };
        let unit = unit(self.decimals).unsigned_abs();
        let magnitude = self.scaled.unsigned_abs();
        let width = self.decimals as usize;
        write!(formatter, "{sign}{}.{:0width$}", magnitude / unit, magnitude % unit)
    }
}

/// Returns the value of a token of an input multiplied by `10^decimals`, or what is wrong with it.
pub fn parse_real(token: &[u8], decimals: u32) -> Result<i128, String> {
    let is_negative = token.starts_with(b"-");
    let mut parts = token[usize::from(is_negative)..].splitn(2, |&byte| byte == b'.');
    let whole = parts.next().unwrap_or_default();
    let fraction = parts.next();
    let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    if !is_digits(whole) || !fraction.is_none_or(is_digits) {
        return Err("not a number such as `-12.5`".into());
    }
    let fraction = fraction.unwrap_or_default();
    if fraction.len() > decimals as usize {
        return Err(format!("written with more decimals than {decimals}"));
    }
    let append =
        |number: i128, digit: &u8| number.checked_mul(10)?.checked_add((digit - b'0').into());
    let digits = whole.iter().chain(fraction).try_fold(0, append);
    let magnitude = digits
        .and_then(|digits| digits.checked_mul(unit(decimals - fraction.len() as u32)))
        .ok_or("far outside its bounds")?;
    // `printf` writes a tiny negative number as `-0.000`, so only a bare `-0` is refused.
    if (whole[0] == b'0' && whole.len() > 1) || token == b"-0" {
        return Err("written with a leading zero or sign".into());
    }
    Ok(if is_negative { -magnitude } else { magnitude })
}

/// Returns `left OPERATOR right`, where either operand may be real.
pub fn combine(
    operator: Operator,
    left: Expression,
    right: Expression,
) -> Result<Expression, FormatError> {
    let common = left.decimals.max(right.decimals);
    if common == 0 {
        return Ok(Expression::binary(operator, left, right));
    }
    let span = left.span.start..right.span.end;
    let decimals = match operator {
        Operator::Multiply => left.decimals + right.decimals,
        Operator::Power => {
            let is_plain = right.is_constant() && right.decimals == 0;
            let exponent = if is_plain { u8::try_from(right.evaluate(&[])?).ok() } else { None };
            let Some(exponent) = exponent else {
                let message = "with real numbers, the exponent must be a small constant integer";
                return Err(FormatError::new(message, span));
            };
            left.decimals * u32::from(exponent)
        }
        Operator::Divide | Operator::Remainder => {
            let message = "real numbers cannot be divided; multiply, as in `x*0.5`";
            return Err(FormatError::new(message, span));
        }
        _ => {
            let result =
                Expression::binary(operator, round_down(left, common), round_down(right, common));
            let decimals = if result.is_condition() { 0 } else { common };
            return Ok(result.with_decimals(decimals));
        }
    };
    if decimals > MAX_DECIMALS {
        return Err(FormatError::new(format!("this has more than {MAX_DECIMALS} decimals"), span));
    }
    Ok(Expression::binary(operator, left, right).with_decimals(decimals))
}

/// Converts an expression to this many decimals. If it has more, the result is rounded down.
pub fn round_down(expression: Expression, decimals: u32) -> Expression {
    if expression.decimals == decimals {
        return expression;
    }
    let operator =
        if expression.decimals < decimals { Operator::Multiply } else { Operator::Divide };
    let factor = unit(expression.decimals.abs_diff(decimals));
    let factor = Expression::literal(factor, expression.span.clone());
    Expression::binary(operator, expression, factor).with_decimals(decimals)
}

/// Converts an expression to this many decimals. If it has more, the result is rounded up.
pub fn round_up(expression: Expression, decimals: u32) -> Expression {
    if expression.decimals <= decimals {
        return round_down(expression, decimals);
    }
    let almost_one = unit(expression.decimals - decimals) - 1;
    round_down(add_constant(expression, almost_one), decimals)
}

/// Adds `amount` to the integer that an expression is held as, and keeps its span and its decimals.
pub fn add_constant(expression: Expression, amount: i128) -> Expression {
    let decimals = expression.decimals;
    let amount = Expression::literal(amount, expression.span.clone());
    Expression::binary(Operator::Add, expression, amount).with_decimals(decimals)
}
