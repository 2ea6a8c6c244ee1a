//! Builds the text of a terminal report, one line at a time.

use super::style::{DIM, paint};
use crate::model::printable_lines;

#[derive(Default)]
pub struct ReportText(String);

impl ReportText {
    /// Adds a line, without any whitespace at its end.
    pub fn line(&mut self, text: impl AsRef<str>) {
        self.0.push_str(text.as_ref().trim_end());
        self.0.push('\n');
    }

    /// Adds each of `lines`, with `indent` in front.
    pub fn lines(&mut self, indent: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        for line in lines {
            self.line(format!("{indent}{}", line.as_ref()));
        }
    }

    /// Adds the first `max_lines` of `lines`, and then a line that says how many more there are.
    /// If there is only one more, it is shown, because that takes no more room than counting it.
    pub fn first_lines(&mut self, indent: &str, lines: Vec<String>, max_lines: usize) {
        let shown = if lines.len() == max_lines + 1 { max_lines + 1 } else { max_lines };
        self.lines(indent, lines.iter().take(shown));
        if lines.len() > shown {
            self.line(paint(DIM, format!("{indent}… and {} more", lines.len() - shown)));
        }
    }

    pub fn into_string(self) -> String {
        self.0
    }
}

/// Makes a message printable, and indents its lines after the first, so that it reads as one item
/// of a list.
pub fn with_hanging_indent(message: &str) -> String {
    printable_lines(message.as_bytes()).trim_end().replace('\n', "\n    ")
}
