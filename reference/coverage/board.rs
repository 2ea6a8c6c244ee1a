//! Works out which cells a placement of queens protects, directly from the problem's definition.

pub const MAX_BOARD_SIZE: usize = 16;

/// A row and a column, both counted from 0.
pub type BoardCell = (usize, usize);

/// A board of `size` rows and `size` columns, with queens on it.
pub struct Board<'a> {
    pub size: usize,
    pub queens: &'a [BoardCell],
}

impl Board<'_> {
    /// Returns whether the cell shares a row, a column or a diagonal with any queen.
    pub fn is_protected(&self, (row, column): BoardCell) -> bool {
        self.queens.iter().any(|&(queen_row, queen_column)| {
            let row_distance = row.abs_diff(queen_row);
            let column_distance = column.abs_diff(queen_column);
            row_distance == 0 || column_distance == 0 || row_distance == column_distance
        })
    }

    pub fn count_protected(&self) -> usize {
        let mut count = 0;
        for row in 0..self.size {
            for column in 0..self.size {
                if self.is_protected((row, column)) {
                    count += 1;
                }
            }
        }
        count
    }
}
