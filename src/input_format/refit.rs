//! Repairs an input after the shrinker has changed one of its values, so that the sizes and the
//! bounds that depend on that value hold again.

use super::declaration::{Bounds, Declaration, FieldType, FormatStatement, Graph};
use super::edit_graph::{remove_edges, remove_vertices};
use super::expression::Expression;
use super::value::{FieldValue, GraphValue, StatementValue, field_values_mut};

/// Says which items are removed from whatever has become too long.
#[derive(Clone, Copy)]
pub struct Cut {
    /// Every array, word, `repeat` and graph loses its extra items starting at this index, or at its
    /// end if too few items follow the index. Arrays that share a length therefore stay aligned.
    pub index: usize,
    /// Whether the edges of a vertex that is removed move to one of its neighbours.
    pub keeps_edges: bool,
}

impl Cut {
    pub const AT_START: Self = Self::at(0);
    pub const AT_END: Self = Self::at(usize::MAX / 2);

    pub const fn at(index: usize) -> Self {
        Self { index, keeps_edges: false }
    }
}

/// Shortens whatever has become too long, and moves each number back within its bounds. A number that
/// gives the edges of a graph, or that a sum must equal, follows what it describes.
///
/// Returns `None` if the input cannot be repaired, as when something would have to grow. The result
/// may still be invalid, because conditions are not checked.
pub fn refit(declaration: &Declaration, input: &mut [StatementValue], cut: Cut) -> Option<()> {
    // Such a number comes before what it describes, so correcting it takes a second pass.
    for _ in 0..2 {
        let mut refitter = Refitter {
            declaration,
            integers: vec![0; declaration.fields.len()],
            positions: vec![0; declaration.fields.len()],
            next_position: 0,
            corrections: Vec::new(),
            cut,
        };
        refitter.refit_block(&declaration.statements, input)?;
        if refitter.corrections.is_empty() {
            return Some(());
        }
        let mut values = field_values_mut(input);
        for (position, number) in refitter.corrections {
            values[position].numbers[0] = number;
        }
    }
    None
}

struct Refitter<'a> {
    declaration: &'a Declaration,
    /// The integer that stands for the latest value of each field, by the field's index.
    integers: Vec<i128>,
    /// The index of the latest value of each field, in the list that `field_values_mut` returns.
    positions: Vec<usize>,
    next_position: usize,
    /// The positions of earlier numbers that must change, with their new values.
    corrections: Vec<(usize, i128)>,
    cut: Cut,
}

impl Refitter<'_> {
    fn refit_block(
        &mut self,
        statements: &[FormatStatement],
        block: &mut [StatementValue],
    ) -> Option<()> {
        for (statement, statement_value) in statements.iter().zip(block) {
            match (statement, statement_value) {
                (FormatStatement::Line { .. }, StatementValue::Line(values)) => {
                    self.refit_line(values)?
                }
                (FormatStatement::Repeat { times, body }, StatementValue::Repeat(blocks)) => {
                    self.shorten(blocks, self.evaluate_size(times)?)?;
                    for inner_block in blocks {
                        self.refit_block(body, inner_block)?;
                    }
                }
                (FormatStatement::Graph(graph), StatementValue::Graph(value)) => {
                    self.refit_graph(graph, value)?
                }
                (FormatStatement::Where { sums, .. }, StatementValue::Where) => {
                    for sum in sums.clone() {
                        self.finish_sum(sum);
                    }
                }
                _ => return None,
            }
        }
        Some(())
    }

    fn refit_line(&mut self, values: &mut [FieldValue]) -> Option<()> {
        for value in values {
            self.refit_field(value)?;
            let field = value.field;
            self.integers[field] = value.measure(self.declaration);
            self.declaration.add_to_sums(field..field + 1, &mut self.integers).ok()?;
            self.positions[field] = self.next_position;
            self.next_position += 1;
        }
        Some(())
    }

    fn refit_field(&self, value: &mut FieldValue) -> Option<()> {
        match &self.declaration.fields[value.field].field_type {
            FieldType::Number(interval) => {
                self.move_into_bounds(value, interval.evaluate(&self.integers).ok()?);
            }
            FieldType::Array { length, values, distinct, sorted, permutation } => {
                self.shorten(&mut value.numbers, self.evaluate_size(length)?)?;
                let bounds = values.evaluate(&self.integers).ok()?;
                let upper_bound_fell = bounds.high < value.bounds.high;
                if *permutation {
                    value.bounds = bounds;
                } else {
                    self.move_into_bounds(value, bounds);
                }
                // Moving the numbers may have made some of them equal.
                if *distinct && upper_bound_fell {
                    replace_with_ranks(&mut value.numbers, bounds.low);
                }
                if *sorted {
                    value.numbers.sort_unstable();
                }
            }
            FieldType::Word { length, .. } => {
                let new_length = self.evaluate_size(&length.high)?.min(value.numbers.len());
                self.shorten(&mut value.numbers, new_length)?;
            }
            FieldType::Sum { .. } => return None,
        }
        Some(())
    }

    /// Gives `value` new bounds, and moves its numbers within them.
    ///
    /// A number whose upper bound has fallen usually refers to one of the items that were cut, as
    /// `x:1..n` refers to one of `n` items. So the numbers after the cut move down by as much as
    /// the bound did, and still refer to the same items. A number that referred to a removed item
    /// moves to the item before the cut. Counts and real numbers refer to nothing, so they are only
    /// clamped.
    fn move_into_bounds(&self, value: &mut FieldValue, bounds: Bounds) {
        let declared = &self.declaration.fields[value.field];
        let refers_to_nothing = declared.is_count || declared.decimals > 0;
        let shift = if refers_to_nothing { 0 } else { (value.bounds.high - bounds.high).max(0) };
        let first_removed = bounds.low + self.cut.index as i128;
        for number in &mut value.numbers {
            if *number >= first_removed {
                *number = (*number - shift).max(first_removed - 1);
            }
            // `clamp` would panic here if the bounds have become empty.
            *number = (*number).min(bounds.high).max(bounds.low);
        }
        value.bounds = bounds;
    }

    fn refit_graph(&mut self, graph: &Graph, value: &mut GraphValue) -> Option<()> {
        let vertex_count = self.evaluate_size(&graph.vertices)?;
        let excess = value.vertex_count.checked_sub(vertex_count)?;
        if excess > 0 {
            let first_removed = self.cut.index.min(vertex_count) + 1;
            remove_vertices(
                value,
                graph.properties,
                first_removed..first_removed + excess,
                self.cut.keeps_edges,
            );
        }
        if let Some(edges) = &graph.edges {
            let edge_count = self.evaluate_size(edges)?;
            match value.edges.len().checked_sub(edge_count) {
                Some(0) => {}
                Some(excess) => {
                    remove_edges(value, graph.properties, self.cut.index.min(edge_count), excess)?
                }
                None => self.correct(edges, value.edges.len() as i128)?,
            }
        }
        value.edges.iter_mut().try_for_each(|edge| self.refit_line(&mut edge.values))
    }

    /// Corrects the number that a sum must equal, if there is one, and starts the sum again from 0.
    fn finish_sum(&mut self, sum: usize) {
        let total = std::mem::take(&mut self.integers[sum]);
        if let FieldType::Sum { low: Some(low), high: Some(high), .. } =
            &self.declaration.fields[sum].field_type
            && low.as_field() == high.as_field()
            && high.evaluate(&self.integers) != Ok(total)
        {
            self.correct(high, total);
        }
    }

    /// Notes that `expression` must become `number`. Returns `None` unless it is a single number's name.
    fn correct(&mut self, expression: &Expression, number: i128) -> Option<()> {
        let field = expression.as_field()?;
        matches!(self.declaration.fields[field].field_type, FieldType::Number(_))
            .then(|| self.corrections.push((self.positions[field], number)))
    }

    /// Removes items at the cut until `length` are left. Returns `None` if there are too few.
    fn shorten<T>(&self, items: &mut Vec<T>, length: usize) -> Option<()> {
        let excess = items.len().checked_sub(length)?;
        let start = self.cut.index.min(length);
        items.drain(start..start + excess);
        Some(())
    }

    fn evaluate_size(&self, size: &Expression) -> Option<usize> {
        let value = size.evaluate(&self.integers).ok()?;
        usize::try_from(value).ok()
    }
}

/// Replaces the smallest number with `first_rank`, the next smallest with `first_rank + 1`, and so
/// on. Equal numbers are ranked by their positions.
pub fn replace_with_ranks(numbers: &mut [i128], first_rank: i128) {
    let mut positions: Vec<usize> = (0..numbers.len()).collect();
    positions.sort_by_key(|&position| numbers[position]);
    for (rank, position) in (first_rank..).zip(positions) {
        numbers[position] = rank;
    }
}
