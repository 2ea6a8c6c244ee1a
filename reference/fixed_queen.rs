//! Solves `fixed-queen`: prints every arrangement of n non-attacking queens that has a queen on a
//! given cell.

use std::io::Write;

use super::error::SolveError;
use super::numbers::NumberReader;
use super::queens::{all_columns, find_arrangements, write_arrangements};

pub fn solve(input: &mut NumberReader, output: &mut dyn Write) -> Result<(), SolveError> {
    let size = input.read("n", 1..=8)?;
    let row = input.read("r", 1..=size)?;
    let column = input.read("c", 1..=size)?;
    input.expect_end()?;
    // The fixed queen needs no special case. Its row allows only one column, so the search checks
    // it for attacks like any other queen.
    let mut allowed_columns = vec![all_columns(size); size];
    allowed_columns[row - 1] = 1 << (column - 1);
    write_arrangements(output, &find_arrangements(&allowed_columns, usize::MAX))?;
    Ok(())
}
