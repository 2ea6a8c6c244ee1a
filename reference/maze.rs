//! The routes through a maze that visit no cell twice.

use std::io::Write;

use super::{Numbers, SolveError};

/// Cells are bits of a board eight wide. Its unused border stays closed, so moves need no
/// bounds checks.
const WIDTH: usize = 8;

fn cell(row: usize, column: usize) -> u64 {
    1 << (row * WIDTH + column)
}

pub fn solve(input: &mut Numbers, output: &mut dyn Write) -> Result<(), SolveError> {
    let rows = input.read("N", 1..=5)?;
    let columns = input.read("M", 1..=5)?;
    let obstacles = input.read("T", 0..=rows * columns - 1)?;
    let mut read_cell = |row: &str, column: &str| -> Result<u64, SolveError> {
        Ok(cell(input.read(row, 1..=rows)?, input.read(column, 1..=columns)?))
    };
    let start = read_cell("SX", "SY")?;
    let finish = read_cell("FX", "FY")?;
    let mut open: u64 =
        (1..=rows).flat_map(|row| (1..=columns).map(move |column| cell(row, column))).sum();
    for number in 1..=obstacles {
        let obstacle =
            read_cell(&format!("x of obstacle {number}"), &format!("y of obstacle {number}"))?;
        if obstacle == start {
            return Err(SolveError::Input(format!("obstacle {number} is on the start")));
        }
        open &= !obstacle;
    }
    input.end()?;
    Ok(writeln!(output, "{}", routes(start, finish, open & !start))?)
}

fn routes(from: u64, finish: u64, open: u64) -> u64 {
    [from << 1, from >> 1, from << WIDTH, from >> WIDTH]
        .into_iter()
        .filter(|next| open & next != 0)
        .map(|next| if next == finish { 1 } else { routes(next, finish, open & !next) })
        .sum()
}
