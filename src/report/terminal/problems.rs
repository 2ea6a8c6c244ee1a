//! The reports of `list` and `show`.

use std::path::Path;

use super::{BOLD, DIM, Page, RED, limits, paint, table};
use crate::check::head_excerpt;
use crate::model::units::{rounded, show_size};
use crate::model::{Context, Data, Result, count_of, printable, printable_lines};
use crate::problem::{FoundProblem, Problem};

const SAMPLE_LINES: usize = 30;

fn own_limits(problem: &Problem) -> String {
    match problem.time_limit_rule {
        Some(_) => format!("time to be derived, {}", show_size(problem.limits.memory)),
        None => limits(&problem.limits),
    }
}

pub fn listing(problems: &[(FoundProblem, Result<Problem>)]) -> String {
    let row = |(located, loaded): &(FoundProblem, Result<Problem>)| {
        let id = paint(BOLD, printable(&located.id));
        let Ok(problem) = loaded else { return vec![id, paint(RED, "invalid")] };
        let title = printable(problem.title.as_deref().unwrap_or_default());
        let origin = paint(DIM, if located.origin.is_none() { "bundled" } else { "" });
        vec![id, title, count_of(problem.tests.len(), "test"), own_limits(problem), origin]
    };
    let mut page = Page::default();
    page.lines("", table::align("<<>", &problems.iter().map(row).collect::<Vec<_>>()));
    page.0
}

pub fn problem(problem: &Problem) -> Result<String> {
    let mut page = Page::default();
    let title = problem.title.iter().map(|title| format!(": {title}")).collect::<String>();
    page.line(paint(BOLD, printable(format!("{}{title}", problem.id))));
    let tests = count_of(problem.tests.len(), "test");
    let judged = problem.interactor.as_ref().map_or_else(
        || format!("checker: {}", problem.checker.describe(&problem.test_settings)),
        |_| "interactive".into(),
    );
    page.line(format!("{}; {tests}; {judged}", own_limits(problem)));
    let groups: Vec<String> = problem
        .groups
        .iter()
        .map(|group| {
            let points = group.points.map_or("unbounded".into(), |points| rounded(points, 2));
            format!("{} ({points})", printable(&group.name))
        })
        .collect();
    page.lines("groups: ", (!groups.is_empty()).then(|| groups.join(", ")));
    if let Some(statement) = &problem.statement {
        page.line("");
        page.lines(
            "",
            printable_lines(&statement.head(u64::MAX).or_invalid(|| "cannot read the statement")?)
                .lines(),
        );
    }
    for test in problem.tests.iter().filter(|test| test.sample && test.input.is_some()) {
        page.line("");
        page.line(paint(BOLD, format!("Sample {}", printable(&test.name))));
        test.input.as_ref().map(|input| sample(&mut page, "input", input)).transpose()?;
        test.answer.data().map(|answer| sample(&mut page, "output", answer)).transpose()?;
    }
    Ok(page.0)
}

fn sample(page: &mut Page, label: &str, data: &Data) -> Result<()> {
    let excerpt = head_excerpt(data, SAMPLE_LINES).or_invalid(|| "cannot read a sample")?;
    page.line(paint(DIM, format!("  {label}")));
    page.lines("    ", excerpt.lines.into_iter().chain((!excerpt.complete).then(|| "…".into())));
    Ok(())
}

pub fn initialised(folder: &Path, files: &[&str]) -> String {
    let folder = printable(folder.as_os_str().as_encoded_bytes());
    format!("wrote {} in {folder}\nnext: ojudge verify {folder}\n", files.join(", "))
}
