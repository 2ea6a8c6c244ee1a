//! What is read from a contest's folder, whatever its format.

use crate::contest::definition::{Audience, Contest, Registration, Scoring};
use crate::model::{Diagnostic, Span, UserName};
use crate::problem::FoundProblem;

pub struct ContestFile {
    /// It has no `problems` and no `languages` yet, as those depend on what the server can offer.
    pub contest: Contest,
    pub problems: Vec<ListedProblem>,
    /// Each language as it was typed. With none, all are allowed.
    pub languages: Vec<(String, Span)>,
    pub participants: Vec<UserName>,
    pub warnings: Vec<Diagnostic>,
}

pub struct ListedProblem {
    /// Its `id` is its name within the contest.
    pub found: FoundProblem,
    pub label: String,
}

impl ContestFile {
    /// Returns a contest that has the default of every setting.
    pub(super) fn new(id: &str) -> Self {
        let contest = Contest {
            title: id.into(),
            start: None,
            end: None,
            freeze: None,
            scoring: Scoring::Icpc,
            penalty_minutes: 20,
            scoreboard: Audience::Public,
            registration: Registration::Closed,
            lists_participants: false,
            languages: None,
            problems: Vec::new(),
        };
        Self {
            contest,
            problems: Vec::new(),
            languages: Vec::new(),
            participants: Vec::new(),
            warnings: Vec::new(),
        }
    }
}
