//! What the pages call a problem.

use crate::contest::split_problem_id;
use crate::model::printable_name;
use crate::server::contests::StoredContest;
use crate::server::web::links;

pub struct ProblemName {
    pub url: String,
    /// The letter that it has in its contest.
    pub label: Option<String>,
    /// It is the problem's name if there is no title.
    pub title: String,
}

impl ProblemName {
    /// `id` is as in the database, and `contest` is the one that it names, if that is still offered.
    pub fn new(id: &str, title: Option<&str>, contest: Option<&StoredContest>) -> Self {
        let (_, name) = split_problem_id(id);
        let mut problems = contest.into_iter().flat_map(|contest| &contest.definition.problems);
        Self {
            url: links::problem(id),
            label: problems.find(|problem| problem.name == name).map(|found| found.label.clone()),
            title: printable_name(title.unwrap_or(name)),
        }
    }
}
