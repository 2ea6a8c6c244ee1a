//! The part of a page that explains one failed test: its input, the difference, and stderr.

use askama::Template;

use crate::model::{DiffRow, DiffSide, FailureDetails};

#[derive(Template)]
#[template(path = "failure.html")]
pub struct FailureView {
    input: Option<HeadedText>,
    diff_heading: &'static str,
    diff: Vec<DiffRowView>,
    /// The notes, the transcript and stderr, without those that are empty.
    texts: Vec<HeadedText>,
}

// The view's own template has escaped its fields, so a page must not escape it again.
impl askama::filters::HtmlSafe for FailureView {}

impl FailureView {
    pub fn new(failure: &FailureDetails) -> Self {
        // The excerpt of the input is its start, and that of stderr is its end.
        let mut input = failure.input.lines.clone();
        if !failure.input.complete && !input.is_empty() {
            input.push("…".into());
        }
        let mut stderr = failure.stderr.lines.clone();
        if !failure.stderr.complete && !stderr.is_empty() {
            stderr.insert(0, "…".into());
        }
        let transcript = match &failure.transcript {
            Some(lines) if lines.is_empty() => &["Neither side wrote anything.".to_owned()],
            Some(lines) => &lines[..],
            None => &[],
        };
        let texts = [
            HeadedText::new("Details", &failure.notes, &None),
            HeadedText::new("The conversation, from a replay", transcript, &None),
            HeadedText::new("Standard error", &stderr, &failure.stderr.expanded),
        ];
        let has_answer = failure.diff.iter().any(|row| row.side != DiffSide::Output);
        Self {
            input: HeadedText::new("Input", &input, &failure.input.expanded),
            diff_heading: if has_answer { "Output, around the first difference" } else { "Output" },
            diff: failure.diff.iter().map(DiffRowView::new).collect(),
            texts: texts.into_iter().flatten().collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.input.is_none() && self.diff.is_empty() && self.texts.is_empty()
    }

    /// Splits off the input, for a page that shows it once above several failures.
    pub fn take_input(&mut self) -> Option<HeadedText> {
        self.input.take()
    }
}

#[derive(Template)]
#[template(path = "headed_text.html")]
pub struct HeadedText {
    heading: &'static str,
    text: String,
    /// More of the text, which the reader can open.
    expanded: Option<String>,
}

impl askama::filters::HtmlSafe for HeadedText {}

impl HeadedText {
    /// Returns `None` if there is no text.
    fn new(heading: &'static str, lines: &[String], expanded: &Option<String>) -> Option<Self> {
        let has_text = !lines.is_empty() || expanded.is_some();
        has_text.then(|| Self { heading, text: lines.join("\n"), expanded: expanded.clone() })
    }
}

struct DiffRowView {
    /// The label of the row, which is also its class in `style.css`.
    side: &'static str,
    line: u64,
    text: String,
}

impl DiffRowView {
    fn new(row: &DiffRow) -> Self {
        let side = match row.side {
            DiffSide::Both => "",
            DiffSide::Answer => "expected",
            DiffSide::Output => "got",
        };
        Self { side, line: row.line, text: row.text.clone() }
    }
}
