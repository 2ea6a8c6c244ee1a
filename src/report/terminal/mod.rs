//! Reports for people, as text with ANSI styles. The command line strips the styles where they
//! are not wanted. Anything that a user or a program wrote goes through `printable` on its way in.

mod diagnostic;
mod doctor;
mod failure;
mod grading;
mod matrix;
mod problems;
mod stress;
mod submission;
mod table;
mod workflows;

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use super::{points, score};
use crate::model::units::{show_duration, show_size};
use crate::model::{Limits, Verdict};
pub use diagnostic::{error, note, warning};
pub use doctor::diagnosis;
pub use failure::{checked, explained};
pub use grading::{graded, preview};
pub use problems::{initialised, listing, problem};
pub use stress::stressed;
pub use submission::{Verbosity, submission};
pub use workflows::{generated, verified, verified_summary};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const GREEN: Style = AnsiColor::Green.on_default();
const RED: Style = AnsiColor::Red.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();

fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

fn verdict_style(verdict: Verdict) -> Style {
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

fn verdict(verdict: Verdict) -> String {
    paint(verdict_style(verdict).bold(), verdict)
}

fn limits(limits: &Limits) -> String {
    format!("{}, {}", show_duration(limits.time), show_size(limits.memory))
}

/// Text made of lines.
#[derive(Default)]
struct Page(String);

impl Page {
    fn line(&mut self, text: impl AsRef<str>) {
        self.0.push_str(text.as_ref().trim_end());
        self.0.push('\n');
    }

    fn lines(&mut self, indent: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        lines.into_iter().for_each(|line| self.line(format!("{indent}{}", line.as_ref())));
    }

    /// The first `most` of `lines`, and how many more there are.
    fn some_lines(&mut self, indent: &str, lines: Vec<String>, most: usize) {
        let shown = if lines.len() == most + 1 { most + 1 } else { most };
        self.lines(indent, lines.iter().take(shown));
        if lines.len() > shown {
            self.line(paint(DIM, format!("{indent}… and {} more", lines.len() - shown)));
        }
    }
}
