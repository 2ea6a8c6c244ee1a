//! Reads a declaration.

use std::iter::Peekable;
use std::ops::Range;

use super::expression::{Cursor, Expression, KEYWORDS};
use super::{Field, Flaw, InputFormat, Interval, Shape, Statement};

const DEEPEST: usize = 16;

struct Line {
    indent: usize,
    span: Range<usize>,
}

type Lines = Peekable<std::vec::IntoIter<Line>>;

/// Lines end at a line feed, or at a `;` outside a set of characters.
fn lines(text: &str) -> Vec<Line> {
    let (mut lines, mut start, mut in_set, mut escaped) = (Vec::new(), 0, false, false);
    let mut line_indent = 0;
    for (at, character) in text.char_indices().chain([(text.len(), '\n')]) {
        let is_comment = text[start..at].trim_start().starts_with('#');
        if character == '\n' || character == ';' && !in_set && !is_comment {
            let spaces = text[start..at].len() - text[start..at].trim_start().len();
            if !text[..start].ends_with(';') {
                line_indent = spaces;
            }
            if start + spaces < at && !is_comment {
                lines.push(Line {
                    indent: line_indent,
                    span: start + spaces..start + text[start..at].trim_end().len(),
                });
            }
            (start, in_set) = (at + 1, false);
        } else if !escaped && "{}".contains(character) {
            in_set = character == '{';
        }
        escaped = !escaped && character == '\\';
    }
    lines
}

impl InputFormat {
    pub fn parse(text: &str) -> Result<Self, Flaw> {
        let mut parser = Parser { text, fields: Vec::new(), visible: Vec::new(), depth: 0 };
        let mut lines = lines(text).into_iter().peekable();
        let indent =
            lines.peek().ok_or_else(|| Flaw::new("the input format is empty", 0..0))?.indent;
        let statements = parser.block(&mut lines, indent)?;
        if let Some(stray) = lines.next() {
            return Err(Flaw::new("this line is indented less than the first", stray.span));
        }
        Ok(Self { text: text.into(), statements, fields: parser.fields })
    }
}

struct Parser<'a> {
    text: &'a str,
    fields: Vec<Field>,
    /// The fields that an expression here may name.
    visible: Vec<usize>,
    depth: usize,
}

impl Parser<'_> {
    fn block(&mut self, lines: &mut Lines, indent: usize) -> Result<Vec<Statement>, Flaw> {
        let mut statements = Vec::new();
        while let Some(line) = lines.next_if(|line| line.indent >= indent) {
            if line.indent > indent {
                return Err(Flaw::new(
                    "only the lines below a bare `repeat n:` are indented",
                    line.span,
                ));
            }
            let mut cursor = Cursor::new(self.text, line.span);
            statements.push(self.statement(&mut cursor, lines, indent)?);
            cursor.skip_spaces();
            if !cursor.rest().is_empty() {
                return Err(cursor.flaw("expected the end of the line"));
            }
        }
        Ok(statements)
    }

    fn statement(
        &mut self,
        cursor: &mut Cursor,
        lines: &mut Lines,
        indent: usize,
    ) -> Result<Statement, Flaw> {
        if cursor.eat_keyword("tree") {
            return Ok(Statement::Tree {
                vertices: cursor.with_spaces(|cursor| self.count(cursor))?,
            });
        }
        if !cursor.eat_keyword("repeat") {
            return self.line(cursor);
        }
        let times = cursor.with_spaces(|cursor| self.count(cursor))?;
        cursor.expect(":", "after the number of repeats")?;
        cursor.skip_spaces();
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(cursor.flaw(format!("repeats are nested more than {DEEPEST} deep")));
        }
        let outside = self.visible.len();
        let body = match lines.peek().map(|next| next.indent).filter(|&deeper| deeper > indent) {
            _ if !cursor.rest().is_empty() => vec![self.statement(cursor, lines, indent)?],
            Some(deeper) => self.block(lines, deeper)?,
            None => {
                return Err(
                    cursor.flaw("expected fields after the colon, or an indented block below")
                );
            }
        };
        self.visible.truncate(outside);
        self.depth -= 1;
        Ok(Statement::Repeat { times, body })
    }

    fn line(&mut self, cursor: &mut Cursor) -> Result<Statement, Flaw> {
        let first = self.fields.len();
        loop {
            self.field(cursor)?;
            let fields = first..self.fields.len();
            if cursor.eat_keyword("where") {
                let condition = cursor.condition(&|name, span| self.resolve(name, span))?;
                return Ok(Statement::Line { fields, condition: Some(condition) });
            }
            if cursor.rest().is_empty() {
                return Ok(Statement::Line { fields, condition: None });
            }
            if !cursor.skip_spaces() {
                return Err(cursor.flaw("expected a space before the next field"));
            }
        }
    }

    fn field(&mut self, cursor: &mut Cursor) -> Result<(), Flaw> {
        let name = cursor.peek_name();
        let span = cursor.at..cursor.at + name.len();
        if name.is_empty() {
            let is_operator = cursor.rest().starts_with(['+', '-', '*', '/', '%', '^', '.']);
            let remark =
                if is_operator { "; a field has spaces only inside parentheses" } else { "" };
            return Err(cursor.flaw(format!("expected a field such as `n:1..100`{remark}")));
        }
        if KEYWORDS.contains(&name) {
            return Err(Flaw::new(format!("`{name}` cannot stand here, nor name a field"), span));
        }
        if self.visible.iter().any(|&index| self.fields[index].name == name) {
            return Err(Flaw::new(format!("`{name}` is declared already"), span));
        }
        cursor.at = span.end;
        let length = cursor
            .eat("[")
            .then(|| cursor.with_spaces(|cursor| self.length(cursor)))
            .transpose()?;
        cursor.expect(":", "and the bounds after the name")?;
        let shape = if cursor.eat("{") {
            let (low, high) = length.unwrap_or_else(|| (Expression::literal(1, span), None));
            Shape::Word {
                length: Interval { high: high.unwrap_or_else(|| low.clone()), low },
                alphabet: alphabet(cursor)?,
            }
        } else {
            let values = self.interval(cursor)?;
            match length {
                None => Shape::Integer(values),
                Some((_, Some(high))) => {
                    return Err(Flaw::new(
                        "only a word has a free length; give an array's as a field before it",
                        high.span,
                    ));
                }
                Some((length, None)) => {
                    let (distinct, sorted) =
                        (cursor.eat_keyword("distinct"), cursor.eat_keyword("sorted"));
                    Shape::Array {
                        length,
                        values,
                        distinct: distinct || cursor.eat_keyword("distinct"),
                        sorted,
                    }
                }
            }
        };
        self.visible.push(self.fields.len());
        self.fields.push(Field { name: name.into(), shape, is_count: false });
        Ok(())
    }

    fn length(&mut self, cursor: &mut Cursor) -> Result<(Expression, Option<Expression>), Flaw> {
        let low = self.count(cursor)?;
        let high = cursor.eat("..").then(|| self.count(cursor)).transpose()?;
        cursor.expect("]", "after the length").map(|()| (low, high))
    }

    fn interval(&self, cursor: &mut Cursor) -> Result<Interval, Flaw> {
        let low = self.number(cursor)?;
        cursor.expect("..", "between the bounds")?;
        let interval = Interval { low, high: self.number(cursor)? };
        if interval.low.fields().is_empty() && interval.high.fields().is_empty() {
            let (low, high) = interval.evaluate(&[])?;
            if low > high {
                return Err(Flaw::new(
                    format!("no number is from {low} to {high}"),
                    interval.span(),
                ));
            }
        }
        Ok(interval)
    }

    fn number(&self, cursor: &mut Cursor) -> Result<Expression, Flaw> {
        cursor.number(&|name, span| self.resolve(name, span))
    }

    /// A number that gives the size of something.
    fn count(&mut self, cursor: &mut Cursor) -> Result<Expression, Flaw> {
        let count = self.number(cursor)?;
        let mut pending = count.fields();
        while let Some(field) = pending.pop().map(|index| &mut self.fields[index]) {
            if let (false, Shape::Integer(interval)) =
                (std::mem::replace(&mut field.is_count, true), &field.shape)
            {
                pending.extend(interval.low.fields().into_iter().chain(interval.high.fields()));
            }
        }
        Ok(count)
    }

    fn resolve(&self, name: &str, span: Range<usize>) -> Result<usize, Flaw> {
        match self.visible.iter().find(|&&index| self.fields[index].name == name) {
            Some(&index) if matches!(self.fields[index].shape, Shape::Integer(_)) => Ok(index),
            Some(_) => Err(Flaw::new(
                format!("`{name}` is not a single integer, so no expression can use it"),
                span,
            )),
            None if self.fields.iter().any(|field| field.name == name) => {
                Err(Flaw::new(format!("`{name}` is only known inside its `repeat`"), span))
            }
            None => Err(Flaw::new(format!("`{name}` is not declared before this"), span)),
        }
    }
}

/// The inside of `{a-z.#}`. A `\` makes the next character plain.
fn alphabet(cursor: &mut Cursor) -> Result<Vec<char>, Flaw> {
    let (start, mut alphabet) = (cursor.at - 1, Vec::new());
    let next = |cursor: &mut Cursor| {
        cursor.eat("\\");
        let character = cursor.rest().chars().next().filter(|character| !character.is_whitespace());
        let character =
            character.ok_or_else(|| cursor.flaw("expected `}`; a word has no spaces in it"))?;
        cursor.at += character.len_utf8();
        Ok(character)
    };
    while !cursor.eat("}") {
        let (at, first) = (cursor.at, next(cursor)?);
        let last =
            if !cursor.rest().starts_with("-}") && cursor.eat("-") { next(cursor)? } else { first };
        if last < first {
            return Err(Flaw::new(
                "this range runs backwards; put a plain `-` last",
                at..cursor.at,
            ));
        }
        alphabet.extend((first..=last).filter(|character| !character.is_whitespace()));
    }
    alphabet.sort_unstable();
    alphabet.dedup();
    if alphabet.is_empty() {
        Err(Flaw::new("the set has no characters", start..cursor.at))
    } else {
        Ok(alphabet)
    }
}
