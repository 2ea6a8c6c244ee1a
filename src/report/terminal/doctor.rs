//! The report of `doctor`, which says what works on this machine.

use std::path::PathBuf;

use super::style::{BOLD, DIM, GREEN, RED, paint};
use super::table;
use super::text::ReportText;
use crate::model::{Error, Result, printable, printable_lines};
use crate::sandbox::{Protections, SandboxLevel};
use crate::workflow::doctor::Diagnosis;

pub fn diagnosis(diagnosis: &Diagnosis) -> String {
    let mut report = ReportText::default();

    let mut level_rows = Vec::new();
    for (level, outcome) in &diagnosis.levels {
        let description = outcome.as_ref().map(|protections| describe_level(*level, protections));
        level_rows.extend(outcome_rows(level.name(), description));
    }
    add_section(&mut report, "Sandbox levels", &level_rows);

    if let Some(level) = diagnosis.chosen {
        let mut language_rows = Vec::new();
        for (id, tool) in &diagnosis.languages {
            if diagnosis.absent.iter().all(|(absent, _)| absent != id) {
                language_rows.extend(path_rows(id, tool));
            }
        }
        let title = format!("Languages, at the level `{}`", level.name());
        add_section(&mut report, &title, &language_rows);
        if !diagnosis.absent.is_empty() {
            report.line(format!("  {}", paint(DIM, absent_line(&diagnosis.absent))));
        }
    } else {
        let title = "No sandbox works, so no language was tried. Add `--sandbox none` to try them without one.";
        add_section(&mut report, title, &[]);
    }

    add_section(&mut report, "Storage", &path_rows("cache", &diagnosis.cache));
    report.into_string()
}

/// Names each language, and the command that was looked for if that has another name.
fn absent_line(absent: &[(String, String)]) -> String {
    let describe = |(id, tool): &(String, String)| {
        if id == tool { id.clone() } else { format!("{id} ({tool})") }
    };
    printable(format!(
        "not installed: {}",
        absent.iter().map(describe).collect::<Vec<_>>().join(", ")
    ))
}

fn add_section(report: &mut ReportText, title: &str, rows: &[Vec<String>]) {
    report.line(paint(BOLD, title));
    report.lines("  ", table::align("", rows));
}

/// Returns a list of the protections that a working sandbox level has.
fn describe_level(level: SandboxLevel, protections: &Protections) -> String {
    if level == SandboxLevel::None {
        return "limits only, for code that you trust".into();
    }
    let mut parts: Vec<String> = Vec::new();
    if level == SandboxLevel::Namespaces {
        parts.push("namespaces".into());
    }
    if let Some(abi) = protections.landlock_abi {
        parts.push(format!("Landlock ABI {abi}"));
    }
    let tracing = if protections.traced {
        "seccomp, tracing"
    } else {
        "seccomp; no tracing, so excess threads and processes end the program, and refusals go unexplained"
    };
    parts.push(tracing.into());
    parts.join(", ")
}

/// Like `outcome_rows`, for something that is described by its path if it works.
fn path_rows(name: &str, outcome: &Result<PathBuf>) -> Vec<Vec<String>> {
    outcome_rows(name, outcome.as_ref().map(|path| path.display().to_string()))
}

/// Returns the table rows for one thing that was tried: a row for each line of its description, or
/// of its error and the advice. Only the first row has the name and the status.
fn outcome_rows(name: &str, outcome: Result<String, &Error>) -> Vec<Vec<String>> {
    let status = if outcome.is_ok() { paint(GREEN, "works") } else { paint(RED, "fails") };
    let (text, help) = match outcome {
        Ok(description) => (description, None),
        Err(error) => match error.diagnostic() {
            Some(diagnostic) => (diagnostic.message.clone(), diagnostic.help.as_ref()),
            None => (error.to_string(), None),
        },
    };
    let mut lines: Vec<String> = printable_lines(text.as_bytes()).lines().map(Into::into).collect();
    if let Some(help) = help {
        lines.push(paint(DIM, printable(help)));
    }
    let mut rows = Vec::new();
    for line in lines {
        if rows.is_empty() {
            rows.push(vec![printable(name), status.clone(), line]);
        } else {
            rows.push(vec![String::new(), String::new(), line]);
        }
    }
    rows
}
