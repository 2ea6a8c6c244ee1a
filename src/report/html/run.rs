//! The page of `run`.

use askama::Template;

use super::badge::Badge;
use super::listing::list_source;
use super::render;
use super::submission::SubmissionView;
use crate::model::{ProgramSpec, Result, SubmissionResult, printable};
use crate::report::scores::show_score;

#[derive(Template)]
#[template(path = "run.html")]
struct RunPage {
    title: String,
    verdict: Badge,
    score: String,
    grader_fault: Option<String>,
    sandbox: String,
    submission: SubmissionView,
}

/// Returns the page for one judged submission, whose code is read from `source`.
pub fn run(result: &SubmissionResult, source: &ProgramSpec) -> Result<String> {
    render(RunPage {
        title: printable(&result.problem),
        verdict: result.verdict.into(),
        score: result.score.map(|score| show_score(score, result.max_score)).unwrap_or_default(),
        grader_fault: result.grader_fault.as_ref().map(printable),
        sandbox: result.sandbox.clone(),
        submission: SubmissionView::new(result, list_source(source)),
    })
}
