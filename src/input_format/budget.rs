//! Keeps a drawn input within its limits on size and on work, and lowers the counts if it is not.

use std::ops::Range;

use super::declaration::{Bounds, Declaration};
use super::error::FormatError;
use super::progress::Obstacle;
use super::sample::Sampler;

/// The limit on the array elements, characters, repetitions and edges in one input.
pub const MAX_ELEMENTS: i128 = 4_000_000;
/// The fields and statements in the repetitions of one input may be this many times that limit.
const REPEATED_PARTS_FACTOR: i128 = 5;
/// The elements that are drawn for one input, including those of failed attempts, may be this many
/// times that limit.
const WORK_FACTOR: i128 = 20;

/// Why an attempt failed. The error is only reported if no later attempt succeeds.
pub enum DrawFailure {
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

    pub fn unsatisfied(message: impl Into<String>, span: Range<usize>) -> Self {
        Self::Unsatisfied(FormatError::new(message, span))
    }
}

/// An expression that cannot be evaluated, as when it divides by zero, may work with other values.
impl From<FormatError> for DrawFailure {
    fn from(error: FormatError) -> Self {
        Self::Unsatisfied(error)
    }
}

impl From<Obstacle> for DrawFailure {
    fn from(obstacle: Obstacle) -> Self {
        Self::Unsatisfied(obstacle.into())
    }
}

/// A count that stays large while the other counts are reduced to make the input fit.
#[derive(Clone, Copy)]
struct FavouredCount {
    field: usize,
    /// How far this count may be above its lower bound. It takes the place of `InputSize::counts`.
    max_excess: i128,
}

pub struct Budget {
    max_elements: i128,
    /// What is left of `max_elements` in this attempt.
    pub elements_left: i128,
    /// How many more fields and statements the repetitions of this attempt may have.
    repeated_parts_left: i128,
    /// How many more elements may be drawn in all the attempts together.
    pub work_left: i128,
    /// The most by which any count but the favoured one has exceeded its lower bound in this
    /// attempt.
    largest_excess: i128,
    favoured_count: Option<FavouredCount>,
}

impl Budget {
    pub fn new(max_elements: i128) -> Self {
        Self {
            max_elements,
            elements_left: 0,
            repeated_parts_left: 0,
            work_left: WORK_FACTOR * max_elements,
            largest_excess: 0,
            favoured_count: None,
        }
    }

    pub fn start_attempt(&mut self) {
        self.elements_left = self.max_elements;
        self.repeated_parts_left = REPEATED_PARTS_FACTOR * self.max_elements;
        self.largest_excess = 0;
    }

    /// Lowers the limits on counts, after an input with these `integers` has come out too large.
    ///
    /// Counts that multiply, such as the number of test cases and the length of each, cannot all be
    /// large at once. So one count is favoured, and is only reduced once the others cannot be.
    pub fn reduce_counts(
        &mut self,
        declaration: &Declaration,
        integers: &[i128],
        sampler: &mut Sampler,
    ) {
        match &mut self.favoured_count {
            None => self.favoured_count = choose_favoured_count(declaration, sampler),
            Some(favoured) if self.largest_excess == 0 => {
                let last_value = integers[favoured.field].abs();
                favoured.max_excess = favoured.max_excess.min(last_value) / 4;
            }
            Some(_) => {}
        }
        sampler.size.counts = sampler.size.counts.min(self.largest_excess) / 8;
    }

    /// Draws the value of a count, or the length of a word.
    pub fn draw_count(&mut self, sampler: &mut Sampler, field: usize, bounds: Bounds) -> i128 {
        if let Some(favoured) = self.favoured_count
            && favoured.field == field
        {
            return sampler.count(bounds, favoured.max_excess);
        }
        let count = sampler.count(bounds, sampler.size.counts);
        self.largest_excess = self.largest_excess.max(count - bounds.low);
        count
    }

    /// Counts the fields and statements of some repetitions against their limit. Without it, a long
    /// body could fill the memory.
    pub fn reserve_parts(
        &mut self,
        repetitions: usize,
        parts: usize,
        span: Range<usize>,
    ) -> Result<(), DrawFailure> {
        self.repeated_parts_left -= repetitions as i128 * parts as i128;
        if self.repeated_parts_left < 0 {
            return Err(DrawFailure::too_large(span));
        }
        Ok(())
    }

    /// Counts `elements` against the limits, and returns the same number as a `usize`. It is a
    /// failure, which points at `span`, if the number is below `min` or does not fit.
    pub fn reserve(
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

/// Chooses a count to favour, if there are several. The largest input favours the last count.
fn choose_favoured_count(
    declaration: &Declaration,
    sampler: &mut Sampler,
) -> Option<FavouredCount> {
    let fields = &declaration.fields;
    let counts: Vec<usize> = (0..fields.len()).filter(|&index| fields[index].is_count).collect();
    if counts.len() < 2 {
        return None;
    }
    let size = sampler.size;
    let choice = if size.highest { counts.len() - 1 } else { sampler.random.below(counts.len()) };
    Some(FavouredCount { field: counts[choice], max_excess: size.counts })
}
