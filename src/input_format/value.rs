//! Holds an input as a tree that mirrors its declaration, and turns that tree into text.

use std::fmt::Write;

use super::declaration::{Bounds, Declaration, FieldType};

/// The two vertices that an edge joins, counted from 1.
pub type Edge = (usize, usize);

/// The part of an input that one statement describes.
#[derive(Clone, Debug, PartialEq)]
pub enum StatementValue {
    Line(Vec<FieldValue>),
    /// One block for each repetition. A block has a value for each statement of the body.
    Repeat(Vec<Vec<StatementValue>>),
    Tree(Vec<Edge>),
}

/// One occurrence of a field in an input.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldValue {
    /// The index of the field in the declaration.
    pub field: usize,
    /// A single integer, the elements of an array, or the index in the alphabet of each character
    /// of a word.
    pub numbers: Vec<i128>,
    /// The bounds that apply to each of the numbers in this occurrence.
    pub bounds: Bounds,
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
            StatementValue::Tree(_) => {}
        }
    }
    values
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
            StatementValue::Tree(edges) => {
                for (from, to) in edges {
                    _ = writeln!(text, "{from} {to}");
                }
            }
        }
    }
}

fn write_line(declaration: &Declaration, values: &[FieldValue], text: &mut String) {
    for value in values {
        if value.numbers.is_empty() {
            continue;
        }
        if let FieldType::Word { alphabet, .. } = &declaration.fields[value.field].field_type {
            text.extend(value.numbers.iter().map(|&index| alphabet[index as usize]));
            text.push(' ');
        } else {
            for number in &value.numbers {
                _ = write!(text, "{number} ");
            }
        }
    }
    if text.ends_with(' ') {
        text.pop();
    }
    text.push('\n');
}
