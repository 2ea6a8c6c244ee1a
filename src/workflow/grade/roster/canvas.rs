//! The columns of Canvas's gradebook export. Canvas does not translate its headings.

use super::columns::{Candidates, Columns, title_before_id};
use super::headings::{find, is_among};
use super::numbers::is_number;
use super::table::{Source, TableRow};
use crate::model::Result;

/// The headings of the totals that Canvas works out contain one of these.
const TOTALS: [&str; 8] = [
    "Current Score",
    "Current Points",
    "Current Grade",
    "Final Score",
    "Final Points",
    "Final Grade",
    "Override Score",
    "Override Grade",
];

/// The names of the account with which a teacher views the course as a student.
pub const TEST_STUDENT: [&str; 2] = ["Student, Test", "Test Student"];

/// Returns whether a row gives the maximum of each column.
pub fn is_row_of_maxima(row: &TableRow) -> bool {
    row.values().any(|value| value.eq_ignore_ascii_case("Points Possible"))
}

/// Returns whether a grade says that the student is excused, or was not given the assignment.
pub fn is_exempt(grade: &str) -> bool {
    is_among(grade, "EX|N/A")
}

pub fn is_export(header: &TableRow, rows: &[TableRow]) -> bool {
    let names = find(header, "student|lastname");
    let has_start = names.is_some() && find(header, "id").is_some();
    has_start && !assignments(header, rows).is_empty()
}

fn assignments(header: &TableRow, rows: &[TableRow]) -> Vec<usize> {
    let Some(section) = find(header, "section") else { return Vec::new() };
    let maxima = rows.iter().find(|row| is_row_of_maxima(row));
    let is_assignment = |&column: &usize| {
        let heading = header.value(column);
        let maximum = maxima.map_or("", |row| row.value(column));
        // A total is marked `(read only)`, in the teacher's language, where the maximum would be.
        let is_total = maximum.starts_with(['(', '（'])
            || (!is_number(maximum) && TOTALS.iter().any(|total| heading.contains(total)));
        // A column of notes has neither an id nor a maximum.
        !is_total && (title_before_id(heading).is_some() || is_number(maximum))
    };
    (section + 1..header.cells.len()).filter(is_assignment).collect()
}

pub fn columns(
    source: &Source,
    header: &TableRow,
    rows: &[TableRow],
    wanted: Option<&str>,
) -> Result<Columns> {
    let mut columns = Columns::by_headings(header);
    // A teacher's own column, further to the right, could have any heading.
    columns.name = match find(header, "student") {
        Some(student) => vec![student],
        None => ["firstname", "lastname"].iter().filter_map(|part| find(header, part)).collect(),
    };
    columns.imported = find(header, "section").map_or(0, |section| section + 1)..header.cells.len();
    if !columns.name.contains(&0) || columns.id != Some(columns.name.len()) {
        let warning = "Canvas only imports a gradebook whose columns start with `Student` and `ID`";
        columns.warnings.push(warning.into());
    }
    let candidates = Candidates { source, header, columns: assignments(header, rows) };
    let grade = match wanted {
        Some(wanted) => candidates.named(wanted)?,
        None => candidates.only()?.expect("an export has an assignment"),
    };
    columns.set_grade(header, grade);
    Ok(columns)
}
