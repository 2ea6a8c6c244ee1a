//! Parses the statements and the fields of a declaration.

use std::collections::HashMap;
use std::iter::Peekable;
use std::ops::Range;

use super::cursor::{LineCursor, SPACES_HINT};
use super::declaration::{Declaration, DeclaredField, FieldType, FormatStatement, Interval};
use super::error::FormatError;
use super::expression::Expression;
use super::parse_expression::{parse_condition, parse_number};

const MAX_REPEAT_DEPTH: usize = 16;
/// The limit on the characters in all the sets together. A range of a few bytes can have a million.
const MAX_SET_CHARACTERS: usize = 4_000_000;

/// These words cannot be the names of fields.
const KEYWORDS: [&str; 10] =
    ["and", "or", "not", "min", "max", "where", "repeat", "tree", "distinct", "sorted"];

pub fn parse(text: &str) -> Result<Declaration, FormatError> {
    let lines = split_lines(text);
    let Some(first_line) = lines.first() else {
        return Err(FormatError::new("the input format is empty", 0..0));
    };
    let indent = first_line.indent;
    let mut parser = DeclarationParser {
        text,
        lines: lines.into_iter().peekable(),
        fields: Vec::new(),
        fields_in_scope: HashMap::new(),
        names_in_scope: Vec::new(),
        set_characters_left: MAX_SET_CHARACTERS,
        repeat_depth: 0,
    };
    let statements = parser.block(indent)?;
    if let Some(line) = parser.lines.next() {
        return Err(FormatError::new("this line is indented less than the first", line.span));
    }
    Ok(Declaration { text: text.into(), statements, fields: parser.fields })
}

/// A line of a declaration that is neither blank nor a comment.
struct DeclarationLine {
    indent: usize,
    /// The bytes of the line, without the whitespace at either end.
    span: Range<usize>,
}

/// Splits a declaration into lines. A line ends at a line feed, or at a `;` that is neither in a
/// comment nor in a set of characters.
fn split_lines(text: &str) -> Vec<DeclarationLine> {
    let mut lines = Vec::new();
    let mut line_start = 0;
    let mut indent = 0;
    let mut in_character_set = false;
    let mut is_escaped = false;
    // The first character of the line that is not whitespace.
    let mut first_character = None;
    // The added line feed ends the last line.
    for (offset, character) in text.char_indices().chain([(text.len(), '\n')]) {
        let line = &text[line_start..offset];
        if first_character.is_none() && !character.is_whitespace() {
            first_character = Some(character);
        }
        let is_comment = first_character == Some('#');
        let is_separator = character == ';' && !in_character_set && !is_comment;
        if character == '\n' || is_separator {
            let leading_spaces = line.len() - line.trim_start().len();
            // A line that follows a `;` has the same indentation as the line before it.
            if !text[..line_start].ends_with(';') {
                indent = leading_spaces;
            }
            if !line.trim().is_empty() && !is_comment {
                let span = line_start + leading_spaces..line_start + line.trim_end().len();
                lines.push(DeclarationLine { indent, span });
            }
            line_start = offset + 1;
            first_character = None;
            in_character_set = false;
        } else if character == '{' && !is_escaped {
            in_character_set = true;
        } else if character == '}' && !is_escaped {
            in_character_set = false;
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    lines
}

/// What is written in the brackets after a field's name.
enum DeclaredLength {
    /// One length, as in `[n]`.
    Fixed(Expression),
    /// A range of lengths, as in `[1..50]`.
    Range(Interval),
}

struct DeclarationParser<'a> {
    text: &'a str,
    /// The lines that have not been parsed yet.
    lines: Peekable<std::vec::IntoIter<DeclarationLine>>,
    fields: Vec<DeclaredField>,
    /// The index of each field that can be named at this point, by its name.
    fields_in_scope: HashMap<&'a str, usize>,
    /// The same names, in the order of their declaration.
    names_in_scope: Vec<&'a str>,
    set_characters_left: usize,
    repeat_depth: usize,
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
            if !cursor.is_at_end() {
                return Err(cursor.error("expected the end of the line"));
            }
        }
        Ok(statements)
    }

    fn statement(
        &mut self,
        cursor: &mut LineCursor,
        indent: usize,
    ) -> Result<FormatStatement, FormatError> {
        if cursor.eat_keyword("tree") {
            let vertices = cursor.with_spaces(|cursor| self.size(cursor))?;
            Ok(FormatStatement::Tree { vertices })
        } else if cursor.eat_keyword("repeat") {
            self.repeat(cursor, indent)
        } else {
            self.line_of_fields(cursor)
        }
    }

    /// Parses what follows the keyword `repeat`. The body is the rest of the line, or else the
    /// indented block below it.
    fn repeat(
        &mut self,
        cursor: &mut LineCursor,
        indent: usize,
    ) -> Result<FormatStatement, FormatError> {
        let times = cursor.with_spaces(|cursor| self.size(cursor))?;
        cursor.expect(":", "after the number of repeats")?;
        cursor.skip_spaces();
        self.repeat_depth += 1;
        if self.repeat_depth > MAX_REPEAT_DEPTH {
            let message = format!("repeats are nested more than {MAX_REPEAT_DEPTH} deep");
            return Err(cursor.error(message));
        }
        let outer_scope_length = self.names_in_scope.len();
        let next_indent = self.lines.peek().map_or(0, |line| line.indent);
        let body = if !cursor.is_at_end() {
            vec![self.statement(cursor, indent)?]
        } else if next_indent > indent {
            self.block(next_indent)?
        } else {
            return Err(cursor.error("expected fields after the colon, or an indented block below"));
        };
        for name in self.names_in_scope.drain(outer_scope_length..) {
            self.fields_in_scope.remove(name);
        }
        self.repeat_depth -= 1;
        Ok(FormatStatement::Repeat { times, body })
    }

    /// Parses one or more fields, and the `where` condition that may follow them.
    fn line_of_fields(&mut self, cursor: &mut LineCursor) -> Result<FormatStatement, FormatError> {
        let first_field = self.fields.len();
        loop {
            self.field(cursor)?;
            let fields = first_field..self.fields.len();
            if cursor.eat_keyword("where") {
                let condition = parse_condition(cursor, &|name, span| self.resolve(name, span))?;
                return Ok(FormatStatement::Line { fields, condition: Some(condition) });
            }
            if cursor.is_at_end() {
                return Ok(FormatStatement::Line { fields, condition: None });
            }
            if !cursor.skip_spaces() {
                return Err(cursor.error("expected a space before the next field"));
            }
        }
    }

    /// Parses one field, adds it to `fields`, and brings its name into scope.
    fn field(&mut self, cursor: &mut LineCursor) -> Result<(), FormatError> {
        let name_span = self.new_field_name(cursor)?;
        let name = &self.text[name_span.clone()];
        let mut length = None;
        if cursor.eat("[") {
            length = Some(cursor.with_spaces(|cursor| self.length(cursor))?);
        }
        cursor.expect(":", "and the bounds after the name")?;
        let field_type = if cursor.eat("{") {
            // A word with no length is a single character.
            let length = length.unwrap_or(DeclaredLength::Fixed(Expression::literal(1, name_span)));
            word_type(length, parse_alphabet(cursor, &mut self.set_characters_left)?)
        } else {
            let values = self.interval(cursor)?;
            match length {
                Some(length) => array_type(cursor, length, values)?,
                None => FieldType::Integer(values),
            }
        };
        self.fields_in_scope.insert(name, self.fields.len());
        self.names_in_scope.push(name);
        self.fields.push(DeclaredField { name: name.into(), field_type, is_count: false });
        Ok(())
    }

    /// Consumes the name of a field that is being declared, and returns the span of the name.
    fn new_field_name(&self, cursor: &mut LineCursor) -> Result<Range<usize>, FormatError> {
        let name = cursor.peek_name();
        let span = cursor.offset..cursor.offset + name.len();
        if name.is_empty() {
            let is_operator = cursor.rest().starts_with(['+', '-', '*', '/', '%', '^', '.']);
            let hint = if is_operator { SPACES_HINT } else { "" };
            return Err(cursor.error(format!("expected a field such as `n:1..100`{hint}")));
        }
        if KEYWORDS.contains(&name) {
            let message = format!("`{name}` cannot stand here, nor name a field");
            return Err(FormatError::new(message, span));
        }
        if self.fields_in_scope.contains_key(name) {
            return Err(FormatError::new(format!("`{name}` is declared already"), span));
        }
        cursor.offset = span.end;
        Ok(span)
    }

    /// Parses what follows the `[` after a name, up to and including the `]`.
    fn length(&mut self, cursor: &mut LineCursor) -> Result<DeclaredLength, FormatError> {
        let low = self.size(cursor)?;
        let length = if cursor.eat("..") {
            DeclaredLength::Range(Interval { low, high: self.size(cursor)? })
        } else {
            DeclaredLength::Fixed(low)
        };
        cursor.expect("]", "after the length")?;
        Ok(length)
    }

    /// Parses `LOW..HIGH`. If both ends are constant, the interval must not be empty.
    fn interval(&self, cursor: &mut LineCursor) -> Result<Interval, FormatError> {
        let low = self.number(cursor)?;
        cursor.expect("..", "between the bounds")?;
        let high = self.number(cursor)?;
        let interval = Interval { low, high };
        if interval.low.is_constant() && interval.high.is_constant() {
            let bounds = interval.evaluate(&[])?;
            if bounds.is_empty() {
                let message = format!("no number is from {} to {}", bounds.low, bounds.high);
                return Err(FormatError::new(message, interval.span()));
            }
        }
        Ok(interval)
    }

    fn number(&self, cursor: &mut LineCursor) -> Result<Expression, FormatError> {
        parse_number(cursor, &|name, span| self.resolve(name, span))
    }

    /// Parses a number that gives the size of something. The fields that it uses are marked as
    /// counts, and so are the fields that their bounds use.
    fn size(&mut self, cursor: &mut LineCursor) -> Result<Expression, FormatError> {
        let size = self.number(cursor)?;
        let mut to_mark = size.used_fields();
        while let Some(index) = to_mark.pop() {
            let field = &mut self.fields[index];
            if !field.is_count {
                field.is_count = true;
                let interval = field.field_type.interval();
                to_mark.extend(interval.low.used_fields());
                to_mark.extend(interval.high.used_fields());
            }
        }
        Ok(size)
    }

    /// Returns the index of the integer field that `name` refers to in an expression.
    fn resolve(&self, name: &str, span: Range<usize>) -> Result<usize, FormatError> {
        let message = match self.fields_in_scope.get(name).copied() {
            Some(index) if matches!(self.fields[index].field_type, FieldType::Integer(_)) => {
                return Ok(index);
            }
            Some(_) => format!("`{name}` is not a single integer, so no expression can use it"),
            None if self.fields.iter().any(|field| field.name == name) => {
                format!("`{name}` is only known inside its `repeat`")
            }
            None => format!("`{name}` is not declared before this"),
        };
        Err(FormatError::new(message, span))
    }
}

/// Parses the keywords that may follow the bounds of an array, and returns the array's type.
fn array_type(
    cursor: &mut LineCursor,
    length: DeclaredLength,
    values: Interval,
) -> Result<FieldType, FormatError> {
    let length = match length {
        DeclaredLength::Fixed(length) => length,
        DeclaredLength::Range(interval) => {
            let message = "only a word has a free length; give an array's as a field before it";
            return Err(FormatError::new(message, interval.high.span));
        }
    };
    // The two keywords may come in either order.
    let mut distinct = cursor.eat_keyword("distinct");
    let sorted = cursor.eat_keyword("sorted");
    if !distinct {
        distinct = cursor.eat_keyword("distinct");
    }
    Ok(FieldType::Array { length, values, distinct, sorted })
}

fn word_type(length: DeclaredLength, alphabet: Vec<char>) -> FieldType {
    let length = match length {
        DeclaredLength::Fixed(length) => Interval { low: length.clone(), high: length },
        DeclaredLength::Range(interval) => interval,
    };
    FieldType::Word { length, alphabet }
}

/// Parses a set of characters such as `{a-z.#}`, whose `{` has just been consumed. Returns the
/// characters in order, without duplicates, and subtracts their number from `characters_left`.
fn parse_alphabet(
    cursor: &mut LineCursor,
    characters_left: &mut usize,
) -> Result<Vec<char>, FormatError> {
    let opening_brace = cursor.offset - 1;
    let mut alphabet = Vec::new();
    while !cursor.eat("}") {
        let range_start = cursor.offset;
        let first = parse_alphabet_character(cursor)?;
        // A `-` at the end of the set is an ordinary character.
        let is_range = !cursor.rest().starts_with("-}") && cursor.eat("-");
        let last = if is_range { parse_alphabet_character(cursor)? } else { first };
        if last < first {
            let message = "this range runs backwards; put a plain `-` last";
            return Err(FormatError::new(message, range_start..cursor.offset));
        }
        alphabet.extend((first..=last).filter(|character| !character.is_whitespace()));
        if alphabet.len() > *characters_left {
            let message = format!("the sets have more than {MAX_SET_CHARACTERS} characters in all");
            return Err(FormatError::new(message, range_start..cursor.offset));
        }
    }
    *characters_left -= alphabet.len();
    if alphabet.is_empty() {
        return Err(FormatError::new("the set has no characters", opening_brace..cursor.offset));
    }
    alphabet.sort_unstable();
    alphabet.dedup();
    Ok(alphabet)
}

/// Parses one character of a set. A `\` before the character removes any special meaning.
fn parse_alphabet_character(cursor: &mut LineCursor) -> Result<char, FormatError> {
    cursor.eat("\\");
    match cursor.rest().chars().next() {
        Some(character) if !character.is_whitespace() => {
            cursor.offset += character.len_utf8();
            Ok(character)
        }
        _ => Err(cursor.error("expected `}`; a word has no spaces in it")),
    }
}
