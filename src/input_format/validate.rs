//! Reads an input and checks it against its declaration. The memory that this takes does not grow
//! with the input, except for a tree and for an array that is `distinct` but not `sorted`.

use std::fmt::Display;
use std::io::{self, Read};
use std::ops::Range;

use super::declaration::{Bounds, Declaration, FieldType, FormatStatement};
use super::distinct::NumberList;
use super::expression::Expression;
use super::reached::ReachedBounds;
use super::token_reader::{TokenReader, quoted};
use super::union_find::UnionFind;
use super::value::{FieldValue, StatementValue};
use crate::model::{Cancellation, Data};

/// What was learned from validating an input that turned out to be valid.
pub struct ValidInput {
    /// The content of the input. It is empty unless it was asked for.
    values: Vec<StatementValue>,
    pub reached: ReachedBounds,
    /// A description of the first irregular whitespace. That does not make an input invalid.
    pub whitespace_warning: Option<String>,
}

/// Checks `input`. The inner error is a message that starts with a line number.
pub fn validate(
    declaration: &Declaration,
    input: &Data,
    cancellation: Option<&Cancellation>,
) -> io::Result<Result<ValidInput, String>> {
    let mut source = input.open()?;
    if let Some(cancellation) = cancellation {
        source = Box::new(cancellation.cancellable(source));
    }
    read(declaration, input, &mut source, false)
}

/// Returns the content of `input`, unless it is invalid or cannot be read.
pub fn read_values(declaration: &Declaration, input: &Data) -> Option<Vec<StatementValue>> {
    let valid = read(declaration, input, &mut input.open().ok()?, true).ok()?.ok()?;
    Some(valid.values)
}

/// `source` is a reader of `input`.
fn read(
    declaration: &Declaration,
    input: &Data,
    source: &mut dyn Read,
    keeps_values: bool,
) -> io::Result<Result<ValidInput, String>> {
    let field_count = declaration.fields.len();
    let input_size = input.size();
    let mut validator = InputValidator {
        declaration,
        input,
        input_size,
        reader: TokenReader::new(source, input_size),
        keeps_values,
        integers: vec![0; field_count],
        reached: ReachedBounds::new(field_count),
    };
    let result = validator.read_input();
    let InputValidator { reader, reached, .. } = validator;
    if let Some(error) = reader.read_error {
        return Err(error);
    }
    Ok(match result {
        Ok(values) => {
            Ok(ValidInput { values, reached, whitespace_warning: reader.whitespace_warning })
        }
        Err(cause) => Err(format!("line {}: {cause}", reader.line_number)),
    })
}

struct InputValidator<'a> {
    declaration: &'a Declaration,
    input: &'a Data,
    input_size: u64,
    reader: TokenReader<'a>,
    /// Whether the methods return what they have read. If not, every list that they return is empty.
    keeps_values: bool,
    /// The latest value of each integer field, by the field's index.
    integers: Vec<i128>,
    reached: ReachedBounds,
}

impl InputValidator<'_> {
    #[inline]
    fn keep<T>(&self, list: &mut Vec<T>, item: T) {
        if self.keeps_values {
            list.push(item);
        }
    }

    fn read_input(&mut self) -> Result<Vec<StatementValue>, String> {
        let values = self.read_block(&self.declaration.statements)?;
        self.reader.expect_end_of_input()?;
        Ok(values)
    }

    fn read_block(
        &mut self,
        statements: &[FormatStatement],
    ) -> Result<Vec<StatementValue>, String> {
        let mut values = Vec::new();
        for statement in statements {
            let value = self.read_statement(statement)?;
            self.keep(&mut values, value);
        }
        Ok(values)
    }

    fn read_statement(&mut self, statement: &FormatStatement) -> Result<StatementValue, String> {
        match statement {
            FormatStatement::Line { fields, condition } => {
                self.read_line(fields.clone(), condition.as_ref())
            }
            FormatStatement::Repeat { times, body } => self.read_repeat(times, body),
            FormatStatement::Tree { vertices } => self.read_tree(vertices),
        }
    }

    fn read_repeat(
        &mut self,
        times: &Expression,
        body: &[FormatStatement],
    ) -> Result<StatementValue, String> {
        let mut blocks = Vec::new();
        for _ in 0..self.evaluate_size(times, 0)? {
            let line_before = self.reader.line_number;
            let block = self.read_block(body)?;
            self.keep(&mut blocks, block);
            // A body that reads no lines would do the same every time, and the number of times may
            // be too large ever to finish.
            if self.reader.line_number == line_before {
                break;
            }
        }
        Ok(StatementValue::Repeat(blocks))
    }

    fn read_line(
        &mut self,
        fields: Range<usize>,
        condition: Option<&Expression>,
    ) -> Result<StatementValue, String> {
        self.reader.start_line()?;
        let mut values = Vec::new();
        for field in fields {
            let value = self.read_field(field)?;
            self.keep(&mut values, value);
        }
        self.reader.expect_end_of_line()?;
        if let Some(condition) = condition
            && self.evaluate(condition)? == 0
        {
            return Err(self.describe_broken_condition(condition));
        }
        Ok(StatementValue::Line(values))
    }

    fn read_field(&mut self, field: usize) -> Result<FieldValue, String> {
        let declared = &self.declaration.fields[field];
        let interval = declared.field_type.interval();
        let bounds =
            Bounds { low: self.evaluate(&interval.low)?, high: self.evaluate(&interval.high)? };
        match &declared.field_type {
            FieldType::Integer(_) => {
                let number = self.reader.read_integer(&declared.name)?;
                self.check_bounds(field, &declared.name, number, bounds)?;
                self.integers[field] = number;
                let numbers = if self.keeps_values { vec![number] } else { Vec::new() };
                Ok(FieldValue { field, numbers, bounds })
            }
            FieldType::Array { length, distinct, sorted, .. } => {
                let length = self.evaluate_size(length, 0)?;
                let numbers = self.read_array(field, length, bounds, *distinct, *sorted)?;
                Ok(FieldValue { field, numbers, bounds })
            }
            FieldType::Word { alphabet, .. } => {
                let numbers = self.read_word(field, bounds, alphabet)?;
                Ok(FieldValue { field, numbers, bounds: Bounds::of_alphabet(alphabet) })
            }
        }
    }

    fn read_array(
        &mut self,
        field: usize,
        length: i128,
        bounds: Bounds,
        distinct: bool,
        sorted: bool,
    ) -> Result<Vec<i128>, String> {
        let name = &self.declaration.fields[field].name;
        let mut numbers = Vec::new();
        let offset = self.reader.offset();
        let mut previous = None;
        let mut to_compare = NumberList::default();
        for position in 1..=length {
            // `format_args!` does no work unless a message needs the name.
            let element = format_args!("{name}[{position}]");
            let number = self.reader.read_integer(&element)?;
            self.check_bounds(field, &element, number, bounds)?;
            if sorted && let Some(previous) = previous.replace(number) {
                if previous > number {
                    return Err(format!(
                        "{element} is {number}, after {previous}, but {name} must be sorted"
                    ));
                }
                if distinct && previous == number {
                    return Err(describe_repetition(name, number, position - 1, position));
                }
            }
            if distinct && !sorted {
                to_compare.push(number);
            }
            self.keep(&mut numbers, number);
        }
        let Some(repeated) = to_compare.into_repeated() else { return Ok(numbers) };
        Err(match self.first_two_positions(offset, repeated) {
            Some([first, second]) => describe_repetition(name, repeated, first, second),
            None => format!("{name} has {repeated} twice, but must be distinct"),
        })
    }

    /// Reads the array that starts at `offset` again, and returns where `number` occurs in it.
    /// Keeping the positions from the first reading would double the memory for a valid input.
    fn first_two_positions(&self, offset: u64, number: i128) -> Option<[i128; 2]> {
        let mut source = self.input.open().ok()?;
        io::copy(&mut source.by_ref().take(offset), &mut io::sink()).ok()?;
        let mut reader = TokenReader::new(&mut source, self.input_size);
        let elements = std::iter::from_fn(|| reader.read_integer(&"").ok());
        let mut occurrences = (1..).zip(elements).filter(|&(_, element)| element == number);
        Some([occurrences.next()?.0, occurrences.next()?.0])
    }

    /// Reads a word, and returns the index in `alphabet` of each of its characters.
    fn read_word(
        &mut self,
        field: usize,
        length_bounds: Bounds,
        alphabet: &[char],
    ) -> Result<Vec<i128>, String> {
        let name = &self.declaration.fields[field].name;
        // An empty word has no token. A word is taken to be empty if it must be, or if it may be
        // and the line has ended.
        let must_be_empty = length_bounds.high == 0;
        let may_be_empty = length_bounds.low <= 0;
        let is_empty = must_be_empty || (may_be_empty && self.reader.is_at_end_of_line());
        let mut indices = Vec::new();
        let mut length = 0;
        if !is_empty {
            self.reader.expect_token(name)?;
            while let Some(character) = self.reader.read_character() {
                length += 1;
                let Ok(index) = alphabet.binary_search(&character) else {
                    let character = quoted(character.to_string().as_bytes());
                    return Err(format!(
                        "{name}[{length}] is {character}, which is not in its set"
                    ));
                };
                self.keep(&mut indices, index as i128);
            }
        }
        self.check_bounds(field, &format_args!("the length of {name}"), length, length_bounds)?;
        Ok(indices)
    }

    /// Reads one edge fewer than there are vertices. If none closes a cycle, they form a tree.
    fn read_tree(&mut self, vertices: &Expression) -> Result<StatementValue, String> {
        let vertex_count = self.evaluate_size(vertices, 1)?;
        // An invalid input may claim more vertices than there is memory for.
        let max_vertices = (self.input_size + 1).min(UnionFind::MAX_VERTICES as u64);
        if vertex_count > i128::from(max_vertices) {
            let count = self.describe(vertices, vertex_count);
            return Err(format!("the input cannot hold a tree of {count} vertices"));
        }
        let mut edges = Vec::new();
        let mut components = UnionFind::new(vertex_count as usize);
        for _ in 1..vertex_count {
            self.reader.start_line()?;
            let from = self.read_vertex(vertices, vertex_count)?;
            let to = self.read_vertex(vertices, vertex_count)?;
            self.reader.expect_end_of_line()?;
            let from_root = components.find_root(from);
            let to_root = components.find_root(to);
            if from_root == to_root {
                return Err(format!("the edge {from} {to} closes a cycle, so this is not a tree"));
            }
            components.merge_into(from_root, to_root);
            self.keep(&mut edges, (from, to));
        }
        Ok(StatementValue::Tree(edges))
    }

    /// Reads a vertex from 1 to `vertex_count`, which is the value of the expression `vertices`.
    fn read_vertex(&mut self, vertices: &Expression, vertex_count: i128) -> Result<usize, String> {
        let vertex = self.reader.read_integer(&"a vertex of the tree")?;
        if !(1..=vertex_count).contains(&vertex) {
            let last = self.describe(vertices, vertex_count);
            return Err(format!("the tree has no vertex {vertex}; its last is {last}"));
        }
        Ok(vertex as usize)
    }

    /// Checks that `number` is within the bounds of `field`, and records any bound that it reaches.
    /// An error message calls the number `name`.
    #[inline]
    fn check_bounds(
        &mut self,
        field: usize,
        name: &dyn Display,
        number: i128,
        bounds: Bounds,
    ) -> Result<(), String> {
        self.reached.record(field, number, bounds);
        if bounds.contains(number) {
            return Ok(());
        }
        let interval = self.declaration.fields[field].field_type.interval();
        if number < bounds.low {
            let bound = self.describe(&interval.low, bounds.low);
            Err(format!("{name} is {number}, below the bound {bound}"))
        } else {
            let bound = self.describe(&interval.high, bounds.high);
            Err(format!("{name} is {number}, above the bound {bound}"))
        }
    }

    fn evaluate(&self, expression: &Expression) -> Result<i128, String> {
        expression.evaluate(&self.integers).map_err(|error| {
            let cause = &self.declaration.text[error.span];
            format!("in `{cause}` of the input format, {}", error.message)
        })
    }

    /// Evaluates the size of an array, a `repeat` or a tree, which must be at least `min`.
    fn evaluate_size(&self, size: &Expression, min: i128) -> Result<i128, String> {
        let value = self.evaluate(size)?;
        if value < min {
            return Err(format!("the size {} is below {min}", self.describe(size, value)));
        }
        Ok(value)
    }

    /// Returns an expression with its value, as in `n*m-1 = 24`. A constant is just shown as
    /// written.
    fn describe(&self, expression: &Expression, value: i128) -> String {
        let written = self.declaration.text_of(expression);
        if expression.is_constant() { written.into() } else { format!("{written} = {value}") }
    }

    /// Returns a message that quotes a false condition, and gives the value of each field in it.
    fn describe_broken_condition(&self, condition: &Expression) -> String {
        let mut fields = condition.used_fields();
        fields.sort_unstable();
        fields.dedup();
        let mut values = Vec::new();
        for field in fields {
            let name = &self.declaration.fields[field].name;
            values.push(format!("{name} = {}", self.integers[field]));
        }
        let written = self.declaration.text_of(condition);
        format!("`{written}` does not hold for {}", values.join(", "))
    }
}

fn describe_repetition(name: &str, number: i128, first: i128, second: i128) -> String {
    format!("{name}[{second}] is {number}, like {name}[{first}], but {name} must be distinct")
}
