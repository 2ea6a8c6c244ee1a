//! The page of `verify`.

use askama::Template;

use super::listing::listings_of;
use super::submission::Submission;
use super::{Badge, render};
use crate::model::units::{rounded, show_duration};
use crate::model::{
    Result, SubmissionResult, TestResult, Verdict, count_of, printable, printable_lines,
};
use crate::report::{PerProblem, points};
use crate::workflow::verify::{SolutionOutcome, Verified, VerifiedSolution};

#[derive(Template)]
#[template(path = "verify.html")]
struct Page {
    title: &'static str,
    summary: String,
    sandbox: String,
    problems: Vec<Section>,
}

#[derive(Default)]
struct Section {
    id: String,
    is_ok: bool,
    summary: String,
    /// The kind of each, and its text.
    findings: Vec<(&'static str, String)>,
    tests: Vec<String>,
    solutions: Vec<Solution>,
}

struct Solution {
    file: String,
    mismatch: Option<String>,
    verdict: Badge,
    score: String,
    slowest: String,
    marks: Vec<Mark>,
    submission: Submission,
}

struct Mark {
    sign: &'static str,
    tone: &'static str,
    tip: String,
    /// On an axis from 0 to 100 that has the time limit in the middle.
    position: Option<String>,
}

fn mark(result: &SubmissionResult, test: &TestResult) -> Mark {
    let time = test.usage.map(|usage| format!(", {}", show_duration(usage.cpu)));
    Mark {
        sign: match test.verdict {
            Verdict::Accepted => "·",
            Verdict::Skipped => "–",
            failure => &failure.code()[..1],
        },
        tone: Badge::from(test.verdict).tone,
        tip: format!("{}: {}{}", printable(&test.name), test.verdict, time.unwrap_or_default()),
        position: test.usage.map(|usage| {
            rounded((50.0 * usage.cpu.div_duration_f64(result.limits.time)).min(100.0), 1)
        }),
    }
}

fn section(id: &str, verified: &Verified) -> Section {
    let text = |text: &String| printable_lines(text.as_bytes());
    let errors = verified.errors.iter().map(|error| ("error", text(error)));
    let mut findings: Vec<_> =
        errors.chain(verified.warnings.iter().map(|warning| ("warning", text(warning)))).collect();
    let (mut solutions, mut tests) = (Vec::new(), Vec::new());
    for VerifiedSolution { solution, outcome } in &verified.solutions {
        let (result, mismatch) = match outcome {
            SolutionOutcome::Judged { result, mismatch } => (result, mismatch),
            SolutionOutcome::Skipped(reason) => {
                findings.push(("skipped", printable(format!("{}: {reason}", solution.file))));
                continue;
            }
        };
        tests = result.tests.iter().map(|test| printable(&test.name)).collect();
        solutions.push(Solution {
            file: printable(&solution.file),
            mismatch: mismatch.as_ref().map(printable),
            verdict: result.verdict.into(),
            score: points(result.score),
            slowest: result.peak_usage().map(|(cpu, _)| show_duration(cpu)).unwrap_or_default(),
            marks: result.tests.iter().map(|test| mark(result, test)).collect(),
            submission: Submission::new(result, listings_of(&solution.source)),
        });
    }
    let limit = verified
        .time_limit_origin
        .clone()
        .unwrap_or_else(|| format!("time limit {}", show_duration(verified.time_limit)));
    let summary = printable(format!("{} · {limit}", count_of(verified.tests, "test")));
    Section { id: printable(id), is_ok: verified.is_ok(), summary, findings, tests, solutions }
}

pub fn verified(problems: &[PerProblem<Verified>], sandbox: &str) -> Result<String> {
    let section = |PerProblem { id, outcome }: &PerProblem<Verified>| match outcome {
        Ok(verified) => section(id, verified),
        Err(error) => {
            let findings = vec![("error", printable_lines(error.to_string().as_bytes()))];
            Section { id: printable(id), findings, ..Section::default() }
        }
    };
    let problems: Vec<Section> = problems.iter().map(section).collect();
    let passed = problems.iter().filter(|problem| problem.is_ok).count();
    let summary = format!("{passed} of {} verified", count_of(problems.len(), "problem"));
    render(Page { title: "Verification", summary, sandbox: sandbox.into(), problems })
}
