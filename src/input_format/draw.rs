//! Draws a random input that satisfies a declaration.
//!
//! The fields are drawn in order, within bounds that `narrow.rs` narrows for the sake of later graphs
//! and sums. A line that breaks its condition is drawn again, and if that keeps failing, so is the
//! whole input. An input that becomes too large is drawn again with smaller counts.
//!
//! A seed must always give the same input, so the calls to `Random` must keep their number and
//! their order.

use super::budget::{Budget, DrawFailure};
use super::declaration::{Bounds, Declaration, FieldType, FormatStatement, Graph};
use super::error::FormatError;
use super::expression::Expression;
use super::groups::ValueSearch;
use super::narrow::{Narrowing, fit_total};
use super::progress::{Obstacle, OpenBlock, OpenLine, Progress};
use super::random::Random;
use super::ranges::array_total;
use super::sample::Sampler;
use super::sample_graph::sample_graph;
use super::size::InputSize;
use super::value::{Edge, FieldValue, GraphValue, StatementValue, render};

pub use super::budget::MAX_ELEMENTS;

const MAX_ATTEMPTS_PER_INPUT: usize = 200;
const MAX_ATTEMPTS_PER_LINE: usize = 1000;
const FAILED_SEARCH_WORK: i128 = 2000;

/// Returns the text of a random input, or the error from the last attempt if every attempt fails.
/// Only tests pass another `max_elements` than `MAX_ELEMENTS`.
pub fn draw(
    declaration: &Declaration,
    size: InputSize,
    max_elements: i128,
    random: &mut Random,
) -> Result<String, FormatError> {
    let mut generator = InputGenerator {
        declaration,
        sampler: Sampler { random, size },
        integers: vec![0; declaration.fields.len()],
        budget: Budget::new(max_elements),
        narrowing: Narrowing::new(declaration),
        search: ValueSearch::new(&declaration.fields),
        blocks: Vec::new(),
        shuffles_repetitions: false,
        stays_large: declaration.has_extended_forms(),
    };
    let mut attempts = 0;
    loop {
        attempts += 1;
        generator.start_attempt();
        let error = match generator.draw_block(&declaration.statements, 0) {
            Ok(input) => return Ok(render(declaration, &input)),
            Err(DrawFailure::TooLarge(error)) => {
                generator.budget.reduce_counts(
                    declaration,
                    &generator.integers,
                    &mut generator.sampler,
                );
                error
            }
            Err(DrawFailure::Unsatisfied(error)) => {
                generator.relax_size(attempts);
                error
            }
        };
        if attempts == MAX_ATTEMPTS_PER_INPUT || generator.budget.work_left < 0 {
            return Err(error);
        }
    }
}

struct InputGenerator<'a> {
    declaration: &'a Declaration,
    sampler: Sampler<'a>,
    /// The latest value of each field that an expression can use, by the field's index.
    integers: Vec<i128>,
    budget: Budget,
    narrowing: Narrowing<'a>,
    search: ValueSearch<'a>,
    /// The blocks that are being drawn, from the outermost to the innermost.
    blocks: Vec<OpenBlock<'a>>,
    shuffles_repetitions: bool,
    /// Whether the largest input keeps its counts when a line or the whole input is drawn again.
    stays_large: bool,
}

impl<'a> InputGenerator<'a> {
    fn start_attempt(&mut self) {
        self.budget.start_attempt();
        self.shuffles_repetitions =
            self.narrowing.start_attempt(self.sampler.size, self.sampler.random);
        self.blocks.clear();
        for &sum in self.declaration.fields.iter().flat_map(|field| &field.sums) {
            self.integers[sum] = 0;
        }
    }

    fn relax_size(&mut self, failures: usize) {
        let size = self.sampler.size;
        self.sampler.size = if self.stays_large {
            size.relaxed_but_large(failures)
        } else {
            size.relaxed(failures)
        };
    }

    fn draw_block(
        &mut self,
        statements: &'a [FormatStatement],
        repetitions_left: usize,
    ) -> Result<Vec<StatementValue>, DrawFailure> {
        let mut values = Vec::with_capacity(statements.len());
        for (current, statement) in statements.iter().enumerate() {
            self.blocks.push(OpenBlock { statements, current, repetitions_left });
            values.push(self.draw_statement(statement)?);
            self.blocks.pop();
        }
        Ok(values)
    }

    fn draw_statement(
        &mut self,
        statement: &'a FormatStatement,
    ) -> Result<StatementValue, DrawFailure> {
        match statement {
            FormatStatement::Line { fields, condition } => {
                let line = OpenLine {
                    fields: fields.clone(),
                    condition: condition.as_ref(),
                    edges_left: 0,
                };
                Ok(StatementValue::Line(self.draw_line_with_retries(&line)?))
            }
            FormatStatement::Repeat { times, body } => {
                let repetitions = self.evaluate_and_reserve(times, 0)?;
                let parts = body.iter().map(count_parts).sum();
                self.budget.reserve_parts(repetitions, parts, times.span.clone())?;
                let mut blocks = Vec::new();
                for repetitions_left in (0..repetitions).rev() {
                    blocks.push(self.draw_block(body, repetitions_left)?);
                }
                if self.shuffles_repetitions {
                    self.sampler.random.shuffle(&mut blocks);
                }
                Ok(StatementValue::Repeat(blocks))
            }
            FormatStatement::Graph(graph) => Ok(StatementValue::Graph(self.draw_graph(graph)?)),
            FormatStatement::Where { sums, condition } => {
                self.require(condition)?;
                self.integers[sums.clone()].fill(0);
                Ok(StatementValue::Where)
            }
        }
    }

    fn draw_graph(&mut self, graph: &Graph) -> Result<GraphValue, DrawFailure> {
        let (vertex_count, pairs) = match &graph.edges {
            None => {
                let vertex_count = self.evaluate_and_reserve(&graph.vertices, 1)?;
                (vertex_count, self.sampler.tree(vertex_count))
            }
            Some(edges) => {
                let vertices = graph.vertices.evaluate(&self.integers)?;
                let edge_count = self.evaluate_and_reserve(edges, 0)?;
                let is_possible =
                    graph.properties.edge_counts(vertices).contains(edge_count as i128);
                let vertex_count = usize::try_from(vertices)
                    .ok()
                    .filter(|&count| is_possible && count < usize::MAX);
                let vertex_count = vertex_count.ok_or_else(|| Obstacle::of_graph(graph))?;
                (
                    vertex_count,
                    sample_graph(&mut self.sampler, graph.properties, vertex_count, edge_count),
                )
            }
        };
        self.budget.reserve_parts(pairs.len(), graph.fields.len(), graph.span.clone())?;
        let mut edges = Vec::with_capacity(pairs.len());
        for (edges_left, &(from, to)) in (0..pairs.len()).rev().zip(&pairs) {
            let line = OpenLine {
                fields: graph.fields.clone(),
                condition: graph.condition.as_ref(),
                edges_left,
            };
            edges.push(Edge { from, to, values: self.draw_line_with_retries(&line)? });
        }
        Ok(GraphValue { vertex_count, first_vertex: graph.first_vertex, edges })
    }

    /// Draws a line until it satisfies its bounds and its condition. The size is relaxed as
    /// attempts fail, but only for this line.
    fn draw_line_with_retries(&mut self, line: &OpenLine) -> Result<Vec<FieldValue>, DrawFailure> {
        let original_size = self.sampler.size;
        let original_elements_left = self.budget.elements_left;
        let mut attempts = 0;
        loop {
            attempts += 1;
            self.budget.elements_left = original_elements_left;
            self.budget.work_left -= line.fields.len() as i128;
            let result = self.draw_line(line);
            let should_retry = matches!(result, Err(DrawFailure::Unsatisfied(_)))
                && attempts < MAX_ATTEMPTS_PER_LINE
                && self.budget.work_left >= 0;
            if !should_retry {
                self.sampler.size = original_size;
                let values = result?;
                self.declaration.add_to_sums(line.fields.clone(), &mut self.integers)?;
                return Ok(values);
            }
            self.relax_size(attempts);
        }
    }

    fn draw_line(&mut self, line: &OpenLine) -> Result<Vec<FieldValue>, DrawFailure> {
        let mut values = Vec::with_capacity(line.fields.len());
        for field in line.fields.clone() {
            let value = self.draw_field(line, field)?;
            let declared = &self.declaration.fields[field];
            // A later number may be a copy of any of these, so others must not be stored.
            if declared.is_measured || matches!(declared.field_type, FieldType::Number(_)) {
                self.integers[field] = value.measure(self.declaration);
            }
            values.push(value);
        }
        self.require_no_gap(&values)?;
        if let Some(condition) = line.condition {
            self.require(condition)?;
        }
        Ok(values)
    }

    fn require(&self, condition: &Expression) -> Result<(), DrawFailure> {
        if condition.evaluate(&self.integers)? == 0 {
            return Err(Obstacle::of_condition(condition).into());
        }
        Ok(())
    }

    /// Fails if a word that need not be empty is empty, and a token follows it on its line. That
    /// token would be read as the word.
    fn require_no_gap(&self, line: &[FieldValue]) -> Result<(), DrawFailure> {
        let last_with_token = line.iter().rposition(|value| !value.numbers.is_empty());
        for value in &line[..last_with_token.unwrap_or(0)] {
            if let FieldType::Word { length, .. } = &self.declaration.fields[value.field].field_type
                && value.numbers.is_empty()
                && length.high.evaluate(&self.integers)? != 0
            {
                let message = "this word keeps coming out empty, with more after it on its line";
                return Err(DrawFailure::unsatisfied(message, length.span()));
            }
        }
        Ok(())
    }

    fn draw_field(&mut self, line: &OpenLine, field: usize) -> Result<FieldValue, DrawFailure> {
        let declared = &self.declaration.fields[field];
        let interval = declared.field_type.interval().expect("a sum is on no line");
        let mut bounds = interval.evaluate(&self.integers)?;
        let numbers = match &declared.field_type {
            FieldType::Array { length, permutation: true, .. } => {
                let length = self.evaluate_and_reserve(length, 0)?;
                let mut numbers = self.sampler.permutation(length, bounds.low);
                if length > 0 {
                    bounds = self.narrow_for_groups(field, bounds)?;
                    self.adjust_for_groups(field, &mut numbers, bounds, true)?;
                }
                numbers
            }
            &FieldType::Array { ref length, distinct, sorted, .. } => {
                let length = self.evaluate_and_reserve(length, 0)?;
                if length > 0 {
                    bounds = self.narrow_for_groups(field, bounds)?;
                }
                let values_needed = if distinct { length as i128 } else { 1 };
                if length > 0 && bounds.high - bounds.low < values_needed - 1 {
                    let message = "this range keeps having too few values for the array";
                    return Err(DrawFailure::unsatisfied(message, interval.span()));
                }
                let mut numbers =
                    self.sampler.reals(declared.decimals, bounds, !distinct, |sampler| {
                        sampler.array(length, bounds, distinct, sorted)
                    });
                if declared.is_measured {
                    let totals = array_total(Bounds::exactly(length as i128), bounds, distinct);
                    fit_total(&mut numbers, bounds, distinct, self.narrow(line, field, totals)?);
                }
                self.adjust_for_groups(field, &mut numbers, bounds, distinct)?;
                if sorted {
                    numbers.sort_unstable();
                }
                numbers
            }
            _ if bounds.is_empty() => return Err(Obstacle::of_empty_range(interval.span()).into()),
            FieldType::Word { alphabet, .. } => {
                let length = self.draw_number(line, field, bounds, true)?;
                let length = self.budget.reserve(length, 0, interval.span())?;
                bounds = Bounds::of_alphabet(alphabet);
                self.sampler.sequence(length, bounds)
            }
            _ => vec![self.draw_number(line, field, bounds, declared.is_count)?],
        };
        Ok(FieldValue { field, numbers, bounds })
    }

    /// Draws a single number, or the length of a word.
    fn draw_number(
        &mut self,
        line: &OpenLine,
        field: usize,
        bounds: Bounds,
        is_count: bool,
    ) -> Result<i128, DrawFailure> {
        let bounds = self.narrow_for_groups(field, bounds)?;
        let allowed = self.narrow(line, field, bounds)?;
        let mut number = if is_count {
            [self.budget.draw_count(&mut self.sampler, field, allowed)]
        } else {
            let earlier = &self.integers[..=field];
            let draw = |sampler: &mut Sampler| vec![sampler.integer(allowed, earlier)];
            [self.sampler.reals(self.declaration.fields[field].decimals, allowed, true, draw)[0]]
        };
        self.adjust_for_groups(field, &mut number, allowed, false)?;
        Ok(number[0])
    }

    fn narrow_for_groups(&mut self, field: usize, bounds: Bounds) -> Result<Bounds, DrawFailure> {
        let narrowed = self.search.narrow(field, bounds, &self.integers);
        narrowed.ok_or_else(|| self.unmet_group_condition(field))
    }

    fn adjust_for_groups(
        &mut self,
        field: usize,
        numbers: &mut [i128],
        bounds: Bounds,
        distinct: bool,
    ) -> Result<(), DrawFailure> {
        let adjusted = self.search.adjust(field, numbers, bounds, distinct, self.sampler.random);
        adjusted.ok_or_else(|| self.unmet_group_condition(field))
    }

    /// A search that fails may have taken many steps, so it counts as work.
    fn unmet_group_condition(&mut self, field: usize) -> DrawFailure {
        self.budget.work_left -= FAILED_SEARCH_WORK;
        let message = "no values were found that satisfy this condition";
        DrawFailure::unsatisfied(message, self.search.span_of_condition(field))
    }

    fn narrow(
        &mut self,
        line: &OpenLine,
        field: usize,
        bounds: Bounds,
    ) -> Result<Bounds, Obstacle> {
        let progress = Progress { blocks: &self.blocks, line, field, integers: &self.integers };
        self.narrowing.narrow(&progress, bounds)
    }

    /// Evaluates the size of an array, a `repeat` or a graph, and reserves that many elements.
    fn evaluate_and_reserve(&mut self, size: &Expression, min: i128) -> Result<usize, DrawFailure> {
        let elements = size.evaluate(&self.integers)?;
        self.budget.reserve(elements, min, size.span.clone())
    }
}

/// Returns how much a statement counts against the limit on the parts of repetitions.
fn count_parts(statement: &FormatStatement) -> usize {
    match statement {
        FormatStatement::Line { fields, .. } => fields.len(),
        _ => 1,
    }
}
