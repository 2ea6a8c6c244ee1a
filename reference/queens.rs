//! The backtracking search that the three problems about non-attacking queens share.
//!
//! A set of columns is a `u32` with one bit for each column, starting with the lowest bit. A queen
//! is the set that has only her column.

use std::io::{self, Write};

/// The columns of one row that are attacked by the queens in the rows above it.
#[derive(Clone, Copy, Default)]
pub struct Attacks {
    vertical: u32,
    left_diagonal: u32,
    right_diagonal: u32,
}

impl Attacks {
    /// Returns those of `columns` that are not attacked.
    pub fn safe_among(self, columns: u32) -> u32 {
        columns & !(self.vertical | self.left_diagonal | self.right_diagonal)
    }

    /// Returns the attacks on the next row, after `queen` has been placed in this one.
    pub fn next_row(self, queen: u32) -> Self {
        Self {
            vertical: self.vertical | queen,
            left_diagonal: (self.left_diagonal | queen) >> 1,
            right_diagonal: (self.right_diagonal | queen) << 1,
        }
    }
}

/// Returns the set of the first `size` columns.
pub fn all_columns(size: usize) -> u32 {
    (1 << size) - 1
}

/// Yields each bit of `set` as a number of its own, lowest first.
pub fn single_bits(mut set: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        if set == 0 {
            return None;
        }
        let lowest = set & set.wrapping_neg();
        set ^= lowest;
        Some(lowest)
    })
}

/// Returns the first `limit` arrangements, in lexicographic order.
///
/// `allowed_columns` has a set for each row, which says where that row's queen may stand. An
/// arrangement lists the column of each row's queen, counted from 1.
pub fn find_arrangements(allowed_columns: &[u32], limit: usize) -> Vec<Vec<u32>> {
    let mut search =
        ArrangementSearch { allowed_columns, limit, placed: Vec::new(), found: Vec::new() };
    search.fill_next_row(Attacks::default());
    search.found
}

struct ArrangementSearch<'a> {
    allowed_columns: &'a [u32],
    limit: usize,
    /// The columns of the queens in the rows that have been filled so far.
    placed: Vec<u32>,
    found: Vec<Vec<u32>>,
}

impl ArrangementSearch<'_> {
    /// Tries each safe column of the first empty row, on which the attacks are `attacks`.
    fn fill_next_row(&mut self, attacks: Attacks) {
        let Some(&allowed) = self.allowed_columns.get(self.placed.len()) else {
            self.found.push(self.placed.clone());
            return;
        };
        for queen in single_bits(attacks.safe_among(allowed)) {
            if self.found.len() == self.limit {
                return;
            }
            self.placed.push(queen.trailing_zeros() + 1);
            self.fill_next_row(attacks.next_row(queen));
            self.placed.pop();
        }
    }
}

/// Writes each arrangement on a line of its own, or writes `none` if there are no arrangements.
pub fn write_arrangements(output: &mut dyn Write, arrangements: &[Vec<u32>]) -> io::Result<()> {
    if arrangements.is_empty() {
        return writeln!(output, "none");
    }
    for arrangement in arrangements {
        let columns: Vec<String> = arrangement.iter().map(u32::to_string).collect();
        writeln!(output, "{}", columns.join(" "))?;
    }
    Ok(())
}
