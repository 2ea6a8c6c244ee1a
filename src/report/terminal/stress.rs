//! The report of `stress`.

use std::path::Path;

use super::{DIM, GREEN, Page, failure, paint, verdict};
use crate::check::head_excerpt;
use crate::model::units::show_size;
use crate::model::{Context, Result, Verdict, count_of, printable};
use crate::workflow::stress::{Finding, Stressed};

/// The input is what the user came for, so more of it is shown than of a test's.
const INPUT_LINES: usize = 12;

/// `saved` is a file that holds the input.
pub fn stressed(stressed: &Stressed, saved: Option<&Path>, sandbox: &str) -> Result<String> {
    let mut page = Page::default();
    let setting = paint(DIM, format!("(seed {}; sandbox: {sandbox})", stressed.seed));
    match &stressed.finding {
        None if stressed.compile_log.is_some() => {
            page.lines("", stressed.compile_log.iter().flat_map(|log| log.lines()));
            page.line(format!(
                "{} {}",
                verdict(Verdict::CompileError),
                Verdict::CompileError.meaning()
            ));
        }
        None => page.line(format!(
            "{} in {}, on inputs of up to {} {setting}",
            paint(GREEN.bold(), "no failure"),
            count_of(stressed.runs, "run"),
            show_size(stressed.largest)
        )),
        Some(Finding { smallest, first_size, caveat }) => {
            let (size, mut result) = (smallest.input.size(), smallest.result.clone());
            let shrunk = if size < *first_size {
                format!(", and shrunk from {} to {}", show_size(*first_size), show_size(size))
            } else {
                String::new()
            };
            page.line(format!("a failure was found in run {}{shrunk} {setting}", stressed.runs));
            if let Some(failure) = &mut result.failure {
                failure.input = head_excerpt(&smallest.input, INPUT_LINES)
                    .or_system_error(|| "cannot read the input")?;
            }
            failure::explain_as(&mut page, "on this input", &result);
            page.lines("", caveat);
        }
    }
    if stressed.skipped > 0 {
        page.line(format!(
            "passed over {}; on one, {}",
            count_of(stressed.skipped, "input"),
            stressed.skip_reason
        ));
    }
    page.lines(
        "",
        saved.map(|path| {
            paint(
                DIM,
                format!("the input is saved in {}", printable(path.as_os_str().as_encoded_bytes())),
            )
        }),
    );
    Ok(page.0)
}
