//! Creates rejudges, reads them, and moves them from one state to the next.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use crate::contest::split_problem_id;
use crate::model::{Digest, Error, Result};
use crate::queue::{Database, now, query};

/// The table calls both `running` and `ready` open, since only the judgings know which it is.
const SELECT: &str = "SELECT r.id, u.name AS created_by, r.created_at, r.submission, r.problem,
        r.contest, r.problem_version,
        CASE WHEN r.state <> 'open' THEN r.state
            WHEN EXISTS (
                SELECT 1 FROM submission_judgings h JOIN judgings j ON j.id = h.judging
                WHERE h.rejudge = r.id AND j.state <> 'done'
            ) THEN 'running'
            ELSE 'ready' END AS state
    FROM rejudges r JOIN users u ON u.id = r.created_by";

#[derive(sqlx::FromRow)]
pub struct Rejudge {
    pub id: i64,
    pub created_by: String,
    pub created_at: i64,
    pub submission: Option<i64>,
    /// It is the id in the database, and is not set for a rejudge of a whole contest.
    pub problem: Option<String>,
    pub contest: Option<String>,
    pub problem_version: Option<String>,
    #[sqlx(try_from = "String")]
    pub state: RejudgeState,
}

/// A rejudge is `queueing`, then `running`, and then `ready` to be applied.
#[derive(Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RejudgeState {
    Queueing,
    Running,
    Ready,
    Applying,
    Applied,
    Cancelling,
    Cancelled,
}

impl TryFrom<String> for RejudgeState {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        Ok(match text.as_str() {
            "queueing" => Self::Queueing,
            "running" => Self::Running,
            "ready" => Self::Ready,
            "applying" => Self::Applying,
            "applied" => Self::Applied,
            "cancelling" => Self::Cancelling,
            "cancelled" => Self::Cancelled,
            _ => return Err(Error::system(format!("a rejudge has the unknown state `{text}`"))),
        })
    }
}

/// The version of each problem, by its id.
pub type Versions = BTreeMap<String, Digest>;

/// What to rejudge, and on which versions.
pub enum Scope {
    /// One submission, or else all those to the problem.
    Problem {
        problem: String,
        version: Digest,
        submission: Option<i64>,
    },
    Contest {
        contest: String,
        versions: Versions,
    },
}

pub async fn create(database: &Database, user_id: i64, scope: Scope) -> Result<i64> {
    let (submission, problem, version, contest, contest_versions) = match &scope {
        Scope::Problem { problem, version, submission } => {
            let (contest, _) = split_problem_id(problem);
            (*submission, Some(problem), Some(*version), contest, None)
        }
        Scope::Contest { contest, versions } => {
            let json = serde_json::to_string(versions).expect("a map of texts can be written");
            (None, None, None, Some(contest.as_str()), Some(json))
        }
    };
    let mut transaction = database.begin().await?;
    let (id,) = query(
        "INSERT INTO rejudges (created_by, created_at, submission, problem, problem_version,
            contest, contest_versions, last_submission, state, reached)
        VALUES ($1, $2, $3, $4, $5, $6, $7, coalesce($3, (SELECT max(id) FROM submissions), 0),
            'queueing', coalesce($3 - 1, 0))
        RETURNING id",
    )
    .bind(user_id)
    .bind(now())
    .bind(submission)
    .bind(problem)
    .bind(version)
    .bind(contest)
    .bind(contest_versions)
    .fetch_one(&mut transaction)
    .await?;
    transaction.commit().await?;
    Ok(id)
}

pub async fn find(database: &Database, id: i64) -> Result<Option<Rejudge>> {
    query(format!("{SELECT} WHERE r.id = $1")).bind(id).fetch_optional(database).await
}

/// Returns at most `count` rejudges with ids below `before`, newest first.
pub async fn list(database: &Database, before: Option<i64>, count: i64) -> Result<Vec<Rejudge>> {
    let select = query(format!("{SELECT} WHERE r.id < $1 ORDER BY r.id DESC LIMIT $2"));
    select.bind(before.unwrap_or(i64::MAX)).bind(count).fetch_all(database).await
}

/// Returns how many rejudges in a contest have been neither applied nor cancelled.
pub async fn count_undecided(database: &Database, contest: &str) -> Result<i64> {
    let sql = "SELECT count(*) FROM rejudges WHERE contest = $1 AND state IN ('queueing', 'open')";
    let (count,) = query(sql).bind(contest).fetch_one(database).await?;
    Ok(count)
}

/// Records that a rejudge that is ready is to be applied, unless it has been cancelled meanwhile.
pub async fn begin_applying(database: &Database, id: i64) -> Result<()> {
    let sql =
        "UPDATE rejudges SET state = 'applying', reached = 0 WHERE id = $1 AND state = 'open'";
    query(sql).bind(id).execute(database).await?;
    Ok(())
}

/// Records that a rejudge is to be cancelled, unless it is too late for that.
pub async fn begin_cancelling(database: &Database, id: i64) -> Result<()> {
    let sql = "UPDATE rejudges SET state = 'cancelling', reached = 0
        WHERE id = $1 AND state IN ('queueing', 'open')";
    query(sql).bind(id).execute(database).await?;
    Ok(())
}
