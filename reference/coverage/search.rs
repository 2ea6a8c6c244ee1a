//! Finds an optimal placement by branch and bound.
//!
//! The queens of a placement occupy a set of rows and a set of columns, and protect every cell in
//! them. Only the remaining cells, which form a `Grid`, depend on exactly where the queens stand.
//! So the search tries each pair of a row set and a column set, leaving out symmetric pairs. For
//! each pair it places queens row by row, and backtracks as soon as either of two upper bounds
//! shows that it cannot beat the best placement so far. Most pairs are ruled out before the first
//! queen.

use super::board::{BoardCell, MAX_BOARD_SIZE};
use super::grid::{ColumnBytes, FreeColumns, Grid, LineSet, column_mask, members};

/// Multiplying by this scatters the 16-bit numbers. It is 2^16 divided by the golden ratio.
const SCATTER_FACTOR: LineSet = 40503;

/// Returns a placement of `queen_count` queens that protects the most cells, sorted by row.
pub fn optimal_placement(size: usize, queen_count: usize) -> Vec<BoardCell> {
    let all_lines = LineSet::MAX >> (MAX_BOARD_SIZE - size);
    // Mirroring the board reverses one of the two sets, so a set is only tried in one direction.
    let mirrored = |set: LineSet| set.reverse_bits() >> (MAX_BOARD_SIZE - size);
    let mut sets: Vec<LineSet> = (1..=all_lines)
        .filter(|&set| set.count_ones() as usize <= queen_count && set <= mirrored(set))
        .collect();
    // Trying large sets first, in a scattered order, finds a good placement early. The bounds then
    // rule out more of the rest.
    sets.sort_by_key(|&set| (set.count_zeros(), set.wrapping_mul(SCATTER_FACTOR)));

    let mut search = PlacementSearch {
        queen_count,
        chosen_columns: column_mask(0),
        placed: Vec::new(),
        best: Vec::new(),
        best_unprotected: usize::MAX,
    };
    for (index, &columns) in sets.iter().enumerate() {
        let free_columns = FreeColumns::new(all_lines & !columns);
        search.chosen_columns = column_mask(columns);
        // Transposing the board swaps the two sets, so a pair is only tried in one order.
        for &rows in &sets[..=index] {
            let grid = Grid::new(all_lines & !rows, &free_columns);
            search.place_remaining(&grid, rows, search.chosen_columns);
            if search.best_unprotected == 0 {
                return search.best;
            }
        }
    }
    search.best
}

struct PlacementSearch {
    queen_count: usize,
    /// A mask of the columns that the current placement must occupy.
    chosen_columns: ColumnBytes,
    /// The queens of the current placement so far, sorted by row and then by column.
    placed: Vec<BoardCell>,
    /// The best complete placement so far.
    best: Vec<BoardCell>,
    /// The number of cells that `best` leaves unprotected.
    best_unprotected: usize,
}

impl PlacementSearch {
    /// Tries the ways to add the remaining queens. `empty_rows` and `empty_columns` are the chosen
    /// rows and columns that have no queen yet, and each of them must get one.
    fn place_remaining(&mut self, grid: &Grid, empty_rows: LineSet, empty_columns: ColumnBytes) {
        let queens_left = self.queen_count - self.placed.len();
        // The remaining queens must protect this many more cells to beat the best placement.
        let needed_gain = (grid.unprotected + 1).saturating_sub(self.best_unprotected);
        if queens_left == 0 {
            if needed_gain == 0 {
                self.best_unprotected = grid.unprotected;
                self.best.clone_from(&self.placed);
            }
            return;
        }

        // A row or a column can only get a second queen if there are more queens left than there
        // are empty ones to fill.
        let spare_for_rows = queens_left - empty_rows.count_ones() as usize;
        let spare_for_columns =
            queens_left - empty_columns.iter().filter(|&&byte| byte != 0).count();
        let allowed_columns =
            if spare_for_columns > 0 { self.chosen_columns } else { empty_columns };
        let mut allowed_rows = empty_rows;
        let mut next_in_same_row = None;
        if let Some(&(row, column)) = self.placed.last()
            && spare_for_rows > 0
        {
            allowed_rows |= 1 << row;
            next_in_same_row = Some((row, column + 1));
        }

        // The first upper bound supposes that each empty row gets a queen on its best cell, and
        // that each spare queen gets the best cell of any row. But each empty column needs a queen
        // too, and she may gain less than the best cell of her row. The least that she can lose in
        // this way is the column's loss, which is subtracted from the bound.
        let mut row_bound = 0;
        let mut best_gain_anywhere = 0;
        // The mask is 255 for an empty column, which any loss replaces, and 0 for the others.
        let mut column_losses = empty_columns;
        for row in members(allowed_rows) {
            let gains = grid.gains(row, &allowed_columns);
            let best_gain = max_byte(&gains);
            for column in 0..MAX_BOARD_SIZE {
                let loss = best_gain.wrapping_sub(gains[column]);
                column_losses[column] = column_losses[column].min(loss);
            }
            // Only an empty row adds to the bound. Multiplying by its bit avoids a branch.
            row_bound += usize::from(best_gain) * usize::from((empty_rows >> row) & 1);
            best_gain_anywhere = best_gain.max(best_gain_anywhere);
        }
        row_bound += spare_for_rows * usize::from(best_gain_anywhere);
        let total_loss = sum_of_bytes(&column_losses);
        if row_bound < needed_gain + total_loss
            || grid.diagonal_upper_bound(queens_left) < needed_gain
        {
            return;
        }

        // The next queen goes further along the last queen's row, or in the first empty row.
        let start_of_next_row = members(empty_rows).next().map(|row| (row, 0));
        for start in [next_in_same_row, start_of_next_row] {
            let Some((row, first_column)) = start else { continue };
            let gains = grid.gains(row, &allowed_columns);
            let best_gain = max_byte(&gains);
            for column in first_column..MAX_BOARD_SIZE {
                if allowed_columns[column] == 0 {
                    continue;
                }
                // This cell may lose more than the bound has allowed for its column.
                let extra_loss = best_gain - gains[column] - column_losses[column];
                if row_bound < needed_gain + total_loss + usize::from(extra_loss) {
                    continue;
                }
                let next_grid = grid.with_queen((row, column));
                let next_empty_rows = empty_rows & !(1 << row);
                let mut next_empty_columns = empty_columns;
                next_empty_columns[column] = 0;
                self.placed.push((row, column));
                self.place_remaining(&next_grid, next_empty_rows, next_empty_columns);
                self.placed.pop();
            }
        }
    }
}

#[inline]
fn max_byte(bytes: &ColumnBytes) -> u8 {
    bytes.iter().fold(0, |max, &byte| byte.max(max))
}

#[inline]
fn sum_of_bytes(bytes: &ColumnBytes) -> usize {
    // The sum fits in 16 bits, which need fewer vector instructions than a `usize` would.
    let sum = bytes.iter().fold(0u16, |sum, &byte| sum.wrapping_add(byte.into()));
    usize::from(sum)
}
