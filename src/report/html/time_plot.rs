//! The plot on the page of `verify` that shows each program's run times against its time limit.

use std::time::Duration;

use super::badge::Badge;
use crate::model::units::{rounded, show_duration};
use crate::model::{SubmissionResult, TestResult, Verdict, printable};
use crate::workflow::verify::ReferenceTimes;

/// One program's row. Its axis runs from 0 to twice the limit of the program's language.
pub struct PlotRow {
    pub name: String,
    /// The language, if it is known, and the time limit.
    pub limit: String,
    /// The CPU time of the slowest test.
    pub slowest: String,
    pub points: Vec<PlotPoint>,
}

pub struct PlotPoint {
    /// Where the point is, from 0 to 100.
    pub position: String,
    pub css_class: &'static str,
    pub tooltip: String,
    /// Whether the run was stopped, and would otherwise have taken longer.
    pub is_cut_off: bool,
}

impl PlotRow {
    pub fn for_reference(reference: &ReferenceTimes) -> Self {
        let point = |(test, cpu): &(String, Duration)| PlotPoint {
            position: position(*cpu, reference.time_limit),
            css_class: Badge::from(Verdict::Accepted).css_class,
            tooltip: format!("{}: {}", printable(test), show_duration(*cpu)),
            is_cut_off: false,
        };
        let slowest = reference.tests.iter().map(|(_, cpu)| *cpu).max();
        Self {
            name: "the reference".into(),
            limit: show_limit(reference.language.as_deref(), reference.time_limit),
            slowest: slowest.map(show_duration).unwrap_or_default(),
            points: reference.tests.iter().map(point).collect(),
        }
    }

    pub fn for_solution(name: &str, result: &SubmissionResult) -> Self {
        let point = |test: &TestResult| {
            Some(PlotPoint {
                position: position(test.usage?.cpu, result.limits.time),
                css_class: Badge::from(test.verdict).css_class,
                tooltip: describe_run(test),
                is_cut_off: was_cut_off(test),
            })
        };
        let slowest = match result.peak_usage() {
            Some((cpu, _)) if result.tests.iter().any(was_cut_off) => {
                format!("> {}", show_duration(cpu))
            }
            Some((cpu, _)) => show_duration(cpu),
            None => String::new(),
        };
        Self {
            name: printable(name),
            limit: show_limit(result.compilation.language.as_deref(), result.limits.time),
            slowest,
            points: result.tests.iter().filter_map(point).collect(),
        }
    }
}

/// Returns a test's name, its verdict and its time.
pub fn describe_run(test: &TestResult) -> String {
    let mut text = format!("{}: {}", printable(&test.name), test.verdict);
    if let Some(usage) = test.usage {
        let remark = if was_cut_off(test) { "cut off after " } else { "" };
        text += &format!(", {remark}{}", show_duration(usage.cpu));
    }
    text
}

/// Returns whether the program was stopped at a limit. It may also exceed one and end by itself.
fn was_cut_off(test: &TestResult) -> bool {
    let signal = test.usage.and_then(|usage| usage.signal);
    matches!(test.verdict, Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit)
        && matches!(signal, Some(libc::SIGKILL | libc::SIGXCPU | libc::SIGXFSZ))
}

fn position(cpu: Duration, limit: Duration) -> String {
    rounded((50.0 * cpu.div_duration_f64(limit)).min(100.0), 1)
}

fn show_limit(language: Option<&str>, limit: Duration) -> String {
    match language {
        Some(language) => format!("{}, limit {}", printable(language), show_duration(limit)),
        None => format!("limit {}", show_duration(limit)),
    }
}
