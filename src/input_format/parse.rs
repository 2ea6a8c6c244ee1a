//! Parses the statements of a declaration.

use std::iter::Peekable;
use std::ops::Range;

use super::cursor::LineCursor;
use super::declaration::{Declaration, FormatStatement, Graph, GraphProperties};
use super::error::FormatError;
use super::expression::Expression;
use super::lines::{DeclarationLine, split_lines};
use super::parse_expression::parse_condition;
use super::parse_field::{MAX_SET_CHARACTERS, parse_field, parse_first_number};
use super::parse_sums::parse_where;
use super::scope::FieldTable;

const MAX_REPEAT_DEPTH: usize = 16;

pub fn parse(text: &str) -> Result<Declaration, FormatError> {
    let lines = split_lines(text);
    let Some(first_line) = lines.first() else {
        return Err(FormatError::new("the input format is empty", 0..0));
    };
    let indent = first_line.indent;
    let mut parser = DeclarationParser {
        text,
        lines: lines.into_iter().peekable(),
        table: FieldTable::default(),
        set_characters_left: MAX_SET_CHARACTERS,
    };
    let statements = parser.block(indent)?;
    if let Some(line) = parser.lines.next() {
        return Err(FormatError::new("this line is indented less than the first", line.span));
    }
    Ok(Declaration { text: text.into(), statements, fields: parser.table.fields })
}

struct DeclarationParser<'a> {
    text: &'a str,
    /// The lines that have not been parsed yet.
    lines: Peekable<std::vec::IntoIter<DeclarationLine>>,
    table: FieldTable,
    set_characters_left: usize,
}

impl DeclarationParser<'_> {
    /// Parses statements that are indented by `indent`, until a line is indented less.
    fn block(&mut self, indent: usize) -> Result<Vec<FormatStatement>, FormatError> {
        let mut statements = Vec::new();
        while let Some(line) = self.lines.next_if(|line| line.indent >= indent) {
            if line.indent > indent {
                let message = "only the lines below a bare `repeat n:` are indented";
                return Err(FormatError::new(message, line.span));
            }
            let mut cursor = LineCursor::new(self.text, line.span);
            statements.push(self.statement(&mut cursor, indent)?);
            cursor.skip_spaces();
            if cursor.peek_name() == "where" {
                return Err(cursor.error("this `where` goes on a line of its own, or after a `;`"));
            }
            if !cursor.is_at_end() {
                return Err(cursor.error("expected the end of the line"));
            }
        }
        Ok(statements)
    }

    /// Parses what follows the `(` of a block on one line, up to and including the `)`.
    fn block_in_parentheses(
        &mut self,
        cursor: &mut LineCursor,
        indent: usize,
    ) -> Result<Vec<FormatStatement>, FormatError> {
        let mut statements = Vec::new();
        loop {
            cursor.skip_spaces();
            statements.push(self.statement(cursor, indent)?);
            cursor.skip_spaces();
            let has_separator = cursor.eat(";");
            cursor.skip_spaces();
            if cursor.eat(")") {
                return Ok(statements);
            }
            if !has_separator || cursor.is_at_end() {
                return Err(cursor.error("expected `)` to close the block on this line"));
            }
        }
    }

    fn statement(
        &mut self,
        cursor: &mut LineCursor,
        indent: usize,
    ) -> Result<FormatStatement, FormatError> {
        let start = cursor.offset;
        if cursor.eat_keyword("tree") {
            let vertices = cursor.with_spaces(|cursor| self.table.parse_size(cursor))?;
            self.rest_of_graph(cursor, start, vertices, None)
        } else if cursor.eat_unreserved_keyword("graph") {
            let vertices = self.graph_size(cursor, "vertices")?;
            let edges = self.graph_size(cursor, "edges")?;
            self.rest_of_graph(cursor, start, vertices, Some(edges))
        } else if cursor.eat_keyword("repeat") {
            self.repeat(cursor, indent)
        } else if cursor.eat_keyword("where") {
            parse_where(cursor, &mut self.table, self.text)
        } else {
            let (fields, condition) = self.line_of_fields(cursor, false)?;
            Ok(FormatStatement::Line { fields, condition })
        }
    }

    /// Parses what follows the keyword `repeat`. The body is the rest of the line, or else the
    /// indented block below it.
    fn repeat(
        &mut self,
        cursor: &mut LineCursor,
        indent: usize,
    ) -> Result<FormatStatement, FormatError> {
        let times = cursor.with_spaces(|cursor| self.table.parse_size(cursor))?;
        cursor.expect(":", "after the number of repeats")?;
        cursor.skip_spaces();
        self.table.open_block();
        if self.table.depth() > MAX_REPEAT_DEPTH {
            let message = format!("repeats are nested more than {MAX_REPEAT_DEPTH} deep");
            return Err(cursor.error(message));
        }
        let next_indent = self.lines.peek().map_or(0, |line| line.indent);
        let body = if cursor.eat("(") {
            self.block_in_parentheses(cursor, indent)?
        } else if !cursor.is_at_end() {
            vec![self.statement(cursor, indent)?]
        } else if next_indent > indent {
            self.block(next_indent)?
        } else {
            return Err(cursor.error("expected fields after the colon, or an indented block below"));
        };
        self.table.close_block();
        Ok(FormatStatement::Repeat { times, body })
    }

    /// Parses one of the two sizes of a graph. `items` is what it counts.
    fn graph_size(
        &mut self,
        cursor: &mut LineCursor,
        items: &str,
    ) -> Result<Expression, FormatError> {
        let has_space = cursor.skip_spaces();
        let name = cursor.peek_name();
        let is_property = property(&mut GraphProperties::default(), name).is_some();
        if !has_space
            || cursor.is_at_end_of_statement()
            || (is_property && !self.table.is_in_scope(name))
        {
            return Err(cursor.error(format!("expected the number of {items}, as in `graph n m`")));
        }
        self.table.parse_size(cursor)
    }

    /// Parses what follows the sizes of a tree or a graph, whose keyword is at the offset `start`.
    fn rest_of_graph(
        &mut self,
        cursor: &mut LineCursor,
        start: usize,
        vertices: Expression,
        edges: Option<Expression>,
    ) -> Result<FormatStatement, FormatError> {
        let is_tree = edges.is_none();
        let mut properties =
            GraphProperties { connected: is_tree, acyclic: is_tree, ..Default::default() };
        let mut first_vertex = 1;
        loop {
            first_vertex = first_vertex.min(parse_first_number(cursor)?);
            cursor.skip_spaces();
            let word = cursor.peek_name();
            let span = cursor.offset..cursor.offset + word.len();
            if word.is_empty() || self.text[span.end..].starts_with([':', '[']) {
                break;
            }
            match property(&mut properties, word) {
                Some(flag) if !is_tree => *flag = true,
                _ => {
                    let words =
                        if is_tree { "" } else { "`simple`, `connected`, `directed`, `acyclic`, " };
                    let message = format!("expected {words}`from 0` or a field such as `w:1..100`");
                    return Err(FormatError::new(message, span));
                }
            }
            cursor.offset = span.end;
        }
        let span = start..self.text[..cursor.offset].trim_end().len();
        let (mut fields, mut condition) = (self.table.fields.len()..self.table.fields.len(), None);
        if !cursor.is_at_end_of_statement() {
            self.table.open_block();
            (fields, condition) = self.line_of_fields(cursor, !is_tree)?;
            self.table.close_block();
        }
        Ok(FormatStatement::Graph(Graph {
            vertices,
            edges,
            properties,
            first_vertex,
            fields,
            condition,
            span,
        }))
    }

    /// Parses one or more fields, and the `where` condition that may follow them.
    fn line_of_fields(
        &mut self,
        cursor: &mut LineCursor,
        follows_graph: bool,
    ) -> Result<(Range<usize>, Option<Expression>), FormatError> {
        let first_field = self.table.fields.len();
        loop {
            parse_field(cursor, &mut self.table, &mut self.set_characters_left)?;
            let fields = first_field..self.table.fields.len();
            if cursor.eat_keyword("where") {
                return Ok((fields, Some(parse_condition(cursor, &mut self.table)?)));
            }
            if cursor.is_at_end_of_statement() {
                return Ok((fields, None));
            }
            if !cursor.skip_spaces() {
                return Err(cursor.error("expected a space before the next field"));
            }
            let word = cursor.peek_name();
            let is_property = property(&mut GraphProperties::default(), word).is_some()
                && !cursor.rest()[word.len()..].starts_with([':', '[']);
            if follows_graph && is_property {
                let message = format!("`{word}` goes before the fields of the edges");
                return Err(FormatError::new(message, cursor.offset..cursor.offset + word.len()));
            }
        }
    }
}

/// Returns the flag that `word` sets, if it is one of the words that may follow `graph n m`.
fn property<'a>(properties: &'a mut GraphProperties, word: &str) -> Option<&'a mut bool> {
    match word {
        "simple" => Some(&mut properties.simple),
        "connected" => Some(&mut properties.connected),
        "directed" => Some(&mut properties.directed),
        "acyclic" => Some(&mut properties.acyclic),
        _ => None,
    }
}
