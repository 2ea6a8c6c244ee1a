//! The report of `harden`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::stress::explain_finding;
use super::style::{BOLD, DIM, GREEN, RED, paint, show_verdict};
use super::text::ReportText;
use crate::model::units::show_size;
use crate::model::{Result, count_of, printable, printable_path, truncated};
use crate::mutation::Change;
use crate::workflow::harden::{Hardened, Hole};

/// The holes after this many are listed without their inputs.
const MAX_EXPLAINED_HOLES: usize = 8;
const MAX_CHANGED_LINES: usize = 8;
const MAX_LINE_WIDTH: usize = 160;

/// Returns the report of `harden`. `saved_inputs` has a file for each hole.
pub fn hardened(hardened: &Hardened, saved_inputs: &[PathBuf], sandbox: &str) -> Result<String> {
    let mut report = ReportText::default();
    for (index, (hole, saved_input)) in hardened.holes.iter().zip(saved_inputs).enumerate() {
        report.line(paint(BOLD, title(hole)));
        if let Some(change) = &hole.change {
            report.first_lines("  ", changed_lines(change), MAX_CHANGED_LINES);
        }
        if hole.is_disputed {
            report
                .line("it is labelled as accepted, so check whether it or the reference is wrong");
        }
        let path = printable_path(saved_input);
        let saved = match hole.closed_by {
            Some(_) => format!("a test that catches it is saved in {path}"),
            None => format!("the input is saved in {path}"),
        };
        if index < MAX_EXPLAINED_HOLES {
            explain_finding(&mut report, &hole.finding)?;
            if let Some(test) = &hole.like_test {
                report.line(paint(
                    DIM,
                    format!("it is valid under the flags of test {}", printable(test)),
                ));
            }
            report.line(paint(DIM, saved));
        } else {
            report.line(format!(
                "{}; {}",
                show_verdict(hole.finding.smallest.result.verdict),
                paint(DIM, saved)
            ));
        }
        report.line("");
    }
    summarise(&mut report, hardened);

    let settings = paint(DIM, format!("(seed {}; sandbox: {sandbox})", hardened.seed));
    let tests: BTreeSet<usize> = hardened.holes.iter().filter_map(|hole| hole.closed_by).collect();
    let mut outcome = match hardened.holes.len() {
        0 => match why_inconclusive(hardened) {
            Some(reason) => paint(BOLD, format!("no hole found, but {reason}")),
            None => paint(GREEN.bold(), "no hole found"),
        },
        count => paint(RED.bold(), format!("{} found", count_of(count, "hole"))),
    };
    if !tests.is_empty() {
        outcome += &format!(", and {} saved", count_of(tests.len(), "test"));
    }
    report.line(format!("{outcome} {settings}"));
    Ok(report.into_string())
}

/// If finding no hole says little or nothing about the tests, returns why.
fn why_inconclusive(hardened: &Hardened) -> Option<&'static str> {
    let Hardened { programs, mutants, inputs, .. } = hardened;
    let has_untried_survivor = mutants.fewest_inputs == Some(0) && !inputs.is_exhausted;
    if programs.not_reached + mutants.not_reached > 0 || has_untried_survivor {
        Some("the time ran out before every program and mutant was tried; raise --for")
    } else if programs.accepted == 0 {
        Some("no program passed the tests, so none was tried on new inputs")
    } else if mutants.made == 0 {
        Some("no mutant could be made")
    } else {
        None
    }
}

fn title(hole: &Hole) -> String {
    match &hole.change {
        Some(Change { file, description, hunks }) => {
            format!("{}:{} passes every test with {description}", printable(file), hunks[0].line)
        }
        None if hole.lacks_answer => {
            format!("{} is the reference, and fails on a valid input", printable(&hole.program))
        }
        None => format!("{} passes every test as it is", printable(&hole.program)),
    }
}

fn changed_lines(change: &Change) -> Vec<String> {
    let mut lines = Vec::new();
    for hunk in &change.hunks {
        for (style, sign, text) in [(RED, '-', &hunk.before), (GREEN, '+', &hunk.after)] {
            let show = |line: &str| truncated(&printable(line.trim()), MAX_LINE_WIDTH);
            lines.extend(text.lines().map(|line| paint(style, format!("{sign} {}", show(line)))));
        }
    }
    lines
}

fn summarise(report: &mut ReportText, hardened: &Hardened) {
    let Hardened { programs, mutants, inputs, .. } = hardened;
    let unless_none = |count: usize, what: &str| {
        if count == 0 { String::new() } else { format!(", {count} {what}") }
    };
    report.line(format!(
        "programs: {} passed the tests{}{}{}",
        programs.accepted,
        unless_none(programs.rejected, "failed them"),
        unless_none(programs.skipped, "skipped"),
        unless_none(programs.not_reached, "not reached in time"),
    ));

    let mut line = format!("mutants: {} made, {} killed", mutants.made, mutants.killed);
    if mutants.cut_short > 0 {
        line += &format!(" ({} by a run that was cut short)", mutants.cut_short);
    }
    let survived = hardened.surviving_mutants();
    line += &unless_none(mutants.made - mutants.killed - survived, "in holes");
    line += &format!(", {survived} survived without a failing input");
    report.line(line + &unless_none(mutants.not_reached, "more not reached in time"));

    let mut line = format!("new inputs: {}", inputs.usable);
    if inputs.usable > 0 {
        line += &format!(" of up to {}", show_size(inputs.largest));
    }
    if inputs.is_exhausted {
        line += ", and no others came up";
    }
    if let Some(fewest) = mutants.fewest_inputs.filter(|&fewest| fewest < inputs.usable) {
        line += &match fewest {
            0 => "; there was no time to try some survivors on any of them".to_owned(),
            _ => format!("; each survivor ran on at least {fewest} of them"),
        };
    }
    report.line(line);
    if inputs.skipped > 0 {
        let reason = truncated(&printable(&inputs.skip_reason), MAX_LINE_WIDTH);
        report.line(format!("passed over {}; on one, {reason}", count_of(inputs.skipped, "input")));
    }
}
