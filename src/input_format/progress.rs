//! Describes how far the drawing of an input has come, and what may keep it from being completed.

use std::ops::Range;

use super::declaration::{FormatStatement, Graph};
use super::error::FormatError;
use super::expression::Expression;

/// Why the input cannot be completed, and the part of the declaration that is the cause.
pub struct Obstacle(&'static str, Range<usize>);

impl Obstacle {
    pub fn of_graph(graph: &Graph) -> Self {
        Self("no such graph has these numbers of vertices and edges", graph.span.clone())
    }

    pub fn of_condition(condition: &Expression) -> Self {
        Self("no values were found that satisfy this condition", condition.span.clone())
    }

    pub fn of_empty_range(span: Range<usize>) -> Self {
        Self("this range keeps coming out empty", span)
    }
}

impl From<Obstacle> for FormatError {
    fn from(Obstacle(message, span): Obstacle) -> Self {
        Self::new(message, span)
    }
}

/// A block that is being drawn.
pub struct OpenBlock<'a> {
    pub statements: &'a [FormatStatement],
    /// The index of the statement that is being drawn.
    pub current: usize,
    /// How many repetitions of the block follow this one.
    pub repetitions_left: usize,
}

/// The line that is being drawn.
pub struct OpenLine<'a> {
    pub fields: Range<usize>,
    pub condition: Option<&'a Expression>,
    /// How many edges follow, if this is the line of an edge.
    pub edges_left: usize,
}

/// The point that drawing has reached.
pub struct Progress<'a> {
    /// The blocks around the line, from the outermost to the innermost.
    pub blocks: &'a [OpenBlock<'a>],
    pub line: &'a OpenLine<'a>,
    /// The field of the line that is to be drawn next.
    pub field: usize,
    /// The value of each earlier field, and of each sum up to the line before.
    pub integers: &'a [i128],
}
