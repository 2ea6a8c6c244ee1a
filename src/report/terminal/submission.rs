//! The report of a submission's result, as `submit` and an autograder show it. The report of `run`
//! is made of the same parts.

use super::failure::{SavedFiles, explain_test, title};
use super::style::{BOLD, DIM, paint, show_limits, show_verdict};
use super::table;
use super::text::ReportText;
use crate::model::units::{show_duration, show_size};
use crate::model::{SubmissionResult, TestResult, Verdict, count_of, printable, truncated};
use crate::program::COMPILATION_STOPPED;
use crate::report::scores::show_score;

/// If no test fails, a brief report lists the tests, provided that there are at most this many.
const MAX_PASSED_TESTS_LISTED: usize = 12;
/// How many failed tests a brief report lists after the one that it explains.
const MAX_OTHER_FAILURES: usize = 3;
/// How many lines of a compile error a brief report shows.
const MAX_COMPILER_LINES: usize = 18;

#[derive(Clone, Copy, PartialEq)]
pub enum Verbosity {
    /// The report fits on one screen.
    Brief,
    /// The report has a line for every test that ran, and all of the compiler's messages.
    Full,
    /// The report of `run` also explains every failure, and has each test's `TestLog`.
    Detailed,
}

/// `saved` has the files of the deciding test.
pub fn submission(result: &SubmissionResult, saved: &SavedFiles, verbosity: Verbosity) -> String {
    let mut report = before_summary(result, saved, verbosity);
    report.line(summary_line(result));
    report.into_string()
}

/// Returns the same for a result whose verdict is that of all the tests, but which has only the samples.
#[cfg(feature = "server")]
pub fn submission_with_hidden_tests(result: &SubmissionResult, verbosity: Verbosity) -> String {
    let mut report = before_summary(result, &SavedFiles::default(), verbosity);
    let verdict = result.verdict;
    let note = match verdict {
        Verdict::CompileError => "",
        _ => ": in this contest, only the samples are shown",
    };
    report.line(format!("{} {}{note}", show_verdict(verdict), verdict.meaning()));
    report.into_string()
}

fn before_summary(
    result: &SubmissionResult,
    saved: &SavedFiles,
    verbosity: Verbosity,
) -> ReportText {
    let mut report = opening(result, verbosity);
    if let Some(deciding_test) = result.deciding_test() {
        explain_test(&mut report, deciding_test);
        report.lines("", saved.describe().lines());
        if verbosity == Verbosity::Brief {
            add_other_failures(&mut report, result);
        }
    }
    add_groups_and_fault(&mut report, result);
    report
}

/// Returns the heading, the compiler's messages and the table of tests.
pub(super) fn opening(result: &SubmissionResult, verbosity: Verbosity) -> ReportText {
    let mut report = ReportText::default();
    report.line(heading_line(result));

    if verbosity != Verbosity::Brief {
        report.lines("", result.compilation.log.lines());
    } else if result.verdict == Verdict::CompileError {
        add_shortened_compile_log(&mut report, &result.compilation.log);
    }

    let deciding_test = result.deciding_test();
    let has_few_tests = result.tests.len() <= MAX_PASSED_TESTS_LISTED;
    if verbosity != Verbosity::Brief || (deciding_test.is_none() && has_few_tests) {
        let ran = result.tests.iter().filter(|test| test.verdict != Verdict::Skipped);
        report.lines("", tests_table(ran, usize::MAX));
    }
    report
}

/// Returns the failed tests, without the one that decides the verdict.
pub(super) fn other_failures(result: &SubmissionResult) -> impl Iterator<Item = &TestResult> {
    let deciding = result.deciding_index();
    let others = result.tests.iter().enumerate().filter(move |(index, _)| Some(*index) != deciding);
    others.map(|(_, test)| test).filter(|test| test.verdict.is_failure())
}

pub(super) fn add_other_failures(report: &mut ReportText, result: &SubmissionResult) {
    report.first_lines("", tests_table(other_failures(result), 48), MAX_OTHER_FAILURES);
}

pub(super) fn add_groups_and_fault(report: &mut ReportText, result: &SubmissionResult) {
    if result.verdict != Verdict::CompileError {
        report.lines("", groups_table(result));
    }
    if let Some(fault) = &result.grader_fault {
        report.line(printable(fault));
    }
}

fn heading_line(result: &SubmissionResult) -> String {
    let submission = paint(BOLD, printable(&result.submission));
    let problem = printable(&result.problem);
    let language = match &result.compilation.language {
        Some(language) if result.compilation.is_debug => format!("{language}, debug build; "),
        Some(language) => format!("{language}; "),
        None => String::new(),
    };
    let limits = show_limits(&result.limits);
    let settings = format!("({language}{limits}; sandbox: {})", result.sandbox);
    format!("{submission} on {problem} {}", paint(DIM, settings))
}

pub(super) fn is_compile_log_cut(log: &str) -> bool {
    log.lines().count() > MAX_COMPILER_LINES + 1
}

fn add_shortened_compile_log(report: &mut ReportText, log: &str) {
    let lines: Vec<String> = log.lines().map(|line| truncated(line, 200)).collect();
    report.first_lines("", lines, MAX_COMPILER_LINES);
    // The last line may name the limit that stopped the compiler, and that must not be cut off.
    if is_compile_log_cut(log)
        && let Some(last) = log.lines().last()
        && last.starts_with(COMPILATION_STOPPED)
    {
        report.line(last);
    }
}

/// Returns a line for each test. A test's message is cut to `message_width` characters.
fn tests_table<'a>(
    tests: impl Iterator<Item = &'a TestResult>,
    message_width: usize,
) -> Vec<String> {
    let mut rows = Vec::new();
    for test in tests {
        let reference =
            test.reference_usage.map(|usage| format!("reference {}", show_duration(usage.cpu)));
        let first_try =
            test.first_try_usage.map(|usage| format!("first try {}", show_duration(usage.cpu)));
        rows.push(vec![
            show_verdict(test.verdict),
            truncated(&printable(&test.name), 40),
            test.usage.map(|usage| show_duration(usage.cpu)).unwrap_or_default(),
            test.usage.map(|usage| show_size(usage.memory)).unwrap_or_default(),
            paint(DIM, reference.unwrap_or_default()),
            paint(DIM, first_try.unwrap_or_default()),
            truncated(&test.message, message_width),
        ]);
    }
    table::align("<<>>", &rows)
}

fn groups_table(result: &SubmissionResult) -> Vec<String> {
    let mut rows = Vec::new();
    for group in &result.groups {
        // There is no score if only some tests were chosen. A group that did not run has then not
        // lost its points, so it is not shown with a score of zero.
        if result.score.is_none() && group.verdict == Verdict::Skipped {
            continue;
        }
        rows.push(vec![
            show_verdict(group.verdict),
            title("group", &group.name),
            show_score(group.score, group.max_score),
        ]);
    }
    table::align("<<>", &rows)
}

pub(super) fn summary_line(result: &SubmissionResult) -> String {
    let count = |verdict| result.tests.iter().filter(|test| test.verdict == verdict).count();
    let mut parts = Vec::new();
    if result.verdict != Verdict::CompileError {
        let passed = count(Verdict::Accepted);
        parts.push(format!("{passed} of {} passed", count_of(result.tests.len(), "test")));
        let skipped = count(Verdict::Skipped);
        if skipped > 0 {
            parts.push(format!("{skipped} skipped"));
        }
    }
    if let Some(score) = result.score {
        let is_full_despite_failure = result.verdict.is_failure()
            && score > 0.0
            && result.max_score.is_some_and(|max_score| score >= max_score);
        let remark = if is_full_despite_failure { " (what failed carries no points)" } else { "" };
        parts.push(format!("score {}{remark}", show_score(score, result.max_score)));
    }
    if let Some((cpu, memory)) = result.peak_usage() {
        parts.push(format!("at most {} and {}", show_duration(cpu), show_size(memory)));
    }
    let details = if parts.is_empty() { String::new() } else { format!(": {}", parts.join(", ")) };
    format!("{} {}{details}", show_verdict(result.verdict), result.verdict.meaning())
}
