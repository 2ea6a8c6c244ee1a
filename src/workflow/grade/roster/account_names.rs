//! Reads the names for a class's accounts from its roster.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;

use super::canvas::TEST_STUDENT;
use super::columns::Columns;
use super::headings::{self, find};
use super::member::{Member, read_members};
use super::moodle;
use super::sheet::{Kind, Sheet};
use super::table::{SAVE_AS_CSV, Source};
use crate::model::{Result, name_key};

/// The headings of the columns that can be logins, with the best first.
const LOGIN_HEADINGS: [&str; 4] = [
    "username|user|login|sis login id",
    "email|email address",
    headings::STUDENT_NUMBER,
    headings::ID,
];

/// What the accounts are named after.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NameColumn {
    #[default]
    Name,
    Login,
}

pub struct AccountNames {
    /// There is one for each student.
    pub names: Vec<String>,
    /// The headings of the columns that the names are from.
    pub headings: Vec<String>,
    /// The names that have the student's id added, because another student is called the same.
    pub names_with_ids: Vec<String>,
}

pub fn read_account_names(file: &str, content: &[u8], wanted: NameColumn) -> Result<AccountNames> {
    // The usual advice names a flag of `grade`.
    let source = Source::decode(Path::new(file), content, None);
    let sheet = Sheet::new(source.map_err(|error| error.help(SAVE_AS_CSV))?)?;
    let columns = student_columns(&sheet);
    let mut members = read_members(&sheet, &columns)?;
    let is_from_canvas = find(&sheet.header, "student|lastname").is_some();
    members.retain(|member| !(is_from_canvas && TEST_STUDENT.contains(&&*member.display_name)));
    match wanted {
        NameColumn::Name if !columns.name.is_empty() => Ok(names(&sheet, &columns, &members)),
        _ => logins(&sheet, &members),
    }
}

/// Unlike `grade`, this needs no column for the grades.
fn student_columns(sheet: &Sheet) -> Columns {
    let Sheet { source, header, rows, .. } = sheet;
    let of_moodle =
        (sheet.kind == Kind::Moodle).then(|| moodle::columns(source, header, rows, None));
    let columns = of_moodle.and_then(Result::ok).unwrap_or_else(|| Columns::by_headings(header));
    // Without ids, it is the logins that tell apart two students with the same name.
    let id = columns.id.or(find(header, LOGIN_HEADINGS[0])).or(find(header, LOGIN_HEADINGS[1]));
    Columns { id, grade: header.cells.len(), maximum: None, ..columns }
}

fn names(sheet: &Sheet, columns: &Columns, members: &[Member]) -> AccountNames {
    let mut counts = HashMap::<_, usize>::new();
    for member in members {
        *counts.entry(name_key(&member.display_name)).or_default() += 1;
    }
    let (mut names, mut names_with_ids) = (Vec::new(), Vec::new());
    for Member { display_name, id, .. } in members {
        if counts[&name_key(display_name)] > 1 && !id.is_empty() {
            names_with_ids.push(format!("{display_name} ({id})"));
            names.extend(names_with_ids.last().cloned());
        } else {
            names.push(display_name.clone());
        }
    }
    let headings = columns.name.iter().map(|&column| sheet.header.value(column).into()).collect();
    AccountNames { names, headings, names_with_ids }
}

fn logins(sheet: &Sheet, members: &[Member]) -> Result<AccountNames> {
    let values = |column| members.iter().map(move |member| sheet.rows[member.row].value(column));
    let mut columns = LOGIN_HEADINGS.iter().filter_map(|list| find(&sheet.header, list));
    let Some(column) = columns.find(|&column| values(column).all(|value| !value.is_empty())) else {
        let message = "no column has a login, an e-mail address or an id for every student";
        return Err(sheet.source.error(&sheet.header, "", message));
    };
    Ok(AccountNames {
        names: values(column).map(|value| value.replace('\n', " ")).collect(),
        headings: vec![sheet.header.value(column).into()],
        names_with_ids: Vec::new(),
    })
}
