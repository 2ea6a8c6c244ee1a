//! Keeps the fields of a declaration while it is parsed, and knows which of them can be named.

use std::collections::HashMap;
use std::ops::Range;

use super::cursor::LineCursor;
use super::declaration::{DeclaredField, FieldType};
use super::error::FormatError;
use super::expression::Expression;
use super::parse_expression::{Scope, parse_number};

#[derive(Default)]
pub struct FieldTable {
    pub fields: Vec<DeclaredField>,
    /// Where each field was declared, by its index.
    places: Vec<Place>,
    /// The index of each field that can be named at this point, by its name.
    in_scope: HashMap<String, usize>,
    /// For each block that is open, the index of its first field. The top level is left out.
    block_starts: Vec<usize>,
    /// For each `where` on a line of its own so far, the index of the first field after it.
    pub where_ends: Vec<usize>,
}

struct Place {
    /// How many blocks are around the field. The edges of a graph are a block too.
    depth: usize,
    /// The index of the first field after the field's block, once that block has ended.
    block_end: Option<usize>,
}

impl FieldTable {
    /// Adds a field and returns its index. Unless it is a sum, its name comes into scope.
    pub fn add(&mut self, name: &str, field_type: FieldType, decimals: u32) -> usize {
        let index = self.fields.len();
        if !matches!(field_type, FieldType::Sum { .. }) {
            self.in_scope.insert(name.into(), index);
        }
        self.places.push(Place { depth: self.depth(), block_end: None });
        self.fields.push(DeclaredField::new(name, field_type, decimals));
        index
    }

    pub fn is_in_scope(&self, name: &str) -> bool {
        self.in_scope.contains_key(name)
    }

    /// Returns how many blocks are open.
    pub fn depth(&self) -> usize {
        self.block_starts.len()
    }

    pub fn open_block(&mut self) {
        self.block_starts.push(self.fields.len());
    }

    /// Ends the innermost block, whose names go out of scope.
    pub fn close_block(&mut self) {
        let end = self.fields.len();
        for index in self.block_starts.pop().unwrap_or(end)..end {
            self.places[index].block_end.get_or_insert(end);
            self.in_scope.remove(&self.fields[index].name);
        }
    }

    /// Returns whether a field is declared in the innermost open block, at any depth.
    pub fn is_in_current_block(&self, field: usize) -> bool {
        field >= self.block_starts.last().copied().unwrap_or(0)
    }

    /// Returns whether a field is declared deeper than the innermost open block.
    pub fn is_repeated(&self, field: usize) -> bool {
        self.places[field].depth > self.depth()
    }

    /// Returns whether `earlier` was still in scope where `field` was declared.
    pub fn is_known_at(&self, earlier: usize, field: usize) -> bool {
        self.places[earlier].block_end.is_none_or(|end| field < end)
    }

    /// Returns the index of the field in scope that is called `name`.
    pub fn find(&self, name: &str, span: &Range<usize>) -> Result<usize, FormatError> {
        self.in_scope.get(name).copied().ok_or_else(|| {
            let message = if self.fields.iter().any(|field| field.name == name) {
                format!(
                    "`{name}` is only known inside its `repeat` or on its edges; to repeat several \
                     lines, indent them or write `repeat t: (A; B)`"
                )
            } else {
                format!("`{name}` is not declared before this")
            };
            FormatError::new(message, span.clone())
        })
    }

    /// Returns the expression for a field, which must be a single number.
    pub fn use_number(&self, index: usize, span: Range<usize>) -> Result<Expression, FormatError> {
        let DeclaredField { name, field_type, decimals, .. } = &self.fields[index];
        let hint = match field_type {
            FieldType::Number(_) | FieldType::Sum { .. } => {
                return Ok(Expression::field(index, span).with_decimals(*decimals));
            }
            FieldType::Array { .. } => format!("only `sum({name})` can use it"),
            FieldType::Word { .. } => format!("only `len({name})` can use it"),
        };
        Err(FormatError::new(format!("`{name}` is not a single integer, so {hint}"), span))
    }

    /// Returns the expression for the length of a field, which must be a word.
    pub fn use_length(
        &mut self,
        index: usize,
        span: Range<usize>,
    ) -> Result<Expression, FormatError> {
        let field = &mut self.fields[index];
        if !matches!(field.field_type, FieldType::Word { .. }) {
            let message = format!("`{}` is not a word, so it has no `len`", field.name);
            return Err(FormatError::new(message, span));
        }
        field.is_measured = true;
        Ok(Expression::field(index, span))
    }

    /// Parses a number that gives the size of something. The fields that it uses are marked as
    /// counts, and so are the fields that their bounds use.
    pub fn parse_size(&mut self, cursor: &mut LineCursor) -> Result<Expression, FormatError> {
        let size = parse_number(cursor, self)?;
        if size.decimals > 0 {
            return Err(FormatError::new("this is not an integer, as a size must be", size.span));
        }
        let mut to_mark = size.used_fields();
        while let Some(index) = to_mark.pop() {
            let field = &mut self.fields[index];
            if !field.is_count {
                field.is_count = true;
                to_mark.extend(field.field_type.interval().iter().flat_map(|it| it.used_fields()));
            }
        }
        Ok(size)
    }
}

impl Scope for FieldTable {
    fn number(&mut self, name: &str, span: Range<usize>) -> Result<Expression, FormatError> {
        self.use_number(self.find(name, &span)?, span)
    }

    fn length(&mut self, name: &str, span: Range<usize>) -> Result<Expression, FormatError> {
        self.use_length(self.find(name, &span)?, span)
    }
}
