//! Reads an input and checks it against its declaration. The memory that this takes does not grow
//! with the input, except for a graph and for an array that is `distinct` but not `sorted`.

use std::io::{self, Read};
use std::ops::Range;

use super::declaration::{Bounds, Declaration, FieldType, FormatStatement, Graph};
use super::expression::Expression;
use super::field_reader::FieldReader;
use super::graph_check::{GraphCheck, GraphFault};
use super::reached::ReachedBounds;
use super::token_reader::TokenReader;
use super::value::{Edge, FieldValue, GraphValue, StatementValue};
use crate::model::{Cancellation, Data};

/// What was learned from validating an input that turned out to be valid.
pub struct ValidInput {
    /// The content of the input. It is empty unless it was asked for.
    values: Vec<StatementValue>,
    pub reached: ReachedBounds,
    /// A description of the first irregular whitespace. That does not make an input invalid.
    pub whitespace_warning: Option<String>,
}

/// Checks `input`. The inner error is a message that starts with a line number.
pub fn validate(
    declaration: &Declaration,
    input: &Data,
    cancellation: Option<&Cancellation>,
) -> io::Result<Result<ValidInput, String>> {
    let mut source = input.open()?;
    if let Some(cancellation) = cancellation {
        source = Box::new(cancellation.cancellable(source));
    }
    read(declaration, input, &mut source, false)
}

/// Returns the content of `input`, unless it is invalid or cannot be read.
pub fn read_values(declaration: &Declaration, input: &Data) -> Option<Vec<StatementValue>> {
    let valid = read(declaration, input, &mut input.open().ok()?, true).ok()?.ok()?;
    Some(valid.values)
}

/// `source` is a reader of `input`.
fn read(
    declaration: &Declaration,
    input: &Data,
    source: &mut dyn Read,
    keeps_values: bool,
) -> io::Result<Result<ValidInput, String>> {
    let field_count = declaration.fields.len();
    let input_size = input.size();
    let mut validator = InputValidator {
        reader: FieldReader {
            declaration,
            input,
            input_size,
            tokens: TokenReader::new(source, input_size),
            keeps_values,
            integers: vec![0; field_count],
            reached: ReachedBounds::new(field_count),
        },
        faulty_line: None,
    };
    let result = validator.read_input();
    let FieldReader { tokens, reached, .. } = validator.reader;
    if let Some(error) = tokens.read_error {
        return Err(error);
    }
    let line_number = validator.faulty_line.unwrap_or(tokens.line_number.max(1));
    Ok(match result {
        Ok(values) => {
            Ok(ValidInput { values, reached, whitespace_warning: tokens.whitespace_warning })
        }
        Err(cause) => Err(format!("line {line_number}: {cause}")),
    })
}

struct InputValidator<'a> {
    reader: FieldReader<'a>,
    /// The line that the error is about, if that is not the last line that was read.
    faulty_line: Option<u64>,
}

impl InputValidator<'_> {
    fn read_input(&mut self) -> Result<Vec<StatementValue>, String> {
        let values = self.read_block(&self.reader.declaration.statements)?;
        self.reader.tokens.expect_end_of_input()?;
        Ok(values)
    }

    fn read_block(
        &mut self,
        statements: &[FormatStatement],
    ) -> Result<Vec<StatementValue>, String> {
        let mut values = Vec::new();
        for statement in statements {
            let value = self.read_statement(statement)?;
            self.reader.keep(&mut values, value);
        }
        Ok(values)
    }

    fn read_statement(&mut self, statement: &FormatStatement) -> Result<StatementValue, String> {
        match statement {
            FormatStatement::Line { fields, condition } => {
                self.reader.tokens.start_line()?;
                self.read_rest_of_line(fields.clone(), condition.as_ref()).map(StatementValue::Line)
            }
            FormatStatement::Repeat { times, body } => self.read_repeat(times, body),
            FormatStatement::Graph(graph) => self.read_graph(graph).map(StatementValue::Graph),
            FormatStatement::Where { sums, condition } => {
                self.reader.check_condition(condition)?;
                for sum in sums.clone() {
                    self.finish_sum(sum);
                }
                Ok(StatementValue::Where)
            }
        }
    }

    fn read_repeat(
        &mut self,
        times: &Expression,
        body: &[FormatStatement],
    ) -> Result<StatementValue, String> {
        let mut blocks = Vec::new();
        for _ in 0..self.reader.evaluate_size(times, 0)? {
            let line_before = self.reader.tokens.line_number;
            let block = self.read_block(body)?;
            self.reader.keep(&mut blocks, block);
            // A body that reads no lines would do the same every time, and the number of times may
            // be too large ever to finish.
            if self.reader.tokens.line_number == line_before {
                break;
            }
        }
        Ok(StatementValue::Repeat(blocks))
    }

    fn read_rest_of_line(
        &mut self,
        fields: Range<usize>,
        condition: Option<&Expression>,
    ) -> Result<Vec<FieldValue>, String> {
        let reader = &mut self.reader;
        let mut values = Vec::new();
        for field in fields.clone() {
            let value = reader.read_field(field)?;
            reader.keep(&mut values, value);
        }
        reader.tokens.expect_end_of_line()?;
        if let Some(condition) = condition {
            reader.check_condition(condition)?;
        }
        let added = reader.declaration.add_to_sums(fields, &mut reader.integers);
        added.map_err(|error| reader.describe_error(error))?;
        Ok(values)
    }

    /// Records any bound that a sum has reached, and starts the sum again from 0.
    fn finish_sum(&mut self, sum: usize) {
        let reader = &mut self.reader;
        if let FieldType::Sum { low, high, .. } = &reader.declaration.fields[sum].field_type {
            let value_of = |bound: &Option<Expression>| reader.evaluate(bound.as_ref()?).ok();
            let bounds = Bounds {
                low: value_of(low).unwrap_or(i128::MIN),
                high: value_of(high).unwrap_or(i128::MAX),
            };
            reader.reached.record(sum, reader.integers[sum], bounds);
        }
        reader.integers[sum] = 0;
    }

    fn read_graph(&mut self, graph: &Graph) -> Result<GraphValue, String> {
        let vertices = self.reader.evaluate_size(&graph.vertices, i128::from(graph.is_tree()))?;
        let edge_count = match &graph.edges {
            Some(edges) => self.reader.evaluate_size(edges, 0)?,
            None => vertices - 1,
        };
        // An invalid input may claim more vertices and edges than there is memory for.
        let input_size = i128::from(self.reader.input_size);
        let max_used_vertices = (2 * edge_count).min(input_size) + 1;
        let check = GraphCheck::new(graph.properties, vertices, max_used_vertices);
        let Some(mut check) = check.filter(|_| !graph.is_tree() || edge_count <= input_size) else {
            let count = self.reader.describe(&graph.vertices, vertices);
            return Err(format!("the input cannot hold a {} of {count} vertices", graph.noun()));
        };

        let first_line = self.reader.tokens.line_number + 1;
        let mut edges = Vec::new();
        for _ in 0..edge_count {
            self.reader.tokens.start_line()?;
            let from = self.read_vertex(graph, vertices)?;
            let to = self.read_vertex(graph, vertices)?;
            let values = self.read_rest_of_line(graph.fields.clone(), graph.condition.as_ref())?;
            check
                .add_edge(from, to)
                .map_err(|fault| self.describe_fault(graph, first_line, fault))?;
            self.reader.keep(&mut edges, Edge { from, to, values });
        }
        check.finish().map_err(|fault| self.describe_fault(graph, first_line, fault))?;
        Ok(GraphValue { vertex_count: vertices as usize, first_vertex: graph.first_vertex, edges })
    }

    /// Reads a vertex of a graph that has `vertex_count` of them, and returns it counted from 1.
    fn read_vertex(&mut self, graph: &Graph, vertex_count: i128) -> Result<usize, String> {
        let noun = graph.noun();
        let vertex = self.reader.tokens.read_integer(&format_args!("a vertex of the {noun}"))?;
        let first = graph.first_vertex as i128;
        if (first..first + vertex_count).contains(&vertex) {
            return Ok((vertex - first) as usize + 1);
        }
        let count = self.reader.describe(&graph.vertices, vertex_count);
        let limit = if vertex < first {
            format!("its first is {first}")
        } else if first == 0 {
            format!("it has {count} vertices, counted from 0")
        } else {
            format!("its last is {count}")
        };
        Err(format!("the {noun} has no vertex {vertex}; {limit}"))
    }

    /// Returns the message for a fault of the graph whose edges start on `first_line`, and notes the
    /// line that the message is about.
    fn describe_fault(&mut self, graph: &Graph, first_line: u64, fault: GraphFault) -> String {
        let written = |vertex: usize| vertex - 1 + graph.first_vertex;
        let (edge, remark) = match fault {
            GraphFault::Unconnected(vertex) => {
                let (vertex, first) = (written(vertex), written(1));
                return format!(
                    "no path joins vertex {vertex} to vertex {first}, but the graph must be connected"
                );
            }
            GraphFault::Loop(edge) => (edge, "is a loop, but the graph must be simple".into()),
            GraphFault::Repeated { edge, earlier } => {
                let line = first_line + earlier as u64;
                (edge, format!("repeats that of line {line}, but the graph must be simple"))
            }
            GraphFault::Cycle(edge) if graph.is_tree() => {
                (edge, "closes a cycle, so this is not a tree".into())
            }
            GraphFault::Cycle(edge) => {
                (edge, "closes a cycle, but the graph must be acyclic".into())
            }
        };
        self.faulty_line = Some(first_line + edge.index as u64);
        format!("the edge {} {} {remark}", written(edge.from), written(edge.to))
    }
}
