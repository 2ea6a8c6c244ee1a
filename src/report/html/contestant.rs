//! The page that `grade` writes for each student.

use askama::Template;

use super::badge::Badge;
use super::listing::list_files;
use super::render;
use super::submission::SubmissionView;
use crate::model::{Data, Result, Viewer, printable, printable_lines};
use crate::report::scores::show_score;
use crate::workflow::grade::gradebook::Cell;
use crate::workflow::grade::{ProblemReport, StudentReport};

/// The folder of the students' pages for the teacher, which show hidden tests.
pub const DETAILS: &str = "details";
/// The folder of the students' pages that are meant to be handed out.
pub const FEEDBACK: &str = "feedback";

#[derive(Template)]
#[template(path = "contestant.html")]
struct ContestantPage {
    title: String,
    is_for_teacher: bool,
    total: Option<String>,
    problems: Vec<GradedProblemView>,
}

/// Returns one student's page. `report` must already have been redacted for `viewer`.
pub fn contestant(report: &StudentReport, viewer: Viewer) -> Result<String> {
    let mut problems = Vec::new();
    for (cell, problem) in report.row.results.iter().zip(&report.problems) {
        problems.push(GradedProblemView::new(cell, problem));
    }
    render(ContestantPage {
        title: printable(&report.row.contestant),
        is_for_teacher: viewer == Viewer::Jury,
        total: report.row.total.map(|total| show_score(total, report.max_total)),
        problems,
    })
}

/// The section of the page that is about one problem.
struct GradedProblemView {
    heading: String,
    verdict: Badge,
    score: String,
    notes: Vec<String>,
    submission: Option<SubmissionView>,
}

impl GradedProblemView {
    fn new(cell: &Cell, problem: &ProblemReport) -> Self {
        let heading = match &problem.title {
            Some(title) => format!("{}: {title}", cell.problem),
            None => cell.problem.clone(),
        };
        let files = problem
            .files
            .iter()
            .map(|file| (file.name.clone(), Data::Memory(file.content.clone())));
        let submission =
            problem.result.as_ref().map(|result| SubmissionView::new(result, list_files(files)));
        Self {
            heading: printable(heading),
            verdict: Badge::for_cell(cell),
            score: cell.score.map(|score| show_score(score, problem.max_score)).unwrap_or_default(),
            notes: notes_on(cell),
            submission,
        }
    }
}

fn notes_on(cell: &Cell) -> Vec<String> {
    let mut notes = Vec::new();
    if cell.verdict().is_none() {
        notes.push("No file was found for this problem.".into());
    }
    if cell.late {
        notes.push("This was handed in late.".into());
    }
    if let Some(choice) = &cell.choice {
        notes.push(format!("This file was {}.", printable(choice)));
    }
    if let Some(error) = &cell.error {
        notes.push(printable_lines(error.as_bytes()));
    }
    notes
}
