//! Repairs an input after the shrinker has changed one of its values, so that the sizes and the
//! bounds that depend on that value hold again.

use super::declaration::{Bounds, Declaration, FieldType, FormatStatement};
use super::expression::Expression;
use super::union_find::UnionFind;
use super::value::{Edge, FieldValue, StatementValue};

/// Shortens whatever has become too long, and moves each number back within its bounds.
///
/// Every array, word, `repeat` and tree loses its extra items starting at the index `cut`, or at
/// its end if too few items follow that index. Arrays that share a length therefore stay aligned.
///
/// Returns `None` if the input cannot be repaired, as when something would have to grow. The result
/// may still be invalid, because conditions are not checked.
pub fn refit(declaration: &Declaration, input: &mut [StatementValue], cut: usize) -> Option<()> {
    let mut refitter = Refitter { declaration, integers: vec![0; declaration.fields.len()], cut };
    refitter.refit_block(&declaration.statements, input)
}

struct Refitter<'a> {
    declaration: &'a Declaration,
    /// The latest value of each integer field, by the field's index.
    integers: Vec<i128>,
    cut: usize,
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
                    for value in values {
                        self.refit_field(value)?;
                    }
                }
                (FormatStatement::Repeat { times, body }, StatementValue::Repeat(blocks)) => {
                    self.shorten(blocks, self.evaluate_size(times)?)?;
                    for inner_block in blocks {
                        self.refit_block(body, inner_block)?;
                    }
                }
                (FormatStatement::Tree { vertices }, StatementValue::Tree(edges)) => {
                    self.refit_tree(edges, self.evaluate_size(vertices)?)?;
                }
                _ => return None,
            }
        }
        Some(())
    }

    fn refit_field(&mut self, value: &mut FieldValue) -> Option<()> {
        match &self.declaration.fields[value.field].field_type {
            FieldType::Integer(interval) => {
                self.move_into_bounds(value, interval.evaluate(&self.integers).ok()?);
                self.integers[value.field] = value.numbers[0];
            }
            FieldType::Array { length, values, distinct, sorted } => {
                self.shorten(&mut value.numbers, self.evaluate_size(length)?)?;
                let bounds = values.evaluate(&self.integers).ok()?;
                let upper_bound_fell = bounds.high < value.bounds.high;
                self.move_into_bounds(value, bounds);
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
        }
        Some(())
    }

    /// Gives `value` new bounds, and moves its numbers within them.
    ///
    /// A number whose upper bound has fallen usually refers to one of the items that were cut, as
    /// `x:1..n` refers to one of `n` items. So the numbers after the cut move down by as much as
    /// the bound did, and still refer to the same items. A number that referred to a removed item
    /// moves to the item before the cut. Counts refer to nothing, so they are only clamped.
    fn move_into_bounds(&self, value: &mut FieldValue, bounds: Bounds) {
        let is_count = self.declaration.fields[value.field].is_count;
        let shift = if is_count { 0 } else { (value.bounds.high - bounds.high).max(0) };
        let first_removed = bounds.low + self.cut as i128;
        for number in &mut value.numbers {
            if *number >= first_removed {
                *number = (*number - shift).max(first_removed - 1);
            }
            // `clamp` would panic here if the bounds have become empty.
            *number = (*number).min(bounds.high).max(bounds.low);
        }
        value.bounds = bounds;
    }

    /// Reduces a tree to `vertex_count` vertices. Each vertex that is removed is merged into a
    /// neighbour, so that the rest stay connected.
    fn refit_tree(&self, edges: &mut Vec<Edge>, vertex_count: usize) -> Option<()> {
        let edge_count = vertex_count.checked_sub(1)?;
        let excess = edges.len().checked_sub(edge_count)?;
        let first_removed = self.cut.min(vertex_count) + 1;
        let removed = first_removed..first_removed + excess;

        let mut merged = UnionFind::new(edges.len() + 1);
        let mut kept_edges = Vec::new();
        for &(from, to) in edges.iter() {
            let from_root = merged.find_root(from);
            let to_root = merged.find_root(to);
            if removed.contains(&from_root) {
                merged.merge_into(from_root, to_root);
            } else if removed.contains(&to_root) {
                merged.merge_into(to_root, from_root);
            } else {
                kept_edges.push((from, to));
            }
        }

        let mut new_label = |vertex: usize| {
            let root = merged.find_root(vertex);
            if root >= first_removed { root - excess } else { root }
        };
        *edges =
            kept_edges.into_iter().map(|(from, to)| (new_label(from), new_label(to))).collect();
        Some(())
    }

    /// Removes items at the cut until `length` are left. Returns `None` if there are too few.
    fn shorten<T>(&self, items: &mut Vec<T>, length: usize) -> Option<()> {
        let excess = items.len().checked_sub(length)?;
        let start = self.cut.min(length);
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
