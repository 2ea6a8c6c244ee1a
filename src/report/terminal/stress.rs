//! The report of `stress`.

use std::path::Path;

use super::failure::explain_with_title;
use super::style::{DIM, GREEN, paint, show_verdict};
use super::text::ReportText;
use crate::check::head_excerpt;
use crate::model::units::show_size;
use crate::model::{Context, Result, Verdict, count_of, printable_path};
use crate::workflow::stress::{Finding, Stressed};

/// The failing input is the main result of `stress`, so more of it is shown than of a test's input.
const MAX_INPUT_LINES: usize = 12;

/// Returns the report of `stress`. `saved_input` is a file that holds the failing input.
pub fn stressed(stressed: &Stressed, saved_input: Option<&Path>, sandbox: &str) -> Result<String> {
    let mut report = ReportText::default();
    let settings = paint(DIM, format!("(seed {}; sandbox: {sandbox})", stressed.seed));
    if let Some(finding) = &stressed.finding {
        let shrunk = shrinking_note(finding);
        report.line(format!("a failure was found in run {}{shrunk} {settings}", stressed.runs));
        explain_finding(&mut report, finding)?;
    } else if let Some(log) = &stressed.compile_log {
        let verdict = Verdict::CompileError;
        report.lines("", log.lines());
        report.line(format!("{} {}", show_verdict(verdict), verdict.meaning()));
    } else {
        report.line(format!(
            "{} in {}, on inputs of up to {} {settings}",
            paint(GREEN.bold(), "no failure"),
            count_of(stressed.runs, "run"),
            show_size(stressed.largest)
        ));
    }
    if stressed.skipped > 0 {
        let inputs = count_of(stressed.skipped, "input");
        report.line(format!("passed over {inputs}; on one, {}", stressed.skip_reason));
    }
    if let Some(path) = saved_input {
        report.line(paint(DIM, format!("the input is saved in {}", printable_path(path))));
    }
    Ok(report.into_string())
}

/// Returns a clause that says how far the input was shrunk. It is empty if the input was not.
fn shrinking_note(finding: &Finding) -> String {
    let size = finding.smallest.input.size();
    if size < finding.first_size {
        format!(", and shrunk from {} to {}", show_size(finding.first_size), show_size(size))
    } else {
        String::new()
    }
}

pub(super) fn explain_finding(report: &mut ReportText, finding: &Finding) -> Result<()> {
    let mut result = finding.smallest.result.clone();
    if let Some(failure) = &mut result.failure {
        failure.input = head_excerpt(&finding.smallest.input, MAX_INPUT_LINES)
            .or_system_error(|| "cannot read the input")?;
    }
    explain_with_title(report, "on this input", &result);
    if let Some(caveat) = finding.caveat {
        report.line(caveat);
    }
    Ok(())
}
