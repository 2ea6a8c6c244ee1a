//! After one value of an input has changed, makes all that depends on it fit again.

use std::collections::HashMap;

use super::expression::Expression;
use super::validate::leader;
use super::value::{Item, Value};
use super::{InputFormat, Shape, Statement};

/// Whatever has become too long loses its excess from position `cut` on, so that arrays of one
/// length stay in step. Conditions are left to the validator.
pub fn refit(format: &InputFormat, items: &mut [Item], cut: usize) -> Option<()> {
    Refit { format, known: vec![0; format.fields.len()], cut }.block(&format.statements, items)
}

struct Refit<'a> {
    format: &'a InputFormat,
    known: Vec<i128>,
    cut: usize,
}

impl Refit<'_> {
    fn block(&mut self, statements: &[Statement], items: &mut [Item]) -> Option<()> {
        statements.iter().zip(items).try_for_each(|pair| match pair {
            (Statement::Line { .. }, Item::Line(values)) => {
                values.iter_mut().try_for_each(|value| self.value(value))
            }
            (Statement::Repeat { times, body }, Item::Repeat(blocks)) => {
                self.shorten(blocks, self.length(times)?)?;
                blocks.iter_mut().try_for_each(|block| self.block(body, block))
            }
            (Statement::Tree { vertices }, Item::Tree(edges)) => {
                self.tree(edges, self.length(vertices)?)
            }
            _ => None,
        })
    }

    fn length(&self, length: &Expression) -> Option<usize> {
        length.evaluate(&self.known).ok()?.try_into().ok()
    }

    fn shorten<T>(&self, items: &mut Vec<T>, length: usize) -> Option<()> {
        let (start, excess) = (self.cut.min(length), items.len().checked_sub(length)?);
        items.drain(start..start + excess);
        Some(())
    }

    fn value(&mut self, value: &mut Value) -> Option<()> {
        let declared = &self.format.fields[value.field];
        let interval = match &declared.shape {
            Shape::Word { length, .. } => {
                let longest = self.length(&length.high)?.min(value.numbers.len());
                return self.shorten(&mut value.numbers, longest);
            }
            Shape::Array { length, values, .. } => {
                self.shorten(&mut value.numbers, self.length(length)?)?;
                values
            }
            Shape::Integer(interval) => interval,
        };
        let (low, high) = interval.evaluate(&self.known).ok()?;
        // Values up to a count usually name the things counted, so they close ranks over the cut.
        let lost = if declared.is_count { 0 } else { (value.bounds.1 - high).max(0) };
        let first_cut = low + self.cut as i128;
        for number in &mut value.numbers {
            let moved =
                if *number >= first_cut { (*number - lost).max(first_cut - 1) } else { *number };
            *number = moved.min(high).max(low);
        }
        value.bounds = (low, high);
        match declared.shape {
            Shape::Integer(_) => self.known[value.field] = value.numbers[0],
            Shape::Array { distinct, sorted, .. } => {
                if distinct && lost > 0 {
                    renumber(&mut value.numbers, low);
                }
                if sorted {
                    value.numbers.sort_unstable();
                }
            }
            Shape::Word { .. } => {}
        }
        Some(())
    }

    /// Merges each vertex that is cut into a neighbour.
    fn tree(&self, edges: &mut Vec<(usize, usize)>, vertices: usize) -> Option<()> {
        let excess = edges.len().checked_sub(vertices.checked_sub(1)?)?;
        let start = self.cut.min(vertices) + 1;
        let is_cut = |vertex: usize| (start..start + excess).contains(&vertex);
        let mut leaders = HashMap::new();
        edges.retain(|&(from, to)| {
            let (from, to) = (leader(&mut leaders, from), leader(&mut leaders, to));
            let merge =
                if is_cut(from) { Some((from, to)) } else { is_cut(to).then_some((to, from)) };
            leaders.extend(merge);
            merge.is_none()
        });
        for vertex in edges.iter_mut().flat_map(|(from, to)| [from, to]) {
            let kept = leader(&mut leaders, *vertex);
            *vertex = if kept >= start { kept - excess } else { kept };
        }
        Some(())
    }
}

/// Gives the numbers the lowest distinct values that keep their order.
pub fn renumber(numbers: &mut [i128], low: i128) {
    let mut order: Vec<usize> = (0..numbers.len()).collect();
    order.sort_by_key(|&position| numbers[position]);
    (low..).zip(order).for_each(|(rank, position)| numbers[position] = rank);
}
