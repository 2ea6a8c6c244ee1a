//! The verdict of a judging in words, or how far that judging has got.

use askama::Template;

use crate::model::Verdict;
use crate::report::html::Badge;

#[derive(Clone, Copy, Template)]
#[template(
    ext = "html",
    source = r#"<span class="status">
        {%- if let Some(badge) = self.badge_in_list() %}{{ badge }}
        {%- else if self.is_pending() %}<span class="spinner"></span>{% endif %} <span>{{ self.words() }}</span></span>"#
)]
pub enum Status {
    Queued,
    Running,
    Cancelled,
    Done(Verdict),
    /// This is not called accepted, since that would read as solved.
    SamplesPassed,
}

impl askama::filters::HtmlSafe for Status {}

impl Status {
    /// Takes the columns `state` and `verdict` of a judging, and `samples_only` of its submission.
    pub fn new(state: &str, verdict: Option<&str>, samples_only: bool) -> Self {
        match (state, verdict.and_then(|code| code.parse().ok())) {
            ("done", Some(Verdict::Accepted)) if samples_only => Self::SamplesPassed,
            ("done", verdict) => Self::Done(verdict.unwrap_or(Verdict::JudgeError)),
            ("running", _) => Self::Running,
            ("cancelled", _) => Self::Cancelled,
            _ => Self::Queued,
        }
    }

    pub fn is_pending(self) -> bool {
        matches!(self, Self::Queued | Self::Running)
    }

    pub fn badge(self) -> Option<Badge> {
        match self {
            Self::Done(verdict) => Some(verdict.into()),
            Self::SamplesPassed => Some(Verdict::Accepted.into()),
            _ => None,
        }
    }

    /// In a list, a green badge is read as a solved problem.
    fn badge_in_list(self) -> Option<Badge> {
        self.badge().filter(|_| !matches!(self, Self::SamplesPassed))
    }

    pub fn words(self) -> String {
        let words = match self {
            Self::Queued => "in the queue",
            Self::Running => "being judged",
            Self::Cancelled => "cancelled",
            Self::Done(verdict) => verdict.meaning(),
            Self::SamplesPassed => "samples passed",
        };
        words[..1].to_uppercase() + &words[1..]
    }
}
