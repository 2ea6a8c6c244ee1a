//! Finds the values of a field with which the conditions of groups can still be met.
//!
//! The search rules out whole ranges of values by interval arithmetic. So under `n*m <= 100` it finds
//! in a few dozen steps that `m` can be at most 5 when `n` is 20.

use std::collections::BTreeSet;

use crate::input_format::declaration::{Bounds, DeclaredField, Interval};
use crate::input_format::expression::Expression;
use crate::input_format::random::Random;
use crate::input_format::ranges::{ANY_NUMBER, estimate, estimate_interval};

/// A search needs a few steps for each binary digit of the distance that it covers. It takes more
/// only if the values have to be ruled out one at a time.
const MAX_STEPS: usize = 2000;

#[derive(Clone, Copy)]
enum Direction {
    Up,
    Down,
}

enum Outcome {
    Found(i128),
    /// The steps ran out. All the values before this one are ruled out.
    StoppedAt(i128),
    NoValue,
}

/// What the value of one field has an effect on.
#[derive(Clone, Default)]
struct Effects<'a> {
    /// The conditions that use the field, directly or through the bounds of later fields.
    conditions: Vec<&'a Expression>,
    /// The fields that those conditions use in the same way, in order.
    fields: BTreeSet<usize>,
}

pub struct ValueSearch<'a> {
    fields: &'a [DeclaredField],
    effects: Vec<Effects<'a>>,
    /// The range of each field that the current search needs.
    ranges: Vec<Bounds>,
    /// The values of the earlier fields, if an input is being drawn.
    integers: Vec<i128>,
    is_drawing: bool,
}

impl<'a> ValueSearch<'a> {
    pub fn new(fields: &'a [DeclaredField]) -> Self {
        let mut effects = vec![Effects::default(); fields.len()];
        for condition in fields.iter().flat_map(|field| &field.conditions) {
            let mut used = BTreeSet::new();
            let mut to_add = condition.used_fields();
            while let Some(field) = to_add.pop() {
                if used.insert(field) {
                    let interval = fields[field].field_type.interval();
                    to_add.extend(interval.into_iter().flat_map(Interval::used_fields));
                }
            }
            for &field in &used {
                effects[field].conditions.push(condition);
                effects[field].fields.extend(&used);
            }
        }
        let ranges = vec![ANY_NUMBER; fields.len()];
        Self { fields, effects, ranges, integers: vec![0; fields.len()], is_drawing: false }
    }

    /// Returns the span of a condition that restricts `field`, for an error to point at.
    pub fn span_of_condition(&self, field: usize) -> std::ops::Range<usize> {
        let spans = self.effects[field].conditions.iter().map(|condition| condition.span.clone());
        spans.max_by_key(|span| span.start).unwrap_or_default()
    }

    /// Does what `narrow` does, where only the `ranges` of the earlier fields are known.
    pub fn narrow_for_any_input(
        &mut self,
        field: usize,
        bounds: Bounds,
        ranges: &[Bounds],
    ) -> Option<Bounds> {
        self.is_drawing = false;
        for &earlier in self.effects[field].fields.range(..field) {
            self.ranges[earlier] = ranges[earlier];
        }
        self.trim(field, bounds)
    }

    /// Returns `bounds` without the values at either end that break a condition, or `None` if all do.
    /// `integers` holds the values of the earlier fields, which `adjust` then uses too.
    pub fn narrow(&mut self, field: usize, bounds: Bounds, integers: &[i128]) -> Option<Bounds> {
        self.is_drawing = true;
        for &earlier in self.effects[field].fields.range(..field) {
            self.ranges[earlier] = Bounds::exactly(integers[earlier]);
            self.integers[earlier] = integers[earlier];
        }
        self.trim(field, bounds)
    }

    fn trim(&mut self, field: usize, bounds: Bounds) -> Option<Bounds> {
        if self.effects[field].conditions.is_empty() {
            return Some(bounds);
        }
        let mut end = |bounds, direction| match self.search(field, bounds, direction) {
            Outcome::Found(value) | Outcome::StoppedAt(value) => Some(value),
            Outcome::NoValue => None,
        };
        let low = end(bounds, Direction::Up)?;
        Some(Bounds { low, high: end(Bounds { low, ..bounds }, Direction::Down)? })
    }

    /// Moves each of `numbers` that breaks a condition to the next allowed value above or below it.
    /// If they are `distinct`, they stay so. Returns `None` if `bounds` has too few allowed values.
    pub fn adjust(
        &mut self,
        field: usize,
        numbers: &mut [i128],
        bounds: Bounds,
        distinct: bool,
        random: &mut Random,
    ) -> Option<()> {
        if self.effects[field].conditions.is_empty() {
            return Some(());
        }
        if distinct {
            return self.adjust_distinct(field, numbers, bounds);
        }
        for number in numbers {
            if !self.may_hold(field, Bounds::exactly(*number)) {
                let mut sides = [
                    (Bounds { low: *number, ..bounds }, Direction::Up),
                    (Bounds { high: *number, ..bounds }, Direction::Down),
                ];
                random.shuffle(&mut sides);
                let first_allowed = |(side, direction)| self.first_allowed(field, side, direction);
                *number = sides.into_iter().find_map(first_allowed)?;
            }
        }
        Some(())
    }

    fn adjust_distinct(
        &mut self,
        field: usize,
        numbers: &mut [i128],
        bounds: Bounds,
    ) -> Option<()> {
        let mut ascending: Vec<&mut i128> = numbers.iter_mut().collect();
        ascending.sort_unstable();
        // The numbers that find no room on the way up push the others back on the way down.
        let mut low = bounds.low;
        for number in &mut ascending {
            let above = Bounds { low: low.max(**number), ..bounds };
            **number = self.first_allowed(field, above, Direction::Up).unwrap_or(bounds.high);
            low = **number + 1;
        }
        let mut high = bounds.high;
        for number in ascending.into_iter().rev() {
            let below = Bounds { high: high.min(*number), ..bounds };
            *number = self.first_allowed(field, below, Direction::Down)?;
            high = *number - 1;
        }
        Some(())
    }

    fn first_allowed(
        &mut self,
        field: usize,
        bounds: Bounds,
        direction: Direction,
    ) -> Option<i128> {
        match self.search(field, bounds, direction) {
            Outcome::Found(value) => Some(value),
            Outcome::StoppedAt(_) | Outcome::NoValue => None,
        }
    }

    /// Looks for the first value that is not ruled out. The range that it tries next is twice as wide
    /// after one that is ruled out, and half as wide after one that is not.
    fn search(&mut self, field: usize, mut rest: Bounds, direction: Direction) -> Outcome {
        let mut width = 1;
        for _ in 0..MAX_STEPS {
            if rest.is_empty() {
                break;
            }
            width = width.min(rest.high - rest.low + 1);
            let (tried, after) = match direction {
                Direction::Up => (
                    Bounds { high: rest.low + width - 1, ..rest },
                    Bounds { low: rest.low + width, ..rest },
                ),
                Direction::Down => (
                    Bounds { low: rest.high - width + 1, ..rest },
                    Bounds { high: rest.high - width, ..rest },
                ),
            };
            if !self.may_hold(field, tried) {
                rest = after;
                width *= 2;
            } else if width == 1 {
                return Outcome::Found(tried.low);
            } else {
                width /= 2;
            }
        }
        match direction {
            _ if rest.is_empty() => Outcome::NoValue,
            Direction::Up => Outcome::StoppedAt(rest.low),
            Direction::Down => Outcome::StoppedAt(rest.high),
        }
    }

    /// Returns false if each of the `values` of the field is certain to break a condition. For a single
    /// value in an input that is being drawn, the field's own conditions are evaluated exactly.
    fn may_hold(&mut self, field: usize, values: Bounds) -> bool {
        if self.is_drawing && values.low == values.high {
            self.integers[field] = values.low;
            let mut own = self.fields[field].conditions.iter();
            if !own.all(|condition| condition.evaluate(&self.integers) == Ok(1)) {
                return false;
            }
        }
        let effects = &self.effects[field];
        self.ranges[field] = values;
        for &later in effects.fields.range(field + 1..) {
            if let Some(interval) = self.fields[later].field_type.interval() {
                self.ranges[later] = estimate_interval(interval, &self.ranges);
                if self.ranges[later].is_empty() {
                    return false;
                }
            }
        }
        effects.conditions.iter().all(|condition| estimate(condition, &self.ranges).high != 0)
    }
}
