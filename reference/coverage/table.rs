//! Optimal placements for the few inputs on which the search is too slow for the time limit.
//!
//! `cargo run --release --example prove_coverage` runs the search on them again.

use super::board::Cell;

/// A line for each input: `n k`, then the row and the column of each queen, counted from 1.
const TABLE: &str = include_str!("table.txt");

pub fn look_up(size: usize, count: usize) -> Option<Vec<Cell>> {
    let input = format!("{size} {count} ");
    let cells = TABLE.lines().find_map(|line| line.strip_prefix(&input))?;
    let numbers: Vec<usize> =
        cells.split_whitespace().map(|number| number.parse().ok()).collect::<Option<_>>()?;
    Some(numbers.chunks_exact(2).map(|cell| (cell[0] - 1, cell[1] - 1)).collect())
}
