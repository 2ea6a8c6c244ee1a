//! Records which bounds a problem's tests reach, so that the setter can be told about the others.

use serde::{Deserialize, Serialize};

use super::declaration::{Bounds, Declaration, FieldType};

/// For each field, whether any input has had a value at its lower bound, and at its upper bound.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ReachedBounds {
    by_field: Vec<ReachedEnds>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct ReachedEnds {
    low: bool,
    high: bool,
}

impl ReachedBounds {
    pub(super) fn new(field_count: usize) -> Self {
        Self { by_field: vec![ReachedEnds::default(); field_count] }
    }

    /// Records that a field has had the value `number`, when its bounds were `bounds`.
    pub(super) fn record(&mut self, field: usize, number: i128, bounds: Bounds) {
        let reached = &mut self.by_field[field];
        reached.low |= number == bounds.low;
        reached.high |= number == bounds.high;
    }

    /// Adds the bounds that other inputs have reached.
    pub fn include(&mut self, other: &Self) {
        if self.by_field.len() < other.by_field.len() {
            self.by_field.resize(other.by_field.len(), ReachedEnds::default());
        }
        for (reached, also_reached) in self.by_field.iter_mut().zip(&other.by_field) {
            reached.low |= also_reached.low;
            reached.high |= also_reached.high;
        }
    }

    /// Describes each bound that has not been reached, in the form `n = 100`.
    pub(super) fn describe_unreached(&self, declaration: &Declaration) -> Vec<String> {
        let mut unreached = Vec::new();
        for (field, reached) in declaration.fields.iter().zip(&self.by_field) {
            let subject = match field.field_type {
                FieldType::Word { .. } => format!("the length of {}", field.name),
                FieldType::Integer(_) | FieldType::Array { .. } => field.name.clone(),
            };
            let interval = field.field_type.interval();
            if !reached.low {
                unreached.push(format!("{subject} = {}", declaration.text_of(&interval.low)));
            }
            if !reached.high {
                unreached.push(format!("{subject} = {}", declaration.text_of(&interval.high)));
            }
        }
        // The two bounds of a field may be the same.
        unreached.dedup();
        unreached
    }
}
