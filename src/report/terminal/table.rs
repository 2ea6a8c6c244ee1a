//! Aligns cells in columns.

use anstream::adapter::strip_str;
use unicode_width::UnicodeWidthStr;

/// Returns a line for each row, with two spaces between the columns. A column whose cells are all
/// empty is left out.
///
/// `alignment` has a character for each column: `<` aligns it to the left, and `>` to the right.
/// Any further columns are aligned to the left.
pub fn align(alignment: &str, rows: &[Vec<String>]) -> Vec<String> {
    let column_count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut widths = vec![0; column_count];
    for row in rows {
        for (column, cell) in row.iter().enumerate() {
            widths[column] = display_width(cell).max(widths[column]);
        }
    }
    rows.iter().map(|row| align_row(alignment, &widths, row)).collect()
}

fn align_row(alignment: &str, widths: &[usize], row: &[String]) -> String {
    let mut cells = Vec::new();
    for (column, cell) in row.iter().enumerate() {
        if widths[column] == 0 {
            continue;
        }
        let padding = " ".repeat(widths[column] - display_width(cell));
        if alignment.as_bytes().get(column) == Some(&b'>') {
            cells.push(format!("{padding}{cell}"));
        } else {
            cells.push(format!("{cell}{padding}"));
        }
    }
    cells.join("  ")
}

/// Returns how wide a cell is on the screen, where its ANSI styles take no room.
fn display_width(cell: &str) -> usize {
    strip_str(cell).map(UnicodeWidthStr::width).sum()
}
