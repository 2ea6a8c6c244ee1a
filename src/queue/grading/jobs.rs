//! Keeps track of the judgings of each results folder, so that a run can take over those of a run
//! that was killed, and so that none stays in the database.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use crate::model::{Context, Digest, Result};
use crate::queue::database::{Database, now};
use crate::queue::jobs::{QUEUE, jobs_table};
use crate::queue::judgings::{self, Class};
use crate::queue::query::{Query, query};
use crate::queue::task::Task;
use crate::storage::write_atomically;

/// The file in the store that holds a random id.
const ID_FILE: &str = "queue-id";
/// The judgings of a run that was killed and never resumed are removed when they are this old.
const MAX_AGE_MS: i64 = 7 * 24 * 60 * 60 * 1000;

/// Returns the owner of the judgings of the store in `folder`, whose lock the caller must have. A
/// copy of the store at another path has another owner.
pub fn owner_of(folder: &Path) -> Result<String> {
    let file = folder.join(ID_FILE);
    let cannot_read = || format!("cannot read {}", file.display());
    let id = match fs::read(&file) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let id = format!("{}\n", uuid::Uuid::new_v4()).into_bytes();
            write_atomically(&file, &id.clone().into())?;
            id
        }
        found => found.or_system_error(cannot_read)?,
    };
    let path = folder.canonicalize().or_system_error(cannot_read)?;
    Ok(format!("grade:{}", Digest::of_key(&(id, path.as_os_str()))))
}

pub struct GradingJob {
    pub judging: i64,
    /// Whether the judging was in the database already, and had its outcome.
    pub was_done: bool,
}

/// Returns a judging of `task`. One for the same `submission` is kept if it has the same task, and is
/// otherwise replaced. It is therefore safe to call this again if the outcome of a call is unknown.
pub async fn find_or_enqueue(
    database: &Database,
    owner: &str,
    submission: Digest,
    task: &Task,
) -> Result<GradingJob> {
    let task_digest = Digest::of_key(task);
    let mut transaction = database.begin().await?;
    let found: Option<(i64, String, bool)> = query(
        "SELECT judging_id, task_digest, state = 'done'
        FROM grading_jobs AS g JOIN judgings ON id = judging_id
        WHERE g.owner = $1 AND submission = $2",
    )
    .bind(owner)
    .bind(submission)
    .fetch_optional(&mut transaction)
    .await?;
    if let Some((judging, digest, was_done)) = found {
        if digest == task_digest.to_string() {
            transaction.commit().await?;
            return Ok(GradingJob { judging, was_done });
        }
        deletion(database, "judging_id = $1").bind(judging).execute(&mut transaction).await?;
    }
    let judging = judgings::enqueue(&mut transaction, task, owner, Class::Batch).await?;
    query(
        "INSERT INTO grading_jobs (judging_id, owner, submission, task_digest, created_at)
        VALUES ($1, $2, $3, $4, $5)",
    )
    .bind(judging)
    .bind(owner)
    .bind(submission)
    .bind(task_digest)
    .bind(now())
    .execute(&mut transaction)
    .await?;
    transaction.commit().await?;
    Ok(GradingJob { judging, was_done: false })
}

/// Deletes the judging of one submission.
pub async fn remove(database: &Database, owner: &str, submission: Digest) -> Result<()> {
    let delete = deletion(database, "owner = $1 AND submission = $2");
    delete.bind(owner).bind(submission).execute(database).await.map(drop)
}

pub async fn remove_all(database: &Database, owner: &str) -> Result<()> {
    deletion(database, "owner = $1").bind(owner).execute(database).await.map(drop)
}

/// Deletes the old judgings of every owner. A run that still waits for one enqueues it again.
pub async fn remove_abandoned(database: &Database) -> Result<()> {
    deletion(database, "created_at < $1").bind(now() - MAX_AGE_MS).execute(database).await.map(drop)
}

/// Returns a statement that deletes the judgings whose rows in `grading_jobs` meet `condition`, and
/// takes them out of the queue. A worker that is running one of them notices that and stops.
fn deletion(database: &Database, condition: &str) -> Query {
    let jobs = jobs_table(database);
    query(format!(
        "WITH deleted AS (
            DELETE FROM judgings
            WHERE id = ANY (ARRAY(SELECT judging_id FROM grading_jobs WHERE {condition}))
            RETURNING id)
        DELETE FROM {jobs} WHERE job_type = '{QUEUE}' AND lock_by IS NULL
            AND idempotency_key = ANY (ARRAY(SELECT id::text FROM deleted))"
    ))
}
