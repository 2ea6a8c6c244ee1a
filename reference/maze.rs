//! Solves `maze`: counts the routes from the start to the finish that visit no cell twice.
//!
//! A set of cells is a `u64` with one bit for each cell of an 8 by 8 board. Rows and columns are
//! counted from 1, so the maze has a border of cells that are never open, and a move needs no
//! bounds check.

use std::io::Write;

use super::error::SolveError;
use super::numbers::NumberReader;

const BOARD_WIDTH: usize = 8;

fn cell_bit(row: usize, column: usize) -> u64 {
    1 << (row * BOARD_WIDTH + column)
}

pub fn solve(input: &mut NumberReader, output: &mut dyn Write) -> Result<(), SolveError> {
    let rows = input.read("N", 1..=5)?;
    let columns = input.read("M", 1..=5)?;
    let obstacle_count = input.read("T", 0..=rows * columns - 1)?;
    let mut read_cell = |row_name: &str, column_name: &str| -> Result<u64, SolveError> {
        let row = input.read(row_name, 1..=rows)?;
        let column = input.read(column_name, 1..=columns)?;
        Ok(cell_bit(row, column))
    };
    let start = read_cell("SX", "SY")?;
    let finish = read_cell("FX", "FY")?;

    let mut open_cells = 0;
    for row in 1..=rows {
        for column in 1..=columns {
            open_cells |= cell_bit(row, column);
        }
    }
    for number in 1..=obstacle_count {
        let obstacle =
            read_cell(&format!("x of obstacle {number}"), &format!("y of obstacle {number}"))?;
        if obstacle == start {
            return Err(SolveError::Input(format!("obstacle {number} is on the start")));
        }
        open_cells &= !obstacle;
    }
    input.expect_end()?;
    writeln!(output, "{}", count_routes(start, finish, open_cells & !start))?;
    Ok(())
}

/// Returns the number of routes from `from` to `finish` that only step on `open_cells`.
fn count_routes(from: u64, finish: u64, open_cells: u64) -> u64 {
    let mut count = 0;
    for next in [from << 1, from >> 1, from << BOARD_WIDTH, from >> BOARD_WIDTH] {
        if open_cells & next == 0 {
            continue;
        }
        count += if next == finish { 1 } else { count_routes(next, finish, open_cells & !next) };
    }
    count
}
