//! Compares the results of a rejudge with those that they replace. It reads only the verdict and the
//! score of each judging, so the size of a result does not matter.

use serde::Serialize;
use utoipa::ToSchema;

use crate::model::{Error, Result};
use crate::queue::{Database, query};
use crate::report::json;
use crate::server::submissions::result_schema::VerdictCode;

/// The judgings of the rejudge `$1`, each with the one that it is compared with. That is the current
/// one until the rejudge is applied.
pub(super) const FROM_PAIRS: &str = "FROM submission_judgings h
    JOIN submissions s ON s.id = h.submission
    JOIN judgings new_judging ON new_judging.id = h.judging
    JOIN submission_judgings old_h ON old_h.judging = coalesce(h.compared_with, s.judging)
    JOIN judgings old_judging ON old_judging.id = old_h.judging
    WHERE h.rejudge = $1";

/// Why the old result of a pair stays current. It is null if the new one replaces it.
pub(super) const KEPT: &str = "CASE WHEN h.compared_with IS NOT NULL THEN h.kept
    WHEN old_h.rejudge > h.rejudge THEN 'later_rejudge'
    WHEN new_judging.verdict = 'JE' AND old_judging.verdict IS DISTINCT FROM 'JE'
        THEN 'judge_error' END";

const DIFFERS: &str = "new_judging.state = 'done' AND (
    new_judging.verdict IS DISTINCT FROM old_judging.verdict
    OR new_judging.score IS DISTINCT FROM old_judging.score)";

#[derive(Serialize, ToSchema, sqlx::FromRow)]
pub struct Counts {
    /// It still grows while the state is `queueing`.
    pub submissions: i64,
    /// How many have their new result.
    pub finished: i64,
    /// How many get another verdict or score by applying the rejudge.
    pub changed: i64,
    /// How many of the new results are `JE`. Such a result replaces only another `JE`.
    pub judge_errors: i64,
}

#[derive(Serialize, ToSchema)]
pub struct Change {
    pub submission: i64,
    pub user: String,
    /// Its id in the database, for the pages.
    #[serde(skip)]
    pub problem: String,
    pub old: ShortResult,
    pub new: ShortResult,
    /// Why the old result stays current. It is null if the new one replaces it.
    #[schema(required)]
    pub kept: Option<KeptBecause>,
}

#[derive(Serialize, ToSchema)]
pub struct ShortResult {
    #[serde(skip)]
    pub judging: i64,
    /// It is null if the judging is not done.
    #[schema(required)]
    pub verdict: Option<VerdictCode>,
    #[schema(required, value_type = Option<f64>)]
    pub score: Option<serde_json::Value>,
    problem_version: String,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum KeptBecause {
    JudgeError,
    LaterRejudge,
}

#[derive(sqlx::FromRow)]
struct ChangeRow {
    submission: i64,
    user_name: String,
    problem: String,
    old_id: i64,
    old_verdict: Option<String>,
    old_score: Option<f64>,
    old_version: String,
    new_id: i64,
    new_verdict: Option<String>,
    new_score: Option<f64>,
    new_version: String,
    kept: Option<String>,
}

pub async fn counts(database: &Database, rejudge: i64) -> Result<Counts> {
    let sql = format!(
        "SELECT count(*) AS submissions,
            count(*) FILTER (WHERE new_judging.state = 'done') AS finished,
            count(*) FILTER (WHERE {DIFFERS} AND {KEPT} IS NULL) AS changed,
            count(*) FILTER (WHERE new_judging.verdict = 'JE') AS judge_errors
        {FROM_PAIRS}"
    );
    query(sql).bind(rejudge).fetch_one(database).await
}

/// Returns at most `count` of the submissions after `after` whose new verdict or score differs, or
/// with `all`, of any that the rejudge covers.
pub async fn changes(
    database: &Database,
    rejudge: i64,
    all: bool,
    after: i64,
    count: i64,
) -> Result<Vec<Change>> {
    let condition = if all { "TRUE" } else { DIFFERS };
    let sql = format!(
        "SELECT h.submission, (SELECT name FROM users WHERE id = s.user_id) AS user_name,
            s.problem, old_judging.id AS old_id, new_judging.id AS new_id,
            old_judging.verdict AS old_verdict, old_judging.score AS old_score,
            new_judging.verdict AS new_verdict, new_judging.score AS new_score,
            old_h.problem_version AS old_version, h.problem_version AS new_version, {KEPT} AS kept
        {FROM_PAIRS} AND h.submission > $2 AND {condition} ORDER BY h.submission LIMIT $3"
    );
    let rows = query(sql).bind(rejudge).bind(after).bind(count).fetch_all(database).await?;
    rows.into_iter().map(change_of).collect()
}

fn change_of(row: ChangeRow) -> Result<Change> {
    Ok(Change {
        submission: row.submission,
        user: row.user_name,
        problem: row.problem,
        old: short_result(row.old_id, row.old_verdict, row.old_score, row.old_version)?,
        new: short_result(row.new_id, row.new_verdict, row.new_score, row.new_version)?,
        kept: row.kept.map(|reason| match reason.as_str() {
            "judge_error" => KeptBecause::JudgeError,
            _ => KeptBecause::LaterRejudge,
        }),
    })
}

fn short_result(
    judging: i64,
    verdict: Option<String>,
    score: Option<f64>,
    problem_version: String,
) -> Result<ShortResult> {
    let verdict = verdict.map(|code| code.parse()).transpose().map_err(Error::system)?;
    let score = score.map(json::number);
    Ok(ShortResult { judging, verdict: verdict.map(VerdictCode), score, problem_version })
}
