//! Shrinks a failing input by changing its parsed values and not its text, so that each count stays
//! consistent with the data that it counts.

use std::collections::{BTreeSet, HashSet};

use super::declaration::{Bounds, Declaration, FieldType};
use super::minimize::{remove_chunks, shrink_number};
use super::refit::{refit, replace_with_ranks};
use super::validate::{read_values, validate};
use super::value::{FieldValue, StatementValue, field_values_mut, render};
use crate::model::Data;

/// These are values for the `cut` argument of `refit`. They make anything that has become too long
/// lose its first items, or its last items.
const CUT_AT_START: usize = 0;
const CUT_AT_END: usize = usize::MAX / 2;

/// A larger count cannot be the length of anything in the input, so it is only lowered like any
/// other number.
const MAX_DIRECT_COUNT: i128 = (1 << 24) - 1;

/// Implements `InputFormat::shrink`.
pub fn shrink<E>(
    declaration: &Declaration,
    input: &Data,
    may_go_on: &dyn Fn() -> Result<(), E>,
    still_fails: &mut dyn FnMut(&str) -> Result<bool, E>,
) -> Result<(), E> {
    let Some(mut best) = read_values(declaration, input) else { return Ok(()) };
    let text = render(declaration, &best);
    let best_complexity = Complexity::of(&mut best, &text);
    let mut shrinker = FormatShrinker {
        declaration,
        best_values: copy_of_values(&mut best),
        best,
        best_complexity,
        tried: HashSet::new(),
        may_go_on,
        still_fails,
    };
    loop {
        let before = shrinker.best.clone();
        shrinker.for_each_value(FormatShrinker::shorten)?;
        shrinker.lower_equal_numbers()?;
        shrinker.for_each_value(FormatShrinker::lower_numbers)?;
        if shrinker.best == before {
            return Ok(());
        }
    }
}

fn copy_of_values(input: &mut [StatementValue]) -> Vec<FieldValue> {
    field_values_mut(input).into_iter().map(|value| value.clone()).collect()
}

/// The measure by which one input is smaller than another. Its fields are compared in order. Every
/// step must lower it, which guarantees that shrinking ends.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Complexity {
    /// The number of lines, integers and characters.
    length: usize,
    /// A sum that grows with the magnitude of each number, where `-x` counts a little more than
    /// `x`.
    magnitude: u128,
}

impl Complexity {
    /// Measures `input`, whose rendered form is `text`. The input is not changed.
    fn of(input: &mut [StatementValue], text: &str) -> Self {
        let mut length = text.lines().count();
        let mut magnitude: u128 = 0;
        for value in field_values_mut(input) {
            length += value.numbers.len();
            for &number in &value.numbers {
                let cost = number.unsigned_abs() * 2 + u128::from(number < 0);
                magnitude = magnitude.saturating_add(cost);
            }
        }
        Self { length, magnitude }
    }
}

/// The state of the search. Its methods identify a value by `position`, which is the value's index
/// in the list that `field_values_mut` returns.
struct FormatShrinker<'a, E> {
    declaration: &'a Declaration,
    /// The smallest input so far that is known to fail.
    best: Vec<StatementValue>,
    /// The values of `best`, by position.
    best_values: Vec<FieldValue>,
    best_complexity: Complexity,
    /// The hashes of the inputs that have been tried, so that none is run twice.
    tried: HashSet<blake3::Hash>,
    may_go_on: &'a dyn Fn() -> Result<(), E>,
    still_fails: &'a mut dyn FnMut(&str) -> Result<bool, E>,
}

impl<E> FormatShrinker<'_, E> {
    /// Applies `change` to the values of a copy of the best input, and refits the copy at `cut`. If
    /// the copy is smaller, valid and still failing, it becomes the best input and this returns
    /// true.
    fn try_change(
        &mut self,
        cut: usize,
        change: impl FnOnce(&mut [&mut FieldValue]),
    ) -> Result<bool, E> {
        (self.may_go_on)()?;
        let mut candidate = self.best.clone();
        change(&mut field_values_mut(&mut candidate));
        if refit(self.declaration, &mut candidate, cut).is_none() {
            return Ok(false);
        }
        let text = render(self.declaration, &candidate);
        let complexity = Complexity::of(&mut candidate, &text);
        if complexity >= self.best_complexity {
            return Ok(false);
        }
        let is_new = self.tried.insert(blake3::hash(text.as_bytes()));
        if !is_new || !matches!(validate(self.declaration, &text.as_str().into(), None), Ok(Ok(_)))
        {
            return Ok(false);
        }
        if !(self.still_fails)(&text)? {
            return Ok(false);
        }
        self.best_values = copy_of_values(&mut candidate);
        self.best = candidate;
        self.best_complexity = complexity;
        Ok(true)
    }

    /// Calls `step` with the position and a copy of each value of the best input. A step only
    /// changes that value and later ones, so the value keeps its position.
    fn for_each_value(
        &mut self,
        step: fn(&mut Self, usize, &FieldValue) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut position = 0;
        while let Some(value) = self.best_values.get(position).cloned() {
            step(self, position, &value)?;
            position += 1;
        }
        Ok(())
    }

    /// Tries to remove data, if `value` is a count or is a word whose length may vary.
    fn shorten(&mut self, position: usize, value: &FieldValue) -> Result<(), E> {
        let declared = &self.declaration.fields[value.field];
        match &declared.field_type {
            FieldType::Integer(_) if declared.is_count && value.numbers[0] <= MAX_DIRECT_COUNT => {
                self.reduce_count(position, value)
            }
            FieldType::Word { length, .. } if !length.is_single_expression() => {
                remove_chunks(value.numbers.len(), 0, |chunk| {
                    self.try_change(CUT_AT_END, |values| {
                        values[position].numbers.drain(chunk);
                    })
                })
            }
            _ => Ok(()),
        }
    }

    /// Tries to lower a count, which removes some of the items that it counts.
    fn reduce_count(&mut self, position: usize, value: &FieldValue) -> Result<(), E> {
        let mut count = value.numbers[0].max(0) as usize;
        let min_count = value.bounds.low.max(0) as usize;
        remove_chunks(count, min_count, |chunk| {
            let is_removed = self.try_change(chunk.start, |values| {
                values[position].numbers[0] -= chunk.len() as i128;
            })?;
            if is_removed {
                count -= chunk.len();
            }
            Ok(is_removed)
        })?;

        // If the failure is an overflow, fewer items may be enough when each is as large as it can
        // be.
        shrink_number(count as i128, min_count as i128, |smaller_count| {
            self.try_change(CUT_AT_END, |values| {
                values[position].numbers[0] = smaller_count;
                for later_value in &mut values[position + 1..] {
                    if later_value.numbers.len() > 1 {
                        fill_with_extreme(later_value);
                    }
                }
            })
        })
    }

    /// Tries to lower all the occurrences of each repeated number together, because a failure often
    /// depends on their being equal. Counts and words are left alone.
    fn lower_equal_numbers(&mut self) -> Result<(), E> {
        let declaration = self.declaration;
        let is_eligible = |value: &FieldValue| {
            let declared = &declaration.fields[value.field];
            !declared.is_count && !matches!(declared.field_type, FieldType::Word { .. })
        };

        let mut seen = HashSet::new();
        // This holds each repeated number with the target that it should move towards.
        let mut repeated = BTreeSet::new();
        for value in &self.best_values {
            if !is_eligible(value) {
                continue;
            }
            for &number in &value.numbers {
                if !seen.insert(number) {
                    repeated.insert((number, value.bounds.nearest_to_zero()));
                }
            }
        }

        for (mut current, target) in repeated {
            shrink_number(current, target, |candidate| {
                let is_accepted = self.try_change(CUT_AT_START, |values| {
                    for value in values.iter_mut().filter(|value| is_eligible(value)) {
                        replace_all(&mut value.numbers, current, candidate);
                    }
                })?;
                if is_accepted {
                    current = candidate;
                }
                Ok(is_accepted)
            })?;
        }
        Ok(())
    }

    /// Tries to move the numbers of `value` towards zero: first all together, then one at a time.
    fn lower_numbers(&mut self, position: usize, value: &FieldValue) -> Result<(), E> {
        if value.numbers.is_empty() {
            return Ok(());
        }
        if value.numbers.len() > 1 {
            for simplification in ArraySimplification::ALL {
                let numbers = simplification.apply(&value.numbers, value.bounds);
                let fits = numbers.iter().all(|&number| value.bounds.contains(number));
                if fits
                    && self.try_change(CUT_AT_START, |values| values[position].numbers = numbers)?
                {
                    break;
                }
            }
        }
        let target = value.bounds.nearest_to_zero();
        for index in 0..value.numbers.len() {
            let current = self.best_values[position].numbers[index];
            shrink_number(current, target, |candidate| {
                self.try_change(CUT_AT_END, |values| values[position].numbers[index] = candidate)
            })?;
        }
        Ok(())
    }
}

/// A way to simplify all the numbers of an array or a word at once. The target is the number within
/// the bounds that is nearest to zero.
#[derive(Clone, Copy)]
enum ArraySimplification {
    /// Every number becomes the target.
    Fill,
    /// The numbers become consecutive from the target up, and keep their order.
    Rank,
    /// The numbers all move by the same amount, until one of them is at the target.
    Shift,
    /// Every number is halved, as far as the bounds allow.
    Halve,
}

impl ArraySimplification {
    /// They are tried in this order, until one of them succeeds.
    const ALL: [Self; 4] = [Self::Fill, Self::Rank, Self::Shift, Self::Halve];

    /// Returns the simplified numbers, which may be outside the bounds.
    fn apply(self, numbers: &[i128], bounds: Bounds) -> Vec<i128> {
        let target = bounds.nearest_to_zero();
        match self {
            Self::Fill => vec![target; numbers.len()],
            Self::Rank => {
                let mut ranks = numbers.to_vec();
                replace_with_ranks(&mut ranks, target);
                ranks
            }
            Self::Shift => {
                let offsets = numbers.iter().map(|number| number - target);
                let shift = offsets.min_by_key(|offset| offset.abs()).unwrap_or(0);
                numbers.iter().map(|number| number - shift).collect()
            }
            Self::Halve => {
                numbers.iter().map(|number| (number / 2).clamp(bounds.low, bounds.high)).collect()
            }
        }
    }
}

/// Sets every number to the upper bound, or to the lower bound if more are negative than positive.
fn fill_with_extreme(value: &mut FieldValue) {
    let sum_of_signs: i128 = value.numbers.iter().map(|number| number.signum()).sum();
    let extreme = if sum_of_signs < 0 { value.bounds.low } else { value.bounds.high };
    value.numbers.fill(extreme);
}

fn replace_all(numbers: &mut [i128], old: i128, new: i128) {
    for number in numbers {
        if *number == old {
            *number = new;
        }
    }
}
