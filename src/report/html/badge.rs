//! The small coloured label by which the pages show a verdict.

use askama::Template;

use crate::model::Verdict;
use crate::workflow::grade::gradebook::Cell;

/// Shows a verdict, or that no file was handed in. It has a text, so it does not rely on colour.
#[derive(Clone, Copy, Template)]
#[template(
    ext = "html",
    source = r#"<span class="badge {{ css_class }}" title="{{ meaning }}">{{ code }}</span>"#
)]
pub struct Badge {
    pub code: &'static str,
    meaning: &'static str,
    /// The class in `style.css` that gives the badge its colours.
    pub css_class: &'static str,
}

impl Badge {
    const MISSING: Self =
        Self { code: "missing", meaning: "no file was handed in", css_class: "none" };

    /// Returns the badge for a cell of the gradebook.
    pub fn for_cell(cell: &Cell) -> Self {
        cell.verdict().map_or(Self::MISSING, Self::from)
    }
}

// The badge's own template has escaped its fields, so a page must not escape it again.
impl askama::filters::HtmlSafe for Badge {}

impl From<Verdict> for Badge {
    fn from(verdict: Verdict) -> Self {
        let css_class = match verdict {
            Verdict::Accepted => "good",
            Verdict::Skipped => "none",
            Verdict::Partial | Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => {
                "over"
            }
            Verdict::JudgeError => "ours",
            Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::CompileError => "bad",
        };
        Self { code: verdict.code(), meaning: verdict.meaning(), css_class }
    }
}
