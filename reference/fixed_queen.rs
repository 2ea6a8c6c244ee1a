//! Every arrangement of n non-attacking queens that has a queen on a given cell.

use std::io::Write;

use super::queens::{all_columns, arrangements, write_arrangements};
use super::{Numbers, SolveError};

pub fn solve(input: &mut Numbers, output: &mut dyn Write) -> Result<(), SolveError> {
    let size = input.read("n", 1..=8)?;
    let row = input.read("r", 1..=size)?;
    let column = input.read("c", 1..=size)?;
    input.end()?;
    // The fixed queen is merely the only offer in its row, so it is checked like any other.
    let mut offered = vec![all_columns(size); size];
    offered[row - 1] = 1 << (column - 1);
    Ok(write_arrangements(output, &arrangements(&offered, usize::MAX))?)
}
