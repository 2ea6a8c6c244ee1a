//! A roster that has been read, and what it says about a student.

use std::collections::HashSet;
use std::path::Path;

use chrono::NaiveDateTime;
use encoding_rs::Encoding;

use super::columns::Columns;
use super::enrol::{Enrolment, enrol};
use super::headings::{self, find};
use super::member::{Member, read_members};
use super::sheet::{Kind, Sheet};
use super::table::{Source, TableRow};
use super::times::{has_clock_time, parse_time};
use super::upload::{Upload, fill_in};
use super::{canvas, moodle, plain};
use crate::model::Result;
use crate::model::units::rounded;
use crate::workflow::grade::download::Student;
use crate::workflow::grade::gradebook::Gradebook;

pub struct Roster {
    sheet: Sheet,
    columns: Columns,
    members: Vec<Member>,
}

impl Roster {
    /// `column` is the heading of the column to fill, if the teacher named one. `encoding` is used
    /// if the file is not in UTF-8 or UTF-16.
    pub fn read(
        path: &Path,
        column: Option<&str>,
        encoding: Option<&'static Encoding>,
    ) -> Result<Self> {
        Self::from_source(Source::read(path, encoding)?, column)
    }

    pub(super) fn from_source(source: Source, column: Option<&str>) -> Result<Self> {
        let sheet = Sheet::new(source)?;
        let find_columns = match sheet.kind {
            Kind::Moodle => moodle::columns,
            Kind::Canvas => canvas::columns,
            Kind::Plain => plain::columns,
        };
        let columns = find_columns(&sheet.source, &sheet.header, &sheet.rows, column)?;
        let members = read_members(&sheet, &columns)?;
        Ok(Self { sheet, columns, members })
    }

    pub fn path(&self) -> &Path {
        &self.sheet.source.path
    }

    /// Says what kind of roster it is, and where the grades go.
    pub fn description(&self) -> String {
        let kind = match self.sheet.kind {
            Kind::Moodle => "a Moodle worksheet",
            Kind::Canvas => "a Canvas gradebook",
            Kind::Plain => "a table",
        };
        let maximum = self.members[0].maximum.map(|maximum| rounded(maximum, 4));
        let out_of = maximum.map(|maximum| format!(", out of {maximum}")).unwrap_or_default();
        format!("{kind}; the totals go in `{}`{out_of}", self.columns.grade_heading)
    }

    /// Ties the students of a download to their rows, and adds those who handed in nothing. The
    /// students stay sorted by name.
    pub fn enrol(&self, students: &mut Vec<Student>) -> Enrolment {
        enrol(&self.sheet, &self.columns, &self.members, students)
    }

    /// Returns the content of `upload.csv`, which is this roster with the totals of `book`.
    pub fn upload_csv(&self, book: &Gradebook) -> Result<Upload> {
        fill_in(&self.sheet, &self.columns, &self.members, book)
    }
}

/// What the roster says about a student who has been enrolled.
impl Roster {
    /// Returns the student's name on the roster, which may differ from that in the download.
    pub fn name_of(&self, student: &Student) -> Option<&str> {
        Some(&self.member(student)?.display_name)
    }

    /// Returns whether the roster has a column for the times of submission.
    pub fn has_times(&self) -> bool {
        self.columns.submitted_at.is_some()
    }

    /// Returns when the student last changed their submission. Moodle gives it in the time zone of
    /// the teacher who downloaded the worksheet.
    pub fn submitted_at(&self, student: &Student) -> Result<Option<NaiveDateTime>> {
        let (Some(row), Some(column)) = (self.row(student), self.columns.submitted_at) else {
            return Ok(None);
        };
        match row.value(column) {
            "" | "-" => Ok(None),
            text => self.read_time(row, text).map(Some),
        }
    }

    /// Returns the student's own deadline in Moodle, if they were granted an extension or have a later
    /// due date than others.
    pub fn extended_until(&self, student: &Student) -> Result<Option<NaiveDateTime>> {
        let Some(row) = self.row(student) else { return Ok(None) };
        let status = self.columns.status.map_or("", |column| row.value(column));
        let extension = status.split(" - ").find(|part| has_clock_time(part));
        let extension = extension.map(|text| self.read_time(row, text)).transpose()?;
        Ok(extension.max(self.later_due_date(row)?))
    }

    fn later_due_date(&self, row: &TableRow) -> Result<Option<NaiveDateTime>> {
        let Some(column) = self.columns.due_at.filter(|&column| has_clock_time(row.value(column)))
        else {
            return Ok(None);
        };
        let own = self.read_time(row, row.value(column))?;
        let texts: HashSet<&str> = self.sheet.rows.iter().map(|row| row.value(column)).collect();
        let mut others = texts.into_iter().filter_map(|text| parse_time(text).ok());
        Ok(others.any(|other| other < own).then_some(own))
    }

    /// Returns whether Moodle marks the submission as late, which allows for any extension. It is
    /// an error if the worksheet is in a language whose word for that is not known.
    pub fn is_late(&self, student: &Student) -> Result<bool> {
        let Some(row) = self.row(student).filter(|_| self.sheet.kind == Kind::Moodle) else {
            return Ok(false);
        };
        let header = &self.sheet.header;
        let is_known_language = [headings::SUBMITTED_AT, headings::GRADED_AT]
            .iter()
            .any(|list| find(header, list).is_some());
        let status = self.columns.status.map(|column| row.value(column));
        // In any language, the status of a late submission has the length of the delay in it.
        let may_be_late = match status {
            Some(status) if moodle::is_late_status(status) => return Ok(true),
            Some(status) => !is_known_language && status.contains(char::is_numeric),
            None => true,
        };
        if may_be_late {
            let message = "cannot tell from the worksheet whether this submission was late";
            let help = "download the worksheet with Moodle's language set to English";
            return Err(self.sheet.source.error(row, status.unwrap_or(""), message).help(help));
        }
        Ok(false)
    }

    fn member(&self, student: &Student) -> Option<&Member> {
        self.members.iter().find(|member| Some(member.line) == student.roster_line)
    }

    fn row(&self, student: &Student) -> Option<&TableRow> {
        Some(&self.sheet.rows[self.member(student)?.row])
    }

    fn read_time(&self, row: &TableRow, text: &str) -> Result<NaiveDateTime> {
        parse_time(text).map_err(|cause| {
            let message = format!("cannot read the time `{text}`: {cause}");
            let help = "write it as in 2026-03-01 23:59, or download the worksheet in English";
            self.sheet.source.error(row, text, message).help(help)
        })
    }
}
