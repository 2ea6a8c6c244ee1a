//! Moves the conditions of groups into the bounds of the fields, as far as that is possible. Drawing
//! then aims at the group's own extremes, and sums and graphs are planned within them.
//!
//! Every input of the result is valid. The reverse may not hold where a field does not occur at all,
//! as in a `repeat` of 0, so the result is not used for validating.

use std::ops::Range;

use super::parse::no_input_meets;
use super::search::ValueSearch;
use crate::input_format::declaration::{Bounds, Declaration, DeclaredField, FieldType, Interval};
use crate::input_format::error::FormatError;
use crate::input_format::expression::{Expression, ExpressionNode, Operator};
use crate::input_format::lookahead::may_have_input;
use crate::input_format::ranges::{ANY_NUMBER, estimate_interval};
use crate::input_format::real::add_constant;

/// Narrowing one field may allow narrowing an earlier one. That is repeated at most this many times.
const MAX_ROUNDS: usize = 8;

/// The error says that no input is valid, and points at `condition`.
pub fn tighten(
    declaration: &Declaration,
    condition: Range<usize>,
) -> Result<Declaration, FormatError> {
    let mut tightened = declaration.clone();
    for (index, field) in tightened.fields.iter_mut().enumerate() {
        for comparison in &declaration.fields[index].conditions {
            apply_comparison(field, index, comparison);
        }
    }
    let is_possible = narrow_fields(&mut tightened.fields)
        .and_then(|()| require_room_for_distinct_arrays(&mut tightened.fields))
        .and_then(|()| narrow_fields(&mut tightened.fields))
        .is_some_and(|()| may_have_input(&tightened));
    if is_possible { Ok(tightened) } else { Err(no_input_meets(condition)) }
}

/// If `condition` compares the field at `index` with earlier fields, as `m == n - 1` does, this makes
/// it one of the field's bounds.
fn apply_comparison(field: &mut DeclaredField, index: usize, condition: &Expression) {
    let ExpressionNode::Binary { operator, left, right } = &condition.node else { return };
    let (lower, higher) = match operator {
        Operator::Less | Operator::LessOrEqual | Operator::Equal => (left, right),
        Operator::Greater | Operator::GreaterOrEqual => (right, left),
        _ => return,
    };
    let Some(interval) = interval_mut(field) else { return };
    let gap = i128::from(matches!(operator, Operator::Less | Operator::Greater));
    for (side, other, is_upper_bound) in [(lower, higher, true), (higher, lower, false)] {
        if side.as_field() != Some(index) || other.used_fields().contains(&index) {
            continue;
        }
        if is_upper_bound || *operator == Operator::Equal {
            limit(&mut interval.high, Operator::Min, add_constant(*other.clone(), -gap));
        }
        if !is_upper_bound || *operator == Operator::Equal {
            limit(&mut interval.low, Operator::Max, add_constant(*other.clone(), gap));
        }
    }
}

/// Gives each field the constant bounds outside which a condition is certain to fail. Returns `None`
/// if that leaves a field without values.
fn narrow_fields(fields: &mut [DeclaredField]) -> Option<()> {
    for _ in 0..MAX_ROUNDS {
        let mut search = ValueSearch::new(fields);
        let mut ranges = vec![ANY_NUMBER; fields.len()];
        let mut changes = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            let Some(interval) = field.field_type.interval() else { continue };
            let before = estimate_interval(interval, &ranges);
            ranges[index] = search.narrow_for_any_input(index, before, &ranges)?;
            if ranges[index] != before {
                changes.push((index, before));
            }
        }
        if changes.is_empty() {
            break;
        }
        for (index, before) in changes {
            let interval = interval_mut(&mut fields[index])?;
            let (Bounds { low, high }, span) = (ranges[index], interval.span());
            if low > before.low {
                limit(&mut interval.low, Operator::Max, Expression::literal(low, span.clone()));
            }
            if high < before.high {
                limit(&mut interval.high, Operator::Min, Expression::literal(high, span));
            }
        }
    }
    Some(())
}

/// Adds the condition that a distinct array is no longer than its bounds allow, since those may now
/// be much narrower. Returns `None` if that can never hold.
fn require_room_for_distinct_arrays(fields: &mut [DeclaredField]) -> Option<()> {
    for index in 0..fields.len() {
        let FieldType::Array { length, values, distinct: true, .. } = &fields[index].field_type
        else {
            continue;
        };
        let width = Expression::binary(Operator::Subtract, values.high.clone(), values.low.clone());
        let zero = Expression::literal(0, values.span());
        let room = Expression::binary(Operator::Max, add_constant(width, 1), zero);
        let condition = Expression::binary(Operator::LessOrEqual, length.clone(), room);
        match condition.used_fields().into_iter().max() {
            Some(last) => fields[last].conditions.push(condition),
            None if condition.evaluate(&[]) == Ok(0) => return None,
            None => {}
        }
    }
    Some(())
}

/// Replaces `bound` by its minimum or maximum with `other`. It keeps its span.
fn limit(bound: &mut Expression, operator: Operator, other: Expression) {
    let (span, decimals) = (bound.span.clone(), bound.decimals);
    let combined = Expression::binary(operator, bound.clone(), other);
    *bound = combined.with_span(span).with_decimals(decimals);
}

pub fn interval_mut(field: &mut DeclaredField) -> Option<&mut Interval> {
    match &mut field.field_type {
        FieldType::Number(interval) => Some(interval),
        FieldType::Array { values, .. } => Some(values),
        FieldType::Word { length, .. } => Some(length),
        FieldType::Sum { .. } => None,
    }
}
