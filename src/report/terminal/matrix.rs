//! A solution's row in the matrix of `verify`: a cell for each group, or else a mark for each test.

use super::{DIM, paint, verdict, verdict_style};
use crate::model::units::rounded;
use crate::model::{GroupResult, SubmissionResult, Verdict, printable, truncated};

/// With more tests than this, a mark stands for several, and shows the first that fails.
const MOST_MARKS: usize = 40;

fn tests_per_mark(result: &SubmissionResult) -> usize {
    result.tests.len().div_ceil(MOST_MARKS).max(1)
}

fn columns(result: &SubmissionResult) -> Vec<&GroupResult> {
    result.groups.iter().filter(|group| !group.has_subgroups).collect()
}

pub fn headings(result: &SubmissionResult) -> Vec<String> {
    let last_part =
        |name: &str| truncated(&printable(name.strip_prefix("secret/").unwrap_or(name)), 12);
    let headings = match (&columns(result)[..], tests_per_mark(result)) {
        ([], 1) => vec!["tests".into()],
        ([], several) => vec![format!("tests, {several} to a mark")],
        (groups, _) => groups.iter().map(|group| last_part(&group.name)).collect(),
    };
    headings.into_iter().map(|heading| paint(DIM, heading)).collect()
}

pub fn cells(result: &SubmissionResult) -> Vec<String> {
    if !columns(result).is_empty() {
        return columns(result)
            .iter()
            .map(|group| format!("{} {}", verdict(group.verdict), rounded(group.score, 2)))
            .collect();
    }
    let marks = result.tests.chunks(tests_per_mark(result)).map(|tests| {
        let shown = tests
            .iter()
            .map(|test| test.verdict)
            .find(|&verdict| verdict != Verdict::Accepted)
            .unwrap_or(Verdict::Accepted);
        let mark = match shown {
            Verdict::Accepted => ".",
            Verdict::Skipped => "-",
            failure => &failure.code()[..1],
        };
        paint(verdict_style(shown), mark)
    });
    vec![marks.collect()]
}
