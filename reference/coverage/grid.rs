//! Counts the unprotected cells on each diagonal, for the search.
//!
//! The search first chooses which rows and columns will have queens. The other rows and columns are
//! called free. The cells where a free row crosses a free column form the grid, and a queen can
//! only protect them along a diagonal.
//!
//! The loops run over whole byte arrays of a fixed size, so that they compile to vector
//! instructions. No sum overflows; the wrapping additions only keep overflow checks out of the
//! loops.

use super::board::{BoardCell, MAX_BOARD_SIZE};

/// A set of rows, or a set of columns, with one bit for each.
pub type LineSet = u16;

/// One byte for each column.
pub type ColumnBytes = [u8; MAX_BOARD_SIZE];

/// The diagonals of one direction, plus one unused entry that makes this a power of two.
const DIAGONAL_COUNT: usize = 2 * MAX_BOARD_SIZE;

/// The number of unprotected cells on each diagonal of one direction.
type DiagonalCounts = [u8; DIAGONAL_COUNT];

/// Yields the index of each row or column in the set, lowest first.
#[inline]
pub fn members(mut set: LineSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if set == 0 {
            return None;
        }
        // The remainder changes nothing, but lets the compiler omit bounds checks on the index.
        let lowest = set.trailing_zeros() as usize % MAX_BOARD_SIZE;
        set &= set - 1;
        Some(lowest)
    })
}

/// Returns a mask whose byte is 255 for each column in the set, and 0 for the other columns.
#[inline]
pub fn column_mask(columns: LineSet) -> ColumnBytes {
    let mut mask = [0; MAX_BOARD_SIZE];
    for column in members(columns) {
        mask[column] = u8::MAX;
    }
    mask
}

/// Returns the index of the diagonal through a cell that runs down and to the right.
fn falling_diagonal((row, column): BoardCell) -> usize {
    MAX_BOARD_SIZE - 1 - row + column
}

/// Returns the index of the diagonal through a cell that runs up and to the right.
fn rising_diagonal((row, column): BoardCell) -> usize {
    row + column
}

/// Returns the sum of the `how_many` largest counts.
///
/// This avoids sorting. A count adds 1 to the sum for each level from 1 up to its value, so each
/// level adds the number of counts that reach it, but no more than `how_many`.
#[inline]
fn sum_of_largest(counts: &DiagonalCounts, how_many: usize) -> usize {
    let mut sum = 0;
    for level in 1..=MAX_BOARD_SIZE as u8 {
        let mut reaching_level = 0u8;
        for &count in counts {
            reaching_level = reaching_level.wrapping_add(u8::from(count >= level));
        }
        if reaching_level == 0 {
            break;
        }
        sum += how_many.min(reaching_level.into());
    }
    sum
}

/// A set of free columns, in a form that makes it fast to build many grids from it.
pub struct FreeColumns {
    set: LineSet,
    /// This has a 1 for each free column, with `MAX_BOARD_SIZE` zeros on either side. The cells of
    /// a row lie on consecutive diagonals, so what any row adds to the counts is a slice of this.
    padded: [u8; 3 * MAX_BOARD_SIZE],
}

impl FreeColumns {
    #[inline]
    pub fn new(set: LineSet) -> Self {
        let mut padded = [0; 3 * MAX_BOARD_SIZE];
        for column in members(set) {
            padded[MAX_BOARD_SIZE + column] = 1;
        }
        Self { set, padded }
    }

    /// Adds the cells of a free row to `counts`. The row's first cell is on `first_diagonal`.
    #[inline]
    fn add_row(&self, counts: &mut DiagonalCounts, first_diagonal: usize) {
        let row_cells = &self.padded[MAX_BOARD_SIZE - first_diagonal..][..DIAGONAL_COUNT];
        for diagonal in 0..DIAGONAL_COUNT {
            counts[diagonal] = counts[diagonal].wrapping_add(row_cells[diagonal]);
        }
    }
}

/// The cells that are in both a free row and a free column.
#[derive(Clone, Copy)]
pub struct Grid {
    free_rows: LineSet,
    free_columns: LineSet,
    /// The number of cells that no queen protects yet.
    pub unprotected: usize,
    falling: DiagonalCounts,
    rising: DiagonalCounts,
}

impl Grid {
    /// Returns a grid in which no cell is protected.
    #[inline]
    pub fn new(free_rows: LineSet, free_columns: &FreeColumns) -> Self {
        let mut falling = [0; DIAGONAL_COUNT];
        let mut rising = [0; DIAGONAL_COUNT];
        for row in members(free_rows) {
            free_columns.add_row(&mut falling, falling_diagonal((row, 0)));
            free_columns.add_row(&mut rising, rising_diagonal((row, 0)));
        }
        let unprotected = (free_rows.count_ones() * free_columns.set.count_ones()) as usize;
        Self { free_rows, free_columns: free_columns.set, unprotected, falling, rising }
    }

    /// Returns an upper bound on the cells that `queens` more queens can protect. It supposes that
    /// they get the fullest diagonals of both directions.
    #[inline]
    pub fn diagonal_upper_bound(&self, queens: usize) -> usize {
        sum_of_largest(&self.falling, queens) + sum_of_largest(&self.rising, queens)
    }

    /// Returns the gain of each cell of `row`, which is the number of cells that a queen there
    /// would newly protect. The gain is 0 for a column that is not in `allowed_mask`.
    #[inline]
    pub fn gains(&self, row: usize, allowed_mask: &ColumnBytes) -> ColumnBytes {
        let falling = &self.falling[falling_diagonal((row, 0))..][..MAX_BOARD_SIZE];
        let rising = &self.rising[rising_diagonal((row, 0))..][..MAX_BOARD_SIZE];
        let mut gains = [0; MAX_BOARD_SIZE];
        for column in 0..MAX_BOARD_SIZE {
            gains[column] = falling[column].wrapping_add(rising[column]) & allowed_mask[column];
        }
        gains
    }

    /// Returns the grid after a queen on `cell` has protected both of her diagonals.
    ///
    /// Each newly protected cell is also taken off the count of the other diagonal through it. That
    /// diagonal may be protected already and must stay at 0, so the subtractions saturate.
    #[inline]
    pub fn with_queen(mut self, cell: BoardCell) -> Self {
        const LAST: usize = MAX_BOARD_SIZE - 1;

        let falling = falling_diagonal(cell);
        if self.falling[falling] > 0 {
            self.unprotected -= usize::from(self.falling[falling]);
            self.falling[falling] = 0;
            // The diagonal meets each row in the column `row + falling - LAST`. Shifting the free
            // columns by that much gives the rows in which it meets a free column.
            let rows = (u64::from(self.free_columns) << LAST >> falling) as LineSet;
            for row in members(rows & self.free_rows) {
                let crossing = &mut self.rising[rising_diagonal((row, row + falling - LAST))];
                *crossing = crossing.saturating_sub(1);
            }
        }

        let rising = rising_diagonal(cell);
        if self.rising[rising] > 0 {
            self.unprotected -= usize::from(self.rising[rising]);
            self.rising[rising] = 0;
            // This diagonal meets each row in the column `rising - row`, so the columns are
            // reversed as well as shifted.
            let rows = (u64::from(self.free_columns.reverse_bits()) << rising >> LAST) as LineSet;
            for row in members(rows & self.free_rows) {
                let crossing = &mut self.falling[falling_diagonal((row, rising - row))];
                *crossing = crossing.saturating_sub(1);
            }
        }
        self
    }
}
