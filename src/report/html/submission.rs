//! The part of a page that shows one judged submission. The pages of `run`, `verify` and `grade`
//! all include it.

use std::collections::HashMap;

use askama::Template;

use super::badge::Badge;
use super::failure::FailureView;
use super::groups::{GroupView, group_names_by_test, group_views};
use super::links::{failed_test_path, test_anchor};
use super::listing::SourceListing;
use super::{bar_percent, test_label};
use crate::judge::VAGUE_CRASH_KINDS;
use crate::model::units::{rounded, show_duration, show_size};
use crate::model::{
    Limits, SubmissionResult, TestResult, Verdict, count_of, printable, printable_lines,
    printable_name,
};

/// How many failed tests are explained. Any others only have their row in the table of tests.
const MAX_EXPLAINED_FAILURES: usize = 20;
/// If more tests than this have the same hint, the others are only counted.
const MAX_TESTS_NAMED_IN_HINT: usize = 3;

#[derive(Default, Template)]
#[template(path = "submission.html")]
pub struct SubmissionView {
    summary: String,
    time_limit: String,
    memory_limit: String,
    compile_log: String,
    is_compiled: bool,
    hints: Vec<HintView>,
    scoring: String,
    groups: Vec<GroupView>,
    /// Whether the tests have different shares of the points.
    shows_shares: bool,
    has_skips: bool,
    has_only_samples: bool,
    tests: Vec<TestView>,
    files: Vec<SourceListing>,
}

// The view's own template has escaped its fields, so a page must not escape it again.
impl askama::filters::HtmlSafe for SubmissionView {}

impl SubmissionView {
    pub fn new(result: &SubmissionResult, files: Vec<SourceListing>) -> Self {
        let mut facts = name_and_language(result);
        facts.extend(tests_passed(result));
        let group_verdicts = result.groups.iter().map(|group| group.verdict);
        let mut verdicts = result.tests.iter().map(|test| test.verdict).chain(group_verdicts);
        Self {
            summary: facts.join(" · "),
            time_limit: show_duration(result.limits.time),
            memory_limit: show_size(result.limits.memory),
            compile_log: result.compilation.log.clone(),
            is_compiled: result.verdict != Verdict::CompileError,
            hints: hints(&result.tests),
            scoring: result.scoring.overall.clone(),
            groups: group_views(result),
            shows_shares: result.scoring.test_shares.windows(2).any(|pair| pair[0] != pair[1]),
            has_skips: verdicts.any(|verdict| verdict == Verdict::Skipped),
            has_only_samples: false,
            tests: test_views(result),
            files,
        }
    }

    /// It is for a result whose tests are only the samples. It counts and scores nothing, since that
    /// would seem to be about the whole problem.
    #[cfg(feature = "server")]
    pub fn of_samples(result: &SubmissionResult, files: Vec<SourceListing>) -> Self {
        Self {
            summary: name_and_language(result).join(" · "),
            scoring: String::new(),
            groups: Vec::new(),
            shows_shares: false,
            has_skips: result.tests.iter().any(|test| test.verdict == Verdict::Skipped),
            has_only_samples: true,
            ..Self::new(result, files)
        }
    }

    /// It is for a submission that has no result yet.
    #[cfg(feature = "server")]
    pub fn of_sources(files: Vec<SourceListing>) -> Self {
        Self { files, ..Self::default() }
    }

    /// Links each failed test to the page of everyone who failed it, and lets that page link back.
    /// `problem` is the index of the problem in the gradebook.
    pub fn link_to_class(&mut self, problem: usize) {
        for (index, test) in self.tests.iter_mut().enumerate() {
            test.class_link = test.is_own_failure.then(|| ClassLink {
                anchor: test_anchor(problem, index),
                url: format!("../{}", failed_test_path(problem, index)),
            });
        }
    }

    fn explained_tests(&self) -> Vec<(&TestView, &FailureView)> {
        self.tests.iter().filter_map(|test| Some((test, test.failure.as_ref()?))).collect()
    }
}

fn name_and_language(result: &SubmissionResult) -> Vec<String> {
    let name = printable_name(&result.submission);
    [name].into_iter().chain(result.compilation.language.clone()).collect()
}

/// Returns a text such as `3 of 4 tests passed`, unless the submission does not compile.
pub fn tests_passed(result: &SubmissionResult) -> Option<String> {
    let passed = result.tests.iter().filter(|test| test.verdict == Verdict::Accepted).count();
    let text = format!("{passed} of {} passed", count_of(result.tests.len(), "test"));
    (result.verdict != Verdict::CompileError).then_some(text)
}

/// A hint, with the failed tests that have it.
struct HintView {
    tests: String,
    text: String,
}

fn hints(tests: &[TestResult]) -> Vec<HintView> {
    let mut in_order = Vec::new();
    let mut names_by_hint: HashMap<&str, Vec<String>> = HashMap::new();
    for test in tests {
        let Some(hint) = test.hint.as_deref() else { continue };
        let names = names_by_hint.entry(hint).or_default();
        if names.is_empty() {
            in_order.push(hint);
        }
        names.push(test_label(&test.name));
    }
    let view = |hint: &str| {
        let names = &names_by_hint[hint];
        let (named, others) = names.split_at(names.len().min(MAX_TESTS_NAMED_IN_HINT));
        let mut tests = named.join(", ");
        if !others.is_empty() {
            tests += &format!(" and {} more", others.len());
        }
        HintView { tests, text: printable_lines(hint.as_bytes()).trim_end().into() }
    };
    in_order.into_iter().map(view).collect()
}

/// A row in the table of tests, and the explanation above it if the test has one.
struct TestView {
    name: String,
    /// The name as it is written outside the table.
    label: String,
    verdict: Badge,
    groups: String,
    /// The test's share of the points, as a percentage.
    share: String,
    /// The CPU time and the memory, or `None` if the test did not run.
    usage: Option<[UsageBar; 2]>,
    message: String,
    failure: Option<FailureView>,
    is_own_failure: bool,
    class_link: Option<ClassLink>,
}

struct ClassLink {
    /// The id by which the page about the test links here.
    anchor: String,
    url: String,
}

fn test_views(result: &SubmissionResult) -> Vec<TestView> {
    let mut views = Vec::new();
    let mut explained = 0;
    for (index, (test, groups)) in result.tests.iter().zip(group_names_by_test(result)).enumerate()
    {
        let failure = test.failure.as_deref().filter(|_| explained < MAX_EXPLAINED_FAILURES);
        explained += usize::from(failure.is_some());
        let share = result.scoring.test_shares.get(index);
        views.push(TestView {
            name: printable(&test.name),
            label: test_label(&test.name),
            verdict: test.verdict.into(),
            groups,
            share: share.map(|share| format!("{}%", rounded(100.0 * share, 1))).unwrap_or_default(),
            usage: usage_bars(test, &result.limits),
            message: printable(message_with_crash_kind(test)),
            failure: failure.map(FailureView::new),
            is_own_failure: test.verdict.is_failure() && test.verdict.is_final(),
            class_link: None,
        });
    }
    views
}

fn message_with_crash_kind(test: &TestResult) -> String {
    match &test.crash_kind {
        Some(kind) if test.message.is_empty() => format!("crashed: {kind}"),
        Some(kind) if !test.message.contains(kind) && !VAGUE_CRASH_KINDS.contains(&&**kind) => {
            format!("{} ({kind})", test.message)
        }
        _ => test.message.clone(),
    }
}

/// An amount of time or memory, with a bar that shows how much of the limit it is.
struct UsageBar {
    amount: String,
    percent: u32,
}

fn usage_bars(test: &TestResult, limits: &Limits) -> Option<[UsageBar; 2]> {
    let usage = test.usage?;
    let time = UsageBar {
        amount: show_duration(usage.cpu),
        percent: bar_percent(usage.cpu.as_secs_f64(), limits.time.as_secs_f64()),
    };
    let memory = UsageBar {
        amount: show_size(usage.memory),
        percent: bar_percent(usage.memory as f64, limits.memory as f64),
    };
    Some([time, memory])
}
