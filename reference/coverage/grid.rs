//! The cells outside the queens' rows and columns, which only diagonals can protect, and two
//! ceilings on how many of them a few queens can take.
//!
//! The loops run over whole fixed-size byte arrays so that they compile to vector instructions.

use super::board::{Cell, LARGEST};

/// A set of rows or of columns, a bit for each.
pub type Lines = u16;

/// The number of bare cells on each diagonal of one direction.
type Tally = [u8; 2 * LARGEST];

/// A byte for each column.
pub type Row = [u8; LARGEST];

pub fn members(mut lines: Lines) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (lines != 0).then(|| lines.trailing_zeros() as usize % LARGEST);
        lines &= lines.wrapping_sub(1);
        lowest
    })
}

/// All ones in the bytes of `columns`.
pub fn mask(columns: Lines) -> Row {
    let mut row = [0; LARGEST];
    members(columns).for_each(|column| row[column] = u8::MAX);
    row
}

fn falling((row, column): Cell) -> usize {
    LARGEST - 1 - row + column
}

fn rising((row, column): Cell) -> usize {
    row + column
}

/// The sum of the `count` largest entries.
fn heaviest(tally: &Tally, count: usize) -> usize {
    let mut sum = 0;
    for level in 1..=LARGEST as u8 {
        let mut reaching = 0u8;
        for &cells in tally {
            reaching = reaching.wrapping_add(u8::from(cells >= level));
        }
        if reaching == 0 {
            break;
        }
        sum += count.min(reaching.into());
    }
    sum
}

/// A set of free columns, laid out so that any row's share of a tally is one slice.
pub struct FreeColumns {
    lines: Lines,
    pattern: [u8; 3 * LARGEST],
}

impl FreeColumns {
    pub fn new(lines: Lines) -> Self {
        let mut pattern = [0; 3 * LARGEST];
        members(lines).for_each(|column| pattern[LARGEST + column] = 1);
        Self { lines, pattern }
    }

    #[inline]
    fn add_row(&self, tally: &mut Tally, first_diagonal: usize) {
        let share = &self.pattern[LARGEST - first_diagonal..][..2 * LARGEST];
        for index in 0..2 * LARGEST {
            tally[index] = tally[index].wrapping_add(share[index]);
        }
    }
}

#[derive(Clone, Copy)]
pub struct Grid {
    rows: Lines,
    columns: Lines,
    /// Cells that no queen protects yet.
    pub bare: usize,
    falling: Tally,
    rising: Tally,
}

impl Grid {
    pub fn new(rows: Lines, columns: &FreeColumns) -> Self {
        let (mut down, mut up) = ([0; 2 * LARGEST], [0; 2 * LARGEST]);
        for row in members(rows) {
            columns.add_row(&mut down, falling((row, 0)));
            columns.add_row(&mut up, rising((row, 0)));
        }
        let bare = (rows.count_ones() * columns.lines.count_ones()) as usize;
        Self { rows, columns: columns.lines, bare, falling: down, rising: up }
    }

    /// The most that `queens` queens take if they get the heaviest diagonals of both directions.
    pub fn diagonal_ceiling(&self, queens: usize) -> usize {
        heaviest(&self.falling, queens) + heaviest(&self.rising, queens)
    }

    /// The bare cells that a queen would take from each cell of `row`, among `columns`.
    #[inline]
    pub fn gains(&self, row: usize, columns: &Row) -> Row {
        let down = &self.falling[falling((row, 0))..][..LARGEST];
        let up = &self.rising[rising((row, 0))..][..LARGEST];
        let mut gains = [0; LARGEST];
        for column in 0..LARGEST {
            gains[column] = down[column].wrapping_add(up[column]) & columns[column];
        }
        gains
    }

    /// The grid once a queen on `cell` protects both of its diagonals.
    pub fn with_queen(mut self, cell: Cell) -> Self {
        let (down, up) = (falling(cell), rising(cell));
        let columns = u64::from(self.columns);
        let mirrored = u64::from(self.columns.reverse_bits());
        // A taken diagonal stays at 0, which is why the subtractions saturate.
        if self.falling[down] > 0 {
            self.bare -= usize::from(std::mem::take(&mut self.falling[down]));
            for row in members((columns << (LARGEST - 1) >> down) as Lines & self.rows) {
                let crossing = &mut self.rising[2 * row + down - (LARGEST - 1)];
                *crossing = crossing.saturating_sub(1);
            }
        }
        if self.rising[up] > 0 {
            self.bare -= usize::from(std::mem::take(&mut self.rising[up]));
            for row in members((mirrored << up >> (LARGEST - 1)) as Lines & self.rows) {
                let crossing = &mut self.falling[falling((row, up - row))];
                *crossing = crossing.saturating_sub(1);
            }
        }
        self
    }
}
