//! What a placement protects, worked out from the definition.

pub const LARGEST: usize = 16;

/// A row and a column, counted from 0.
pub type Cell = (usize, usize);

pub struct Board<'a> {
    pub size: usize,
    pub queens: &'a [Cell],
}

impl Board<'_> {
    pub fn protects(&self, (row, column): Cell) -> bool {
        self.queens.iter().any(|&(queen_row, queen_column)| {
            let (down, across) = (row.abs_diff(queen_row), column.abs_diff(queen_column));
            down == 0 || across == 0 || down == across
        })
    }

    pub fn protected(&self) -> usize {
        let cells = (0..self.size).flat_map(|row| (0..self.size).map(move |column| (row, column)));
        cells.filter(|&cell| self.protects(cell)).count()
    }
}
