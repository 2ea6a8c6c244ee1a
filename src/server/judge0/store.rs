//! Stores the submissions of the Judge0 API, and reads them together with their judgings.

use super::request::NewSubmission;
use super::settings::Settings;
use super::status::Status;
use crate::model::{Error, Result};
use crate::queue::judgings::{self, Class, State, parse_outcome};
use crate::queue::runs::RunTask;
use crate::queue::{Database, Outcome, Task, Transaction, now, query};

/// A submission that has just been added.
pub struct Added {
    pub token: String,
    pub judging: i64,
}

pub struct Submission {
    pub token: String,
    pub judging: i64,
    pub language_id: i64,
    pub language_name: String,
    pub settings: Settings,
    /// It has the files of the request, which may be large, so it is only read when it is asked for.
    pub task: Option<RunTask>,
    pub status: Status,
    pub outcome: Option<Outcome>,
    pub created_at: i64,
    pub finished_at: Option<i64>,
}

pub struct Found {
    /// It is `None` if the submission came without a user's token.
    pub user: Option<i64>,
    /// How many bytes of the database it takes to load the submission.
    pub size: u64,
    /// It is `None` if `size` is more than was allowed.
    pub submission: Option<Submission>,
}

#[derive(sqlx::FromRow)]
struct Row {
    size: i64,
    judging_id: i64,
    user_id: Option<i64>,
    language_id: i64,
    language_name: String,
    settings: String,
    task: Option<String>,
    state: String,
    outcome: Option<String>,
    created_at: i64,
    finished_at: Option<i64>,
}

/// Adds a submission and its judging. `owner` is whose backlog it counts towards.
pub async fn add(
    transaction: &mut Transaction,
    new: NewSubmission,
    user: Option<i64>,
    owner: &str,
) -> Result<Added> {
    let settings =
        serde_json::to_string(&new.settings).map_err(|error| Error::system(error.to_string()))?;
    let task = Task::Run(new.task);
    let judging = judgings::enqueue(transaction, &task, owner, Class::Practice).await?;
    let token = uuid::Uuid::new_v4().to_string();
    query(
        "INSERT INTO judge0_submissions
            (token, judging_id, user_id, language_id, language_name, settings, created_at)
        VALUES ($1, $2, $3, $4, $5, $6, $7)",
    )
    .bind(&token)
    .bind(judging)
    .bind(user)
    .bind(new.language_id)
    .bind(new.language_name)
    .bind(settings)
    .bind(now())
    .execute(transaction)
    .await?;
    Ok(Added { token, judging })
}

/// Finds the submission that has `token`, which may be any text from a request. It is only loaded
/// if that takes at most `max_size` bytes.
pub async fn find(
    database: &Database,
    token: &str,
    with_task: bool,
    max_size: u64,
) -> Result<Option<Found>> {
    if uuid::Uuid::try_parse(token).is_err() {
        return Ok(None);
    }
    let task = if with_task { "task" } else { "CAST(NULL AS TEXT)" };
    // Both databases know the size of a text without reading it.
    let size = format!("coalesce(octet_length(outcome), 0) + coalesce(octet_length({task}), 0)");
    let sql = format!(
        "SELECT judging_id, user_id, language_id, language_name, settings, state,
            submission.created_at, finished_at, CAST({size} AS BIGINT) AS size,
            CASE WHEN {size} <= $2 THEN {task} END AS task,
            CASE WHEN {size} <= $2 THEN outcome END AS outcome
        FROM judge0_submissions AS submission JOIN judgings ON judgings.id = judging_id
        WHERE token = $1"
    );
    let select = query(sql).bind(token).bind(i64::try_from(max_size).unwrap_or(i64::MAX));
    let Some(row): Option<Row> = select.fetch_optional(database).await? else {
        return Ok(None);
    };
    let (user, size) = (row.user_id, row.size as u64);
    if size > max_size {
        return Ok(Some(Found { user, size, submission: None }));
    }
    let damaged = |error| Error::system(format!("cannot read a stored submission: {error}"));
    let task = match row.task.as_deref().map(serde_json::from_str).transpose().map_err(damaged)? {
        Some(Task::Run(task)) => Some(task),
        _ => None,
    };
    let outcome = row.outcome.as_deref().map(parse_outcome).transpose()?;
    let submission = Submission {
        token: token.into(),
        judging: row.judging_id,
        language_id: row.language_id,
        language_name: row.language_name,
        settings: serde_json::from_str(&row.settings).map_err(damaged)?,
        task,
        status: Status::of(State::parse(&row.state)?, outcome.as_ref()),
        outcome,
        created_at: row.created_at,
        finished_at: row.finished_at,
    };
    Ok(Some(Found { user, size, submission: Some(submission) }))
}

/// Returns whether a judging has ended, without reading its outcome.
pub async fn is_finished(database: &Database, judging: i64) -> Result<bool> {
    let sql = "SELECT id FROM judgings WHERE id = $1 AND state IN ('queued', 'running')";
    let unfinished: Option<(i64,)> = query(sql).bind(judging).fetch_optional(database).await?;
    Ok(unfinished.is_none())
}

/// Returns the tokens of up to `count` submissions, newest first, after skipping `offset`.
pub async fn newest_tokens(database: &Database, offset: i64, count: i64) -> Result<Vec<String>> {
    let rows: Vec<(String,)> =
        query("SELECT token FROM judge0_submissions ORDER BY id DESC LIMIT $1 OFFSET $2")
            .bind(count)
            .bind(offset)
            .fetch_all(database)
            .await?;
    Ok(rows.into_iter().map(|(token,)| token).collect())
}
