//! The lists of problems with the visitor's own progress: that of a contest, and that for practice.

use std::collections::HashMap;
use std::time::Duration;

use askama::Template;

use crate::contest::scoring::Cell;
use crate::contest::{Scoring, problem_id, split_problem_id};
use crate::model::units::{KIB, show_duration, show_size};
use crate::model::{Result, count_of};
use crate::queue::problems::Summary;
use crate::queue::{Database, query};
use crate::report::scores::show_score;
use crate::server::accounts::User;
use crate::server::contests::{ContestAccess, list_in_contest, list_visible_problems};
use crate::server::standings::own_progress;
use crate::server::state::AppState;
use crate::server::web::solving::ProblemName;

const PRACTICE_PAGE_LENGTH: usize = 100;

#[derive(Default, Template)]
#[template(path = "problem_list.html")]
pub struct ProblemList {
    pub entries: Vec<Entry>,
    /// The id after which the next page begins, if there is one.
    pub next: Option<String>,
}

impl askama::filters::HtmlSafe for ProblemList {}

pub struct Entry {
    name: ProblemName,
    limits: String,
    progress: Option<Progress>,
    /// How many contestants have solved it, as far as the visitor's scoreboard shows.
    solved_by: Option<u32>,
}

struct Progress {
    /// The class in `style.css` that gives it its colours.
    css_class: &'static str,
    text: String,
}

impl ProblemList {
    /// It is empty unless the visitor may see the contest's problems.
    pub async fn of_contest(state: &AppState, access: &ContestAccess, user: &User) -> Result<Self> {
        if !access.may_see_problems() {
            return Ok(Self::default());
        }
        let (database, contest) = (&state.database, &access.contest);
        let loaded = list_in_contest(database, &contest.id).await?;
        let (mut cells, mut standings) = (Vec::new(), None);
        if access.is_participant {
            cells = own_progress(database, access, user.id).await?;
        }
        if access.may_see_scoreboard() {
            standings = Some(state.standings.get_recent(database, contest, user.viewer()).await?);
        }
        let mut entries = Vec::new();
        for (index, problem) in contest.definition.problems.iter().enumerate() {
            let Some((.., summary)) = loaded.iter().find(|it| it.0 == problem.name) else {
                continue;
            };
            let id = problem_id(&contest.id, &problem.name);
            let progress = |cell| Progress::in_contest(cell, contest.definition.scoring, summary);
            entries.push(Entry {
                name: ProblemName::new(&id, summary.title.as_deref(), Some(contest)),
                limits: limits_of(summary),
                progress: cells.get(index).and_then(progress),
                solved_by: standings.as_ref().and_then(|it| Some(it.columns.get(index)?.solved)),
            });
        }
        Ok(Self { entries, next: None })
    }

    /// Returns a page of the problems that belong to no contest, from the first id after `after`.
    pub async fn for_practice(database: &Database, user: &User, after: &str) -> Result<Self> {
        let mut problems = list_visible_problems(database, user).await?;
        problems.retain(|(id, ..)| split_problem_id(id).0.is_none());
        // The database may order the ids in another way than the comparison here.
        problems.sort_by(|a, b| a.0.cmp(&b.0));
        problems.retain(|(id, ..)| id.as_str() > after);
        let has_more = problems.len() > PRACTICE_PAGE_LENGTH;
        problems.truncate(PRACTICE_PAGE_LENGTH);
        let attempts = read_attempts(database, user).await?;
        let entries = problems.iter().map(|(id, _, summary)| Entry {
            name: ProblemName::new(id, summary.title.as_deref(), None),
            limits: limits_of(summary),
            progress: attempts.get(id).and_then(|it| Progress::in_practice(it, summary)),
            solved_by: None,
        });
        let next = problems.last().filter(|_| has_more).map(|(id, ..)| id.clone());
        Ok(Self { entries: entries.collect(), next })
    }
}

fn limits_of(summary: &Summary) -> String {
    let time = show_duration(Duration::from_millis(summary.time_limit_ms));
    let kind = if summary.interactive { " · interactive" } else { "" };
    format!("{time} · {}{kind}", show_size(summary.memory_limit_kib * KIB))
}

/// What one user has submitted for one practice problem, apart from runs of the samples.
#[derive(sqlx::FromRow)]
struct Attempts {
    problem: String,
    accepted: i64,
    rejected: i64,
    pending: i64,
    best_score: Option<f64>,
}

async fn read_attempts(database: &Database, user: &User) -> Result<HashMap<String, Attempts>> {
    let select = query(
        "SELECT s.problem, max(j.score) AS best_score,
            count(*) FILTER (WHERE j.verdict = 'AC') AS accepted,
            count(*) FILTER (WHERE j.verdict NOT IN ('AC', 'JE')) AS rejected,
            count(*) FILTER (WHERE j.verdict IS NULL OR j.verdict = 'JE') AS pending
        FROM submissions s JOIN judgings j ON j.id = s.judging
        WHERE s.user_id = $1 AND s.contest IS NULL AND NOT s.samples_only GROUP BY s.problem",
    );
    let all: Vec<Attempts> = select.bind(user.id).fetch_all(database).await?;
    Ok(all.into_iter().map(|attempts| (attempts.problem.clone(), attempts)).collect())
}

impl Progress {
    fn in_contest(cell: &Cell, scoring: Scoring, summary: &Summary) -> Option<Self> {
        let score = (scoring != Scoring::Icpc).then_some(cell.score);
        Self::new(cell.is_solved(), cell.tries.into(), cell.pending.into(), score, summary)
    }

    fn in_practice(attempts: &Attempts, summary: &Summary) -> Option<Self> {
        let Attempts { accepted, rejected, pending, best_score, .. } = *attempts;
        // With no maximum, an accepted solution can still be improved.
        let score = best_score.filter(|_| accepted == 0 || summary.max_score.is_none());
        Self::new(accepted > 0, rejected, pending, score, summary)
    }

    fn new(
        is_solved: bool,
        tries: i64,
        pending: i64,
        score: Option<f64>,
        summary: &Summary,
    ) -> Option<Self> {
        let score = score.filter(|&score| score != 0.0).map(|it| show_score(it, summary.max_score));
        let (css_class, text) = match score {
            Some(score) if is_solved => ("good", format!("Solved, {score}")),
            None if is_solved => ("good", "Solved".into()),
            _ if pending > 0 => ("none", "Pending".into()),
            Some(score) => ("over", score),
            None if tries > 0 => ("bad", count_of(tries as usize, "attempt")),
            None => return None,
        };
        Some(Self { css_class, text })
    }
}
