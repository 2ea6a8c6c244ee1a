//! Interval arithmetic: finds a range that holds every value that an expression can have, given a
//! range for each field. The range may be wider than it needs to be, but it is never too narrow.

use super::declaration::{Bounds, Interval};
use super::expression::{Expression, ExpressionNode, MAX_MAGNITUDE, Operator};

pub const ANY_NUMBER: Bounds = Bounds { low: -MAX_MAGNITUDE, high: MAX_MAGNITUDE };

/// `ranges` holds the range of each field. For a condition, the result is a part of `0..1`.
pub fn estimate(expression: &Expression, ranges: &[Bounds]) -> Bounds {
    match &expression.node {
        ExpressionNode::Literal(value) => Bounds::exactly(*value),
        ExpressionNode::Field(index) => ranges[*index],
        ExpressionNode::Binary { operator, left, right } => {
            let is_same_field = left.as_field().is_some() && left.as_field() == right.as_field();
            if *operator == Operator::Multiply && is_same_field {
                return power(estimate(left, ranges), Bounds::exactly(2));
            }
            apply(*operator, estimate(left, ranges), estimate(right, ranges))
        }
    }
}

/// Returns the range of the numbers that can be within `interval`.
pub fn estimate_interval(interval: &Interval, ranges: &[Bounds]) -> Bounds {
    Bounds { low: estimate(&interval.low, ranges).low, high: estimate(&interval.high, ranges).high }
}

pub fn add(left: Bounds, right: Bounds) -> Bounds {
    limited(left.low.saturating_add(right.low), left.high.saturating_add(right.high))
}

pub fn multiply(left: Bounds, right: Bounds) -> Bounds {
    between_corners(left, right, i128::saturating_mul)
}

/// Returns the range of the total of an array.
pub fn array_total(length: Bounds, values: Bounds, distinct: bool) -> Bounds {
    let total = multiply(length, values);
    // Distinct elements are at least 0, 1, 2 and so on away from either bound.
    let spread = if distinct { length.low.saturating_mul(length.low - 1) / 2 } else { 0 };
    add(total, Bounds { low: spread, high: -spread })
}

fn apply(operator: Operator, left: Bounds, right: Bounds) -> Bounds {
    let truth = |is_certain: bool, is_possible: bool| Bounds {
        low: is_certain.into(),
        high: is_possible.into(),
    };
    let is_exact = left.low == left.high && right.low == right.high;
    let may_be_equal = !left.intersection(right).is_empty();
    if is_exact && let Ok(value) = operator.apply(left.low, right.low) {
        return Bounds::exactly(value);
    }
    match operator {
        Operator::Add => add(left, right),
        Operator::Subtract => add(left, Bounds { low: -right.high, high: -right.low }),
        Operator::Multiply => multiply(left, right),
        Operator::Divide if right.low > 0 && !right.is_empty() => {
            between_corners(left, right, i128::div_euclid)
        }
        Operator::Remainder if right.low > 0 && !right.is_empty() => remainder(left, right),
        Operator::Divide | Operator::Remainder => ANY_NUMBER,
        Operator::Power => power(left, right),
        Operator::Min | Operator::And => between_corners(left, right, i128::min),
        Operator::Max | Operator::Or => between_corners(left, right, i128::max),
        Operator::Less => truth(left.high < right.low, left.low < right.high),
        Operator::LessOrEqual => truth(left.high <= right.low, left.low <= right.high),
        Operator::Greater => apply(Operator::Less, right, left),
        Operator::GreaterOrEqual => apply(Operator::LessOrEqual, right, left),
        Operator::Equal => truth(false, may_be_equal),
        Operator::NotEqual => truth(!may_be_equal, true),
    }
}

/// The divisors must be positive.
fn remainder(dividend: Bounds, divisor: Bounds) -> Bounds {
    let quotient = between_corners(dividend, divisor, i128::div_euclid);
    if quotient.low == quotient.high {
        return between_corners(dividend, divisor, i128::rem_euclid);
    }
    Bounds { low: 0, high: divisor.high - 1 }
}

fn power(base: Bounds, exponent: Bounds) -> Bounds {
    let is_monotonic = base.low >= 1 || exponent.low == exponent.high;
    if exponent.low < 0 || !is_monotonic {
        return ANY_NUMBER;
    }
    let raise = |base: i128, exponent: i128| {
        base.saturating_pow(u32::try_from(exponent).unwrap_or(u32::MAX))
    };
    let corners = between_corners(base, exponent, raise);
    // An even power is lowest at zero, which is not a corner.
    if base.contains(0) { Bounds { low: corners.low.min(0), ..corners } } else { corners }
}

/// Returns the range of an operation whose extremes are at the ends of its operands' ranges.
fn between_corners(left: Bounds, right: Bounds, operation: impl Fn(i128, i128) -> i128) -> Bounds {
    let [a, b] = [right.low, right.high].map(|right| operation(left.low, right));
    let [c, d] = [right.low, right.high].map(|right| operation(left.high, right));
    limited(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
}

/// No valid input has a value beyond `MAX_MAGNITUDE`, so the ends are moved within that.
fn limited(low: i128, high: i128) -> Bounds {
    let limit = |end: i128| end.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE);
    Bounds { low: limit(low), high: limit(high) }
}
