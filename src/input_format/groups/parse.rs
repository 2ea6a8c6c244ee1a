//! Parses the `where` of a group, and adds it to a declaration.
//!
//! The condition is split at each `and`. A part is checked on every value of the last field that it
//! uses, so its other fields must be known there. The parts that have sums are checked at the end of
//! the input.

use std::ops::Range;

use crate::input_format::cursor::LineCursor;
use crate::input_format::declaration::{Declaration, DeclaredField, FieldType, FormatStatement};
use crate::input_format::error::FormatError;
use crate::input_format::expression::{Expression, ExpressionNode, Operator};
use crate::input_format::parse_expression::{Scope, parse_condition, parse_number};
use crate::input_format::parse_sums::record_bounds;

/// Returns where `add_condition` would put a condition in the text of `declaration`.
pub fn offset_of_next_condition(declaration: &Declaration) -> usize {
    declaration.text.len() + 1
}

/// Adds `condition` to the declaration, and as a further line to its text. After an error, the
/// declaration is only good for that text.
pub fn add_condition(declaration: &mut Declaration, condition: &str) -> Result<(), FormatError> {
    let start = offset_of_next_condition(declaration);
    let Declaration { text, statements, fields } = declaration;
    text.push('\n');
    text.push_str(condition);
    let first_sum = fields.len();
    let mut blocks = vec![Vec::new(); first_sum];
    record_blocks(statements, &mut Vec::new(), &mut blocks);
    let mut scope = GroupScope { text, fields, blocks, is_in_sum: false };

    let mut cursor = LineCursor::new(text, start..start + condition.trim_end().len());
    let parsed = parse_condition(&mut cursor, &mut scope)?;
    cursor.skip_spaces();
    if !cursor.is_at_end() {
        return Err(cursor.error("expected the end of the condition, `and` or `or`"));
    }
    let mut with_sums = Vec::new();
    for part in conjuncts(parsed) {
        scope.require_no_extreme_of_one_field(&part)?;
        match scope.last_field(&part)? {
            Some(field) if field >= first_sum => with_sums.push(part),
            Some(field) => scope.fields[field].conditions.push(part),
            None if part.evaluate(&[])? == 0 => return Err(no_input_meets(part.span)),
            None => {}
        }
    }
    let join = |left, right| Expression::binary(Operator::And, left, right);
    if let Some(condition) = with_sums.into_iter().reduce(join) {
        let sums = first_sum..fields.len();
        record_bounds(fields, &sums, &condition);
        statements.push(FormatStatement::Where { sums, condition });
    }
    Ok(())
}

pub fn no_input_meets(span: Range<usize>) -> FormatError {
    FormatError::new("no input meets both this condition and the input format", span)
}

/// Returns the conditions that `and` joins.
fn conjuncts(condition: Expression) -> Vec<Expression> {
    match condition.node {
        ExpressionNode::Binary { operator: Operator::And, left, right } => {
            [conjuncts(*left), conjuncts(*right)].concat()
        }
        _ => vec![condition],
    }
}

/// Gives each field of `statements` the list of the blocks around it. A block is a `repeat` or the
/// edges of a graph, and is identified by its offset in the text.
fn record_blocks(statements: &[FormatStatement], open: &mut Vec<usize>, blocks: &mut [Vec<usize>]) {
    for statement in statements {
        match statement {
            FormatStatement::Line { fields, .. } => blocks[fields.clone()].fill(open.clone()),
            FormatStatement::Repeat { times, body } => {
                open.push(times.span.start);
                record_blocks(body, open, blocks);
                open.pop();
            }
            FormatStatement::Graph(graph) => {
                blocks[graph.fields.clone()].fill([&open[..], &[graph.span.start]].concat());
            }
            FormatStatement::Where { .. } => {}
        }
    }
}

/// The names in a group's condition, which are those of all the fields.
struct GroupScope<'a> {
    text: &'a str,
    fields: &'a mut Vec<DeclaredField>,
    /// The blocks around each field, from the outermost to the innermost.
    blocks: Vec<Vec<usize>>,
    is_in_sum: bool,
}

impl GroupScope<'_> {
    fn find(&self, name: &str, span: &Range<usize>) -> Result<usize, FormatError> {
        let mut found = (0..self.fields.len()).filter(|&index| self.fields[index].name == name);
        let message = match (found.next(), found.next()) {
            (Some(index), None) => return Ok(index),
            (None, _) => format!("the input format has no field `{name}`"),
            (Some(_), Some(_)) => {
                format!("the input format has several fields called `{name}`; rename one of them")
            }
        };
        Err(FormatError::new(message, span.clone()))
    }

    fn is_array(&self, field: usize) -> bool {
        matches!(self.fields[field].field_type, FieldType::Array { .. })
    }

    /// Returns the last field of `expression`, after making sure that each of the others has a single
    /// value there.
    fn last_field(&self, expression: &Expression) -> Result<Option<usize>, FormatError> {
        let used = expression.used_fields();
        let Some(&last) = used.iter().max() else { return Ok(None) };
        let has_several_values = |&field: &usize| {
            field != last
                && (self.is_array(field) || !self.blocks[last].starts_with(&self.blocks[field]))
        };
        let Some(other) = used.into_iter().find(has_several_values) else { return Ok(Some(last)) };
        let (other, last) = (&self.fields[other].name, &self.fields[last].name);
        let message = format!(
            "`{other}` has several values before `{last}`, so they cannot be used together; \
             join separate conditions with `and`"
        );
        Err(FormatError::new(message, expression.span.clone()))
    }

    /// Refuses `min(a)` and `max(a)`, which would stand for each value of `a` and not for one of them.
    fn require_no_extreme_of_one_field(&self, expression: &Expression) -> Result<(), FormatError> {
        if let ExpressionNode::Binary { left, right, .. } = &expression.node {
            self.require_no_extreme_of_one_field(left)?;
            self.require_no_extreme_of_one_field(right)?;
        }
        let written: String = self.text[expression.span.clone()].split_whitespace().collect();
        let call = written.trim_start_matches('(');
        if expression.as_field().is_some() && (call.starts_with("min(") || call.starts_with("max("))
        {
            let message = "`min` and `max` need two values; a condition such as `a <= 5` already \
                           holds for every value of `a`";
            return Err(FormatError::new(message, expression.span.clone()));
        }
        Ok(())
    }
}

impl Scope for GroupScope<'_> {
    fn number(&mut self, name: &str, span: Range<usize>) -> Result<Expression, FormatError> {
        let index = self.find(name, &span)?;
        if let FieldType::Word { .. } = self.fields[index].field_type {
            let message = format!("`{name}` is a word, so only `len({name})` can use it");
            return Err(FormatError::new(message, span));
        }
        if self.is_in_sum && self.is_array(index) {
            self.fields[index].is_measured = true;
        }
        Ok(Expression::field(index, span).with_decimals(self.fields[index].decimals))
    }

    fn length(&mut self, name: &str, span: Range<usize>) -> Result<Expression, FormatError> {
        let index = self.find(name, &span)?;
        let field = &mut self.fields[index];
        if !matches!(field.field_type, FieldType::Word { .. }) {
            return Err(FormatError::new(
                format!("`{name}` is not a word, so it has no `len`"),
                span,
            ));
        }
        field.is_measured = true;
        Ok(Expression::field(index, span))
    }

    fn sum(&mut self, cursor: &mut LineCursor, start: usize) -> Result<Expression, FormatError> {
        if std::mem::replace(&mut self.is_in_sum, true) {
            let message = "one `sum` adds up the whole input, so it needs no other inside it";
            return Err(FormatError::new(message, start..cursor.offset - 1));
        }
        let term = parse_number(cursor, self)?;
        self.is_in_sum = false;
        cursor.expect(")", "to close `sum(`")?;
        let span = start..cursor.offset;
        let refuse = |message: String| Err(FormatError::new(message, span.clone()));
        self.require_no_extreme_of_one_field(&term)?;
        let Some(last) = self.last_field(&term)? else {
            return refuse("this names no field to add up".into());
        };
        let name = &self.fields[last].name;
        if self.is_array(last) && term.as_field().is_none() {
            return refuse(format!("an array can only be added up by itself, as in `sum({name})`"));
        }
        if !self.is_array(last) && self.blocks[last].is_empty() {
            return refuse(format!("`{name}` is not repeated, so there is nothing to add up"));
        }
        let (sum, decimals) = (self.fields.len(), term.decimals);
        self.fields[last].sums.push(sum);
        self.blocks.push(Vec::new());
        let sum_type = FieldType::Sum { term, low: None, high: None };
        self.fields.push(DeclaredField::new(&self.text[span.clone()], sum_type, decimals));
        Ok(Expression::field(sum, span).with_decimals(decimals))
    }
}
