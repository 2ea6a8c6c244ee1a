//! Says what makes one input simpler than another, and proposes simpler numbers to the shrinker.

use super::declaration::{Bounds, Declaration, DeclaredField};
use super::minimize::shrink_number;
use super::real::{Decimal, unit};
use super::refit::replace_with_ranks;
use super::value::{FieldValue, StatementValue, field_values_mut, graphs_mut};

/// The measure by which one input is smaller than another. Its fields are compared in order. Every
/// step must lower it, which guarantees that shrinking ends.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Complexity {
    /// The number of lines, numbers and characters.
    length: usize,
    /// The decimals of all the real numbers, without the zeros at their ends.
    decimals: u64,
    /// A sum that grows with the magnitude of each number, where `-x` counts a little more than
    /// `x`.
    magnitude: u128,
    /// The elements of the permutations and the ends of the edges, which can only be rearranged.
    arrangement: Vec<usize>,
}

impl Complexity {
    /// Measures `input`, whose rendered form is `text`. The input is not changed.
    pub fn of(declaration: &Declaration, input: &mut [StatementValue], text: &str) -> Self {
        let mut measure = Self {
            length: text.lines().count(),
            decimals: 0,
            magnitude: 0,
            arrangement: Vec::new(),
        };
        for value in field_values_mut(input) {
            let declared = &declaration.fields[value.field];
            measure.length += value.numbers.len();
            for &number in &value.numbers {
                let cost = number.unsigned_abs() * 2 + u128::from(number < 0);
                measure.magnitude = measure.magnitude.saturating_add(cost);
                let decimal = Decimal { scaled: number, decimals: declared.decimals };
                measure.decimals += u64::from(decimal.significant_decimals());
            }
            if declared.is_permutation() {
                measure.arrangement.extend(value.numbers.iter().map(|&number| number as usize));
            }
        }
        for graph in graphs_mut(input) {
            measure.arrangement.extend(graph.edges.iter().flat_map(|edge| [edge.from, edge.to]));
        }
        measure
    }
}

/// Searches for the simplest number that `try_value` accepts, as `shrink_number` does. A real number
/// is first rounded to as few decimals as possible, and then moves towards `target` in steps that add
/// none.
pub fn simplify_number<E>(
    mut number: i128,
    target: i128,
    decimals: u32,
    mut try_value: impl FnMut(i128) -> Result<bool, E>,
) -> Result<(), E> {
    let significant_decimals = Decimal { scaled: number, decimals }.significant_decimals();
    let mut kept_decimals = significant_decimals;
    'rounding: for kept in 0..significant_decimals {
        let step = unit(decimals - kept);
        let towards_zero = number / step * step;
        for rounded in [towards_zero, towards_zero + number.signum() * step] {
            if try_value(rounded)? {
                (number, kept_decimals) = (rounded, kept);
                break 'rounding;
            }
        }
    }
    let step = unit(decimals - kept_decimals);
    shrink_number(number / step, target / step, |steps| try_value(steps * step))
}

/// A way to simplify all the numbers of an array or a word at once. The target is the number within
/// the bounds that is nearest to zero.
#[derive(Clone, Copy)]
pub enum ArraySimplification {
    /// Every number becomes the target.
    Fill,
    /// The numbers keep their order, and become consecutive multiples of `step` from the target up.
    Rank { step: i128 },
    /// Every number is rounded towards zero, to a multiple of `step`.
    Round { step: i128 },
    /// The numbers all move by the same amount, until one of them is at the target.
    Shift,
    /// Every number is halved, as far as the bounds allow.
    Halve,
}

impl ArraySimplification {
    /// Returns those that suit a field. They are tried in this order, until one of them succeeds.
    pub fn for_field(field: &DeclaredField) -> Vec<Self> {
        let mut all = vec![Self::Fill];
        for step in (1..=field.decimals).rev().map(unit) {
            all.extend([Self::Rank { step }, Self::Round { step }]);
        }
        all.extend([Self::Rank { step: 1 }, Self::Shift, Self::Halve]);
        all
    }

    /// Returns the simplified numbers, which may be outside the bounds.
    pub fn apply(self, numbers: &[i128], bounds: Bounds) -> Vec<i128> {
        let target = bounds.nearest_to_zero();
        match self {
            Self::Fill => vec![target; numbers.len()],
            Self::Rank { step } => {
                let mut ranks = numbers.to_vec();
                replace_with_ranks(&mut ranks, (target + step - 1).div_euclid(step));
                ranks.into_iter().map(|rank| rank.saturating_mul(step)).collect()
            }
            Self::Round { step } => numbers.iter().map(|number| number / step * step).collect(),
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
pub fn fill_with_extreme(value: &mut FieldValue) {
    let sum_of_signs: i128 = value.numbers.iter().map(|number| number.signum()).sum();
    let extreme = if sum_of_signs < 0 { value.bounds.low } else { value.bounds.high };
    value.numbers.fill(extreme);
}

pub fn replace_all(numbers: &mut [i128], old: i128, new: i128) {
    for number in numbers {
        if *number == old {
            *number = new;
        }
    }
}
