//! Solves `queens-coverage`: places k queens on an n by n board, so that they protect as many cells
//! as possible.

mod board;
pub mod checker;
mod grid;
mod input;
mod search;
mod table;

use std::io::Write;

use super::error::SolveError;
use super::numbers::NumberReader;
use board::Board;
use input::CoverageInput;

pub fn solve(input: &mut NumberReader, output: &mut dyn Write) -> Result<(), SolveError> {
    let CoverageInput { size, queen_count } = CoverageInput::read(input)?;
    let queens = match table::look_up(size, queen_count) {
        Some(stored) => stored,
        None => search::optimal_placement(size, queen_count),
    };
    let board = Board { size, queens: &queens };
    writeln!(output, "{}", board.count_protected())?;
    for (row, column) in queens {
        writeln!(output, "{} {}", row + 1, column + 1)?;
    }
    Ok(())
}
