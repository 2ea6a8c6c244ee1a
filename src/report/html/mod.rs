//! Pages that need no server and no network. The templates in `pages/` escape all markup, and
//! whatever a user or a program wrote goes through `printable` on its way to them.

mod class;
mod listing;
mod submission;
mod verify;

use askama::Template;

use crate::model::{Error, Result, Verdict};
pub use class::{DETAILS, FEEDBACK, contestant, index};
pub use submission::run;
pub use verify::verified;

fn render(page: impl Template) -> Result<String> {
    page.render().map_err(|error| Error::fault(format!("cannot make a page: {error}")))
}

/// A verdict, or the lack of a file, in a form that does not rely on colour.
#[derive(Clone, Copy, Template)]
#[template(
    ext = "html",
    source = r#"<span class="badge {{ tone }}" title="{{ meaning }}">{{ code }}</span>"#
)]
struct Badge {
    code: &'static str,
    meaning: &'static str,
    tone: &'static str,
}

impl Badge {
    const MISSING: Self = Self { code: "missing", meaning: "no file was handed in", tone: "none" };
}

impl askama::filters::HtmlSafe for Badge {}

impl From<Verdict> for Badge {
    fn from(verdict: Verdict) -> Self {
        let tone = match verdict {
            Verdict::Accepted => "good",
            Verdict::Skipped => "none",
            Verdict::Partial | Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => {
                "over"
            }
            Verdict::JudgeError => "ours",
            Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::CompileError => "bad",
        };
        Self { code: verdict.code(), meaning: verdict.meaning(), tone }
    }
}

/// For the length of a bar.
fn percent(part: f64, whole: f64) -> u32 {
    (100.0 * part / whole).clamp(0.0, 100.0).round() as u32
}
