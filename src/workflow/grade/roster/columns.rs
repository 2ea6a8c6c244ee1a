//! What a roster's columns hold, and the choice of the one that gets the grades.

use std::ops::Range;

use super::headings::{self, find, find_all};
use super::numbers::is_number;
use super::table::{Source, TableRow};
use crate::model::{Error, Result};
use crate::submission::names::folded;

/// A message lists at most this many headings.
const MAX_LISTED: usize = 12;
pub const NAME_THE_COLUMN: &str = "name the one to fill with `column:` in the file for --config";

/// Each field is the index of a column.
#[derive(Default)]
pub struct Columns {
    pub id: Option<usize>,
    /// The parts of the name, in the order in which they are joined.
    pub name: Vec<usize>,
    /// Other ids that a student's files may be named after.
    pub logins: Vec<usize>,
    /// It is the number of columns if the column is still to be added.
    pub grade: usize,
    pub grade_heading: String,
    pub maximum: Option<usize>,
    pub group: Option<usize>,
    pub status: Option<usize>,
    pub submitted_at: Option<usize>,
    /// Each student's own deadline, which Moodle adds once anybody has another than the class.
    pub due_at: Option<usize>,
    pub comments: Option<usize>,
    /// The teacher's own columns in Canvas, which imports every change to them or their headings.
    pub imported: Range<usize>,
    /// What the teacher should know about how the columns were read.
    pub warnings: Vec<String>,
}

impl Columns {
    /// Finds the columns whose headings mean the same in every kind of roster.
    pub fn by_headings(header: &TableRow) -> Self {
        let mut logins = find_all(header, headings::LOGIN);
        logins.extend(find_all(header, headings::STUDENT_NUMBER));
        Self {
            id: find(header, headings::ID).or(find(header, headings::STUDENT_NUMBER)),
            name: name_columns(header),
            logins,
            ..Self::default()
        }
    }

    pub fn set_grade(&mut self, header: &TableRow, column: usize) {
        self.grade = column;
        self.grade_heading = header.value(column).into();
    }

    /// Returns whether a column has one of the meanings that were found so far.
    pub fn is_taken(&self, column: usize) -> bool {
        let single =
            [self.id, self.maximum, self.group, self.status, self.submitted_at, self.comments];
        single.iter().flatten().chain(&self.name).chain(&self.logins).any(|&taken| taken == column)
    }
}

fn name_columns(header: &TableRow) -> Vec<usize> {
    if let Some(full_name) = find(header, headings::FULL_NAME) {
        return vec![full_name];
    }
    let parts = [headings::FIRST_NAME, headings::NAME, headings::LAST_NAME];
    match parts.map(|part| find(header, part)) {
        [Some(_), Some(whole), Some(_)] => vec![whole],
        parts => parts.into_iter().flatten().collect(),
    }
}

/// Returns whether every cell of a column is empty or a number.
pub fn could_hold_grades(rows: &[TableRow], column: usize) -> bool {
    rows.iter().map(|row| row.value(column)).all(|value| value.is_empty() || is_number(value))
}

/// Returns a heading without the id that Canvas puts after an assignment's title, if it has one.
pub fn title_before_id(heading: &str) -> Option<&str> {
    let (title, id) = heading.strip_suffix(')')?.rsplit_once(" (")?;
    id.parse::<u64>().is_ok().then_some(title)
}

/// The columns that could get the grades.
pub struct Candidates<'a> {
    pub source: &'a Source,
    pub header: &'a TableRow,
    pub columns: Vec<usize>,
}

impl Candidates<'_> {
    /// Returns the column that the teacher named, with or without Canvas's id.
    pub fn named(&self, wanted: &str) -> Result<usize> {
        let is_wanted = |heading: &str| folded(heading) == folded(wanted.trim());
        let mut found = self.columns.clone();
        found.retain(|&column| {
            let heading = self.header.value(column);
            is_wanted(heading) || title_before_id(heading).is_some_and(is_wanted)
        });
        match found[..] {
            [column] => Ok(column),
            [] => {
                let message = format!("the roster has no column for grades called `{wanted}`");
                let help = format!("it has {}", self.list(&self.columns));
                Err(self.error(message).help(help))
            }
            _ => {
                let message = format!("`{wanted}` could be {}", self.list(&found));
                Err(self.error(message).help("give the whole heading, and let it be unique"))
            }
        }
    }

    /// Returns the only candidate, or `None` if there is none.
    pub fn only(&self) -> Result<Option<usize>> {
        if self.columns.len() > 1 {
            let list = self.list(&self.columns);
            let message = format!("the roster has several columns for grades: {list}");
            return Err(self.error(message).help(NAME_THE_COLUMN));
        }
        Ok(self.columns.first().copied())
    }

    fn error(&self, message: String) -> Error {
        self.source.error(self.header, "", message)
    }

    fn list(&self, columns: &[usize]) -> String {
        let shown = columns.iter().take(MAX_LISTED);
        let mut list: Vec<String> =
            shown.map(|&column| format!("`{}`", self.header.value(column))).collect();
        if columns.len() > MAX_LISTED {
            list.push(format!("and {} more", columns.len() - MAX_LISTED));
        }
        if list.is_empty() { "none".into() } else { list.join(", ") }
    }
}
