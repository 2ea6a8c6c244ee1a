//! What `exec` prints on stderr when the program has ended.

use super::style::{BOLD, DIM, paint, show_limits, show_verdict};
use super::text::ReportText;
use crate::model::units::{show_duration, show_size};
use crate::model::{Verdict, printable};
use crate::workflow::exec::Executed;

pub fn executed(executed: &Executed) -> String {
    let mut report = ReportText::default();
    let Some(run) = &executed.run else {
        let verdict = Verdict::CompileError;
        report.lines("", executed.compilation.log.lines());
        report.line(format!("{} {}", show_verdict(verdict), verdict.meaning()));
        return report.into_string();
    };
    if let Some(failure) = &run.failure {
        report.line(format!("{} {}", show_verdict(failure.verdict), failure.message));
        report.lines("  ", &failure.notes);
    } else if run.was_cut_short {
        report.line("the program was stopped, because nothing reads its output any more");
    }
    let build = if executed.compilation.is_debug { ", debug build" } else { "" };
    let language = executed.compilation.language.as_ref().map(|id| format!("{id}{build}; "));
    let settings = format!(
        "({}{}; sandbox: {})",
        language.unwrap_or_default(),
        show_limits(&executed.limits),
        executed.sandbox
    );
    report.line(format!(
        "{} used {} and {} {}",
        paint(BOLD, printable(&executed.submission)),
        show_duration(run.usage.cpu),
        show_size(run.usage.memory),
        paint(DIM, settings)
    ));
    report.into_string()
}
