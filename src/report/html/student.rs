//! The page that `grade` writes for each student.

use askama::Template;

use super::badge::Badge;
use super::grade::{adjustment_in_brief, adjustment_in_full};
use super::links::{problem_anchor, student_url};
use super::listing::list_files;
use super::submission::{SubmissionView, tests_passed};
use super::ungraded::UngradedView;
use super::{render, show_configuration};
use crate::model::{Data, Result, Verdict, Viewer, printable_lines, printable_name};
use crate::report::scores::show_score;
use crate::workflow::grade::gradebook::Cell;
use crate::workflow::grade::{ProblemReport, StudentReport};

#[derive(Template)]
#[template(path = "contestant.html")]
struct ContestantPage {
    title: String,
    /// It is `None` on the page that is handed out.
    navigation: Option<Navigation>,
    total: Option<String>,
    problems: Vec<GradedProblemView>,
    ungraded: Vec<UngradedView>,
}

/// The teacher's links to the rest of the class.
struct Navigation {
    /// The URL of this page, as the class page has it.
    own_url: String,
    /// The name of the next student, and the URL of their page.
    next: Option<(String, String)>,
}

/// Returns one student's page. `report` must already have been redacted for `viewer`.
pub fn student_page(report: &StudentReport, viewer: Viewer) -> Result<String> {
    let mut problems = Vec::new();
    for (index, (cell, problem)) in report.row.cells.iter().zip(&report.problems).enumerate() {
        problems.push(GradedProblemView::new(index, cell, problem, viewer));
    }
    let next = report.next.as_ref();
    let navigation = Navigation {
        own_url: student_url(&report.row.page),
        next: next
            .map(|next| (printable_name(&next.name), format!("../{}", student_url(&next.page)))),
    };
    render(ContestantPage {
        title: printable_name(&report.row.contestant),
        navigation: (viewer == Viewer::Jury).then_some(navigation),
        total: report.row.total.map(|total| show_score(total, report.max_total)),
        problems,
        ungraded: report.ungraded.iter().map(UngradedView::new).collect(),
    })
}

/// A line of the summary, and the section of the page that is about the same problem.
struct GradedProblemView {
    anchor: String,
    heading: String,
    verdict: Badge,
    score: String,
    /// What the summary says of the result.
    outcome: String,
    /// Why the teacher should look at the result.
    review: Option<String>,
    /// The configuration that would settle the review.
    settle: Option<String>,
    notes: Vec<String>,
    submission: Option<SubmissionView>,
}

impl GradedProblemView {
    fn new(index: usize, cell: &Cell, problem: &ProblemReport, viewer: Viewer) -> Self {
        let is_for_teacher = viewer == Viewer::Jury;
        let heading = match &problem.title {
            Some(title) => format!("{}: {title}", cell.problem),
            None => cell.problem.clone(),
        };
        let files = problem
            .files
            .iter()
            .map(|file| (file.name.clone(), Data::Memory(file.content.clone())));
        let mut submission =
            problem.result.as_ref().map(|result| SubmissionView::new(result, list_files(files)));
        if let Some(submission) = submission.as_mut().filter(|_| is_for_teacher) {
            submission.link_to_class(index);
        }
        // The reason can name other students.
        let review = cell.review.as_ref().filter(|_| is_for_teacher).map(printable_name);
        let mut outcome = vec![outcome_of(cell, problem)];
        outcome.extend(adjustment_in_brief(cell));
        outcome.extend(review.as_ref().map(|_| "to review".into()));
        Self {
            anchor: problem_anchor(index),
            heading: printable_name(heading),
            verdict: Badge::for_cell(cell),
            score: cell.score.map(|score| show_score(score, problem.max_score)).unwrap_or_default(),
            outcome: outcome.join(" · "),
            review,
            settle: cell.settle.as_ref().map(|settle| show_configuration(settle)),
            notes: notes_on(cell),
            submission,
        }
    }
}

fn outcome_of(cell: &Cell, problem: &ProblemReport) -> String {
    match cell.verdict() {
        None => "no file was found".into(),
        Some(Verdict::JudgeError) => "the judge failed".into(),
        Some(_) => {
            let passed = problem.result.as_ref().and_then(tests_passed);
            passed.unwrap_or("it does not compile".into())
        }
    }
}

fn notes_on(cell: &Cell) -> Vec<String> {
    let mut notes = Vec::new();
    if cell.verdict().is_none() {
        notes.push("No file was found for this problem.".into());
    }
    notes.extend(adjustment_in_full(cell));
    if let Some(choice) = &cell.choice_reason {
        notes.push(format!("This file was {}.", printable_name(choice)));
    }
    if let Some(error) = &cell.error {
        notes.push(printable_lines(error.as_bytes()));
    }
    notes
}
