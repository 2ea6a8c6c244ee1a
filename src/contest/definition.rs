//! A contest as its file describes it. The database stores it as JSON, so a field is never renamed,
//! and a new one needs a default.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Times are milliseconds since 1970.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contest {
    pub title: String,
    /// A contest with no start is open from the moment that it is served.
    pub start: Option<i64>,
    pub end: Option<i64>,
    /// When the scoreboard freezes.
    pub freeze: Option<i64>,
    pub scoring: Scoring,
    /// What a rejected submission adds to the time of a solved problem under ICPC rules.
    pub penalty_minutes: i64,
    pub scoreboard: Audience,
    pub registration: Registration,
    /// Whether the file has a list of participants. The names are in a table of their own.
    pub lists_participants: bool,
    /// The ids of the only languages that are allowed. `None` allows all.
    pub languages: Option<Vec<String>>,
    pub problems: Vec<ContestProblem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContestProblem {
    /// The problem's id within the contest.
    pub name: String,
    /// What the scoreboard calls it, such as `A`.
    pub label: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// The number of solved problems, and then the time.
    Icpc,
    /// For each group of tests, its best score in any submission.
    Ioi,
    /// For each problem, the score of the best submission.
    Best,
}

/// Who may see the scoreboard.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Audience {
    Public,
    Users,
    Judges,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Registration {
    Closed,
    /// Anyone may sign up and join.
    Open,
}

/// Returns the id that a contest's problem has in the database, and wherever no contest is named.
pub fn problem_id(contest: &str, name: &str) -> String {
    format!("{contest}/{name}")
}

/// Undoes `problem_id`, and returns the contest and the name. A practice problem has no contest.
pub fn split_problem_id(id: &str) -> (Option<&str>, &str) {
    id.split_once('/').map_or((None, id), |(contest, name)| (Some(contest), name))
}
