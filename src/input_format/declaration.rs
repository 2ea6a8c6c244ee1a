//! The syntax tree of an input format.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::error::FormatError;
use super::expression::{Expression, Operator};

#[derive(Clone, Debug)]
pub struct Declaration {
    /// The text that was parsed. Every span in the tree is a range of its bytes.
    pub text: String,
    pub statements: Vec<FormatStatement>,
    /// Every field, in the order of the text. Everything else refers to a field by its index here.
    pub fields: Vec<DeclaredField>,
}

impl Declaration {
    /// Returns an expression as it was written.
    pub fn text_of(&self, expression: &Expression) -> &str {
        &self.text[expression.span.clone()]
    }

    /// Returns every statement, including those in the bodies of others.
    pub fn all_statements(&self) -> Vec<&FormatStatement> {
        let mut all: Vec<&FormatStatement> = self.statements.iter().collect();
        let mut next = 0;
        while let Some(&statement) = all.get(next) {
            if let FormatStatement::Repeat { body, .. } = statement {
                all.extend(body);
            }
            next += 1;
        }
        all
    }

    /// Returns whether this has a `graph`, a tree with more than its size, a permutation, a real number,
    /// `len`, a `where` on its own line or a group's condition. Any other declaration may belong to a
    /// problem that an earlier release drew tests for, so its inputs must never change.
    pub fn has_extended_forms(&self) -> bool {
        let is_extended_statement = |statement: &FormatStatement| match statement {
            FormatStatement::Graph(graph) => {
                !graph.is_tree() || !graph.fields.is_empty() || graph.first_vertex == 0
            }
            FormatStatement::Where { .. } => true,
            FormatStatement::Line { .. } | FormatStatement::Repeat { .. } => false,
        };
        let is_extended_field = |field: &DeclaredField| {
            field.is_permutation()
                || field.decimals > 0
                || field.is_measured
                || !field.conditions.is_empty()
        };
        self.all_statements().into_iter().any(is_extended_statement)
            || self.fields.iter().any(is_extended_field)
    }

    /// Adds the terms that a line with these fields gives to their sums. `integers` holds the value of
    /// each field, including the sums.
    #[inline]
    pub fn add_to_sums(
        &self,
        line: Range<usize>,
        integers: &mut [i128],
    ) -> Result<(), FormatError> {
        for &sum in self.fields[line].iter().flat_map(|field| &field.sums) {
            if let FieldType::Sum { term, .. } = &self.fields[sum].field_type {
                integers[sum] = Operator::Add
                    .apply(integers[sum], term.evaluate(integers)?)
                    .map_err(|_| FormatError::new("the sum passes 1e37", term.span.clone()))?;
            }
        }
        Ok(())
    }
}

#[derive(Clone, Debug)]
pub enum FormatStatement {
    /// One line of input, with the indices of its fields and any `where` condition.
    Line { fields: Range<usize>, condition: Option<Expression> },
    /// `repeat TIMES: BODY`.
    Repeat { times: Expression, body: Vec<FormatStatement> },
    /// `tree VERTICES` or `graph VERTICES EDGES`, which stands for one line for each edge.
    Graph(Graph),
    /// `where CONDITION` on a line of its own, which stands for no line of input. `sums` has the
    /// indices of the `FieldType::Sum` fields in the condition. They start again from 0 once the
    /// condition has been checked.
    Where { sums: Range<usize>, condition: Expression },
}

/// A list of edges. Each is a line with two vertices, and then the further fields.
#[derive(Clone, Debug)]
pub struct Graph {
    pub vertices: Expression,
    /// The number of edges. It is `None` for `tree`, which has at least one vertex, one edge fewer
    /// than vertices, and the properties `connected` and `acyclic`.
    pub edges: Option<Expression>,
    pub properties: GraphProperties,
    /// The number of the first vertex, which is 1, or 0 after `from 0`.
    pub first_vertex: usize,
    /// The indices of the fields that follow the vertices on each line. There may be none.
    pub fields: Range<usize>,
    /// The `where` condition that each line must meet.
    pub condition: Option<Expression>,
    /// The bytes from the keyword to the last word before the fields.
    pub span: Range<usize>,
}

impl Graph {
    pub fn is_tree(&self) -> bool {
        self.edges.is_none()
    }

    /// Returns what a message calls it.
    pub fn noun(&self) -> &'static str {
        if self.is_tree() { "tree" } else { "graph" }
    }
}

/// The words that may follow `graph n m`. Without any, loops and repeated edges are allowed.
#[derive(Clone, Copy, Debug, Default)]
pub struct GraphProperties {
    /// There is no loop and no repeated edge. If the graph is directed, `1 2` and `2 1` differ.
    pub simple: bool,
    /// Every vertex can be reached from every other, if directions are ignored.
    pub connected: bool,
    pub directed: bool,
    /// There is no cycle. A loop is a cycle. A repeated edge is one only in an undirected graph.
    pub acyclic: bool,
}

impl GraphProperties {
    pub fn allows_loops(self) -> bool {
        !self.simple && !self.acyclic
    }

    pub fn is_forest(self) -> bool {
        self.acyclic && !self.directed
    }

    /// Returns how many edges such a graph can have with this many vertices. The upper bound is
    /// `i128::MAX` if there is none. Neither bound falls as the vertices grow.
    pub fn edge_counts(self, vertices: i128) -> Bounds {
        let ordered_pairs = vertices.saturating_mul(vertices - 1);
        let high = if vertices == 0 || (vertices == 1 && !self.allows_loops()) {
            0
        } else if self.is_forest() {
            vertices - 1
        } else if !self.simple {
            i128::MAX
        } else if self.directed && !self.acyclic {
            ordered_pairs
        } else {
            ordered_pairs / 2
        };
        Bounds { low: if self.connected { (vertices - 1).max(0) } else { 0 }, high }
    }

    /// Returns how many vertices such a graph can have, if its number of edges is within `edges`.
    pub fn vertex_counts(self, edges: Bounds) -> Bounds {
        // This guess is at most two too low.
        let mut low = match (self.is_forest(), self.simple, self.directed && !self.acyclic) {
            (true, _, _) => edges.low,
            (false, true, true) => edges.low.isqrt(),
            (false, true, false) => (2 * edges.low).isqrt(),
            (false, false, _) => 0,
        };
        while self.edge_counts(low).high < edges.low {
            low += 1;
        }
        Bounds { low, high: if self.connected { edges.high + 1 } else { i128::MAX } }
    }
}

/// A named number, array or word, or a sum.
///
/// In an expression, a field stands for one integer: a number for itself, a word for its length
/// (written `len(s)`), an array for the total of its elements (only as the whole term of a sum),
/// and a sum for its total so far.
#[derive(Clone, Debug)]
pub struct DeclaredField {
    /// The name. That of a sum is its text, such as `sum(n*m)`.
    pub name: String,
    pub field_type: FieldType,
    /// How many digits a real number may have after its point, or 0 for an integer. A real number
    /// is held as an integer, multiplied by `10^decimals`, and so are the bounds of its field.
    pub decimals: u32,
    /// Whether this field is a count: an integer that determines the size of something later in the
    /// input, either directly or through the bounds of another count.
    pub is_count: bool,
    /// Whether this is a word or an array that some expression uses.
    pub is_measured: bool,
    /// The indices of the sums whose terms have this as their last field. Each of them grows by the
    /// value of its term at the end of every line that has this field.
    pub sums: Vec<usize>,
    /// The conditions of groups that have this as their last field. They must hold for each of its
    /// values, so in them an array stands for each of its elements in turn.
    pub conditions: Vec<Expression>,
}

impl DeclaredField {
    pub fn new(name: &str, field_type: FieldType, decimals: u32) -> Self {
        Self {
            name: name.into(),
            field_type,
            decimals,
            is_count: false,
            is_measured: false,
            sums: Vec::new(),
            conditions: Vec::new(),
        }
    }

    pub fn is_permutation(&self) -> bool {
        matches!(self.field_type, FieldType::Array { permutation: true, .. })
    }
}

#[derive(Clone, Debug)]
pub enum FieldType {
    /// One number, as in `n:1..100` or `x:0.0..1.0 decimals 6`.
    Number(Interval),
    /// An array of numbers, as in `a[n]:1..100 distinct sorted`.
    ///
    /// `p[n]:permutation` is the array `p[n]:1..n distinct` with `permutation` set. Its bounds were
    /// not written, so their spans are those of the keyword.
    Array { length: Expression, values: Interval, distinct: bool, sorted: bool, permutation: bool },
    /// A word, as in `s[1..50]:{a-z}`. The alphabet is sorted and has no duplicates.
    Word { length: Interval, alphabet: Vec<char> },
    /// `sum(TERM)` in a `Where` statement. It is on no line of the input.
    ///
    /// `low` and `high` are the inclusive bounds that the condition puts on the sum, where it plainly
    /// does. They add nothing to the condition, and only serve drawing, shrinking and reports.
    /// A bound that comes from `<` or `>` was not written as such, so its span is empty.
    Sum { term: Expression, low: Option<Expression>, high: Option<Expression> },
}

impl FieldType {
    /// Returns the interval that bounds a number, the elements of an array, or a word's length. A sum
    /// has none.
    pub fn interval(&self) -> Option<&Interval> {
        match self {
            Self::Number(interval) => Some(interval),
            Self::Array { values, .. } => Some(values),
            Self::Word { length, .. } => Some(length),
            Self::Sum { .. } => None,
        }
    }
}

/// An inclusive range, written `LOW..HIGH`, whose ends may depend on earlier fields.
#[derive(Clone, Debug)]
pub struct Interval {
    pub low: Expression,
    pub high: Expression,
}

impl Interval {
    /// Evaluates both ends. `integers` holds the current value of each integer field.
    pub fn evaluate(&self, integers: &[i128]) -> Result<Bounds, FormatError> {
        Ok(Bounds { low: self.low.evaluate(integers)?, high: self.high.evaluate(integers)? })
    }

    /// Returns the index of each field that either end uses.
    pub fn used_fields(&self) -> Vec<usize> {
        [self.low.used_fields(), self.high.used_fields()].concat()
    }

    pub fn span(&self) -> Range<usize> {
        self.low.span.start..self.high.span.end
    }

    /// Returns whether both ends are the same piece of text, as for the length in `s[n]:{ab}`.
    pub fn is_single_expression(&self) -> bool {
        self.low.span == self.high.span
    }
}

/// An inclusive range of integers, which is what an `Interval` evaluates to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub low: i128,
    pub high: i128,
}

impl Bounds {
    /// Returns the bounds of an index into `alphabet`.
    pub fn of_alphabet(alphabet: &[char]) -> Self {
        Self { low: 0, high: alphabet.len() as i128 - 1 }
    }

    pub fn exactly(number: i128) -> Self {
        Self { low: number, high: number }
    }

    /// Returns the numbers that are in both ranges.
    pub fn intersection(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, number: i128) -> bool {
        (self.low..=self.high).contains(&number)
    }

    /// Returns the number in the range that is nearest to zero. The range must not be empty.
    pub fn nearest_to_zero(self) -> i128 {
        0.clamp(self.low, self.high)
    }
}
