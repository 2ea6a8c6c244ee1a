//! Holds an input as a tree that mirrors its declaration, and turns that tree into text.

use std::fmt::Write;

use super::declaration::{Bounds, Declaration, FieldType};
use super::real::Decimal;

/// The line of one edge. Its vertices are counted from 1, however they are written.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// The further fields of the line.
    pub values: Vec<FieldValue>,
}

/// One occurrence of a tree or a graph in an input.
#[derive(Clone, Debug, PartialEq)]
pub struct GraphValue {
    pub vertex_count: usize,
    /// The number that the first vertex is written as.
    pub first_vertex: usize,
    pub edges: Vec<Edge>,
}

/// The part of an input that one statement describes.
#[derive(Clone, Debug, PartialEq)]
pub enum StatementValue {
    Line(Vec<FieldValue>),
    /// One block for each repetition. A block has a value for each statement of the body.
    Repeat(Vec<Vec<StatementValue>>),
    Graph(GraphValue),
    /// A `where` on a line of its own describes no part of the input.
    Where,
}

/// One occurrence of a field in an input.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldValue {
    /// The index of the field in the declaration.
    pub field: usize,
    /// A single number, the elements of an array, or the index in the alphabet of each character
    /// of a word.
    pub numbers: Vec<i128>,
    /// The bounds that apply to each of the numbers in this occurrence.
    pub bounds: Bounds,
}

impl FieldValue {
    /// Returns the integer that stands for this value in an expression: a number itself, the length
    /// of a word, or the total of an array.
    pub fn measure(&self, declaration: &Declaration) -> i128 {
        match declaration.fields[self.field].field_type {
            FieldType::Word { .. } => self.numbers.len() as i128,
            _ => self.numbers.iter().fold(0, |total: i128, &number| total.saturating_add(number)),
        }
    }
}

/// Returns the value of every field in `block`, in the order in which they appear in the input.
pub fn field_values_mut(block: &mut [StatementValue]) -> Vec<&mut FieldValue> {
    let mut values = Vec::new();
    for statement in block {
        match statement {
            StatementValue::Line(line) => values.extend(line),
            StatementValue::Repeat(blocks) => {
                for inner_block in blocks {
                    values.extend(field_values_mut(inner_block));
                }
            }
            StatementValue::Graph(graph) => {
                values.extend(graph.edges.iter_mut().flat_map(|edge| &mut edge.values));
            }
            StatementValue::Where => {}
        }
    }
    values
}

/// Returns every tree and graph in `block`, in the order in which they appear in the input.
pub fn graphs_mut(block: &mut [StatementValue]) -> Vec<&mut GraphValue> {
    let mut graphs = Vec::new();
    for statement in block {
        match statement {
            StatementValue::Graph(graph) => graphs.push(graph),
            StatementValue::Repeat(blocks) => {
                graphs.extend(blocks.iter_mut().flat_map(|inner_block| graphs_mut(inner_block)));
            }
            StatementValue::Line(_) | StatementValue::Where => {}
        }
    }
    graphs
}

/// Returns the text of an input, with single spaces between tokens and a line feed after each line.
pub fn render(declaration: &Declaration, input: &[StatementValue]) -> String {
    let mut text = String::new();
    write_block(declaration, input, &mut text);
    text
}

fn write_block(declaration: &Declaration, block: &[StatementValue], text: &mut String) {
    for statement in block {
        match statement {
            StatementValue::Line(values) => write_line(declaration, values, text),
            StatementValue::Repeat(blocks) => {
                for inner_block in blocks {
                    write_block(declaration, inner_block, text);
                }
            }
            StatementValue::Graph(graph) => {
                let written = |vertex: usize| vertex - 1 + graph.first_vertex;
                for edge in &graph.edges {
                    _ = write!(text, "{} {} ", written(edge.from), written(edge.to));
                    write_line(declaration, &edge.values, text);
                }
            }
            StatementValue::Where => {}
        }
    }
}

fn write_line(declaration: &Declaration, values: &[FieldValue], text: &mut String) {
    for value in values {
        if value.numbers.is_empty() {
            continue;
        }
        let declared = &declaration.fields[value.field];
        if let FieldType::Word { alphabet, .. } = &declared.field_type {
            text.extend(value.numbers.iter().map(|&index| alphabet[index as usize]));
            text.push(' ');
        } else {
            for &scaled in &value.numbers {
                _ = write!(text, "{} ", Decimal { scaled, decimals: declared.decimals });
            }
        }
    }
    if text.ends_with(' ') {
        text.pop();
    }
    text.push('\n');
}
