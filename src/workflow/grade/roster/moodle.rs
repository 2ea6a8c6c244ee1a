//! The columns of Moodle's grading worksheet.
//!
//! Its headings are in the teacher's language. Those that `headings.rs` does not know are found by
//! Moodle's order, which is the same in every language: the identifier, the name, other details,
//! the status, the grade, its maximum, whether it can be changed, the time of submission, any
//! online text, the time of grading, and the feedback comments.

use super::columns::{Candidates, Columns, NAME_THE_COLUMN, could_hold_grades};
use super::headings::{self, find, find_all, is_among};
use super::numbers::parse_number;
use super::table::{Source, TableRow};
use super::times::has_clock_time;
use crate::model::Result;
use crate::submission::names::folded;

/// Splits an identifier such as `Participant 12` into the word and the number.
pub fn split_identifier(identifier: &str) -> Option<(&str, &str)> {
    let word = identifier.trim_end_matches(|character: char| character.is_ascii_digit());
    let number = &identifier[word.len()..];
    let is_word = word.contains(char::is_alphabetic) && !word.contains(char::is_numeric);
    (is_word && !number.is_empty()).then_some((word, number))
}

fn is_known_identifier(text: &str) -> bool {
    split_identifier(text).is_some_and(|(word, _)| is_among(word, headings::PARTICIPANT))
}

pub fn is_worksheet(header: &TableRow, rows: &[TableRow]) -> bool {
    identifier_column(header, rows).is_some()
}

fn identifier_column(header: &TableRow, rows: &[TableRow]) -> Option<usize> {
    let first_row = rows.first()?;
    if let Some(column) = first_row.values().position(is_known_identifier) {
        // Without a header, the first student would be taken for one.
        let is_heading = split_identifier(header.value(column)).is_none();
        let is_name = [headings::NAME, headings::FULL_NAME]
            .iter()
            .any(|names| is_among(header.value(column), names));
        return (is_heading && !is_name).then_some(column);
    }
    let column = first_row.values().position(|value| !value.is_empty())?;
    let (word, _) = split_identifier(first_row.value(column))?;
    let maximum = maximum_by_position(rows)?;
    let is_alike = |row: &TableRow| row.value(column).starts_with(word);
    let has_layout = rows.iter().all(is_alike) && !time_columns(rows, maximum).is_empty();
    (has_layout && !is_alike(header) && first_row.cells.len() <= header.cells.len())
        .then_some(column)
}

/// Returns the last column that has the same number in every row, and could have grades before it.
fn maximum_by_position(rows: &[TableRow]) -> Option<usize> {
    let first_row = rows.first()?;
    (2..first_row.cells.len()).rfind(|&column| {
        let maximum = parse_number(first_row.value(column));
        maximum.is_some()
            && rows.iter().all(|row| parse_number(row.value(column)) == maximum)
            && could_hold_grades(rows, column - 1)
    })
}

/// Returns the columns after `start` in which every cell is a time, or the dash that means none.
fn time_columns(rows: &[TableRow], start: usize) -> Vec<usize> {
    let is_time = |value: &str| value == "-" || has_clock_time(value);
    let width = rows.first().map_or(0, |row| row.cells.len());
    (start + 1..width).filter(|&column| rows.iter().all(|row| is_time(row.value(column)))).collect()
}

pub fn columns(
    source: &Source,
    header: &TableRow,
    rows: &[TableRow],
    wanted: Option<&str>,
) -> Result<Columns> {
    let status = find(header, headings::STATUS);
    let mut columns = Columns {
        id: identifier_column(header, rows),
        maximum: find(header, headings::MAXIMUM),
        // Before the status, a column with this heading is only a detail of the students.
        group: find_all(header, headings::GROUP).pop().filter(|&group| Some(group) > status),
        status,
        submitted_at: find(header, headings::SUBMITTED_AT),
        comments: find(header, headings::FEEDBACK_COMMENTS),
        ..Columns::by_headings(header)
    };
    let grade = grade_column(source, header, rows, wanted, &mut columns)?;
    columns.set_grade(header, grade);
    if columns.maximum.is_none() && maximum_by_position(rows) == Some(grade + 1) {
        columns.maximum = Some(grade + 1);
    }
    // In place of the maximum, a worksheet for a scale lists the scale's items, one on each line.
    if columns.maximum.is_none() && rows[0].value(grade + 1).contains('\n') {
        let message = "this assignment is graded on a scale, and not in points";
        let help = "set its grade type to `Point` in Moodle, and download the worksheet again";
        return Err(source.error(header, header.value(grade + 1), message).help(help));
    }
    // A worksheet for anonymous grading has the status straight after the identifier.
    let could_be_name = grade > 2 && !columns.is_taken(1) && !rows[0].value(1).contains('@');
    if columns.name.is_empty() && columns.id == Some(0) && could_be_name {
        columns.name = vec![1];
    }

    columns.due_at = find(header, "due date").or(due_date_by_position(rows, status, grade));

    let mut times = time_columns(rows, grade);
    times.retain(|&column| Some(column) != columns.submitted_at);
    match find(header, headings::GRADED_AT).or(times.last().copied()) {
        Some(graded_at) => {
            let earlier_time = times.first().copied().filter(|&column| column < graded_at);
            columns.submitted_at = columns.submitted_at.or(earlier_time);
            let is_translated = find(header, headings::GRADED_AT).is_none();
            if is_translated && graded_at + 1 < header.cells.len() {
                columns.comments = columns.comments.or(Some(graded_at + 1));
            }
        }
        None => columns.warnings.push(
            "the worksheet lacks `Last modified (grade)`, without which Moodle refuses it".into(),
        ),
    }
    Ok(columns)
}

/// If there are due dates, three times follow the status: the start, the due date and the cut-off.
fn due_date_by_position(rows: &[TableRow], status: Option<usize>, grade: usize) -> Option<usize> {
    let column = status? + 2;
    let has_times = rows.iter().any(|row| has_clock_time(row.value(column)));
    (has_times && column + 1 < grade).then_some(column)
}

fn grade_column(
    source: &Source,
    header: &TableRow,
    rows: &[TableRow],
    wanted: Option<&str>,
    columns: &mut Columns,
) -> Result<usize> {
    if let Some(wanted) = wanted {
        let is_possible = |&column: &usize| {
            let is_wanted = folded(header.value(column)) == folded(wanted.trim());
            !columns.is_taken(column) && (is_wanted || could_hold_grades(rows, column))
        };
        let possible = (0..header.cells.len()).filter(is_possible).collect();
        return Candidates { source, header, columns: possible }.named(wanted);
    }
    // A detail of the students can have the same heading. Moodle then reads the last such column.
    if let Some(&column) = find_all(header, "grade").last() {
        return Ok(column);
    }
    let mut translated = find_all(header, headings::TRANSLATED_GRADE);
    let maximum = columns.maximum.or(maximum_by_position(rows)).filter(|&column| column > 1);
    translated.retain(|&column| maximum.is_none_or(|maximum| column < maximum));
    if let Some(&column) = translated.last() {
        return Ok(column);
    }
    match maximum {
        Some(maximum) if could_hold_grades(rows, maximum - 1) && !columns.is_taken(maximum - 1) => {
            let (grade, out_of) = (header.value(maximum - 1), header.value(maximum));
            columns.warnings.push(format!(
                "by their places in the worksheet, `{grade}` is taken for the grade and `{out_of}` \
                 for its maximum; to confirm it, put `column: {grade}` in the file for --config"
            ));
            Ok(maximum - 1)
        }
        _ => {
            let message = "no column of this Moodle worksheet is known to be the grade";
            Err(source.error(header, "", message).help(NAME_THE_COLUMN))
        }
    }
}

/// Returns whether a status says that the submission was late. Moodle joins the parts of a status
/// with dashes, as in `Submitted for grading - 2 hours 5 mins late - Graded`.
pub fn is_late_status(status: &str) -> bool {
    // A part with a colon is the time since the deadline, for a student who has handed in nothing.
    let parts = status.split(" - ").filter(|part| !part.contains([':', '：']));
    let mut words = parts.flat_map(|part| part.split(|character: char| !character.is_alphabetic()));
    words.any(|word| is_among(word, headings::LATE))
}
