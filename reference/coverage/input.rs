//! Reads the input of `queens-coverage`, for both the solver and the checker.

use super::board::MAX_BOARD_SIZE;
use crate::reference::error::SolveError;
use crate::reference::numbers::NumberReader;

#[derive(Clone, Copy)]
pub struct CoverageInput {
    /// The number of rows of the board, which is also its number of columns.
    pub size: usize,
    pub queen_count: usize,
}

impl CoverageInput {
    pub fn read(input: &mut NumberReader) -> Result<Self, SolveError> {
        let size = input.read("n", 1..=MAX_BOARD_SIZE)?;
        let queen_count = input.read("k", 1..=size.div_ceil(2))?;
        input.expect_end()?;
        Ok(Self { size, queen_count })
    }
}
