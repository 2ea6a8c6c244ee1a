//! One judged submission, as a part of any page.

use askama::Template;

use super::listing::{Listing, listings_of};
use super::{Badge, percent, render};
use crate::model::units::{show_duration, show_size};
use crate::model::{
    DiffSide, Excerpt, FailureDetails, Result, Source, SubmissionResult, TestResult, Verdict,
    printable,
};
use crate::report::score;

/// Beyond these, a failed test has only its row.
const MOST_EXPLAINED: usize = 20;

#[derive(Template)]
#[template(path = "submission.html")]
pub(super) struct Submission {
    summary: String,
    time_limit: String,
    memory_limit: String,
    compile_log: String,
    is_compiled: bool,
    groups: Vec<(String, Badge, String)>,
    tests: Vec<Row>,
    failures: Vec<Failure>,
    files: Vec<Listing>,
}

impl askama::filters::HtmlSafe for Submission {}

struct Row {
    name: String,
    verdict: Badge,
    /// Each as text, and in percent of its limit.
    usage: Option<[(String, u32); 2]>,
    message: String,
}

struct Failure {
    name: String,
    verdict: Badge,
    message: String,
    /// Each with its heading.
    texts: Vec<(&'static str, String)>,
    /// The side, the line's number and its text.
    diff: Vec<(&'static str, u64, String)>,
}

impl Failure {
    fn new(test: &TestResult, failure: &FailureDetails) -> Self {
        let cut = |excerpt: &Excerpt| (!excerpt.complete).then(|| "…".to_owned());
        let input: Vec<String> =
            failure.input.lines.iter().cloned().chain(cut(&failure.input)).collect();
        let stderr = failure
            .stderr
            .lines
            .first()
            .and(cut(&failure.stderr))
            .into_iter()
            .chain(failure.stderr.lines.clone());
        let texts = [
            ("Input", input),
            ("Details", failure.notes.clone()),
            (
                "The end of the conversation, from a replay",
                failure.transcript.clone().unwrap_or_default(),
            ),
            ("Standard error", stderr.collect()),
        ];
        let side = |side| match side {
            DiffSide::Both => "",
            DiffSide::Answer => "expected",
            DiffSide::Output => "got",
        };
        Self {
            name: printable(&test.name),
            verdict: test.verdict.into(),
            message: printable(&test.message),
            texts: texts
                .into_iter()
                .filter(|(_, lines)| !lines.is_empty())
                .map(|(heading, lines)| (heading, lines.join("\n")))
                .collect(),
            diff: failure
                .diff
                .iter()
                .map(|row| (side(row.side), row.line, row.text.clone()))
                .collect(),
        }
    }
}

impl Submission {
    pub(super) fn new(result: &SubmissionResult, files: Vec<Listing>) -> Self {
        let limits = result.limits;
        let row = |test: &TestResult| Row {
            name: printable(&test.name),
            verdict: test.verdict.into(),
            usage: test.usage.map(|usage| {
                [
                    (
                        show_duration(usage.cpu),
                        percent(usage.cpu.as_secs_f64(), limits.time.as_secs_f64()),
                    ),
                    (show_size(usage.memory), percent(usage.memory as f64, limits.memory as f64)),
                ]
            }),
            message: printable(&test.message),
        };
        let failures =
            result.tests.iter().filter_map(|test| Some(Failure::new(test, test.failure.as_ref()?)));
        let passed = result.tests.iter().filter(|test| test.verdict == Verdict::Accepted).count();
        let is_compiled = result.verdict != Verdict::CompileError;
        let passed =
            is_compiled.then(|| format!("{passed} of {} tests passed", result.tests.len()));
        let facts =
            [Some(printable(&result.submission)), result.compilation.language.clone(), passed];
        Self {
            summary: facts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            time_limit: show_duration(limits.time),
            memory_limit: show_size(limits.memory),
            compile_log: result.compilation.log.clone(),
            is_compiled,
            groups: result
                .groups
                .iter()
                .map(|group| {
                    (
                        printable(&group.name),
                        group.verdict.into(),
                        score(group.score, group.max_score),
                    )
                })
                .collect(),
            tests: result.tests.iter().map(row).collect(),
            failures: failures.take(MOST_EXPLAINED).collect(),
            files,
        }
    }
}

#[derive(Template)]
#[template(path = "run.html")]
struct Run {
    title: String,
    verdict: Badge,
    score: String,
    fault: Option<String>,
    sandbox: String,
    submission: Submission,
}

pub fn run(result: &SubmissionResult, source: &Source) -> Result<String> {
    render(Run {
        title: printable(&result.problem),
        verdict: result.verdict.into(),
        score: result.score.map(|points| score(points, result.max_score)).unwrap_or_default(),
        fault: result.grader_fault.as_ref().map(printable),
        sandbox: result.sandbox.clone(),
        submission: Submission::new(result, listings_of(source)),
    })
}
