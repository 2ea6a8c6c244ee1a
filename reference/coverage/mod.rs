//! Place k queens on an n by n board so that they protect as many cells as possible.

mod board;
pub mod checker;
mod grid;
mod search;
mod table;

use std::io::Write;

use super::{Numbers, SolveError};
use board::Board;

pub fn solve(input: &mut Numbers, output: &mut dyn Write) -> Result<(), SolveError> {
    let (size, count) = read_input(input)?;
    let queens =
        table::look_up(size, count).unwrap_or_else(|| search::optimal_placement(size, count));
    writeln!(output, "{}", Board { size, queens: &queens }.protected())?;
    for (row, column) in queens {
        writeln!(output, "{} {}", row + 1, column + 1)?;
    }
    Ok(())
}

fn read_input(input: &mut Numbers) -> Result<(usize, usize), SolveError> {
    let size = input.read("n", 1..=board::LARGEST)?;
    let count = input.read("k", 1..=size.div_ceil(2))?;
    input.end()?;
    Ok((size, count))
}
