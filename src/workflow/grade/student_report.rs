//! Everything that one student's page shows.

use super::gradebook::Row;
use crate::model::{JUDGE_ERROR_NOTICE, SubmissionResult, Viewer, redact};
use crate::submission::ProgramFile;

/// Reports are handed over one student at a time, so that memory does not grow with the class.
#[derive(Clone)]
pub struct StudentReport {
    pub row: Row,
    /// The highest possible total, or `None` if there is no bound.
    pub max_total: Option<f64>,
    /// One for each cell of `row`.
    pub problems: Vec<ProblemReport>,
}

#[derive(Clone)]
pub struct ProblemReport {
    pub title: Option<String>,
    pub max_score: Option<f64>,
    /// The sources and headers of the program that was graded.
    pub files: Vec<ProgramFile>,
    /// It is `None` if the student has no program, or if the judge could not run it at all.
    pub result: Option<SubmissionResult>,
}

impl StudentReport {
    /// Returns the part of the report that `viewer` may see.
    pub fn for_viewer(&self, viewer: Viewer) -> Self {
        let mut report = self.clone();
        for problem in &mut report.problems {
            problem.result = problem.result.as_ref().map(|result| redact(result, viewer));
        }
        for cell in &mut report.row.results {
            if viewer == Viewer::Contestant && cell.error.is_some() {
                cell.error = Some(JUDGE_ERROR_NOTICE.into());
            }
        }
        report
    }
}
