//! The reports of `verify`: one for each problem, and a summary of them all.

use super::failure::explain_test;
use super::style::{BOLD, DIM, GREEN, RED, YELLOW, paint, show_verdict};
use super::text::{ReportText, with_hanging_indent};
use super::{matrix, table};
use crate::model::units::show_duration;
use crate::model::{Verdict, count_of, printable};
use crate::report::PerProblem;
use crate::report::scores::show_points;
use crate::workflow::verify::{SolutionOutcome, Verified, VerifiedSolution};

/// How many errors, and how many warnings, are shown for one problem.
const MAX_FINDINGS: usize = 10;
/// How many lines of a solution's unexpected compile error are shown.
const MAX_COMPILER_LINES: usize = 10;

/// Returns the report for the problem `id`.
pub fn verified(id: &str, verified: &Verified) -> String {
    let mut report = ReportText::default();
    let id = paint(BOLD, printable(id));
    let tests = count_of(verified.tests, "test");
    let settings = format!("({tests}, time limit {})", show_duration(verified.time_limit));
    report.line(format!("{id}: {} {}", show_status(verified.is_ok()), paint(DIM, settings)));
    if let Some(origin) = &verified.time_limit_origin {
        report.line(format!("  {}", paint(DIM, printable(origin))));
    }
    add_findings(&mut report, &paint(RED, "error:"), &verified.errors);
    add_findings(&mut report, &paint(YELLOW, "warning:"), &verified.warnings);

    report.lines("  ", solutions_table(&verified.solutions));
    let mut results = verified.solutions.iter().filter_map(VerifiedSolution::result);
    report.lines("  ", results.find_map(matrix::legend));
    for VerifiedSolution { solution, outcome, .. } in &verified.solutions {
        if let SolutionOutcome::Skipped(reason) = outcome {
            let file = printable(&solution.file);
            report.line(format!("  {} {file}: {}", paint(YELLOW, "skipped"), printable(reason)));
        }
    }
    for solution in verified.solutions.iter().filter(|solution| solution.breaks_label()) {
        if let Some(explanation) = explain_result(solution) {
            report.line(format!("  {}:", printable(&solution.solution.file)));
            report.lines("    ", explanation.lines());
        }
    }
    if verified.is_incremental {
        report.line(format!("  {}", paint(DIM, verified.runs)));
    }
    report.into_string()
}

/// Returns the last line of `verify`, which counts the problems that passed.
pub fn verified_summary(problems: &[PerProblem<Verified>], sandbox: &str) -> String {
    let mut passed = 0;
    let mut skipped_solutions = 0;
    for problem in problems {
        let Ok(verified) = &problem.outcome else { continue };
        if verified.is_ok() {
            passed += 1;
        }
        skipped_solutions +=
            verified.solutions.iter().filter(|solution| solution.result().is_none()).count();
    }
    let skipped = match skipped_solutions {
        0 => String::new(),
        count => format!(", with {} skipped", count_of(count, "solution")),
    };
    let sandbox = paint(DIM, format!("(sandbox: {sandbox})"));
    format!("{passed} of {} verified{skipped} {sandbox}\n", count_of(problems.len(), "problem"))
}

fn show_status(is_ok: bool) -> String {
    if is_ok { paint(GREEN, "ok") } else { paint(RED.bold(), "FAILED") }
}

fn add_findings(report: &mut ReportText, label: &str, findings: &[String]) {
    let lines = findings.iter().map(|finding| format!("{label} {}", with_hanging_indent(finding)));
    report.first_lines("  ", lines.collect(), MAX_FINDINGS);
}

/// Returns a table with a row for each solution that was judged. It is empty if none was.
fn solutions_table(solutions: &[VerifiedSolution]) -> Vec<String> {
    let mut rows = Vec::new();
    for VerifiedSolution { solution, outcome, .. } in solutions {
        let SolutionOutcome::Judged { result, mismatch } = outcome else { continue };
        if rows.is_empty() {
            let mut headings = ["", "", "", "score", "time"].map(|text| paint(DIM, text)).to_vec();
            headings.extend(matrix::headings(result));
            rows.push(headings);
        }
        let mut row = vec![
            show_status(mismatch.is_none()),
            printable(&solution.file),
            show_verdict(result.verdict),
            show_points(result.score),
            result.peak_usage().map(|(cpu, _)| show_duration(cpu)).unwrap_or_default(),
        ];
        row.extend(matrix::cells(result));
        row.push(printable(mismatch.as_deref().unwrap_or_default()));
        rows.push(row);
    }
    table::align("<<<>>", &rows)
}

/// Returns the text that explains why a label does not hold, or `None` if no failure is the cause.
fn explain_result(solution: &VerifiedSolution) -> Option<String> {
    let result = solution.result()?;
    let mut explanation = ReportText::default();
    if let Some(fault) = &result.grader_fault {
        explanation.line(printable(fault));
    } else if let Some(test) = solution.test_to_explain() {
        explain_test(&mut explanation, test);
    } else if result.verdict == Verdict::CompileError {
        explanation.lines("", result.compilation.log.lines().take(MAX_COMPILER_LINES));
    } else {
        return None;
    }
    Some(explanation.into_string())
}
