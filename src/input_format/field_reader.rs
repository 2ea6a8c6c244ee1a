//! Reads the fields of an input for the validator, and checks each against its bounds.

use std::fmt::Display;
use std::io::{self, Read};

use super::declaration::{Bounds, Declaration, DeclaredField, FieldType, Interval};
use super::distinct::NumberList;
use super::error::FormatError;
use super::expression::Expression;
use super::reached::ReachedBounds;
use super::real::Decimal;
use super::token_reader::{TokenReader, quoted};
use super::value::FieldValue;
use crate::model::Data;

/// Its errors are messages about the current line of `tokens`.
pub struct FieldReader<'a> {
    pub declaration: &'a Declaration,
    pub input: &'a Data,
    pub input_size: u64,
    pub tokens: TokenReader<'a>,
    /// Whether what has been read is returned. If not, every list that is returned is empty.
    pub keeps_values: bool,
    /// The integer that stands for the latest value of each field, by the field's index.
    pub integers: Vec<i128>,
    pub reached: ReachedBounds,
}

impl FieldReader<'_> {
    #[inline]
    pub fn keep<T>(&self, list: &mut Vec<T>, item: T) {
        if self.keeps_values {
            list.push(item);
        }
    }

    pub fn read_field(&mut self, field: usize) -> Result<FieldValue, String> {
        let declared = &self.declaration.fields[field];
        match &declared.field_type {
            FieldType::Number(interval) => {
                let bounds = self.evaluate_interval(interval)?;
                let number = self.tokens.read_number(&declared.name, declared.decimals)?;
                self.check_bounds(field, &declared.name, number, bounds)?;
                if declared.is_count {
                    self.reached.record_count(field, number);
                }
                self.integers[field] = number;
                let numbers = if self.keeps_values { vec![number] } else { Vec::new() };
                Ok(FieldValue { field, numbers, bounds })
            }
            FieldType::Array { length, values, distinct, sorted, .. } => {
                let bounds = self.evaluate_interval(values)?;
                let length = self.evaluate_size(length, 0)?;
                let numbers = self.read_array(field, length, bounds, *distinct, *sorted)?;
                Ok(FieldValue { field, numbers, bounds })
            }
            FieldType::Word { length, alphabet } => {
                let numbers = self.read_word(field, self.evaluate_interval(length)?, alphabet)?;
                Ok(FieldValue { field, numbers, bounds: Bounds::of_alphabet(alphabet) })
            }
            FieldType::Sum { .. } => unreachable!("a sum is on no line"),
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
        let declared = &self.declaration.fields[field];
        let (name, decimals) = (&declared.name, declared.decimals);
        let mut numbers = Vec::new();
        let offset = self.tokens.offset();
        let mut previous = None;
        let mut to_compare = NumberList::default();
        let mut total: i128 = 0;
        for position in 1..=length {
            // `format_args!` does no work unless a message needs the name.
            let element = format_args!("{name}[{position}]");
            let number = self.tokens.read_number(&element, decimals)?;
            self.check_bounds(field, &element, number, bounds)?;
            if sorted && let Some(previous) = previous.replace(number) {
                if previous > number {
                    let [number, previous] =
                        [number, previous].map(|scaled| Decimal { scaled, decimals });
                    return Err(format!(
                        "{element} is {number}, after {previous}, but {name} must be sorted"
                    ));
                }
                if distinct && previous == number {
                    return Err(describe_repetition(
                        declared,
                        number,
                        Some([position - 1, position]),
                    ));
                }
            }
            if distinct && !sorted {
                to_compare.push(number);
            }
            if declared.is_measured {
                total = total
                    .checked_add(number)
                    .ok_or_else(|| format!("the sum of {name} passes 1e37"))?;
            }
            self.keep(&mut numbers, number);
        }
        self.integers[field] = total;
        let Some(repeated) = to_compare.into_repeated() else { return Ok(numbers) };
        Err(describe_repetition(
            declared,
            repeated,
            self.first_two_positions(offset, repeated, decimals),
        ))
    }

    /// Reads the array that starts at `offset` again, and returns where `number` occurs in it.
    /// Keeping the positions from the first reading would double the memory for a valid input.
    fn first_two_positions(&self, offset: u64, number: i128, decimals: u32) -> Option<[i128; 2]> {
        let mut source = self.input.open().ok()?;
        io::copy(&mut source.by_ref().take(offset), &mut io::sink()).ok()?;
        let mut reader = TokenReader::new(&mut source, self.input_size);
        let elements = std::iter::from_fn(|| reader.read_number(&"", decimals).ok());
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
        let is_empty = must_be_empty || (may_be_empty && self.tokens.is_at_end_of_line());
        let mut indices = Vec::new();
        let mut length = 0;
        if !is_empty {
            self.tokens.expect_token(name)?;
            while let Some(character) = self.tokens.read_character() {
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
        self.integers[field] = length;
        Ok(indices)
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
        let declared = &self.declaration.fields[field];
        if bounds.contains(number) {
            for condition in &declared.conditions {
                self.integers[field] = number;
                self.check_condition_on_element(condition, name)?;
            }
            return Ok(());
        }
        let fault = match declared.field_type.interval() {
            Some(interval) if !declared.is_permutation() => {
                if number < bounds.low {
                    format!("below the bound {}", self.describe(&interval.low, bounds.low))
                } else {
                    format!("above the bound {}", self.describe(&interval.high, bounds.high))
                }
            }
            _ => format!(
                "but {} must be a permutation of {}..{}",
                declared.name, bounds.low, bounds.high
            ),
        };
        Err(format!(
            "{name} is {}, {fault}",
            Decimal { scaled: number, decimals: declared.decimals }
        ))
    }

    /// Returns an error, with the value of each field in the condition, unless the condition holds.
    pub fn check_condition(&self, condition: &Expression) -> Result<(), String> {
        self.check_condition_on_element(condition, &"")
    }

    /// If the condition is on an element of an array, the error calls that `element`.
    fn check_condition_on_element(
        &self,
        condition: &Expression,
        element: &dyn Display,
    ) -> Result<(), String> {
        if self.evaluate(condition)? != 0 {
            return Ok(());
        }
        let mut fields = condition.used_fields();
        fields.sort_unstable();
        let mut values = Vec::new();
        for field in fields {
            let DeclaredField { name, field_type, decimals, .. } = &self.declaration.fields[field];
            let value = Decimal { scaled: self.integers[field], decimals: *decimals };
            values.push(match field_type {
                FieldType::Word { .. } => format!("len({name}) = {value}"),
                FieldType::Array { .. } => format!("{element} = {value}"),
                _ => format!("{name} = {value}"),
            });
        }
        values.dedup();
        let written = self.declaration.text_of(condition);
        Err(format!("`{written}` does not hold for {}", values.join(", ")))
    }

    pub fn evaluate(&self, expression: &Expression) -> Result<i128, String> {
        expression.evaluate(&self.integers).map_err(|error| self.describe_error(error))
    }

    fn evaluate_interval(&self, interval: &Interval) -> Result<Bounds, String> {
        interval.evaluate(&self.integers).map_err(|error| self.describe_error(error))
    }

    /// Evaluates the size of an array, a `repeat` or a graph, which must be at least `min`.
    pub fn evaluate_size(&self, size: &Expression, min: i128) -> Result<i128, String> {
        let value = self.evaluate(size)?;
        if value < min {
            return Err(format!("the size {} is below {min}", self.describe(size, value)));
        }
        Ok(value)
    }

    pub fn describe_error(&self, error: FormatError) -> String {
        let cause = &self.declaration.text[error.span];
        format!("in `{cause}` of the input format, {}", error.message)
    }

    /// Returns an expression with its value, as in `n*m-1 = 24`. A constant is just shown as
    /// written.
    pub fn describe(&self, expression: &Expression, value: i128) -> String {
        let written = self.declaration.text_of(expression);
        let value = Decimal { scaled: value, decimals: expression.decimals };
        if expression.is_constant() { written.into() } else { format!("{written} = {value}") }
    }
}

/// Says that an array has `number` twice, and at which positions if they are known.
fn describe_repetition(
    array: &DeclaredField,
    number: i128,
    positions: Option<[i128; 2]>,
) -> String {
    let name = &array.name;
    let number = Decimal { scaled: number, decimals: array.decimals };
    let rule = if array.is_permutation() { "a permutation" } else { "distinct" };
    match positions {
        Some([first, second]) => {
            format!("{name}[{second}] is {number}, like {name}[{first}], but {name} must be {rule}")
        }
        None => format!("{name} has {number} twice, but must be {rule}"),
    }
}
