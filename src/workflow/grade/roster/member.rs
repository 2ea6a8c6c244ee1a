//! The students on a roster.

use std::collections::HashMap;

use super::columns::Columns;
use super::headings::{self, is_among};
use super::name::Name;
use super::numbers::{comparable_id, is_ambiguous, is_rounded_id, parse_number};
use super::sheet::{Kind, Sheet};
use super::table::TableRow;
use super::{canvas, moodle};
use crate::model::{Error, Result};

/// One student's row.
pub struct Member {
    /// The index among the rows of the sheet.
    pub row: usize,
    pub line: usize,
    /// For Moodle it is the number in the identifier. It may be empty.
    pub id: String,
    /// The name as the roster has it, or else the id.
    pub display_name: String,
    pub name: Name,
    /// The id, the other logins and the e-mail addresses, each as `comparable_id` gives it.
    pub logins: Vec<String>,
    /// The grade that full marks become, if the roster states one.
    pub maximum: Option<f64>,
}

/// It is an error if there are no students, or if two rows cannot be told apart.
pub fn read_members(sheet: &Sheet, columns: &Columns) -> Result<Vec<Member>> {
    // A Moodle worksheet has no such row, and its students can type any text into it.
    let has_maxima = |row: &TableRow| sheet.kind != Kind::Moodle && canvas::is_row_of_maxima(row);
    let row_of_maxima = sheet.rows.iter().find(|row| has_maxima(row));
    let shared_maximum = row_of_maxima
        .filter(|row| !row.value(columns.grade).is_empty())
        .map(|row| read_maximum(sheet, row, columns.grade))
        .transpose()?;
    let mut members = Vec::new();
    let mut lines_by_identity = HashMap::new();
    for (index, row) in sheet.rows.iter().enumerate() {
        let parts = columns.name.iter().flat_map(|&column| row.value(column).split_whitespace());
        let name = parts.collect::<Vec<_>>().join(" ");
        let written_id = columns.id.map_or("", |column| row.value(column));
        let label = format!("{written_id}{name}");
        let is_nobody =
            label.is_empty() || (sheet.kind == Kind::Plain && is_among(&label, headings::SUMMARY));
        if is_nobody || has_maxima(row) || row.cells == sheet.header.cells {
            continue;
        }
        let id = read_id(sheet, row, written_id)?;
        let has_login = columns.logins.iter().any(|&column| !row.value(column).is_empty());
        if sheet.kind == Kind::Canvas && id.is_empty() && !has_login {
            let message = "this row has no ID, and is not that of `Points Possible`";
            return Err(sheet.source.error(row, "", message).help("remove it, or give it an ID"));
        }
        let (what, value) = if id.is_empty() { ("name", &*name) } else { ("id", id) };
        if let Some(line) = lines_by_identity.insert((what, comparable_id(value)), row.line) {
            let message = format!("the {what} `{value}` is also on line {line}");
            let help = "remove one of the rows, or give the students different ids";
            return Err(sheet.source.error(row, value, message).help(help));
        }
        let addresses = row.values().filter(|value| value.contains('@') && !value.contains(' '));
        let logins = columns.logins.iter().map(|&column| row.value(column)).chain(addresses);
        let logins = logins.chain([id]).filter(|login| !login.is_empty());
        let own_maximum = columns.maximum.map(|column| read_maximum(sheet, row, column));
        members.push(Member {
            row: index,
            line: row.line,
            id: id.into(),
            name: Name::new(&name),
            logins: logins.map(comparable_id).collect(),
            maximum: own_maximum.transpose()?.or(shared_maximum),
            display_name: if name.is_empty() { written_id.into() } else { name },
        });
    }
    if members.is_empty() {
        return Err(sheet.source.error(&sheet.header, "", "the roster has no students"));
    }
    Ok(members)
}

fn read_id<'a>(sheet: &Sheet, row: &TableRow, written: &'a str) -> Result<&'a str> {
    if sheet.kind == Kind::Moodle {
        return moodle::split_identifier(written).map(|(_, number)| number).ok_or_else(|| {
            let message = "this row has no identifier such as `Participant 12`";
            sheet.source.error(row, written, message).help("Moodle can only import its own rows")
        });
    }
    if is_rounded_id(written) {
        let message = format!("a spreadsheet has rounded the id `{written}`");
        let help = "use the roster as it was downloaded, or format the column as text";
        return Err(sheet.source.error(row, written, message).help(help));
    }
    Ok(written)
}

fn read_maximum(sheet: &Sheet, row: &TableRow, column: usize) -> Result<f64> {
    let text = row.value(column);
    let error = |cause: &str| -> Error {
        let heading = sheet.header.value(column);
        sheet.source.error(row, text, format!("the maximum `{text}` under `{heading}` {cause}"))
    };
    match parse_number(text) {
        // Moodle never separates thousands, and it can be set to show three decimals.
        Some(_) if is_ambiguous(text) && sheet.kind != Kind::Moodle => {
            Err(error("could have decimals or thousands").help("write it without a separator"))
        }
        Some(maximum) if maximum > 0.0 => Ok(maximum),
        Some(_) => Err(error("would give everybody no points").help("it must be more than 0")),
        None => Err(error("is not a number")),
    }
}
