//! Every arrangement of n non-attacking queens.

use std::io::Write;

use super::queens::{all_columns, arrangements, write_arrangements};
use super::{Numbers, SolveError};

pub fn solve(input: &mut Numbers, output: &mut dyn Write) -> Result<(), SolveError> {
    let size = input.read("n", 1..=8)?;
    input.end()?;
    let offered = vec![all_columns(size); size];
    Ok(write_arrangements(output, &arrangements(&offered, usize::MAX))?)
}
