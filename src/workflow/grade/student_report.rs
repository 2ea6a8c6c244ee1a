//! Everything that one student's page shows.

use super::download::Ungraded;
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
    /// The student's files that were not graded, each with the reason.
    pub ungraded: Vec<Ungraded>,
    /// The student in the next row of the gradebook, if there is one and the viewer may know.
    pub next: Option<NextStudent>,
}

#[derive(Clone)]
pub struct NextStudent {
    pub name: String,
    /// The file name of the student's page.
    pub page: String,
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
        if viewer == Viewer::Contestant {
            report.next = None;
        }
        for problem in &mut report.problems {
            problem.result = problem.result.as_ref().map(|result| redact(result, viewer));
        }
        for cell in &mut report.row.cells {
            if viewer == Viewer::Contestant {
                cell.error = cell.error.as_ref().map(|_| JUDGE_ERROR_NOTICE.into());
                cell.settle = None;
            }
        }
        report
    }
}
