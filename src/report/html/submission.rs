//! The part of a page that shows one judged submission. The pages of `run`, `verify` and `grade`
//! all include it.

use askama::Template;

use super::badge::Badge;
use super::bar_percent;
use super::listing::SourceListing;
use crate::model::units::{show_duration, show_size};
use crate::model::{
    DiffRow, DiffSide, FailureDetails, GroupResult, Limits, SubmissionResult, TestResult, Verdict,
    printable,
};
use crate::report::scores::show_score;

/// How many failed tests are explained. Any others only have their row in the table of tests.
const MAX_EXPLAINED_FAILURES: usize = 20;

#[derive(Template)]
#[template(path = "submission.html")]
pub struct SubmissionView {
    summary: String,
    time_limit: String,
    memory_limit: String,
    compile_log: String,
    is_compiled: bool,
    groups: Vec<GroupView>,
    tests: Vec<TestView>,
    failures: Vec<FailureView>,
    files: Vec<SourceListing>,
}

// The view's own template has escaped its fields, so a page must not escape it again.
impl askama::filters::HtmlSafe for SubmissionView {}

impl SubmissionView {
    pub fn new(result: &SubmissionResult, files: Vec<SourceListing>) -> Self {
        let is_compiled = result.verdict != Verdict::CompileError;
        let mut facts = vec![printable(&result.submission)];
        if let Some(language) = &result.compilation.language {
            facts.push(language.clone());
        }
        if is_compiled {
            let passed =
                result.tests.iter().filter(|test| test.verdict == Verdict::Accepted).count();
            facts.push(format!("{passed} of {} tests passed", result.tests.len()));
        }
        let failures = result.tests.iter().filter_map(FailureView::new);
        Self {
            summary: facts.join(" · "),
            time_limit: show_duration(result.limits.time),
            memory_limit: show_size(result.limits.memory),
            compile_log: result.compilation.log.clone(),
            is_compiled,
            groups: result.groups.iter().map(GroupView::new).collect(),
            tests: result.tests.iter().map(|test| TestView::new(test, &result.limits)).collect(),
            failures: failures.take(MAX_EXPLAINED_FAILURES).collect(),
            files,
        }
    }
}

/// A row in the table of groups.
struct GroupView {
    name: String,
    verdict: Badge,
    score: String,
}

impl GroupView {
    fn new(group: &GroupResult) -> Self {
        Self {
            name: printable(&group.name),
            verdict: group.verdict.into(),
            score: show_score(group.score, group.max_score),
        }
    }
}

/// A row in the table of tests.
struct TestView {
    name: String,
    verdict: Badge,
    /// The CPU time and the memory, or `None` if the test did not run.
    usage: Option<[UsageBar; 2]>,
    message: String,
}

/// An amount of time or memory, with a bar that shows how much of the limit it is.
struct UsageBar {
    amount: String,
    percent: u32,
}

impl TestView {
    fn new(test: &TestResult, limits: &Limits) -> Self {
        let usage = test.usage.map(|usage| {
            let time = UsageBar {
                amount: show_duration(usage.cpu),
                percent: bar_percent(usage.cpu.as_secs_f64(), limits.time.as_secs_f64()),
            };
            let memory = UsageBar {
                amount: show_size(usage.memory),
                percent: bar_percent(usage.memory as f64, limits.memory as f64),
            };
            [time, memory]
        });
        Self {
            name: printable(&test.name),
            verdict: test.verdict.into(),
            usage,
            message: printable(&test.message),
        }
    }
}

/// The explanation of one failed test.
struct FailureView {
    name: String,
    verdict: Badge,
    message: String,
    texts: Vec<HeadedText>,
    diff: Vec<DiffRowView>,
}

impl FailureView {
    /// Returns `None` if the test has no details of a failure.
    fn new(test: &TestResult) -> Option<Self> {
        let failure = test.failure.as_ref()?;
        Some(Self {
            name: printable(&test.name),
            verdict: test.verdict.into(),
            message: printable(&test.message),
            texts: failure_texts(failure),
            diff: failure.diff.iter().map(DiffRowView::new).collect(),
        })
    }
}

struct HeadedText {
    heading: &'static str,
    text: String,
}

/// Returns the input, the notes, the transcript and stderr, without those that are empty.
fn failure_texts(failure: &FailureDetails) -> Vec<HeadedText> {
    // The excerpt of the input is its start, and that of stderr is its end.
    let mut input = failure.input.lines.clone();
    if !failure.input.complete {
        input.push("…".into());
    }
    let mut stderr = failure.stderr.lines.clone();
    if !failure.stderr.complete && !stderr.is_empty() {
        stderr.insert(0, "…".into());
    }
    let transcript = failure.transcript.clone().unwrap_or_default();
    let mut texts = Vec::new();
    for (heading, lines) in [
        ("Input", &input),
        ("Details", &failure.notes),
        ("The end of the conversation, from a replay", &transcript),
        ("Standard error", &stderr),
    ] {
        if !lines.is_empty() {
            texts.push(HeadedText { heading, text: lines.join("\n") });
        }
    }
    texts
}

struct DiffRowView {
    /// The label of the row, which is also its class in `style.css`.
    side: &'static str,
    line: u64,
    text: String,
}

impl DiffRowView {
    fn new(row: &DiffRow) -> Self {
        let side = match row.side {
            DiffSide::Both => "",
            DiffSide::Answer => "expected",
            DiffSide::Output => "got",
        };
        Self { side, line: row.line, text: row.text.clone() }
    }
}
