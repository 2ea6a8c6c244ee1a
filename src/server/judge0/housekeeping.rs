//! Deletes submissions, when an admin asks for that or when they have been kept for long enough.

use std::time::Duration;

use super::counts::{self, DAY_MS};
use super::store::Submission;
use crate::model::Result;
use crate::queue::{Database, Transaction, now, query};

/// This many submissions are deleted in one commit.
const STEP: i64 = 100;
const LONGEST_INTERVAL: Duration = Duration::from_secs(60);
const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);

/// Keeps the counts up to date, and deletes the finished submissions that are older than `keep`. It
/// never returns. Several servers may do this at once.
pub async fn run(database: Database, keep: Duration) {
    loop {
        let tidy = async {
            counts::count_finished(&database).await?;
            delete_older_than(&database, keep).await
        };
        if let Err(error) = tidy.await {
            tracing::warn!("cannot delete old submissions of the Judge0 API: {error}");
        }
        tokio::time::sleep(keep.clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL)).await;
    }
}

/// Deletes a finished submission.
pub async fn delete_now(database: &Database, submission: &Submission) -> Result<()> {
    let mut transaction = database.begin().await?;
    counts::count(&mut transaction, submission).await?;
    delete_counted(&mut transaction, submission.judging).await?;
    transaction.commit().await
}

async fn delete_older_than(database: &Database, age: Duration) -> Result<()> {
    let oldest_kept = now().saturating_sub(age.as_millis().try_into().unwrap_or(i64::MAX));
    loop {
        let judgings: Vec<(i64,)> = query(
            "SELECT judging_id FROM judge0_submissions
            WHERE created_at < $1 AND counted_status_id IS NOT NULL ORDER BY created_at LIMIT $2",
        )
        .bind(oldest_kept)
        .bind(STEP)
        .fetch_all(database)
        .await?;
        if judgings.is_empty() {
            return Ok(());
        }
        let mut transaction = database.begin().await?;
        for (judging,) in judgings {
            delete_counted(&mut transaction, judging).await?;
        }
        transaction.commit().await?;
    }
}

/// Deletes a submission together with its judging, which has its files and its output.
async fn delete_counted(transaction: &mut Transaction, judging: i64) -> Result<()> {
    let deleted: Option<(i64, i64, i64)> = query(
        "DELETE FROM judge0_submissions WHERE judging_id = $1
        RETURNING created_at, language_id, counted_status_id",
    )
    .bind(judging)
    .fetch_optional(&mut *transaction)
    .await?;
    let Some((created_at, language_id, status_id)) = deleted else { return Ok(()) };
    query(
        "UPDATE judge0_counts SET deleted = deleted + 1
        WHERE day = $1 AND language_id = $2 AND status_id = $3",
    )
    .bind(created_at / DAY_MS)
    .bind(language_id)
    .bind(status_id)
    .execute(&mut *transaction)
    .await?;
    query("DELETE FROM judgings WHERE id = $1").bind(judging).execute(transaction).await?;
    Ok(())
}
