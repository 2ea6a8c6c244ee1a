//! The judgings that a submission has had, which judges see on its page. Its author learns only
//! when it was last rejudged.

use super::status::Status;
use crate::model::Result;
use crate::queue::{Database, query};

/// The API lists any older ones.
const MOST_SHOWN: usize = 50;

#[derive(sqlx::FromRow)]
pub struct PastJudging {
    pub id: i64,
    pub rejudge: Option<i64>,
    pub created_at: i64,
    pub became_current_at: Option<i64>,
    pub score: Option<f64>,
    problem_version: String,
    samples_only: bool,
    state: String,
    verdict: Option<String>,
}

impl PastJudging {
    pub fn status(&self) -> Status {
        Status::new(&self.state, self.verdict.as_deref(), self.samples_only)
    }

    pub fn short_version(&self) -> String {
        self.problem_version.chars().take(8).collect()
    }
}

/// Returns the latest judgings of a submission, newest first.
pub async fn list_judgings(database: &Database, submission: i64) -> Result<Vec<PastJudging>> {
    let sql = format!(
        "SELECT j.id, h.rejudge, j.created_at, h.became_current_at, j.score, h.problem_version,
            s.samples_only, j.state, j.verdict
        FROM submission_judgings h JOIN judgings j ON j.id = h.judging
        JOIN submissions s ON s.id = h.submission
        WHERE h.submission = $1 ORDER BY h.judging DESC LIMIT {MOST_SHOWN}"
    );
    query(sql).bind(submission).fetch_all(database).await
}

/// Returns the time at which a rejudge made this judging the submission's current one, if any did.
pub async fn find_rejudge_time(database: &Database, judging: i64) -> Result<Option<i64>> {
    let sql = "SELECT became_current_at FROM submission_judgings
        WHERE judging = $1 AND rejudge IS NOT NULL";
    let row: Option<(Option<i64>,)> = query(sql).bind(judging).fetch_optional(database).await?;
    Ok(row.and_then(|(time,)| time))
}
