//! An input, in the shape that its declaration gives it.

use std::fmt::Write;

use super::{InputFormat, Shape};

/// What one statement stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Line(Vec<Value>),
    Repeat(Vec<Vec<Item>>),
    /// The edges, with vertices counted from 1.
    Tree(Vec<(usize, usize)>),
}

/// One field: an integer, the integers of an array, or a word's places in its alphabet.
#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub field: usize,
    pub numbers: Vec<i128>,
    /// The bounds that held for those.
    pub bounds: (i128, i128),
}

/// Every value, in the order of the input.
pub fn values_mut(items: &mut [Item]) -> Vec<&mut Value> {
    let mut values = Vec::new();
    for item in items {
        match item {
            Item::Line(line) => values.extend(line),
            Item::Repeat(blocks) => {
                values.extend(blocks.iter_mut().flat_map(|block| values_mut(block)))
            }
            Item::Tree(_) => {}
        }
    }
    values
}

impl InputFormat {
    pub(super) fn render(&self, items: &[Item]) -> String {
        let mut text = String::new();
        self.write(items, &mut text);
        text
    }

    fn write(&self, items: &[Item], text: &mut String) {
        for item in items {
            match item {
                Item::Repeat(blocks) => blocks.iter().for_each(|block| self.write(block, text)),
                Item::Tree(edges) => {
                    edges.iter().for_each(|(from, to)| _ = writeln!(text, "{from} {to}"))
                }
                Item::Line(values) => {
                    for value in values.iter().filter(|value| !value.numbers.is_empty()) {
                        match &self.fields[value.field].shape {
                            Shape::Word { alphabet, .. } => {
                                text.extend(
                                    value
                                        .numbers
                                        .iter()
                                        .map(|&place| alphabet[place as usize])
                                        .chain([' ']),
                                );
                            }
                            _ => value
                                .numbers
                                .iter()
                                .for_each(|number| _ = write!(text, "{number} ")),
                        }
                    }
                    text.truncate(text.trim_end_matches(' ').len());
                    text.push('\n');
                }
            }
        }
    }
}
