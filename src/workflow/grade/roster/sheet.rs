//! Finds a roster's delimiter and its header, and tells which kind of roster it is.

use super::table::{Source, Table, TableRow};
use super::{canvas, headings, moodle};
use crate::model::{Error, Result, count_of};

/// The header is looked for in this many rows, because a title may stand above it.
const MAX_ROWS_TO_HEADER: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Moodle,
    Canvas,
    /// Any other table with an id or a name.
    Plain,
}

/// A roster's rows. The header and the rows below it have the same number of cells.
pub struct Sheet {
    pub source: Source,
    pub kind: Kind,
    pub delimiter: u8,
    /// The rows above the header.
    pub titles: Vec<TableRow>,
    pub header: TableRow,
    pub rows: Vec<TableRow>,
}

impl Sheet {
    pub fn new(source: Source) -> Result<Self> {
        let mut readings = source.readings();
        let mut best = None;
        for (index, table) in readings.iter().enumerate() {
            let Some((header, kind)) = find_header(&table.rows) else { continue };
            let width = table.rows[header].cells.len();
            // With one column, the delimiter that is right is the one that splits no name.
            let rows_fit = table.rows[header..].iter().all(|row| row.cells.len() <= width);
            if best.is_none_or(|(rank, _, _, _)| (width, rows_fit) > rank) {
                best = Some(((width, rows_fit), index, header, kind));
            }
        }
        let Some((_, index, header, kind)) = best else {
            return Err(no_header(&source, &readings));
        };
        let Table { delimiter, rows: mut titles } = readings.swap_remove(index);
        titles.iter().try_for_each(|row| source.check_quotes(row))?;
        let mut rows = titles.split_off(header);
        make_rectangular(&source, &mut rows)?;
        let header = rows.remove(0);
        Ok(Self { source, kind, delimiter, titles, header, rows })
    }
}

fn find_header(rows: &[TableRow]) -> Option<(usize, Kind)> {
    let is_table = |header: &TableRow, _: &[TableRow]| {
        headings::NAMING_STUDENTS.iter().any(|list| headings::find(header, list).is_some())
    };
    let find = |kind: Kind, is_header: fn(&TableRow, &[TableRow]) -> bool| {
        let mut indexes = 0..rows.len().min(MAX_ROWS_TO_HEADER);
        Some((indexes.find(|&index| is_header(&rows[index], &rows[index + 1..]))?, kind))
    };
    find(Kind::Canvas, canvas::is_export)
        .or_else(|| find(Kind::Moodle, moodle::is_worksheet))
        .or_else(|| find(Kind::Plain, is_table))
}

fn no_header(source: &Source, readings: &[Table]) -> Error {
    let Some(first_row) = readings[0].rows.first() else {
        return Error::invalid(format!("the roster {} is empty", source.path.display()));
    };
    source.error(first_row, "", "the roster has no `id` or `name` column").help(
        "give one column that heading, or use Moodle's grading worksheet or Canvas's gradebook export",
    )
}

/// Gives every row as many cells as the header, which is the first row, and removes the columns
/// that are empty from top to bottom.
fn make_rectangular(source: &Source, rows: &mut [TableRow]) -> Result<()> {
    let width = rows[0].cells.len();
    for row in rows.iter_mut() {
        if let Some(extra) = row.values().skip(width).find(|value| !value.is_empty()) {
            let (cells, columns) = (count_of(row.cells.len(), "cell"), count_of(width, "column"));
            let message = format!("this row has {cells}, but the header has {columns}");
            let help = "put quotation marks around a cell that has the delimiter in it";
            return Err(source.error(row, extra, message).help(help));
        }
        row.cells.resize(width, String::new());
    }
    for column in (0..width).rev() {
        if rows.iter().all(|row| row.value(column).is_empty()) {
            rows.iter_mut().for_each(|row| _ = row.cells.remove(column));
        }
    }
    Ok(())
}
