//! The exact search.
//!
//! A placement occupies some rows and some columns. The cells outside both form a grid, and every
//! other cell is protected already. So the search goes through the pairs of sets up to symmetry,
//! and places queens row by row for as long as two ceilings allow them to beat the best placement
//! so far. Most pairs fall at once.

use super::board::{Cell, LARGEST};
use super::grid::{FreeColumns, Grid, Lines, Row, mask, members};

/// A placement of `count` queens that protects the most cells, in row order.
pub fn optimal_placement(size: usize, count: usize) -> Vec<Cell> {
    let board = Lines::MAX >> (LARGEST - size);
    // Mirroring the board mirrors one set, and transposing it swaps the two.
    let mirrored = |lines: Lines| lines.reverse_bits() >> (LARGEST - size);
    let mut sets: Vec<Lines> = (1..=board)
        .filter(|&lines| lines.count_ones() as usize <= count && lines <= mirrored(lines))
        .collect();
    // Large sets in a scattered order meet a good placement early, which prunes the rest.
    sets.sort_by_key(|&lines| (lines.count_zeros(), lines.wrapping_mul(40503)));

    let mut search =
        Search { count, columns: mask(0), placed: Vec::new(), best: Vec::new(), bare: usize::MAX };
    for (position, &columns) in sets.iter().enumerate() {
        let free_columns = FreeColumns::new(board & !columns);
        search.columns = mask(columns);
        for &rows in &sets[..=position] {
            search.place(&Grid::new(board & !rows, &free_columns), rows, search.columns);
            if search.bare == 0 {
                return search.best;
            }
        }
    }
    search.best
}

struct Search {
    count: usize,
    /// The columns that the placement occupies.
    columns: Row,
    placed: Vec<Cell>,
    best: Vec<Cell>,
    /// The cells that `best` leaves unprotected.
    bare: usize,
}

impl Search {
    /// Adds the remaining queens in every way that fills the empty rows and columns.
    fn place(&mut self, grid: &Grid, empty_rows: Lines, empty_columns: Row) {
        let queens = self.count - self.placed.len();
        let wanted = (grid.bare + 1).saturating_sub(self.bare);
        if queens == 0 {
            if wanted == 0 {
                self.bare = grid.bare;
                self.best.clone_from(&self.placed);
            }
            return;
        }
        let spare_for_rows = queens - empty_rows.count_ones() as usize;
        let spare_for_columns = queens - empty_columns.iter().filter(|&&mask| mask != 0).count();
        let last = self.placed.last().copied().filter(|_| spare_for_rows > 0);
        let open_rows = empty_rows | last.map_or(0, |(row, _)| 1 << row);
        let offered = if spare_for_columns > 0 { self.columns } else { empty_columns };

        // Every empty row gets a queen, and no queen gains more than the best cell of its row.
        // Every empty column gets one too, which falls short of that by some amount at least.
        let (mut ceiling, mut best_anywhere, mut shortfall) = (0, 0, empty_columns);
        for row in members(open_rows) {
            let gains = grid.gains(row, &offered);
            let best = gains.iter().fold(0, |best, &gain| gain.max(best));
            for column in 0..LARGEST {
                shortfall[column] = shortfall[column].min(best.wrapping_sub(gains[column]));
            }
            ceiling += usize::from(best) * usize::from(empty_rows >> row & 1);
            best_anywhere = best.max(best_anywhere);
        }
        ceiling += spare_for_rows * usize::from(best_anywhere);
        let lost: u16 = shortfall.iter().fold(0, |sum, &lost| sum.wrapping_add(lost.into()));
        if ceiling < wanted + usize::from(lost) || grid.diagonal_ceiling(queens) < wanted {
            return;
        }

        let same_row = last.map(|(row, column)| (row, column + 1));
        let next_row = members(empty_rows).next().map(|row| (row, 0));
        for (row, first_column) in same_row.into_iter().chain(next_row) {
            let gains = grid.gains(row, &offered);
            let best = gains.iter().fold(0, |best, &gain| gain.max(best));
            for column in (first_column..LARGEST).filter(|&column| offered[column] != 0) {
                let further_loss = best - gains[column] - shortfall[column];
                if ceiling < wanted + usize::from(lost) + usize::from(further_loss) {
                    continue;
                }
                let mut empty_columns = empty_columns;
                empty_columns[column] = 0;
                self.placed.push((row, column));
                self.place(
                    &grid.with_queen((row, column)),
                    empty_rows & !(1 << row),
                    empty_columns,
                );
                self.placed.pop();
            }
        }
    }
}
