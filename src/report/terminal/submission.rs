//! The report of `run`.

use std::path::Path;

use super::{BOLD, DIM, Page, failure, limits, paint, score, table, verdict};
use crate::model::units::{show_duration, show_size};
use crate::model::{
    GroupResult, SubmissionResult, TestResult, Verdict, count_of, printable, truncated,
};
use crate::program::COMPILATION_STOPPED;

/// Up to this many tests are listed when all of them pass.
const FEW_TESTS: usize = 12;
const OTHER_FAILURES: usize = 3;
const COMPILER_LINES: usize = 18;

#[derive(Clone, Copy, PartialEq)]
pub enum Verbosity {
    /// One screen.
    Brief,
    /// A line for every test, and all that the compiler said.
    Full,
}

pub fn submission(
    result: &SubmissionResult,
    saved_output: Option<&Path>,
    detail: Verbosity,
) -> String {
    let mut page = Page::default();
    let language = result
        .compilation
        .language
        .iter()
        .map(|language| format!("{language}; "))
        .collect::<String>();
    let setting = format!("({language}{}; sandbox: {})", limits(&result.limits), result.sandbox);
    let (submission, problem) =
        (paint(BOLD, printable(&result.submission)), printable(&result.problem));
    page.line(format!("{submission} on {problem} {}", paint(DIM, setting)));

    let log: Vec<String> = result.compilation.log.lines().map(Into::into).collect();
    match (detail, result.verdict) {
        (Verbosity::Full, _) => page.lines("", log),
        (_, Verdict::CompileError) => {
            // The last line may name the limit that stopped the compiler.
            let stopped = log
                .last()
                .filter(|line| {
                    log.len() > COMPILER_LINES + 1 && line.starts_with(COMPILATION_STOPPED)
                })
                .cloned();
            page.some_lines(
                "",
                log.iter().map(|line| truncated(line, 200)).collect(),
                COMPILER_LINES,
            );
            page.lines("", stopped);
        }
        _ => {}
    }
    let deciding = result.deciding_test();
    let ran = || result.tests.iter().filter(|test| test.verdict != Verdict::Skipped);
    if detail == Verbosity::Full || deciding.is_none() && result.tests.len() <= FEW_TESTS {
        page.lines("", rows(ran(), usize::MAX));
    }
    if let Some(test) = deciding {
        failure::explain(&mut page, test);
        if let Some(path) = saved_output {
            page.line(paint(
                DIM,
                format!(
                    "  the whole output is saved in {}",
                    printable(path.as_os_str().as_encoded_bytes())
                ),
            ));
        }
        if detail == Verbosity::Brief {
            let others =
                ran().filter(|other| other.verdict.is_failure() && !std::ptr::eq(*other, test));
            page.some_lines("", rows(others, 48), OTHER_FAILURES);
        }
    }
    let group = |group: &GroupResult| {
        let points = score(group.score, group.max_score);
        vec![verdict(group.verdict), format!("group {}", printable(&group.name)), points]
    };
    // Where tests were left out, the points of a group that did not run are not lost.
    let has_points =
        |group: &&GroupResult| result.score.is_some() || group.verdict != Verdict::Skipped;
    let groups =
        result.groups.iter().filter(|_| result.verdict != Verdict::CompileError).filter(has_points);
    page.lines("", table::align("<<>", &groups.map(group).collect::<Vec<_>>()));
    page.lines("", result.grader_fault.as_deref().map(printable));
    page.line(summary(result));
    page.0
}

fn rows<'a>(tests: impl Iterator<Item = &'a TestResult>, message_width: usize) -> Vec<String> {
    let row = |test: &TestResult| {
        let reference =
            test.reference_usage.map(|usage| format!("reference {}", show_duration(usage.cpu)));
        let first_try =
            test.first_try_usage.map(|usage| format!("first try {}", show_duration(usage.cpu)));
        vec![
            verdict(test.verdict),
            truncated(&printable(&test.name), 40),
            test.usage.map(|usage| show_duration(usage.cpu)).unwrap_or_default(),
            test.usage.map(|usage| show_size(usage.memory)).unwrap_or_default(),
            paint(DIM, reference.unwrap_or_default()),
            paint(DIM, first_try.unwrap_or_default()),
            truncated(&test.message, message_width),
        ]
    };
    table::align("<<>>", &tests.map(row).collect::<Vec<_>>())
}

fn summary(result: &SubmissionResult) -> String {
    let mut parts = Vec::new();
    let count = |wanted: Verdict| result.tests.iter().filter(|test| test.verdict == wanted).count();
    if result.verdict != Verdict::CompileError {
        parts.push(format!(
            "{} of {} passed",
            count(Verdict::Accepted),
            count_of(result.tests.len(), "test")
        ));
        parts.extend(
            Some(count(Verdict::Skipped))
                .filter(|&skipped| skipped > 0)
                .map(|skipped| format!("{skipped} skipped")),
        );
    }
    parts.extend(result.score.map(|points| format!("score {}", score(points, result.max_score))));
    if let Some((cpu, memory)) = result.peak_usage() {
        parts.push(format!("at most {} and {}", show_duration(cpu), show_size(memory)));
    }
    let details = if parts.is_empty() { String::new() } else { format!(": {}", parts.join(", ")) };
    format!("{} {}{details}", verdict(result.verdict), result.verdict.meaning())
}
