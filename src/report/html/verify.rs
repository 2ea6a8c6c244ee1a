//! The page of `verify`.

use std::time::Duration;

use askama::Template;

use super::badge::Badge;
use super::listing::list_source;
use super::render;
use super::submission::SubmissionView;
use crate::model::units::{rounded, show_duration};
use crate::model::{
    Error, Result, SubmissionResult, TestResult, Verdict, count_of, printable, printable_lines,
};
use crate::problem::Solution;
use crate::report::PerProblem;
use crate::report::scores::show_points;
use crate::workflow::verify::{SolutionOutcome, Verified, VerifiedSolution};

#[derive(Template)]
#[template(path = "verify.html")]
struct VerifyPage {
    title: &'static str,
    summary: String,
    sandbox: String,
    problems: Vec<VerifiedProblemView>,
}

/// Returns one page for all the problems that were verified.
pub fn verified(problems: &[PerProblem<Verified>], sandbox: &str) -> Result<String> {
    let mut views = Vec::new();
    for PerProblem { id, outcome } in problems {
        views.push(match outcome {
            Ok(verified) => VerifiedProblemView::new(id, verified),
            Err(error) => VerifiedProblemView::for_error(id, error),
        });
    }
    let passed = views.iter().filter(|view| view.is_ok).count();
    let summary = format!("{passed} of {} verified", count_of(views.len(), "problem"));
    render(VerifyPage { title: "Verification", summary, sandbox: sandbox.into(), problems: views })
}

/// The section of the page that is about one problem.
#[derive(Default)]
struct VerifiedProblemView {
    id: String,
    is_ok: bool,
    summary: String,
    findings: Vec<FindingView>,
    /// The names of the tests, which head the columns of the table of solutions.
    tests: Vec<String>,
    solutions: Vec<SolutionView>,
}

impl VerifiedProblemView {
    fn new(id: &str, verified: &Verified) -> Self {
        let mut findings = Vec::new();
        for error in &verified.errors {
            findings.push(FindingView { label: "error", text: printable_lines(error.as_bytes()) });
        }
        for warning in &verified.warnings {
            findings
                .push(FindingView { label: "warning", text: printable_lines(warning.as_bytes()) });
        }
        let mut tests = Vec::new();
        let mut solutions = Vec::new();
        for VerifiedSolution { solution, outcome } in &verified.solutions {
            match outcome {
                SolutionOutcome::Judged { result, mismatch } => {
                    // Every result lists the same tests, so any of them can give the names.
                    tests = result.tests.iter().map(|test| printable(&test.name)).collect();
                    solutions.push(SolutionView::new(solution, result, mismatch.as_deref()));
                }
                SolutionOutcome::Skipped(reason) => {
                    let text = printable(format!("{}: {reason}", solution.file));
                    findings.push(FindingView { label: "skipped", text });
                }
            }
        }
        let time_limit = match &verified.time_limit_origin {
            Some(origin) => origin.clone(),
            None => format!("time limit {}", show_duration(verified.time_limit)),
        };
        let summary = printable(format!("{} · {time_limit}", count_of(verified.tests, "test")));
        Self { id: printable(id), is_ok: verified.is_ok(), summary, findings, tests, solutions }
    }

    /// Returns the section for a problem that could not be verified at all.
    fn for_error(id: &str, error: &Error) -> Self {
        let text = printable_lines(error.to_string().as_bytes());
        let findings = vec![FindingView { label: "error", text }];
        Self { id: printable(id), findings, ..Self::default() }
    }
}

/// An error, a warning, or the reason why a solution was skipped.
struct FindingView {
    /// The word in front of the text, which is also its class in `style.css`.
    label: &'static str,
    text: String,
}

struct SolutionView {
    file: String,
    /// If the result is not what the solution's label says, a message that says what was expected.
    mismatch: Option<String>,
    verdict: Badge,
    score: String,
    /// The CPU time of the slowest test.
    slowest: String,
    marks: Vec<TestMark>,
    submission: SubmissionView,
}

impl SolutionView {
    fn new(solution: &Solution, result: &SubmissionResult, mismatch: Option<&str>) -> Self {
        Self {
            file: printable(&solution.file),
            mismatch: mismatch.map(printable),
            verdict: result.verdict.into(),
            score: show_points(result.score),
            slowest: result.peak_usage().map(|(cpu, _)| show_duration(cpu)).unwrap_or_default(),
            marks: result
                .tests
                .iter()
                .map(|test| TestMark::new(test, result.limits.time))
                .collect(),
            submission: SubmissionView::new(result, list_source(&solution.source)),
        }
    }
}

/// One solution's result on one test. It is shown as a cell in the table of solutions, and as a
/// circle in the plot of run times.
struct TestMark {
    symbol: &'static str,
    css_class: &'static str,
    tooltip: String,
    /// Where the circle is, on an axis from 0 to 100 that has the time limit in the middle. It is
    /// `None` if the test did not run.
    position: Option<String>,
}

impl TestMark {
    fn new(test: &TestResult, time_limit: Duration) -> Self {
        let symbol = match test.verdict {
            Verdict::Accepted => "·",
            Verdict::Skipped => "–",
            failure => &failure.code()[..1],
        };
        let mut tooltip = format!("{}: {}", printable(&test.name), test.verdict);
        let mut position = None;
        if let Some(usage) = test.usage {
            tooltip.push_str(&format!(", {}", show_duration(usage.cpu)));
            let share_of_limit = usage.cpu.div_duration_f64(time_limit);
            position = Some(rounded((50.0 * share_of_limit).min(100.0), 1));
        }
        Self { symbol, css_class: Badge::from(test.verdict).css_class, tooltip, position }
    }
}
