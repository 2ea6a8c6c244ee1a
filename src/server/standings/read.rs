//! Reads from the database what the standings depend on.

use std::collections::HashMap;

use tokio::task::spawn_blocking;

use crate::contest::scoring::{GroupScores, Judged, Rules, Submission};
use crate::contest::{ContestProblem, Scoring, problem_id, split_problem_id};
use crate::model::{Context, Error, Result};
use crate::queue::judgings::parse_outcome;
use crate::queue::problems::Summary;
use crate::queue::{Database, Outcome, query};
use crate::server::contests::StoredContest;

/// The rows of a statement are decoded on an async thread, so there must not be too many.
const NEW_ROWS_PER_STATEMENT: usize = 2000;
/// An outcome can have over a megabyte.
const OUTCOMES_PER_STATEMENT: usize = 32;

const SELECT: &str =
    "SELECT s.id, s.user_id, s.problem, s.submitted_at, s.judging, j.verdict, j.score
    FROM submissions s JOIN judgings j ON j.id = s.judging";

/// A submission with its current judging.
#[derive(sqlx::FromRow)]
pub struct SubmissionRow {
    pub id: i64,
    pub user_id: i64,
    problem: String,
    submitted_at: i64,
    judging: i64,
    /// It is set once the judging is done.
    pub verdict: Option<String>,
    score: Option<f64>,
}

#[derive(Clone, serde::Serialize)]
pub struct Problem {
    /// Its id within the contest.
    pub name: String,
    pub label: String,
    pub title: Option<String>,
    pub max_score: Option<f64>,
}

/// The groups of judgings by their ids. A finished judging never changes, so each is read once.
#[derive(Default)]
pub struct KnownGroups(HashMap<i64, Option<GroupScores>>);

impl SubmissionRow {
    /// Returns `None` if its problem is no longer in the contest.
    pub fn decode(&self, problems: &[Problem], groups: &KnownGroups) -> Result<Option<Submission>> {
        let (_, name) = split_problem_id(&self.problem);
        let Some(problem) = problems.iter().position(|problem| problem.name == name) else {
            return Ok(None);
        };
        let verdict = self.verdict.as_deref().map(str::parse).transpose().map_err(Error::system)?;
        let result = verdict.map(|verdict| Judged {
            verdict,
            score: self.score.unwrap_or(0.0),
            groups: groups.0.get(&self.judging).cloned().flatten(),
        });
        Ok(Some(Submission { id: self.id, problem, submitted_at: self.submitted_at, result }))
    }
}

/// Returns the submissions with ids above `last_id`, and those among `unfinished` that have been
/// judged. Within a contest, submissions are committed in the order of their ids.
pub async fn read_changes(
    database: &Database,
    contest: &str,
    mut last_id: i64,
    mut unfinished: &[i64],
) -> Result<Vec<SubmissionRow>> {
    let mut changes = Vec::new();
    loop {
        let mut sql = format!(
            "SELECT * FROM ({SELECT} WHERE s.contest = $1 AND s.id > $2 AND NOT s.samples_only
            ORDER BY s.id LIMIT {NEW_ROWS_PER_STATEMENT}) added"
        );
        if !unfinished.is_empty() {
            let ids = id_list(std::mem::take(&mut unfinished));
            sql += &format!(" UNION ALL {SELECT} WHERE s.id IN ({ids}) AND j.verdict IS NOT NULL");
        }
        let rows: Vec<SubmissionRow> =
            query(sql).bind(contest).bind(last_id).fetch_all(database).await?;
        let may_have_more = rows.len() >= NEW_ROWS_PER_STATEMENT;
        last_id = rows.iter().map(|row| row.id).fold(last_id, i64::max);
        changes.extend(rows);
        if !may_have_more {
            return Ok(changes);
        }
    }
}

pub async fn read_own_submissions(
    database: &Database,
    contest: &str,
    user_id: i64,
) -> Result<Vec<SubmissionRow>> {
    // `coalesce` keeps the database from going through the whole contest by its index.
    let condition = "s.user_id = $1 AND coalesce(s.contest, '') = $2 AND NOT s.samples_only";
    query(format!("{SELECT} WHERE {condition}"))
        .bind(user_id)
        .bind(contest)
        .fetch_all(database)
        .await
}

/// Returns the problems of a contest in their order, as their current versions describe them.
pub async fn read_problems(database: &Database, contest: &StoredContest) -> Result<Vec<Problem>> {
    let sql = "SELECT id, summary FROM problems JOIN problem_versions USING (version)
        WHERE contest = $1";
    let rows: Vec<(String, String)> = query(sql).bind(&contest.id).fetch_all(database).await?;
    let summaries: HashMap<String, String> = rows.into_iter().collect();
    let mut problems = Vec::new();
    for ContestProblem { name, label, .. } in contest.definition.problems.iter().cloned() {
        let json = summaries.get(&problem_id(&contest.id, &name));
        let summary = json.map(|json| serde_json::from_str::<Summary>(json)).transpose();
        let summary = summary.or_system_error(|| "cannot read a stored problem")?;
        let (title, max_score) = summary.map(|it| (it.title, it.max_score)).unwrap_or_default();
        problems.push(Problem { name, label, title, max_score });
    }
    Ok(problems)
}

/// Returns the rules under which nothing is frozen.
pub fn unfrozen_rules(contest: &StoredContest, problems: &[Problem]) -> Rules {
    Rules {
        scoring: contest.definition.scoring,
        penalty_minutes: contest.definition.penalty_minutes,
        timetable: contest.timetable,
        clock_start: contest.clock_start(),
        hidden_from: None,
        max_scores: problems.iter().map(|problem| problem.max_score).collect(),
    }
}

impl KnownGroups {
    /// Reads the groups of those `rows` that have earned something, if `scoring` uses groups.
    pub async fn read_missing(
        &mut self,
        database: &Database,
        scoring: Scoring,
        rows: &[SubmissionRow],
    ) -> Result<()> {
        if scoring != Scoring::Ioi {
            return Ok(());
        }
        let with_score = rows.iter().filter(|row| row.score.is_some_and(|score| score != 0.0));
        let mut missing: Vec<i64> = with_score.map(|row| row.judging).collect();
        missing.retain(|judging| !self.0.contains_key(judging));
        for ids in missing.chunks(OUTCOMES_PER_STATEMENT) {
            let sql = format!("SELECT id, outcome FROM judgings WHERE id IN ({})", id_list(ids));
            let outcomes: Vec<(i64, String)> = query(sql).fetch_all(database).await?;
            let parse = move || outcomes.into_iter().map(parse_groups).collect::<Result<Vec<_>>>();
            self.0.extend(spawn_blocking(parse).await.or_system_error(|| "scoring crashed")??);
        }
        Ok(())
    }
}

fn parse_groups((judging, outcome): (i64, String)) -> Result<(i64, Option<GroupScores>)> {
    match parse_outcome(&outcome)? {
        Outcome::Submission(result) => Ok((judging, GroupScores::of(&result))),
        _ => Ok((judging, None)),
    }
}

fn id_list(ids: &[i64]) -> String {
    ids.iter().map(i64::to_string).collect::<Vec<_>>().join(",")
}
