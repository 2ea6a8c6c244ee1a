//! Looks at the part of an input that has not been drawn yet, to tell whether it can still be valid.
//!
//! It gives each later field a range, narrows the sizes of graphs to those that fit each other, and
//! adds up the ranges of sums. It reports an obstacle if a range is empty or a condition is certainly
//! false. One look takes time in proportion to the declaration, whatever the size of the input.

use std::ops::Range;

use super::declaration::{Bounds, Declaration, FieldType, FormatStatement, Graph};
use super::expression::{Expression, MAX_MAGNITUDE};
use super::progress::{Obstacle, Progress};
use super::ranges::{ANY_NUMBER, add, array_total, estimate, multiply};

/// Narrowing one size of a graph may narrow the other through its bounds, and so on. It is repeated at
/// most this many times.
const MAX_NARROWING_ROUNDS: usize = 4;
/// A condition such as `n % 2 == 0` takes at most this many values off the ends of a range.
const MAX_TRIMMED_VALUES: usize = 4;
const NOT_NEGATIVE: Bounds = Bounds { low: 0, high: MAX_MAGNITUDE };

/// What a look has learned about the field that is to be drawn next.
#[derive(Clone, Copy)]
pub struct Outlook {
    /// The part of the proposed range that graphs allow.
    pub range: Bounds,
    /// How far the value may be above the low end of `range`, by the sums of just this field.
    pub room_above: Option<i128>,
    /// How far it may be below the high end.
    pub room_below: Option<i128>,
}

pub struct Lookahead<'a> {
    declaration: &'a Declaration,
    /// The indices of all the sums.
    sums: Vec<usize>,
    /// The range of each field.
    ranges: Vec<Bounds>,
    /// The ranges that the sums had before each body whose terms are being added.
    saved_sums: Vec<Bounds>,
    /// The sums of just the field to be drawn, as long as their conditions have not been reached.
    own_sums: Vec<usize>,
    outlook: Outlook,
    /// Whether ranges are being narrowed again, and so must stay within what they were.
    is_refining: bool,
    has_narrowed: bool,
    /// Whether the conditions of lines narrow ranges. Their ends are then closer, but not exact.
    trims: bool,
}

/// Returns a range for each field that holds all the values that it can have in any input. Returns
/// `None` if the declaration has no valid input.
pub fn possible_values(declaration: &Declaration) -> Option<Vec<Bounds>> {
    let mut lookahead = Lookahead { trims: false, ..Lookahead::new(declaration) };
    lookahead.settle_ranges(0..0, None, &declaration.statements).ok()?;
    Some(lookahead.ranges)
}

/// Returns false if the declaration certainly has no valid input.
pub fn may_have_input(declaration: &Declaration) -> bool {
    let mut lookahead = Lookahead::new(declaration);
    for &sum in &lookahead.sums {
        lookahead.ranges[sum] = Bounds::exactly(0);
    }
    let statements = &declaration.statements;
    lookahead.settle_ranges(0..0, None, statements).is_ok()
        && lookahead.add_block(statements).is_ok()
}

impl<'a> Lookahead<'a> {
    pub fn new(declaration: &'a Declaration) -> Self {
        let fields = &declaration.fields;
        Self {
            declaration,
            sums: fields.iter().flat_map(|field| field.sums.iter().copied()).collect(),
            ranges: vec![ANY_NUMBER; fields.len()],
            saved_sums: Vec::new(),
            own_sums: Vec::new(),
            outlook: Outlook { range: ANY_NUMBER, room_above: None, room_below: None },
            is_refining: false,
            has_narrowed: false,
            trims: true,
        }
    }

    /// Looks at the rest of the input, supposing that the next field is within `proposed`.
    pub fn look(&mut self, progress: &Progress, proposed: Bounds) -> Result<Outlook, Obstacle> {
        let Progress { blocks, line, field, integers } = *progress;
        for (range, &value) in self.ranges.iter_mut().zip(integers) {
            *range = Bounds::exactly(value.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE));
        }
        self.ranges[field] = proposed;
        let fields = &self.declaration.fields;
        self.own_sums.clear();
        self.own_sums.extend(fields[field].sums.iter().filter(|&&sum| {
            matches!(&fields[sum].field_type, FieldType::Sum { term, .. } if term.as_field().is_some())
        }));

        for (depth, block) in blocks.iter().enumerate().rev() {
            let rest = &block.statements[block.current + 1..];
            if depth + 1 == blocks.len() {
                self.settle_ranges(field + 1..line.fields.end, line.condition, rest)?;
                if line.condition.is_some_and(|condition| self.trim(field, condition)) {
                    self.settle_ranges(field + 1..line.fields.end, line.condition, rest)?;
                }
                self.outlook =
                    Outlook { range: self.ranges[field], room_above: None, room_below: None };
                self.add_line(line.fields.clone(), Bounds::exactly(1));
                if line.edges_left > 0 {
                    self.settle_ranges(line.fields.clone(), line.condition, &[])?;
                    self.add_line(line.fields.clone(), Bounds::exactly(line.edges_left as i128));
                }
            } else {
                self.settle_ranges(0..0, None, rest)?;
            }
            self.add_block(rest)?;
            if block.repetitions_left > 0 {
                self.settle_ranges(0..0, None, block.statements)?;
                self.add_repeated(
                    block.statements,
                    Bounds::exactly(block.repetitions_left as i128),
                )?;
            }
        }
        Ok(self.outlook)
    }

    /// Gives ranges to the rest of a line and to the statements that follow it.
    fn settle_ranges(
        &mut self,
        fields: Range<usize>,
        condition: Option<&Expression>,
        statements: &[FormatStatement],
    ) -> Result<(), Obstacle> {
        for round in 0..MAX_NARROWING_ROUNDS {
            self.is_refining = round > 0;
            self.has_narrowed = false;
            self.bound_line(fields.clone(), condition)?;
            self.bound_block(statements)?;
            if !self.has_narrowed {
                break;
            }
        }
        Ok(())
    }

    fn bound_block(&mut self, statements: &[FormatStatement]) -> Result<(), Obstacle> {
        for statement in statements {
            match statement {
                FormatStatement::Line { fields, condition } => {
                    self.bound_line(fields.clone(), condition.as_ref())?;
                }
                FormatStatement::Repeat { times, body } => {
                    let times = self.size(times);
                    if times.high > 0 {
                        unless_skipped(times, self.bound_block(body))?;
                    }
                }
                FormatStatement::Graph(graph) => {
                    self.narrow_graph(graph)?;
                    let result = self.bound_line(graph.fields.clone(), graph.condition.as_ref());
                    unless_skipped(self.edge_count(graph), result)?;
                }
                FormatStatement::Where { .. } => {}
            }
        }
        Ok(())
    }

    fn bound_line(
        &mut self,
        fields: Range<usize>,
        condition: Option<&Expression>,
    ) -> Result<(), Obstacle> {
        for field in fields.clone() {
            let field_type = &self.declaration.fields[field].field_type;
            let Some(interval) = field_type.interval() else { continue };
            let values = Bounds {
                low: estimate(&interval.low, &self.ranges).low,
                high: estimate(&interval.high, &self.ranges).high,
            };
            let mut range = match field_type {
                FieldType::Array { length, distinct, .. } => {
                    array_total(self.size(length), values, *distinct)
                }
                FieldType::Word { .. } => values.intersection(NOT_NEGATIVE),
                _ => values,
            };
            if self.is_refining {
                range = range.intersection(self.ranges[field]);
            }
            if range.is_empty() {
                return Err(Obstacle::of_empty_range(interval.span()));
            }
            self.ranges[field] = range;
        }
        let Some(condition) = condition else { return Ok(()) };
        for field in fields {
            self.trim(field, condition);
        }
        self.check(condition)
    }

    /// Takes a few values that break `condition` off the ends of a field's range. Returns whether there
    /// were any.
    fn trim(&mut self, field: usize, condition: &Expression) -> bool {
        let untrimmed = self.ranges[field];
        let Bounds { mut low, mut high } = untrimmed;
        let mut is_ruled_out = |value: i128| {
            self.ranges[field] = Bounds::exactly(value);
            self.trims && self.check(condition).is_err()
        };
        for _ in 0..MAX_TRIMMED_VALUES {
            if low < high && is_ruled_out(low) {
                low += 1;
            } else if low < high && is_ruled_out(high) {
                high -= 1;
            } else {
                break;
            }
        }
        self.ranges[field] = Bounds { low, high };
        self.ranges[field] != untrimmed
    }

    /// Narrows the number of vertices to what the edges allow, and the other way round.
    fn narrow_graph(&mut self, graph: &Graph) -> Result<(), Obstacle> {
        let properties = graph.properties;
        let mut vertices = self.size(&graph.vertices);
        vertices.low = vertices.low.max(graph.is_tree().into());
        if let Some(edges) = &graph.edges {
            let edge_count = self.size(edges);
            vertices = vertices.intersection(properties.vertex_counts(edge_count));
            let allowed = edge_count.intersection(Bounds {
                low: properties.edge_counts(vertices.low).low,
                high: properties.edge_counts(vertices.high).high,
            });
            if vertices.is_empty() || !self.narrow(edges, allowed) {
                return Err(Obstacle::of_graph(graph));
            }
        }
        if self.narrow(&graph.vertices, vertices) { Ok(()) } else { Err(Obstacle::of_graph(graph)) }
    }

    /// Returns whether `size` can be within `allowed`. If it is a field, its range is narrowed to that.
    fn narrow(&mut self, size: &Expression, allowed: Bounds) -> bool {
        let narrowed = estimate(size, &self.ranges).intersection(allowed);
        if !narrowed.is_empty()
            && let Some(field) = size.as_field()
        {
            self.has_narrowed |= narrowed != self.ranges[field];
            self.ranges[field] = narrowed;
        }
        !narrowed.is_empty()
    }

    /// Adds the terms of statements that have their ranges, and checks the conditions on sums.
    fn add_block(&mut self, statements: &[FormatStatement]) -> Result<(), Obstacle> {
        for statement in statements {
            match statement {
                FormatStatement::Line { fields, .. } => {
                    self.add_line(fields.clone(), Bounds::exactly(1))
                }
                FormatStatement::Repeat { times, body } => {
                    self.add_repeated(body, self.size(times))?
                }
                FormatStatement::Graph(graph) => {
                    self.add_line(graph.fields.clone(), self.edge_count(graph))
                }
                FormatStatement::Where { sums, condition } => {
                    self.check(condition)?;
                    for sum in sums.clone() {
                        self.finish_sum(sum);
                    }
                }
            }
        }
        Ok(())
    }

    fn add_repeated(&mut self, body: &[FormatStatement], times: Bounds) -> Result<(), Obstacle> {
        if times.high <= 0 {
            return Ok(());
        }
        let first_saved = self.saved_sums.len();
        for &sum in &self.sums {
            self.saved_sums.push(std::mem::replace(&mut self.ranges[sum], Bounds::exactly(0)));
        }
        let result = self.add_block(body);
        for (&sum, saved) in self.sums.iter().zip(self.saved_sums.drain(first_saved..)) {
            self.ranges[sum] = add(saved, multiply(times, self.ranges[sum]));
        }
        unless_skipped(times, result)
    }

    fn add_line(&mut self, line: Range<usize>, times: Bounds) {
        let fields = &self.declaration.fields;
        for &sum in fields[line].iter().flat_map(|field| &field.sums) {
            if let FieldType::Sum { term, .. } = &fields[sum].field_type {
                self.ranges[sum] =
                    add(self.ranges[sum], multiply(times, estimate(term, &self.ranges)));
            }
        }
    }

    /// Notes how much room a sum leaves for the field to be drawn, and starts the sum again from 0.
    fn finish_sum(&mut self, sum: usize) {
        let total = std::mem::replace(&mut self.ranges[sum], Bounds::exactly(0));
        let Some(position) = self.own_sums.iter().position(|&own| own == sum) else { return };
        self.own_sums.swap_remove(position);
        if let FieldType::Sum { low, high, .. } = &self.declaration.fields[sum].field_type {
            let above = high.as_ref().map(|high| estimate(high, &self.ranges).high - total.low);
            let below = low.as_ref().map(|low| total.high - estimate(low, &self.ranges).low);
            self.outlook.room_above = above.into_iter().chain(self.outlook.room_above).min();
            self.outlook.room_below = below.into_iter().chain(self.outlook.room_below).min();
        }
    }

    fn check(&self, condition: &Expression) -> Result<(), Obstacle> {
        if estimate(condition, &self.ranges).high == 0 {
            return Err(Obstacle::of_condition(condition));
        }
        Ok(())
    }

    fn size(&self, size: &Expression) -> Bounds {
        let range = estimate(size, &self.ranges);
        Bounds { low: range.low.max(0), high: range.high.max(0) }
    }

    fn edge_count(&self, graph: &Graph) -> Bounds {
        match &graph.edges {
            Some(edges) => self.size(edges),
            None => add(self.size(&graph.vertices), Bounds::exactly(-1)).intersection(NOT_NEGATIVE),
        }
    }
}

/// An obstacle in something that may be repeated zero times need not be met.
fn unless_skipped(times: Bounds, result: Result<(), Obstacle>) -> Result<(), Obstacle> {
    if times.low > 0 { result } else { Ok(()) }
}
