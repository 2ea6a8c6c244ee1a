//! Parses a `where` that stands on a line of its own, and the sums in it.

use std::ops::Range;

use super::cursor::LineCursor;
use super::declaration::{DeclaredField, FieldType, FormatStatement};
use super::error::FormatError;
use super::expression::{Expression, ExpressionNode, Operator};
use super::parse_expression::{Scope, parse_condition, parse_number};
use super::real::add_constant;
use super::scope::FieldTable;

/// Parses what follows the keyword `where`. `text` is the text of the whole declaration.
pub fn parse_where(
    cursor: &mut LineCursor,
    table: &mut FieldTable,
    text: &str,
) -> Result<FormatStatement, FormatError> {
    let first_sum = table.fields.len();
    let condition = parse_condition(cursor, &mut ConditionScope { table, text })?;
    let sums = first_sum..table.fields.len();
    record_bounds(&mut table.fields, &sums, &condition);
    table.where_ends.push(sums.end);
    Ok(FormatStatement::Where { sums, condition })
}

/// The names in the condition, outside its sums.
struct ConditionScope<'a> {
    table: &'a mut FieldTable,
    text: &'a str,
}

impl Scope for ConditionScope<'_> {
    fn number(&mut self, name: &str, span: Range<usize>) -> Result<Expression, FormatError> {
        self.table.number(name, span)
    }

    fn length(&mut self, name: &str, span: Range<usize>) -> Result<Expression, FormatError> {
        self.table.length(name, span)
    }

    fn sum(&mut self, cursor: &mut LineCursor, start: usize) -> Result<Expression, FormatError> {
        let table = &mut *self.table;
        let term = parse_number(cursor, &mut TermScope { table })?;
        cursor.expect(")", "to close `sum(`")?;
        let span = start..cursor.offset;
        let last_field =
            check_term(table, &term).map_err(|message| FormatError::new(message, span.clone()))?;
        let decimals = term.decimals;
        let sum_type = FieldType::Sum { term, low: None, high: None };
        let sum = table.add(&self.text[span.clone()], sum_type, decimals);
        table.fields[last_field].sums.push(sum);
        table.use_number(sum, span)
    }
}

/// Returns the last field that a term uses, or why the term cannot be added up.
fn check_term(table: &FieldTable, term: &Expression) -> Result<usize, String> {
    let used = term.used_fields();
    let is_array = |field: usize| matches!(table.fields[field].field_type, FieldType::Array { .. });
    if term.as_field().is_none()
        && let Some(&array) = used.iter().find(|&&field| is_array(field))
    {
        let name = &table.fields[array].name;
        return Err(format!("an array can only be added up by itself, as in `sum({name})`"));
    }
    let Some(&last) = used.iter().max() else {
        return Err("this names no field to add up".into());
    };
    let name = &table.fields[last].name;
    if !table.is_in_current_block(last) || !(is_array(last) || table.is_repeated(last)) {
        return Err(format!(
            "`{name}` is not repeated above this line; put the `where` after the block, \
             indented like its `repeat`"
        ));
    }
    if let Some(&other) = used.iter().find(|&&field| !table.is_known_at(field, last)) {
        return Err(format!("`{}` is not known where `{name}` is", table.fields[other].name));
    }
    Ok(last)
}

/// The names in the term of a sum. They include those of the blocks that have ended.
struct TermScope<'a> {
    table: &'a mut FieldTable,
}

impl TermScope<'_> {
    /// Returns the last field of this name in the current block, or else the one in scope.
    fn find(&self, name: &str, span: &Range<usize>) -> Result<usize, FormatError> {
        match self.table.fields.iter().rposition(|field| field.name == name) {
            Some(index) if self.is_ambiguous(index) => {
                let message =
                    format!("several repeated fields are called `{name}`; rename one of them");
                Err(FormatError::new(message, span.clone()))
            }
            Some(index) if self.table.is_in_current_block(index) => Ok(index),
            _ => self.table.find(name, span),
        }
    }

    /// Returns whether `field` is repeated, and an earlier field in the current block has its name,
    /// with no `where` line between them.
    fn is_ambiguous(&self, field: usize) -> bool {
        let table = &*self.table;
        let start = table.where_ends.iter().copied().rfind(|&end| end <= field).unwrap_or(0);
        let has_same_name = |earlier: usize| {
            table.is_in_current_block(earlier)
                && table.fields[earlier].name == table.fields[field].name
        };
        table.is_repeated(field) && (start..field).any(has_same_name)
    }
}

impl Scope for TermScope<'_> {
    fn number(&mut self, name: &str, span: Range<usize>) -> Result<Expression, FormatError> {
        let index = self.find(name, &span)?;
        let field = &mut self.table.fields[index];
        if matches!(field.field_type, FieldType::Array { .. }) {
            field.is_measured = true;
            return Ok(Expression::field(index, span).with_decimals(field.decimals));
        }
        self.table.use_number(index, span)
    }

    fn length(&mut self, name: &str, span: Range<usize>) -> Result<Expression, FormatError> {
        let index = self.find(name, &span)?;
        self.table.use_length(index, span)
    }

    fn sum(&mut self, cursor: &mut LineCursor, start: usize) -> Result<Expression, FormatError> {
        let message = "one `sum` adds up every level of repeats, so it needs no other inside it";
        Err(FormatError::new(message, start..cursor.offset - 1))
    }
}

/// Gives each sum the bounds that `condition` plainly puts on it: those of the comparisons between
/// the sum and an expression without sums, where only `and` joins the comparisons.
pub fn record_bounds(fields: &mut [DeclaredField], sums: &Range<usize>, condition: &Expression) {
    let ExpressionNode::Binary { operator, left, right } = &condition.node else { return };
    let (lower, higher) = match operator {
        Operator::And => {
            record_bounds(fields, sums, left);
            return record_bounds(fields, sums, right);
        }
        Operator::Less | Operator::LessOrEqual | Operator::Equal => (left, right),
        Operator::Greater | Operator::GreaterOrEqual => (right, left),
        _ => return,
    };
    for (side, other, is_upper_bound) in [(lower, higher, true), (higher, lower, false)] {
        let Some(sum) = side.as_field().filter(|field| sums.contains(field)) else { continue };
        if other.used_fields().iter().any(|field| sums.contains(field)) {
            continue;
        }
        let mut bound = Expression::clone(other);
        if matches!(operator, Operator::Less | Operator::Greater) {
            let unwritten = bound.span.start..bound.span.start;
            bound = add_constant(bound, if is_upper_bound { -1 } else { 1 }).with_span(unwritten);
        }
        if let FieldType::Sum { low, high, .. } = &mut fields[sum].field_type {
            if is_upper_bound || *operator == Operator::Equal {
                *high = Some(bound.clone());
            }
            if !is_upper_bound || *operator == Operator::Equal {
                *low = Some(bound);
            }
        }
    }
}
