//! Records which bounds a problem's tests reach, so that the setter can be told about the others.

use serde::{Deserialize, Serialize};

use super::declaration::{Bounds, Declaration, FieldType};
use super::lookahead::possible_values;
use super::ranges::estimate;
use super::real::Decimal;

/// For each field, whether any input has had a value at its lower bound, and at its upper bound.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ReachedBounds {
    by_field: Vec<ReachedEnds>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct ReachedEnds {
    low: bool,
    high: bool,
    /// The lowest and the highest value so far, if the field is a count.
    extremes: Option<Bounds>,
}

impl ReachedEnds {
    fn include_extremes(&mut self, values: Bounds) {
        let known = self.extremes.unwrap_or(values);
        self.extremes =
            Some(Bounds { low: known.low.min(values.low), high: known.high.max(values.high) });
    }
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

    /// Records that a count has had the value `number`.
    pub(super) fn record_count(&mut self, field: usize, number: i128) {
        self.by_field[field].include_extremes(Bounds::exactly(number));
    }

    /// Counts a field's lower bound as reached if `low` is set, and its upper bound if `high` is.
    pub(super) fn mark(&mut self, field: usize, low: bool, high: bool) {
        self.by_field[field].low |= low;
        self.by_field[field].high |= high;
    }

    /// Adds the bounds that another input has reached, without the extremes of its counts.
    pub(super) fn include_ends(&mut self, other: &Self) {
        for (field, reached) in other.by_field.iter().enumerate() {
            self.mark(field, reached.low, reached.high);
        }
    }

    /// Adds the bounds that other inputs have reached.
    pub fn include(&mut self, other: &Self) {
        if self.by_field.len() < other.by_field.len() {
            self.by_field.resize(other.by_field.len(), ReachedEnds::default());
        }
        for (reached, also_reached) in self.by_field.iter_mut().zip(&other.by_field) {
            reached.low |= also_reached.low;
            reached.high |= also_reached.high;
            if let Some(extremes) = also_reached.extremes {
                reached.include_extremes(extremes);
            }
        }
    }

    /// Describes each bound that has not been reached, in the form `n = 100`. If a graph keeps a count
    /// from its declared bound, the nearest value that the graph allows takes the bound's place.
    pub(super) fn describe_unreached(&self, declaration: &Declaration) -> Vec<String> {
        let possible = possible_values(declaration);
        let mut unreached = Vec::new();
        for (index, (field, reached)) in declaration.fields.iter().zip(&self.by_field).enumerate() {
            let subject = match field.field_type {
                FieldType::Word { .. } => format!("the length of {}", field.name),
                _ => field.name.clone(),
            };
            let (low, high) = match &field.field_type {
                FieldType::Array { permutation: true, .. } => continue,
                FieldType::Sum { low, high, .. } => (low.as_ref(), high.as_ref()),
                other => other.interval().map(|interval| (&interval.low, &interval.high)).unzip(),
            };
            for (bound, is_reached, is_high) in
                [(low, reached.low, false), (high, reached.high, true)]
            {
                let Some(bound) = bound.filter(|_| !is_reached) else { continue };
                let end_of = |bounds: Bounds| if is_high { bounds.high } else { bounds.low };
                if let Some(possible) = &possible
                    && let Some(extremes) = reached.extremes
                    && end_of(possible[index]) != end_of(estimate(bound, possible))
                {
                    if end_of(extremes) != end_of(possible[index]) {
                        unreached.push(format!("{subject} = {}", end_of(possible[index])));
                    }
                } else if !bound.span.is_empty() {
                    unreached.push(format!("{subject} = {}", declaration.text_of(bound)));
                } else if bound.is_constant()
                    && let Ok(scaled) = bound.evaluate(&[])
                {
                    unreached.push(format!(
                        "{subject} = {}",
                        Decimal { scaled, decimals: field.decimals }
                    ));
                }
            }
        }
        // The two bounds of a field may be the same.
        unreached.dedup();
        unreached
    }
}
