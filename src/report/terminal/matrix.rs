//! The columns of the table of `verify` that show where each solution fails. There is a column for
//! each group. A problem without groups has a single column, with a one-character mark for each
//! test.

use super::style::{DIM, paint, show_verdict, verdict_style};
use crate::model::units::rounded;
use crate::model::{GroupResult, SubmissionResult, TestResult, Verdict, printable, truncated};

/// If there are more tests than this, each mark stands for several tests.
const MAX_MARKS: usize = 40;

/// Returns the headings of the columns, given the result of any one solution.
pub fn headings(result: &SubmissionResult) -> Vec<String> {
    let groups = leaf_groups(result);
    if !groups.is_empty() {
        return groups.into_iter().map(group_heading).collect();
    }
    match tests_per_mark(result) {
        1 => vec![paint(DIM, "tests")],
        several => vec![paint(DIM, format!("tests, {several} to a mark"))],
    }
}

/// Returns one solution's cell in each column.
pub fn cells(result: &SubmissionResult) -> Vec<String> {
    let groups = leaf_groups(result);
    if !groups.is_empty() {
        return groups.into_iter().map(group_cell).collect();
    }
    let marks: String = result.tests.chunks(tests_per_mark(result)).map(mark_for_tests).collect();
    vec![marks]
}

/// Returns the line that explains the parentheses, if the cells of `result` have any.
pub fn legend(result: &SubmissionResult) -> Option<String> {
    let has_parentheses = leaf_groups(result).into_iter().any(GroupResult::is_overruled_by_needs);
    let text = "a verdict in parentheses earns no points, because a needed group did not pass";
    has_parentheses.then(|| paint(DIM, text))
}

fn leaf_groups(result: &SubmissionResult) -> Vec<&GroupResult> {
    result.groups.iter().filter(|group| !group.has_subgroups).collect()
}

fn group_heading(group: &GroupResult) -> String {
    let name = group.name.strip_prefix("secret/").unwrap_or(&group.name);
    paint(DIM, truncated(&printable(name), 12))
}

fn group_cell(group: &GroupResult) -> String {
    let verdict = show_verdict(group.own_verdict());
    let score = rounded(group.score, 2);
    if group.is_overruled_by_needs() {
        return format!("({verdict}) {score}");
    }
    format!("{verdict} {score}")
}

fn tests_per_mark(result: &SubmissionResult) -> usize {
    result.tests.len().div_ceil(MAX_MARKS).max(1)
}

/// Returns the mark of the first of `tests` that is not accepted, or a dot if they all are.
fn mark_for_tests(tests: &[TestResult]) -> String {
    let first_not_accepted = tests.iter().find(|test| test.verdict != Verdict::Accepted);
    let verdict = first_not_accepted.map_or(Verdict::Accepted, |test| test.verdict);
    let mark = match verdict {
        Verdict::Accepted => ".",
        Verdict::Skipped => "-",
        failure => &failure.code()[..1],
    };
    paint(verdict_style(verdict), mark)
}
