//! Shrinks a failing input by changing its parsed values and not its text, so that each count stays
//! consistent with the data that it counts.

use std::collections::{BTreeSet, HashSet};

use super::declaration::{Declaration, FieldType};
use super::edit_graph::{GraphSize, TIDYING_STEPS, graph_sizes};
use super::minimize::{remove_chunks, shrink_number};
use super::refit::{Cut, refit};
use super::simplify::{
    ArraySimplification, Complexity, fill_with_extreme, replace_all, simplify_number,
};
use super::validate::{read_values, validate};
use super::value::{FieldValue, StatementValue, field_values_mut, graphs_mut, render};
use crate::model::Data;

/// A larger count cannot be the length of anything in the input, so it is only lowered like any
/// other number, unless it counts the vertices of a graph.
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
    let best_complexity = Complexity::of(declaration, &mut best, &text);
    let mut shrinker = FormatShrinker {
        declaration,
        best_values: copy_of_values(&mut best),
        best,
        best_complexity,
        graph_sizes: graph_sizes(declaration),
        settled_count: 0,
        tried: HashSet::new(),
        may_go_on,
        still_fails,
    };
    loop {
        let before = shrinker.best.clone();
        shrinker.for_each_value(FormatShrinker::shorten)?;
        shrinker.for_each_value(FormatShrinker::remove_edges)?;
        shrinker.lower_equal_numbers()?;
        shrinker.for_each_value(FormatShrinker::lower_numbers)?;
        shrinker.tidy_graphs()?;
        if shrinker.best == before {
            return Ok(());
        }
    }
}

fn copy_of_values(input: &mut [StatementValue]) -> Vec<FieldValue> {
    field_values_mut(input).into_iter().map(|value| value.clone()).collect()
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
    graph_sizes: Vec<Option<GraphSize>>,
    /// How many values must keep their positions, because a step is working on the last of them.
    settled_count: usize,
    /// The hashes of the inputs that have been tried, so that none is run twice.
    tried: HashSet<blake3::Hash>,
    may_go_on: &'a dyn Fn() -> Result<(), E>,
    still_fails: &'a mut dyn FnMut(&str) -> Result<bool, E>,
}

impl<E> FormatShrinker<'_, E> {
    /// Does what `try_edit` does, for a change to the values of fields.
    fn try_change(
        &mut self,
        cut: Cut,
        change: impl FnOnce(&mut [&mut FieldValue]),
    ) -> Result<bool, E> {
        self.try_edit(cut, |input| change(&mut field_values_mut(input)))
    }

    /// Applies `edit` to a copy of the best input, and refits the copy at `cut`. If the copy is smaller,
    /// valid and still failing, it becomes the best input and this returns true.
    fn try_edit(&mut self, cut: Cut, edit: impl FnOnce(&mut [StatementValue])) -> Result<bool, E> {
        (self.may_go_on)()?;
        let mut candidate = self.best.clone();
        edit(&mut candidate);
        if refit(self.declaration, &mut candidate, cut).is_none() {
            return Ok(false);
        }
        let text = render(self.declaration, &candidate);
        let complexity = Complexity::of(self.declaration, &mut candidate, &text);
        if complexity >= self.best_complexity || !self.keeps_positions(&mut candidate) {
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

    /// Returns whether the settled values are where they were. Refitting can move them, in the rare
    /// case that it corrects an earlier count which other things depend on.
    fn keeps_positions(&self, candidate: &mut [StatementValue]) -> bool {
        let shape = |value: &FieldValue| (value.field, value.numbers.len());
        let Some(last) = self.settled_count.checked_sub(1) else { return true };
        let values = field_values_mut(candidate);
        values.get(last).is_some_and(|value| value.field == self.best_values[last].field)
            && (0..last).all(|at| shape(values[at]) == shape(&self.best_values[at]))
    }

    /// Calls `step` with the position and a copy of each value of the best input. The value keeps its
    /// position during the step.
    fn for_each_value(
        &mut self,
        step: fn(&mut Self, usize, &FieldValue) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut position = 0;
        while let Some(value) = self.best_values.get(position).cloned() {
            self.settled_count = position + 1;
            step(self, position, &value)?;
            position += 1;
        }
        self.settled_count = 0;
        Ok(())
    }

    /// Tries to remove data, if `value` is a count or is a word whose length may vary.
    fn shorten(&mut self, position: usize, value: &FieldValue) -> Result<(), E> {
        let declared = &self.declaration.fields[value.field];
        let graph_size = self.graph_sizes[value.field];
        match &declared.field_type {
            // Few edges can go while a connected graph has all its vertices, so those go first.
            _ if graph_size == Some(GraphSize::Edges) => Ok(()),
            _ if graph_size.is_some() && value.numbers[0] <= Cut::AT_END.index as i128 => {
                self.reduce_count(position, value)
            }
            FieldType::Number(_) if declared.is_count && value.numbers[0] <= MAX_DIRECT_COUNT => {
                self.reduce_count(position, value)
            }
            FieldType::Word { length, .. } if !length.is_single_expression() => {
                remove_chunks(value.numbers.len(), 0, |chunk| {
                    let cut = if declared.is_count { Cut::at(chunk.start) } else { Cut::AT_END };
                    self.try_change(cut, |values| {
                        let word = &mut values[position].numbers;
                        word.drain(chunk.start.min(word.len())..chunk.end.min(word.len()));
                    })
                })
            }
            _ => Ok(()),
        }
    }

    fn remove_edges(&mut self, position: usize, value: &FieldValue) -> Result<(), E> {
        if self.graph_sizes[value.field] == Some(GraphSize::Edges)
            && value.numbers[0] <= MAX_DIRECT_COUNT
        {
            self.reduce_count(position, value)?;
        }
        Ok(())
    }

    /// Tries to lower a count, which removes some of the items that it counts.
    fn reduce_count(&mut self, position: usize, value: &FieldValue) -> Result<(), E> {
        let mut count = value.numbers[0].max(0) as usize;
        let min_count = value.bounds.low.max(0) as usize;
        let counts_vertices = self.graph_sizes[value.field] == Some(GraphSize::Vertices);
        remove_chunks(count, min_count, |chunk| {
            let mut try_removal = |keeps_edges: bool| {
                self.try_change(Cut { index: chunk.start, keeps_edges }, |values| {
                    values[position].numbers[0] -= chunk.len() as i128;
                })
            };
            let is_removed = try_removal(false)? || (counts_vertices && try_removal(true)?);
            if is_removed {
                count -= chunk.len();
            }
            Ok(is_removed)
        })?;

        // If the failure is an overflow, fewer items may be enough when each is as large as it can
        // be.
        let fields = &self.declaration.fields;
        shrink_number(count as i128, min_count as i128, |smaller_count| {
            self.try_change(Cut::AT_END, |values| {
                values[position].numbers[0] = smaller_count;
                for later_value in &mut values[position + 1..] {
                    if later_value.numbers.len() > 1 && !fields[later_value.field].is_permutation()
                    {
                        fill_with_extreme(later_value);
                    }
                }
            })
        })
    }

    /// Tries to lower all the occurrences of each repeated number together, because a failure often
    /// depends on their being equal. Counts, words and permutations are left alone.
    fn lower_equal_numbers(&mut self) -> Result<(), E> {
        let declaration = self.declaration;
        let is_eligible = |value: &FieldValue| {
            let declared = &declaration.fields[value.field];
            !declared.is_count
                && !declared.is_permutation()
                && !matches!(declared.field_type, FieldType::Word { .. })
        };

        let mut seen = HashSet::new();
        // This holds each repeated number with its decimals and the target that it should move towards.
        let mut repeated = BTreeSet::new();
        for value in &self.best_values {
            if !is_eligible(value) {
                continue;
            }
            let decimals = declaration.fields[value.field].decimals;
            for &number in &value.numbers {
                if !seen.insert((number, decimals)) {
                    repeated.insert((number, decimals, value.bounds.nearest_to_zero()));
                }
            }
        }

        for (mut current, decimals, target) in repeated {
            simplify_number(current, target, decimals, |candidate| {
                let is_accepted = self.try_change(Cut::AT_START, |values| {
                    for value in values.iter_mut().filter(|value| is_eligible(value)) {
                        if declaration.fields[value.field].decimals == decimals {
                            replace_all(&mut value.numbers, current, candidate);
                        }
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
        let declared = &self.declaration.fields[value.field];
        if declared.is_permutation() {
            return self.sort_permutation(position, value);
        }
        if value.numbers.len() > 1 {
            for simplification in ArraySimplification::for_field(declared) {
                let numbers = simplification.apply(&value.numbers, value.bounds);
                let fits = numbers.iter().all(|&number| value.bounds.contains(number));
                if fits
                    && self
                        .try_change(Cut::AT_START, |values| values[position].numbers = numbers)?
                {
                    break;
                }
            }
        }
        let target = value.bounds.nearest_to_zero();
        for index in 0..value.numbers.len() {
            let Some(&current) = self.best_values[position].numbers.get(index) else { break };
            simplify_number(current, target, declared.decimals, |candidate| {
                self.try_change(Cut::AT_END, |values| {
                    if let Some(number) = values[position].numbers.get_mut(index) {
                        *number = candidate;
                    }
                })
            })?;
        }
        Ok(())
    }

    /// Tries to bring a permutation closer to ascending order: first at once, then by putting each
    /// number in its place, or else by swapping it with the next number.
    fn sort_permutation(&mut self, position: usize, value: &FieldValue) -> Result<(), E> {
        if value.numbers.is_sorted()
            || self.try_change(Cut::AT_END, |values| values[position].numbers.sort_unstable())?
        {
            return Ok(());
        }
        for index in 0..value.numbers.len() - 1 {
            let numbers = &self.best_values[position].numbers;
            let lowest = (index..numbers.len()).min_by_key(|&at| numbers[at]).unwrap_or(index);
            let partners = [lowest, index + 1].map(|at| (at, numbers[at] < numbers[index]));
            for (partner, is_lower) in partners {
                if is_lower
                    && self.try_change(Cut::AT_END, |values| {
                        values[position].numbers.swap(index, partner)
                    })?
                {
                    break;
                }
            }
        }
        Ok(())
    }

    fn tidy_graphs(&mut self) -> Result<(), E> {
        for index in 0..graphs_mut(&mut self.best).len() {
            for tidy in TIDYING_STEPS {
                self.try_edit(Cut::AT_END, |input| tidy(graphs_mut(input)[index]))?;
            }
        }
        Ok(())
    }
}
