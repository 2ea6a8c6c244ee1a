//! The page of `verify`.

use askama::Template;

use super::badge::Badge;
use super::groups::group_names_by_test;
use super::listing::list_source;
use super::render;
use super::submission::SubmissionView;
use super::time_plot::{PlotRow, describe_run};
use crate::model::units::{rounded, show_duration};
use crate::model::{
    Error, GroupResult, Result, SubmissionResult, TestResult, Verdict, count_of, printable,
    printable_lines,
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
    /// The headings above the names of the tests. There are none if the problem has no groups.
    group_spans: Vec<GroupSpan>,
    groups: Vec<GroupHeading>,
    solutions: Vec<SolutionView>,
    plot: Vec<PlotRow>,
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
        let mut view = Self {
            id: printable(id),
            is_ok: verified.is_ok(),
            summary: summary_of(verified),
            findings,
            plot: verified.run_times.reference.iter().map(PlotRow::for_reference).collect(),
            ..Self::default()
        };
        for VerifiedSolution { solution, outcome, .. } in &verified.solutions {
            match outcome {
                SolutionOutcome::Judged { result, mismatch } => {
                    view.solutions.push(SolutionView::new(solution, result, mismatch.as_deref()));
                    view.plot.push(PlotRow::for_solution(&solution.file, result));
                }
                SolutionOutcome::Skipped(reason) => {
                    let text = printable(format!("{}: {reason}", solution.file));
                    view.findings.push(FindingView { label: "skipped", text });
                }
            }
        }
        // Every result lists the same tests and groups, so any of them can give the headings.
        if let Some(result) = verified.solutions.iter().find_map(VerifiedSolution::result) {
            view.tests = result.tests.iter().map(|test| printable(&test.name)).collect();
            view.group_spans = group_spans(result);
            view.groups = result.groups.iter().map(GroupHeading::new).collect();
        }
        view
    }

    fn has_overruled_groups(&self) -> bool {
        let mut cells = self.solutions.iter().flat_map(|solution| &solution.groups);
        cells.any(|cell| cell.is_overruled_by_needs)
    }

    /// Returns the section for a problem that could not be verified at all.
    fn for_error(id: &str, error: &Error) -> Self {
        let text = printable_lines(error.to_string().as_bytes());
        let findings = vec![FindingView { label: "error", text }];
        Self { id: printable(id), findings, ..Self::default() }
    }
}

/// Returns the number of tests, the time limit, and the limit of each language that has its own.
fn summary_of(verified: &Verified) -> String {
    let mut facts = vec![count_of(verified.tests, "test")];
    facts.push(match &verified.time_limit_origin {
        Some(origin) => origin.clone(),
        None => format!("time limit {}", show_duration(verified.time_limit)),
    });
    for (language, limit) in &verified.run_times.language_limits {
        facts.push(format!("{} for {language}", show_duration(*limit)));
    }
    if verified.is_incremental {
        facts.push(verified.runs.to_string());
    }
    printable(facts.join(" · "))
}

/// Neighbouring tests that are in the same groups.
struct GroupSpan {
    names: String,
    tests: usize,
}

fn group_spans(result: &SubmissionResult) -> Vec<GroupSpan> {
    if result.groups.is_empty() {
        return Vec::new();
    }
    let span = |run: &[String]| GroupSpan { names: run[0].clone(), tests: run.len() };
    group_names_by_test(result).chunk_by(|a, b| a == b).map(span).collect()
}

struct GroupHeading {
    name: String,
    points: String,
}

impl GroupHeading {
    fn new(group: &GroupResult) -> Self {
        let points = group.max_score.map(|points| format!("{} points", rounded(points, 2)));
        Self { name: printable(&group.name), points: points.unwrap_or("unbounded".into()) }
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
    groups: Vec<GroupCell>,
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
            groups: result.groups.iter().map(GroupCell::new).collect(),
            marks: result.tests.iter().map(TestMark::new).collect(),
            submission: SubmissionView::new(result, list_source(&solution.source)),
        }
    }
}

/// One solution's result in one group.
struct GroupCell {
    /// The verdict of the group's own tests.
    verdict: Badge,
    score: String,
    is_overruled_by_needs: bool,
}

impl GroupCell {
    fn new(group: &GroupResult) -> Self {
        Self {
            verdict: group.own_verdict().into(),
            score: rounded(group.score, 2),
            is_overruled_by_needs: group.is_overruled_by_needs(),
        }
    }
}

/// One solution's result on one test, as a cell in the table of solutions.
struct TestMark {
    symbol: &'static str,
    css_class: &'static str,
    tooltip: String,
}

impl TestMark {
    fn new(test: &TestResult) -> Self {
        let symbol = match test.verdict {
            Verdict::Accepted => "·",
            Verdict::Skipped => "–",
            failure => &failure.code()[..1],
        };
        Self { symbol, css_class: Badge::from(test.verdict).css_class, tooltip: describe_run(test) }
    }
}
