//! The names of the files in the results folder, and the checks that keep `grade` from overwriting
//! anything that is not its own.

use std::collections::HashSet;
use std::path::Path;

use super::gradebook::{self, Gradebook};
use super::store::ResultStore;
use crate::model::{Error, Result, printable};
use crate::submission::names::folded;

pub const SPREADSHEET: &str = "grades.csv";
pub const INDEX: &str = "index.html";
pub const UPLOAD: &str = "upload.csv";
pub const FEEDBACK_ARCHIVE: &str = "feedback.zip";
const MAX_PAGE_NAME_BYTES: usize = 100;

/// Fails if `out` holds submissions, or reports that `grade` did not write. `submissions` is the
/// real path of the download.
pub fn require_own_folder(out: &Path, submissions: &Path) -> Result<()> {
    let help = "give the results a folder of their own";
    let is_empty = !out.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    let has_other_files = !is_empty && !ResultStore::exists_in(out);
    if let Ok(real) = out.canonicalize()
        && (real == submissions || (has_other_files && real.starts_with(submissions)))
    {
        return Err(Error::invalid("--out names a folder of submissions").help(help));
    }
    let mut reports = [SPREADSHEET, INDEX, FEEDBACK_ARCHIVE, gradebook::FILE]
        .into_iter()
        .map(|name| out.join(name));
    if has_other_files
        && let Some(report) = reports.find(|report| report.exists())
        && Gradebook::read(out)?.is_none()
    {
        let message =
            format!("{} is not from a grading, and would be overwritten", report.display());
        return Err(Error::invalid(message).help(help));
    }
    Ok(())
}

/// Returns a file name for each student's page. The names are valid on every system, and they differ
/// in more than letter case.
pub fn page_names<'a>(students: impl Iterator<Item = &'a str>) -> Vec<String> {
    let is_safe = |c: char| {
        !c.is_control() && !r#"/\:*?"<>|"#.contains(c) && printable(c.to_string()).chars().eq([c])
    };
    let mut taken = HashSet::new();
    let mut names = Vec::new();
    for student in students {
        let mut base: String = student.chars().map(|c| if is_safe(c) { c } else { '_' }).collect();
        while base.len() > MAX_PAGE_NAME_BYTES {
            base.pop();
        }
        if base.is_empty() || base.starts_with('.') {
            base.insert(0, '_');
        }
        let mut name = base.clone();
        let mut number = 1;
        while !taken.insert(folded(&name)) {
            number += 1;
            name = format!("{base}~{number}");
        }
        names.push(format!("{name}.html"));
    }
    names
}
