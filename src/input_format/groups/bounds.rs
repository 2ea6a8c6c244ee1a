//! Finds the bounds that a group's `where` tightens, and which of them its tests reach.

use super::tighten::interval_mut;
use crate::input_format::declaration::{Bounds, Declaration, FieldType};
use crate::input_format::expression::Expression;
use crate::input_format::lookahead::possible_values;
use crate::input_format::ranges::estimate_interval;
use crate::input_format::reached::ReachedBounds;
use crate::input_format::validate::validate;
use crate::model::{Cancellation, Context, Data, Result};

pub struct GroupBounds {
    /// The group's declaration, in which each tightened bound is replaced by its extreme value.
    declaration: Declaration,
    /// The bounds that the group does not tighten count as reached from the start.
    reached: ReachedBounds,
}

impl GroupBounds {
    /// `restricted` is `original` with the group's condition, and `tightened` has that in its bounds.
    pub(in crate::input_format) fn new(
        original: &Declaration,
        restricted: &Declaration,
        tightened: &Declaration,
    ) -> Option<Self> {
        let (before, after) = (value_ranges(original)?, value_ranges(tightened)?);
        let conditions = restricted.fields.iter().flat_map(|field| &field.conditions);
        let named: Vec<usize> = conditions.flat_map(Expression::used_fields).collect();
        let mut declaration = restricted.clone();
        let mut reached = ReachedBounds::new(declaration.fields.len());
        // The fields after the original ones are the group's sums, which have their bounds already.
        for (index, field) in declaration.fields[..original.fields.len()].iter_mut().enumerate() {
            let is_permutation =
                matches!(field.field_type, FieldType::Array { permutation: true, .. });
            let is_named = named.contains(&index) && !is_permutation;
            let has_new_low = is_named && after[index].low > before[index].low;
            let has_new_high = is_named && after[index].high < before[index].high;
            reached.mark(index, !has_new_low, !has_new_high);
            let decimals = field.decimals;
            let constant = |value| Expression::literal(value, 0..0).with_decimals(decimals);
            let Some(interval) = interval_mut(field) else { continue };
            if has_new_low {
                interval.low = constant(after[index].low);
            }
            if has_new_high {
                interval.high = constant(after[index].high);
            }
        }
        Some(Self { declaration, reached })
    }

    /// Records the bounds that `input` reaches. An invalid input reaches none.
    pub fn include(&mut self, input: &Data, cancellation: &Cancellation) -> Result<()> {
        let outcome = validate(&self.declaration, input, Some(cancellation));
        if let Ok(valid) = outcome.or_system_error(|| "cannot read an input")? {
            self.reached.include_ends(&valid.reached);
        }
        Ok(())
    }

    /// Describes each bound that no input has reached so far, in the form `n = 100`.
    pub fn unreached(&self) -> Vec<String> {
        self.reached.describe_unreached(&self.declaration)
    }
}

/// Returns the range of each field. That of an array is for one element, and not for their total.
fn value_ranges(declaration: &Declaration) -> Option<Vec<Bounds>> {
    let possible = possible_values(declaration)?;
    let ranges =
        declaration.fields.iter().zip(&possible).map(|(field, &range)| match &field.field_type {
            FieldType::Array { values, .. } => estimate_interval(values, &possible),
            _ => range,
        });
    Some(ranges.collect())
}
