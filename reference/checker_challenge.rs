//! Solves `checker-challenge`: prints the first three arrangements of n non-attacking queens, and
//! the total number of arrangements.

use std::io::Write;

use super::error::SolveError;
use super::numbers::NumberReader;
use super::queens::{Attacks, all_columns, find_arrangements, single_bits, write_arrangements};

pub fn solve(input: &mut NumberReader, output: &mut dyn Write) -> Result<(), SolveError> {
    let size = input.read("n", 6..=13)?;
    input.expect_end()?;
    let allowed_columns = vec![all_columns(size); size];
    write_arrangements(output, &find_arrangements(&allowed_columns, 3))?;
    writeln!(output, "{}", count_arrangements(size))?;
    Ok(())
}

/// Returns the number of arrangements on a board of `size` rows.
///
/// Arrangements come in pairs of mirror images, so only one of each pair is searched for: the one
/// whose first queen outside the middle column is on the left.
fn count_arrangements(size: usize) -> u64 {
    let board = all_columns(size);
    let left_half = all_columns(size / 2);
    let mut pairs = count_completions(Attacks::default(), left_half, board, size);
    if size % 2 == 1 {
        let after_middle_queen = Attacks::default().next_row(1 << (size / 2));
        pairs += count_completions(after_middle_queen, left_half, board, size - 1);
    }
    2 * pairs
}

/// Returns the number of ways to fill the last `rows` rows. The first of those rows may only use
/// the columns in `allowed`, and the others may use any column in `board`.
fn count_completions(attacks: Attacks, allowed: u32, board: u32, rows: usize) -> u64 {
    let safe = attacks.safe_among(allowed);
    if rows == 1 {
        // The other queens have taken every column but one.
        return u64::from(safe != 0);
    }
    let mut count = 0;
    for queen in single_bits(safe) {
        let next_attacks = attacks.next_row(queen);
        // This test only saves a call at each dead end.
        if next_attacks.safe_among(board) != 0 {
            count += count_completions(next_attacks, board, board, rows - 1);
        }
    }
    count
}
