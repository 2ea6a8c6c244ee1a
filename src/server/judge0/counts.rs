//! Counts submissions by day, language and status, so that no total needs a scan of them all.
//!
//! Workers cannot write to these tables, so a server adds a submission some time after it has
//! finished. Until then, it is counted from its own row.

use super::status::Status;
use super::store::{self, Submission};
use crate::model::Result;
use crate::queue::{Database, Transaction, query};

pub const DAY_MS: i64 = 24 * 60 * 60 * 1000;
/// This many submissions are added to the counts in one commit.
const STEP: i64 = 100;

pub struct Count {
    /// The number of days since 1970, in UTC.
    pub day: i64,
    pub language_id: i64,
    pub status: Status,
    pub total: i64,
}

/// Adds all the submissions that have finished to the counts.
pub async fn count_finished(database: &Database) -> Result<()> {
    loop {
        let tokens: Vec<(String,)> = query(
            "SELECT token FROM judge0_submissions AS submission
            WHERE counted_status_id IS NULL
                AND (SELECT state FROM judgings WHERE judgings.id = judging_id) IN ('done', 'cancelled')
            ORDER BY submission.id LIMIT $1",
        )
        .bind(STEP)
        .fetch_all(database)
        .await?;
        let mut finished = Vec::new();
        for (token,) in &tokens {
            let found = store::find(database, token, false, u64::MAX).await?;
            let found = found.and_then(|found| found.submission);
            finished.extend(found.map(|submission| Submission { outcome: None, ..submission }));
        }
        if !finished.is_empty() {
            let mut transaction = database.begin().await?;
            for submission in &finished {
                count(&mut transaction, submission).await?;
            }
            transaction.commit().await?;
        }
        if (tokens.len() as i64) < STEP {
            return Ok(());
        }
    }
}

/// Adds a finished submission to the counts, unless this server or another has done that already.
pub async fn count(transaction: &mut Transaction, submission: &Submission) -> Result<()> {
    let newly_counted = query(
        "UPDATE judge0_submissions SET counted_status_id = $1
        WHERE judging_id = $2 AND counted_status_id IS NULL",
    )
    .bind(submission.status.0)
    .bind(submission.judging)
    .execute(&mut *transaction)
    .await?;
    if newly_counted == 1 {
        query(
            "INSERT INTO judge0_counts (day, language_id, status_id, total) VALUES ($1, $2, $3, 1)
            ON CONFLICT (day, language_id, status_id) DO UPDATE SET total = judge0_counts.total + 1",
        )
        .bind(submission.created_at / DAY_MS)
        .bind(submission.language_id)
        .bind(submission.status.0)
        .execute(transaction)
        .await?;
    }
    Ok(())
}

/// Returns the counts of all the submissions that there have ever been.
pub async fn all(database: &Database) -> Result<Vec<Count>> {
    count_finished(database).await?;
    // One that has finished since the line above is still counted as being processed.
    let rows: Vec<(i64, i64, i64, i64)> = query(
        "SELECT day, language_id, status_id, total FROM judge0_counts
        UNION ALL
        SELECT created_at / $1, language_id,
            (SELECT CASE state WHEN 'queued' THEN $2 ELSE $3 END FROM judgings WHERE judgings.id = judging_id),
            CAST(1 AS BIGINT)
        FROM judge0_submissions AS submission WHERE counted_status_id IS NULL",
    )
    .bind(DAY_MS)
    .bind(Status::IN_QUEUE.0)
    .bind(Status::PROCESSING.0)
    .fetch_all(database)
    .await?;
    let count = |(day, language_id, status, total)| Count {
        day,
        language_id,
        status: Status(status),
        total,
    };
    Ok(rows.into_iter().map(count).collect())
}

/// Returns how many submissions are stored.
pub async fn stored_total(database: &Database) -> Result<i64> {
    let (total,) = query(
        "SELECT CAST((SELECT coalesce(sum(total - deleted), 0) FROM judge0_counts)
            + (SELECT count(*) FROM judge0_submissions WHERE counted_status_id IS NULL) AS BIGINT)",
    )
    .fetch_one(database)
    .await?;
    Ok(total)
}
