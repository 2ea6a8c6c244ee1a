//! Reads an input against its declaration.

use std::collections::HashMap;
use std::ops::Range;

use super::expression::Expression;
use super::value::{Item, Value};
use super::{Flaw, InputFormat, Interval, Shape, Statement};
use crate::model::{is_blank, printable, truncated};

/// For each field, whether some input has reached its low bound and its high bound.
#[derive(Clone, Debug, Default)]
pub struct Reached(Vec<[bool; 2]>);

impl Reached {
    pub fn include(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), [false; 2]);
        for (ours, theirs) in self.0.iter_mut().zip(&other.0) {
            *ours = [ours[0] | theirs[0], ours[1] | theirs[1]];
        }
    }
}

pub struct Valid {
    pub(super) items: Vec<Item>,
    pub reached: Reached,
    /// The first fault in the blanks, which makes no input invalid.
    pub untidy: Option<String>,
}

impl InputFormat {
    /// The error names the line, the field and the bound that was broken.
    pub fn validate(&self, input: &[u8]) -> Result<Valid, String> {
        let mut reader = Reader {
            format: self,
            rest: Some(input),
            line: 0,
            tokens: Vec::new().into_iter(),
            known: vec![0; self.fields.len()],
            reached: Reached(vec![[false; 2]; self.fields.len()]),
            untidy: None,
        };
        let items = reader.block(&self.statements).and_then(|items| reader.end().map(|()| items));
        let items = items.map_err(|cause| format!("line {}: {cause}", reader.line))?;
        Ok(Valid { items, reached: reader.reached, untidy: reader.untidy })
    }

    /// The bounds that are not among those `reached`, such as `n = 100`.
    pub fn unreached(&self, reached: &Reached) -> Vec<String> {
        let mut unreached = Vec::new();
        for (field, reached) in self.fields.iter().zip(&reached.0) {
            let (subject, Interval { low, high }) = match &field.shape {
                Shape::Integer(interval) | Shape::Array { values: interval, .. } => ("", interval),
                Shape::Word { length, .. } => ("the length of ", length),
            };
            let missed = [low, high].into_iter().zip(reached).filter(|(_, reached)| !**reached);
            unreached.extend(missed.map(|(bound, _)| {
                format!("{subject}{} = {}", field.name, self.quote(bound.span.clone()))
            }));
        }
        unreached.dedup();
        unreached
    }
}

fn quoted(token: &[u8]) -> String {
    format!("`{}`", truncated(&printable(&token[..token.len().min(200)]), 40))
}

struct Reader<'a> {
    format: &'a InputFormat,
    /// Absent once a line has been taken from beyond the end.
    rest: Option<&'a [u8]>,
    line: usize,
    tokens: std::vec::IntoIter<&'a [u8]>,
    known: Vec<i128>,
    reached: Reached,
    untidy: Option<String>,
}

impl Reader<'_> {
    fn block(&mut self, statements: &[Statement]) -> Result<Vec<Item>, String> {
        let item = |statement: &Statement| match statement {
            Statement::Line { fields, condition } => {
                self.fields(fields.clone(), condition.as_ref())
            }
            Statement::Repeat { times, body } => self.repeat(times, body),
            Statement::Tree { vertices } => self.tree(vertices),
        };
        statements.iter().map(item).collect()
    }

    fn repeat(&mut self, times: &Expression, body: &[Statement]) -> Result<Item, String> {
        let mut blocks = Vec::new();
        for _ in 0..self.size(times, 0)? {
            let line = self.line;
            blocks.push(self.block(body)?);
            // A body of no lines could go round for ever, and would be the same each time.
            if self.line == line {
                break;
            }
        }
        Ok(Item::Repeat(blocks))
    }

    fn note_untidy(&mut self, remark: &str) {
        self.untidy.get_or_insert_with(|| format!("line {} {remark}", self.line));
    }

    /// One line may lie beyond the end, since editors drop an empty last line.
    fn next_line(&mut self) -> Result<(), String> {
        self.line += 1;
        let rest = self.rest.ok_or("the input has ended")?;
        let length = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        self.rest = (!rest.is_empty()).then(|| rest.get(length + 1..).unwrap_or_default());
        let tokens: Vec<&[u8]> = rest[..length]
            .split(|&byte| is_blank(byte))
            .filter(|token| !token.is_empty())
            .collect();
        let tidy_length =
            tokens.iter().map(|token| token.len() + 1).sum::<usize>().saturating_sub(1);
        if length != tidy_length
            || rest[..length].iter().any(|&byte| is_blank(byte) && byte != b' ')
        {
            self.note_untidy("has extra blanks");
        }
        self.tokens = tokens.into_iter();
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), String> {
        if self.rest.is_none() {
            self.note_untidy("should be there, and empty");
        }
        self.tokens.next().map_or(Ok(()), |extra| {
            Err(format!("expected the end of the line, found {}", quoted(extra)))
        })
    }

    fn end(&mut self) -> Result<(), String> {
        while self.rest.is_some_and(|rest| !rest.is_empty()) {
            self.next_line()?;
            if let Some(extra) = self.tokens.next() {
                return Err(format!("expected the end of the input, found {}", quoted(extra)));
            }
            self.note_untidy("is an extra blank line");
        }
        Ok(())
    }

    fn evaluate(&self, expression: &Expression) -> Result<i128, String> {
        let describe = |Flaw { message, span }| {
            format!("in `{}` of the input format, {message}", self.format.quote(span))
        };
        expression.evaluate(&self.known).map_err(describe)
    }

    fn size(&self, size: &Expression, least: i128) -> Result<i128, String> {
        match self.evaluate(size)? {
            value if value < least => {
                Err(format!("the size {} is below {least}", self.describe(size, value)))
            }
            value => Ok(value),
        }
    }

    /// `n*m-1 = 24`, or just `24`.
    fn describe(&self, expression: &Expression, value: i128) -> String {
        let written = self.format.quote(expression.span.clone());
        if expression.fields().is_empty() { written.into() } else { format!("{written} = {value}") }
    }

    fn token(&mut self, name: &dyn Fn() -> String) -> Result<&[u8], String> {
        let what = if self.rest.is_some() { "line" } else { "input" };
        self.tokens.next().ok_or_else(|| format!("expected {}, but the {what} has ended", name()))
    }

    fn integer(&mut self, name: &dyn Fn() -> String) -> Result<i128, String> {
        let token = self.token(name)?;
        let digits = token.strip_prefix(b"-").or(token.strip_prefix(b"+")).unwrap_or(token);
        let fault = match str::from_utf8(token).ok().and_then(|text| text.parse().ok()) {
            _ if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) => "not an integer",
            _ if token[0] == b'+' => "written with a plus sign",
            _ if digits[0] == b'0' && token != b"0" => "written with a leading zero or sign",
            Some(value) => return Ok(value),
            None => "far outside its bounds",
        };
        Err(format!("{} is {}, {fault}", name(), quoted(token)))
    }

    fn require_within(
        &mut self,
        field: usize,
        name: &dyn Fn() -> String,
        value: i128,
        interval: &Interval,
        (low, high): (i128, i128),
    ) -> Result<(), String> {
        let reached = &mut self.reached.0[field];
        *reached = [reached[0] | (value == low), reached[1] | (value == high)];
        match value {
            _ if value < low => Err(format!(
                "{} is {value}, below the bound {}",
                name(),
                self.describe(&interval.low, low)
            )),
            _ if value > high => Err(format!(
                "{} is {value}, above the bound {}",
                name(),
                self.describe(&interval.high, high)
            )),
            _ => Ok(()),
        }
    }

    fn fields(
        &mut self,
        fields: Range<usize>,
        condition: Option<&Expression>,
    ) -> Result<Item, String> {
        self.next_line()?;
        let values = fields.map(|field| self.value(field)).collect::<Result<_, _>>()?;
        self.end_line()?;
        if let Some(condition) = condition
            && self.evaluate(condition)? == 0
        {
            let mut named = condition.fields();
            named.sort_unstable();
            named.dedup();
            let values: Vec<String> = named
                .iter()
                .map(|&field| format!("{} = {}", self.format.fields[field].name, self.known[field]))
                .collect();
            return Err(format!(
                "`{}` does not hold for {}",
                self.format.quote(condition.span.clone()),
                values.join(", ")
            ));
        }
        Ok(Item::Line(values))
    }

    fn value(&mut self, field: usize) -> Result<Value, String> {
        let declared = &self.format.fields[field];
        let name = &declared.name;
        let (Shape::Integer(interval)
        | Shape::Array { values: interval, .. }
        | Shape::Word { length: interval, .. }) = &declared.shape;
        let mut bounds = (self.evaluate(&interval.low)?, self.evaluate(&interval.high)?);
        let mut numbers = Vec::new();
        match &declared.shape {
            Shape::Integer(_) => {
                self.known[field] = self.integer(&|| name.clone())?;
                self.require_within(field, &|| name.clone(), self.known[field], interval, bounds)?;
                numbers.push(self.known[field]);
            }
            Shape::Array { length, distinct, sorted, .. } => {
                let mut seen = HashMap::new();
                for position in 1..=self.size(length, 0)? {
                    let element = || format!("{name}[{position}]");
                    let number = self.integer(&element)?;
                    self.require_within(field, &element, number, interval, bounds)?;
                    if let Some(before) =
                        numbers.last().filter(|&&before| *sorted && before > number)
                    {
                        return Err(format!(
                            "{} is {number}, after {before}, but {name} must be sorted",
                            element()
                        ));
                    }
                    if let Some(earlier) = distinct.then(|| seen.insert(number, position)).flatten()
                    {
                        return Err(format!(
                            "{} is {number}, like {name}[{earlier}], but {name} must be distinct",
                            element()
                        ));
                    }
                    numbers.push(number);
                }
            }
            Shape::Word { alphabet, .. } => {
                let is_empty = bounds.1 == 0 || bounds.0 <= 0 && self.tokens.len() == 0;
                let word = if is_empty {
                    String::new()
                } else {
                    String::from_utf8_lossy(self.token(&|| name.clone())?).into()
                };
                for (position, character) in (1..).zip(word.chars()) {
                    let stranger = |_| {
                        format!(
                            "{name}[{position}] is {}, which is not in its set",
                            quoted(character.to_string().as_bytes())
                        )
                    };
                    numbers.push(alphabet.binary_search(&character).map_err(stranger)? as i128);
                }
                self.require_within(
                    field,
                    &|| format!("the length of {name}"),
                    numbers.len() as i128,
                    interval,
                    bounds,
                )?;
                bounds = (0, alphabet.len() as i128 - 1);
            }
        }
        Ok(Value { field, numbers, bounds })
    }

    fn tree(&mut self, vertices: &Expression) -> Result<Item, String> {
        let count = self.size(vertices, 1)?;
        let (mut edges, mut leaders) = (Vec::new(), HashMap::new());
        for _ in 1..count {
            self.next_line()?;
            let mut vertex = || match self.integer(&|| "a vertex of the tree".into())? {
                vertex if (1..=count).contains(&vertex) => Ok(vertex as usize),
                vertex => Err(format!(
                    "the tree has no vertex {vertex}; its last is {}",
                    self.describe(vertices, count)
                )),
            };
            let (from, to) = (vertex()?, vertex()?);
            self.end_line()?;
            let (first, second) = (leader(&mut leaders, from), leader(&mut leaders, to));
            if first == second {
                return Err(format!("the edge {from} {to} closes a cycle, so this is not a tree"));
            }
            leaders.insert(first, second);
            edges.push((from, to));
        }
        Ok(Item::Tree(edges))
    }
}

/// The vertex that stands for all those joined to `vertex`.
pub(super) fn leader(leaders: &mut HashMap<usize, usize>, mut vertex: usize) -> usize {
    while let Some(&parent) = leaders.get(&vertex) {
        let grandparent = leaders.get(&parent).copied().unwrap_or(parent);
        leaders.insert(vertex, grandparent);
        vertex = grandparent;
    }
    vertex
}
