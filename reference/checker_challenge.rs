//! The first three arrangements of n non-attacking queens, and how many there are.

use std::io::Write;

use super::queens::{Attacks, all_columns, arrangements, single_bits, write_arrangements};
use super::{Numbers, SolveError};

pub fn solve(input: &mut Numbers, output: &mut dyn Write) -> Result<(), SolveError> {
    let size = input.read("n", 6..=13)?;
    input.end()?;
    write_arrangements(output, &arrangements(&vec![all_columns(size); size], 3))?;
    Ok(writeln!(output, "{}", total(size))?)
}

/// Counts one of each pair of mirror images: the one whose first queen off the middle column
/// stands on the left.
fn total(size: usize) -> u64 {
    let board = all_columns(size);
    let left_half = all_columns(size / 2);
    let mut half = count(Attacks::default(), left_half, board, size);
    if size % 2 == 1 {
        half += count(Attacks::default().after(1 << (size / 2)), left_half, board, size - 1);
    }
    2 * half
}

/// The ways to fill `rows` rows, the first of them from the columns `offered`.
fn count(attacks: Attacks, offered: u32, board: u32, rows: usize) -> u64 {
    let safe = attacks.safe_among(offered);
    if rows == 1 {
        return u64::from(safe != 0);
    }
    single_bits(safe)
        .map(|queen| attacks.after(queen))
        .filter(|next| next.safe_among(board) != 0)
        .map(|next| count(next, board, board, rows - 1))
        .sum()
}
