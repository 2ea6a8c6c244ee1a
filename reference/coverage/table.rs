//! Stores optimal placements for the few inputs on which the search is too slow for the time limit.
//!
//! `cargo run --release --example prove_coverage` checks the table by searching those inputs again.

use super::board::BoardCell;

/// The table has a line for each input: `n k`, followed by the row and the column of each queen,
/// counted from 1.
const TABLE: &str = include_str!("table.txt");

/// Returns the stored placement for an input, if the table has one.
pub fn look_up(size: usize, queen_count: usize) -> Option<Vec<BoardCell>> {
    let prefix = format!("{size} {queen_count} ");
    let placement = TABLE.lines().find_map(|line| line.strip_prefix(&prefix))?;
    let mut numbers: Vec<usize> = Vec::new();
    for token in placement.split_whitespace() {
        numbers.push(token.parse().ok()?);
    }
    Some(numbers.chunks_exact(2).map(|cell| (cell[0] - 1, cell[1] - 1)).collect())
}
