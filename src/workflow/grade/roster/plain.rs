//! The columns of a table that a teacher made.

use super::columns::{Candidates, Columns, could_hold_grades};
use super::headings::{self, find, is_among};
use super::table::{Source, TableRow};
use crate::model::Result;
use crate::submission::names::folded;

/// The heading of the column that is added to a table that has none for the grades.
const NEW_HEADING: &str = "total";

pub fn columns(
    source: &Source,
    header: &TableRow,
    rows: &[TableRow],
    wanted: Option<&str>,
) -> Result<Columns> {
    let is_empty = |column: usize| rows.iter().all(|row| row.value(column).is_empty());
    let mut columns = Columns {
        maximum: find(header, headings::MAXIMUM),
        submitted_at: find(header, headings::SUBMITTED_AT),
        ..Columns::by_headings(header)
    };
    let candidates = |is_candidate: &dyn Fn(usize, &str) -> bool| {
        let free = (0..header.cells.len()).filter(|&column| !columns.is_taken(column));
        let columns = free.filter(|&column| is_candidate(column, header.value(column))).collect();
        Candidates { source, header, columns }
    };
    let is_for_numbers = |column: usize, heading: &str| {
        let is_for_text = [headings::OTHER_TEXT, headings::GROUP, headings::STATUS]
            .iter()
            .any(|list| is_among(heading, list));
        could_hold_grades(rows, column) && !is_for_text
    };

    let mut grade = None;
    if let Some(wanted) = wanted {
        let is_wanted = |heading: &str| folded(heading) == folded(wanted.trim());
        let possible =
            candidates(&|column, heading| is_wanted(heading) || is_for_numbers(column, heading));
        // Where the name cannot be a slip for another, it is the heading of a new column.
        if !possible.columns.is_empty() || header.values().any(is_wanted) {
            grade = Some(possible.named(wanted)?);
        }
    } else {
        let has_total = find(header, "total").is_some();
        let from_most_likely = [
            // Beside an empty column such as `Lab 2`, the column `Total` may be for the whole course.
            candidates(&|column, heading| {
                let is_rival = has_total && is_empty(column) && is_for_numbers(column, heading);
                is_among(heading, headings::GRADE) || is_rival
            }),
            candidates(&|column, heading| {
                is_among(heading, headings::TRANSLATED_GRADE) && is_for_numbers(column, heading)
            }),
            candidates(&|column, heading| is_empty(column) && is_for_numbers(column, heading)),
        ];
        if let Some(best) = from_most_likely.iter().find(|found| !found.columns.is_empty()) {
            grade = best.only()?;
        }
    }
    match grade {
        Some(column) => columns.set_grade(header, column),
        None => {
            columns.grade = header.cells.len();
            columns.grade_heading = wanted.unwrap_or(NEW_HEADING).trim().into();
        }
    }
    columns.maximum = columns.maximum.filter(|&column| !is_empty(column));
    Ok(columns)
}
