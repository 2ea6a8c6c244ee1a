//! The reports of `list`, `show` and `init`.

use std::path::Path;

use super::style::{BOLD, DIM, RED, paint, show_limits};
use super::table;
use super::text::ReportText;
use crate::check::head_excerpt;
use crate::model::units::{rounded, show_size};
use crate::model::{Context, Data, Result, count_of, printable, printable_lines, printable_path};
use crate::problem::{Call, FoundProblem, Group, Problem, TestSettings};

const MAX_SAMPLE_LINES: usize = 30;

/// Returns the report of `list`, which has a line for each problem.
pub fn listing(problems: &[(FoundProblem, Result<Problem>)]) -> String {
    let mut rows = Vec::new();
    for (found, loaded) in problems {
        let id = paint(BOLD, printable(&found.id));
        let Ok(problem) = loaded else {
            rows.push(vec![id, paint(RED, "invalid")]);
            continue;
        };
        let title = printable(problem.title.as_deref().unwrap_or_default());
        let tests = count_of(problem.tests.len(), "test");
        let origin = paint(DIM, if found.origin.is_none() { "bundled" } else { "" });
        rows.push(vec![id, title, tests, problem_limits(problem), origin]);
    }
    let mut report = ReportText::default();
    report.lines("", table::align("<<>", &rows));
    report.into_string()
}

/// Returns the report of `show`: a problem's settings, its statement and its samples.
pub fn problem(problem: &Problem) -> Result<String> {
    let mut report = ReportText::default();
    let heading = match &problem.title {
        Some(title) => format!("{}: {title}", problem.id),
        None => problem.id.clone(),
    };
    report.line(paint(BOLD, printable(heading)));

    let tests = count_of(problem.tests.len(), "test");
    let checking = if problem.interactor.is_some() {
        "interactive".into()
    } else {
        format!("checker: {}", problem.checker.describe(&problem.test_settings))
    };
    report.line(format!("{}; {tests}; {checking}", problem_limits(problem)));
    if !problem.aliases.is_empty() {
        report.line(format!("aliases: {}", printable(problem.aliases.join(", "))));
    }
    if !problem.groups.is_empty() {
        let groups: Vec<String> = problem.groups.iter().map(group_with_points).collect();
        report.line(format!("groups: {}", groups.join(", ")));
    }

    if let Some(statement) = &problem.statement {
        let statement = statement.head(u64::MAX).or_invalid(|| "cannot read the statement")?;
        report.line("");
        report.lines("", printable_lines(&statement).lines());
    }
    for test in problem.tests.iter().filter(|test| test.sample) {
        let Some(input) = &test.input else { continue };
        report.line("");
        report.line(paint(BOLD, format!("Sample {}", printable(&test.name))));
        let shown = &test.presentation;
        let is_public = |_: &&Data| !shown.hides_data;
        let mut input = Some(input);
        if !shown.hides_data {
            let has_other_input = add_sample_settings(&mut report, &test.test_settings)?;
            input = input.filter(|input| input.size() > 0 || !has_other_input);
        }
        for (label, data) in [
            ("input", shown.input.as_ref().or(input.filter(is_public))),
            ("output", shown.answer.as_ref().or(test.answer.data().filter(is_public))),
            ("interaction", shown.interaction.as_ref()),
        ] {
            if let Some(data) = data {
                add_sample_file(&mut report, label, data)?;
            }
        }
    }
    Ok(report.into_string())
}

/// Returns the report of `init`.
pub fn initialised(folder: &Path, files: &[&str]) -> String {
    let folder = printable_path(folder);
    format!("wrote {} in {folder}\nnext: ojudge verify {folder}\n", files.join(", "))
}

/// Returns a problem's limits. A derived time limit is not known until the solutions have run.
fn problem_limits(problem: &Problem) -> String {
    match problem.time_limit_rule {
        Some(_) => format!("time to be derived, {}", show_size(problem.limits.memory)),
        None => show_limits(&problem.limits),
    }
}

fn group_with_points(group: &Group) -> String {
    let points = group.points.map_or("unbounded".into(), |points| rounded(points, 2));
    format!("{} ({points})", printable(&group.name))
}

/// Adds what a sample gives a program besides its input, and returns whether there is anything.
fn add_sample_settings(report: &mut ReportText, settings: &TestSettings) -> Result<bool> {
    let mut parts: Vec<(String, Data)> = Vec::new();
    match &settings.call {
        None => {}
        Some(Call::Shared(statements)) => parts.push(("call".into(), statements.as_str().into())),
        Some(Call::ByLanguage(calls)) => {
            for (language, statements) in calls {
                parts.push((format!("call in {language}"), statements.as_str().into()));
            }
        }
    }
    if let Some(arguments) = settings.quoted_arguments() {
        parts.push(("arguments".into(), arguments.as_str().into()));
    }
    for (name, content) in &settings.files {
        parts.push((format!("file {name}"), content.clone()));
    }
    for (label, data) in &parts {
        add_sample_file(report, &printable(label), data)?;
    }
    Ok(!parts.is_empty())
}

fn add_sample_file(report: &mut ReportText, label: &str, data: &Data) -> Result<()> {
    let excerpt = head_excerpt(data, MAX_SAMPLE_LINES).or_invalid(|| "cannot read a sample")?;
    let mut lines = excerpt.lines;
    if !excerpt.complete {
        lines.push("…".into());
    }
    report.line(paint(DIM, format!("  {label}")));
    report.lines("    ", lines);
    Ok(())
}
