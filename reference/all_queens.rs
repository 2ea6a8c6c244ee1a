//! Solves `all-queens`: prints every arrangement of n queens in which no two attack each other.

use std::io::Write;

use super::error::SolveError;
use super::numbers::NumberReader;
use super::queens::{all_columns, find_arrangements, write_arrangements};

pub fn solve(input: &mut NumberReader, output: &mut dyn Write) -> Result<(), SolveError> {
    let size = input.read("n", 1..=8)?;
    input.expect_end()?;
    let allowed_columns = vec![all_columns(size); size];
    write_arrangements(output, &find_arrangements(&allowed_columns, usize::MAX))?;
    Ok(())
}
