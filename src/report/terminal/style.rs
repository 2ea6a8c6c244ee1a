//! The colours of the terminal reports, and the way in which they all show verdicts and limits.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::model::units::{show_duration, show_size};
use crate::model::{Limits, Verdict};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

/// Returns `text` between the escape sequences that start and end `style`.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GREEN,
        Verdict::Skipped => DIM,
        Verdict::Partial | Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => {
            YELLOW
        }
        Verdict::JudgeError => AnsiColor::Magenta.on_default(),
        Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::CompileError => RED,
    }
}

/// Returns the verdict's code, in bold and in the verdict's colour.
pub fn show_verdict(verdict: Verdict) -> String {
    paint(verdict_style(verdict).bold(), verdict)
}

/// Returns the time limit and the memory limit, as in `2 s, 256 MiB`.
pub fn show_limits(limits: &Limits) -> String {
    format!("{}, {}", show_duration(limits.time), show_size(limits.memory))
}
