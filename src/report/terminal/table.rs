//! Aligns cells in columns.

use anstream::adapter::strip_str;
use unicode_width::UnicodeWidthStr;

fn width(cell: &str) -> usize {
    strip_str(cell).map(UnicodeWidthStr::width).sum()
}

/// `alignment` has a `<` or a `>` for each column; further columns go to the left.
pub fn align(alignment: &str, rows: &[Vec<String>]) -> Vec<String> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| width(cell)).max();
    let widths: Vec<usize> = (0..columns).filter_map(widest).collect();
    let line = |row: &Vec<String>| {
        let sides = alignment.chars().chain(std::iter::repeat('<'));
        let cells = row.iter().zip(&widths).zip(sides).filter(|((_, room), _)| **room > 0).map(
            |((cell, room), side)| {
                let padding = " ".repeat(room - width(cell));
                if side == '>' { format!("{padding}{cell}") } else { format!("{cell}{padding}") }
            },
        );
        cells.collect::<Vec<_>>().join("  ")
    };
    rows.iter().map(line).collect()
}
