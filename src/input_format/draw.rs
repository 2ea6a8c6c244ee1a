//! Draws a random input that satisfies a declaration.
//!
//! The fields are drawn in order. A line that breaks its condition is drawn again, and if that
//! keeps failing, so is the whole input. An input that becomes too large is drawn again with
//! smaller counts.
//!
//! A seed must always give the same input, so the calls to `Random` must keep their number and
//! their order.

use std::ops::Range;

use super::declaration::{Bounds, Declaration, FieldType, FormatStatement};
use super::error::FormatError;
use super::expression::Expression;
use super::random::Random;
use super::sample::Sampler;
use super::size::InputSize;
use super::value::{FieldValue, StatementValue, render};

/// The limit on the array elements, characters, repetitions and vertices in one input.
pub const MAX_ELEMENTS: i128 = 4_000_000;
/// The fields and statements in the repetitions of one input may be this many times that limit.
const REPEATED_PARTS_FACTOR: i128 = 5;
/// The elements that are drawn for one input, including those of failed attempts, may be this many
/// times that limit.
const WORK_FACTOR: i128 = 20;
const MAX_ATTEMPTS_PER_INPUT: usize = 200;
const MAX_ATTEMPTS_PER_LINE: usize = 1000;

/// Returns the text of a random input, or the error from the last attempt if every attempt fails.
/// Only tests pass another `max_elements` than `MAX_ELEMENTS`.
pub fn draw(
    declaration: &Declaration,
    size: InputSize,
    max_elements: i128,
    random: &mut Random,
) -> Result<String, FormatError> {
    let mut generator = InputGenerator {
        declaration,
        sampler: Sampler { random, size },
        integers: vec![0; declaration.fields.len()],
        elements_left: 0,
        repeated_parts_left: 0,
        work_left: WORK_FACTOR * max_elements,
        largest_excess: 0,
        favoured_count: None,
    };
    let mut attempts = 0;
    loop {
        attempts += 1;
        generator.elements_left = max_elements;
        generator.repeated_parts_left = REPEATED_PARTS_FACTOR * max_elements;
        generator.largest_excess = 0;
        let error = match generator.draw_block(&declaration.statements) {
            Ok(input) => return Ok(render(declaration, &input)),
            Err(DrawFailure::TooLarge(error)) => {
                generator.reduce_counts();
                error
            }
            Err(DrawFailure::Unsatisfied(error)) => {
                generator.sampler.size = generator.sampler.size.relaxed(attempts);
                error
            }
        };
        if attempts == MAX_ATTEMPTS_PER_INPUT || generator.work_left < 0 {
            return Err(error);
        }
    }
}

/// Why an attempt failed. The error is only reported if no later attempt succeeds.
enum DrawFailure {
    /// The input would have more than `MAX_ELEMENTS` elements.
    TooLarge(FormatError),
    /// A bound or a condition could not be met. It might be met if earlier fields had other values.
    Unsatisfied(FormatError),
}

impl DrawFailure {
    fn too_large(span: Range<usize>) -> Self {
        let message = format!("this makes inputs of more than {MAX_ELEMENTS} values");
        Self::TooLarge(FormatError::new(message, span))
    }

    fn unsatisfied(message: impl Into<String>, span: Range<usize>) -> Self {
        Self::Unsatisfied(FormatError::new(message, span))
    }
}

/// An expression that cannot be evaluated, as when it divides by zero, may work with other values.
impl From<FormatError> for DrawFailure {
    fn from(error: FormatError) -> Self {
        Self::Unsatisfied(error)
    }
}

/// A count that stays large while the other counts are reduced to make the input fit.
#[derive(Clone, Copy)]
struct FavouredCount {
    field: usize,
    /// How far this count may be above its lower bound. It takes the place of `InputSize::counts`.
    max_excess: i128,
}

struct InputGenerator<'a> {
    declaration: &'a Declaration,
    sampler: Sampler<'a>,
    /// The latest value of each integer field, by the field's index.
    integers: Vec<i128>,
    /// What is left of `MAX_ELEMENTS` in this attempt.
    elements_left: i128,
    /// How many more fields and statements the repetitions of this attempt may have.
    repeated_parts_left: i128,
    /// How many more elements may be drawn in all the attempts together.
    work_left: i128,
    /// The most by which any count but the favoured one has exceeded its lower bound in this
    /// attempt.
    largest_excess: i128,
    favoured_count: Option<FavouredCount>,
}

impl InputGenerator<'_> {
    /// Lowers the limits on counts, after an input has come out too large.
    ///
    /// Counts that multiply, such as the number of test cases and the length of each, cannot all be
    /// large at once. So one count is favoured, and is only reduced once the others cannot be.
    fn reduce_counts(&mut self) {
        match &mut self.favoured_count {
            None => self.favoured_count = self.choose_favoured_count(),
            Some(favoured) if self.largest_excess == 0 => {
                let last_value = self.integers[favoured.field].abs();
                favoured.max_excess = favoured.max_excess.min(last_value) / 4;
            }
            Some(_) => {}
        }
        let size = &mut self.sampler.size;
        size.counts = size.counts.min(self.largest_excess) / 8;
    }

    /// Chooses a count to favour, if there are several. The largest input favours the last count.
    fn choose_favoured_count(&mut self) -> Option<FavouredCount> {
        let fields = &self.declaration.fields;
        let counts: Vec<usize> =
            (0..fields.len()).filter(|&index| fields[index].is_count).collect();
        if counts.len() < 2 {
            return None;
        }
        let size = self.sampler.size;
        let choice =
            if size.highest { counts.len() - 1 } else { self.sampler.random.below(counts.len()) };
        Some(FavouredCount { field: counts[choice], max_excess: size.counts })
    }

    fn draw_block(
        &mut self,
        statements: &[FormatStatement],
    ) -> Result<Vec<StatementValue>, DrawFailure> {
        statements.iter().map(|statement| self.draw_statement(statement)).collect()
    }

    fn draw_statement(
        &mut self,
        statement: &FormatStatement,
    ) -> Result<StatementValue, DrawFailure> {
        match statement {
            FormatStatement::Line { fields, condition } => {
                let values = self.draw_line_with_retries(fields.clone(), condition.as_ref())?;
                Ok(StatementValue::Line(values))
            }
            FormatStatement::Repeat { times, body } => {
                let mut blocks = Vec::new();
                for _ in 0..self.reserve_repetitions(times, body)? {
                    blocks.push(self.draw_block(body)?);
                }
                Ok(StatementValue::Repeat(blocks))
            }
            FormatStatement::Tree { vertices } => {
                let vertices = self.evaluate_and_reserve(vertices, 1)?;
                Ok(StatementValue::Tree(self.sampler.tree(vertices)))
            }
        }
    }

    /// Draws a line until it satisfies its bounds and its condition. The size is relaxed as
    /// attempts fail, but only for this line.
    fn draw_line_with_retries(
        &mut self,
        fields: Range<usize>,
        condition: Option<&Expression>,
    ) -> Result<Vec<FieldValue>, DrawFailure> {
        let original_size = self.sampler.size;
        let original_elements_left = self.elements_left;
        let mut attempts = 0;
        loop {
            attempts += 1;
            self.elements_left = original_elements_left;
            self.work_left -= fields.len() as i128;
            let result = self.draw_line(fields.clone(), condition);
            let should_retry = matches!(result, Err(DrawFailure::Unsatisfied(_)))
                && attempts < MAX_ATTEMPTS_PER_LINE
                && self.work_left >= 0;
            if !should_retry {
                self.sampler.size = original_size;
                return result;
            }
            self.sampler.size = self.sampler.size.relaxed(attempts);
        }
    }

    fn draw_line(
        &mut self,
        fields: Range<usize>,
        condition: Option<&Expression>,
    ) -> Result<Vec<FieldValue>, DrawFailure> {
        let mut values = Vec::with_capacity(fields.len());
        for field in fields {
            values.push(self.draw_field(field)?);
        }
        self.require_no_gap(&values)?;
        if let Some(condition) = condition
            && condition.evaluate(&self.integers)? == 0
        {
            let message = "no values were found that satisfy this condition";
            return Err(DrawFailure::unsatisfied(message, condition.span.clone()));
        }
        Ok(values)
    }

    /// Fails if a word that need not be empty is empty, and a token follows it on its line. That
    /// token would be read as the word.
    fn require_no_gap(&self, line: &[FieldValue]) -> Result<(), DrawFailure> {
        let last_with_token = line.iter().rposition(|value| !value.numbers.is_empty());
        for value in &line[..last_with_token.unwrap_or(0)] {
            if let FieldType::Word { length, .. } = &self.declaration.fields[value.field].field_type
                && value.numbers.is_empty()
                && length.high.evaluate(&self.integers)? != 0
            {
                let message = "this word keeps coming out empty, with more after it on its line";
                return Err(DrawFailure::unsatisfied(message, length.span()));
            }
        }
        Ok(())
    }

    fn draw_field(&mut self, field: usize) -> Result<FieldValue, DrawFailure> {
        let declared = &self.declaration.fields[field];
        let interval = declared.field_type.interval();
        let bounds = interval.evaluate(&self.integers)?;
        match &declared.field_type {
            FieldType::Integer(_) | FieldType::Word { .. } if bounds.is_empty() => {
                Err(DrawFailure::unsatisfied("this range keeps coming out empty", interval.span()))
            }
            FieldType::Integer(_) => {
                let number = if declared.is_count {
                    self.draw_count(field, bounds)
                } else {
                    self.sampler.integer(bounds, &self.integers[..=field])
                };
                self.integers[field] = number;
                Ok(FieldValue { field, numbers: vec![number], bounds })
            }
            FieldType::Array { length, distinct, sorted, .. } => {
                let length = self.evaluate_and_reserve(length, 0)?;
                let values_needed = if *distinct { length as i128 } else { 1 };
                if length > 0 && bounds.high - bounds.low < values_needed - 1 {
                    let message = "this range keeps having too few values for the array";
                    return Err(DrawFailure::unsatisfied(message, interval.span()));
                }
                let numbers = self.sampler.array(length, bounds, *distinct, *sorted);
                Ok(FieldValue { field, numbers, bounds })
            }
            FieldType::Word { alphabet, .. } => {
                let length = self.draw_count(field, bounds);
                let length = self.reserve(length, 0, interval.span())?;
                let bounds = Bounds::of_alphabet(alphabet);
                Ok(FieldValue { field, numbers: self.sampler.sequence(length, bounds), bounds })
            }
        }
    }

    /// Draws the value of a count, or the length of a word.
    fn draw_count(&mut self, field: usize, bounds: Bounds) -> i128 {
        if let Some(favoured) = self.favoured_count
            && favoured.field == field
        {
            return self.sampler.count(bounds, favoured.max_excess);
        }
        let count = self.sampler.count(bounds, self.sampler.size.counts);
        self.largest_excess = self.largest_excess.max(count - bounds.low);
        count
    }

    /// Evaluates the number of repetitions and reserves them. A long body counts for more, or else
    /// the input could fill the memory.
    fn reserve_repetitions(
        &mut self,
        times: &Expression,
        body: &[FormatStatement],
    ) -> Result<usize, DrawFailure> {
        let repetitions = self.evaluate_and_reserve(times, 0)?;
        let count_parts = |statement: &FormatStatement| match statement {
            FormatStatement::Line { fields, .. } => fields.len() as i128,
            FormatStatement::Repeat { .. } | FormatStatement::Tree { .. } => 1,
        };
        self.repeated_parts_left -=
            repetitions as i128 * body.iter().map(count_parts).sum::<i128>();
        if self.repeated_parts_left < 0 {
            return Err(DrawFailure::too_large(times.span.clone()));
        }
        Ok(repetitions)
    }

    /// Evaluates the size of an array, a `repeat` or a tree, and reserves that many elements.
    fn evaluate_and_reserve(&mut self, size: &Expression, min: i128) -> Result<usize, DrawFailure> {
        let elements = size.evaluate(&self.integers)?;
        self.reserve(elements, min, size.span.clone())
    }

    /// Counts `elements` against the limits, and returns the same number as a `usize`. It is a
    /// failure, which points at `span`, if the number is below `min` or does not fit.
    fn reserve(
        &mut self,
        elements: i128,
        min: i128,
        span: Range<usize>,
    ) -> Result<usize, DrawFailure> {
        if elements < min {
            let message = format!("this size keeps coming out below {min}");
            return Err(DrawFailure::unsatisfied(message, span));
        }
        if elements > self.elements_left {
            return Err(DrawFailure::too_large(span));
        }
        self.elements_left -= elements;
        self.work_left -= elements;
        Ok(elements as usize)
    }
}
