//! The reports of `generate` and `verify`, one problem at a time.

use super::{BOLD, DIM, GREEN, Page, RED, YELLOW, failure, matrix, paint, points, table, verdict};
use crate::model::units::show_duration;
use crate::model::{Verdict, count_of, printable, printable_lines};
use crate::report::PerProblem;
use crate::workflow::generate::{Change, Generated};
use crate::workflow::verify::{SolutionOutcome, Verified, VerifiedSolution};

const MOST_FINDINGS: usize = 10;

pub fn generated(id: &str, generated: &Generated, only_check: bool) -> String {
    let words = if only_check {
        ["up to date", "missing", "out of date"]
    } else {
        ["kept", "added", "replaced"]
    };
    let counts = [
        (generated.count(|change| matches!(change, Change::Kept)), words[0]),
        (generated.count(|change| matches!(change, Change::Added)), words[1]),
        (generated.count(|change| matches!(change, Change::Replaced(_))), words[2]),
        (generated.unused, if only_check { "unused" } else { "dropped" }),
    ];
    let counts: Vec<String> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, word)| format!("{count} {word}"))
        .collect();
    let stored =
        (!counts.is_empty()).then(|| format!("{} in {}", counts.join(", "), generated.file));
    let failed = Some(generated.count(|change| matches!(change, Change::Failed(_))))
        .filter(|&count| count > 0);
    let failed = failed.map(|count| format!("nothing for {}", count_of(count, "test")));
    let summary = stored.into_iter().chain(failed).reduce(|a, b| format!("{a}; {b}"));
    let summary = summary.unwrap_or_else(|| "nothing to generate".into());
    let mut page = Page::default();
    page.line(format!("{}: {summary}", paint(BOLD, printable(id))));
    let listed = |(name, change): &(String, Change)| {
        let name = printable(name);
        match change {
            Change::Added if only_check => Some(format!("{} {name}", paint(YELLOW, words[1]))),
            Change::Kept | Change::Added => None,
            Change::Replaced(cause) => Some(format!("{} {name}: {cause}", paint(YELLOW, words[2]))),
            Change::Failed(cause) => Some(format!("{} {name}: {cause}", paint(RED, "failed"))),
        }
    };
    let most = if only_check { MOST_FINDINGS } else { generated.changes.len() };
    page.some_lines("  ", generated.changes.iter().filter_map(listed).collect(), most);
    page.0
}

fn status(ok: bool) -> String {
    if ok { paint(GREEN, "ok") } else { paint(RED.bold(), "FAILED") }
}

fn solution_rows(solutions: &[VerifiedSolution]) -> Vec<String> {
    let judged = solutions.iter().filter_map(|labelled| match &labelled.outcome {
        SolutionOutcome::Judged { result, mismatch } => {
            Some((&labelled.solution, result, mismatch))
        }
        SolutionOutcome::Skipped(_) => None,
    });
    let headings = judged.clone().take(1).map(|(_, result, _)| {
        [
            ["", "", "", "score", "time"].map(|heading| paint(DIM, heading)).into(),
            matrix::headings(result),
        ]
        .concat()
    });
    let rows = judged.map(|(solution, result, mismatch)| {
        let figures = vec![
            status(mismatch.is_none()),
            printable(&solution.file),
            verdict(result.verdict),
            points(result.score),
            result.peak_usage().map(|(cpu, _)| show_duration(cpu)).unwrap_or_default(),
        ];
        let mismatch = printable(mismatch.as_deref().unwrap_or_default());
        [figures, matrix::cells(result), vec![mismatch]].concat()
    });
    let skipped = solutions.iter().filter_map(|labelled| match &labelled.outcome {
        SolutionOutcome::Skipped(reason) => Some(format!(
            "{} {}: {}",
            paint(YELLOW, "skipped"),
            printable(&labelled.solution.file),
            printable(reason)
        )),
        SolutionOutcome::Judged { .. } => None,
    });
    table::align("<<<>>", &headings.chain(rows).collect::<Vec<_>>())
        .into_iter()
        .chain(skipped)
        .collect()
}

pub fn verified(id: &str, verified: &Verified) -> String {
    let mut page = Page::default();
    let setting = format!(
        "({}, time limit {})",
        count_of(verified.tests, "test"),
        show_duration(verified.time_limit)
    );
    page.line(format!(
        "{}: {} {}",
        paint(BOLD, printable(id)),
        status(verified.is_ok()),
        paint(DIM, setting)
    ));
    page.lines("  ", verified.time_limit_origin.iter().map(|origin| paint(DIM, printable(origin))));
    for (findings, heading) in
        [(&verified.errors, paint(RED, "error:")), (&verified.warnings, paint(YELLOW, "warning:"))]
    {
        let show = |finding: &String| {
            format!(
                "{heading} {}",
                printable_lines(finding.as_bytes()).trim_end().replace('\n', "\n    ")
            )
        };
        page.some_lines("  ", findings.iter().map(show).collect(), MOST_FINDINGS);
    }
    page.lines("  ", solution_rows(&verified.solutions));
    for labelled in &verified.solutions {
        let SolutionOutcome::Judged { result, mismatch: Some(_) } = &labelled.outcome else {
            continue;
        };
        let mut detail = Page::default();
        match result.deciding_test() {
            _ if result.grader_fault.is_some() => {
                detail.lines("", result.grader_fault.as_deref().map(printable))
            }
            Some(test) => failure::explain(&mut detail, test),
            None if result.verdict == Verdict::CompileError => {
                detail.lines("", result.compilation.log.lines().take(MOST_FINDINGS))
            }
            None => continue,
        }
        page.line(format!("  {}:", printable(&labelled.solution.file)));
        page.lines("    ", detail.0.lines());
    }
    page.0
}

pub fn verified_summary(problems: &[PerProblem<Verified>], sandbox: &str) -> String {
    let passed = problems
        .iter()
        .filter(|problem| problem.outcome.as_ref().is_ok_and(Verified::is_ok))
        .count();
    let solutions = problems
        .iter()
        .flat_map(|problem| &problem.outcome)
        .flat_map(|verified| &verified.solutions);
    let skipped = match solutions
        .filter(|labelled| matches!(labelled.outcome, SolutionOutcome::Skipped(_)))
        .count()
    {
        0 => String::new(),
        count => format!(", with {} skipped", count_of(count, "solution")),
    };
    let sandbox = paint(DIM, format!("(sandbox: {sandbox})"));
    format!("{passed} of {} verified{skipped} {sandbox}\n", count_of(problems.len(), "problem"))
}
