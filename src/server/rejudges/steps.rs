//! Queues, applies and cancels rejudges, a few submissions at a time.
//!
//! Each step is one short transaction that locks the rejudge and records how far it has got. So other
//! writers never wait long, several servers can work on one rejudge, and a crash loses nothing.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::comparison::{FROM_PAIRS, KEPT};
use super::store::Versions;
use crate::model::{Digest, Error, Result};
use crate::queue::judgings::{self, Class};
use crate::queue::submission_task::SubmissionTask;
use crate::queue::{Database, Task, Transaction, now, query};
use crate::server::contests::{bump_revision, lock_contest};
use crate::server::submissions::{parse_files, record_judgings};

const SUBMISSIONS_PER_STEP: i64 = 100;
/// How long a request works on its rejudge before it leaves the rest to the background.
const TIME_IN_REQUEST: Duration = Duration::from_secs(2);
const BACKGROUND_INTERVAL: Duration = Duration::from_secs(1);

/// It matches the index `busy_rejudges`.
const IS_BUSY: &str = "state IN ('queueing', 'applying', 'cancelling')";

#[derive(sqlx::FromRow)]
struct Work {
    id: i64,
    state: String,
    submission: Option<i64>,
    problem: Option<String>,
    problem_version: Option<String>,
    contest: Option<String>,
    contest_versions: Option<String>,
    last_submission: i64,
    reached: i64,
}

impl Work {
    fn versions(&self) -> Result<Versions> {
        let versions = match (&self.problem, &self.problem_version) {
            (Some(problem), Some(version)) => {
                version.parse().ok().map(|version| [(problem.clone(), version)].into())
            }
            _ => self.contest_versions.as_deref().and_then(|json| serde_json::from_str(json).ok()),
        };
        versions.ok_or_else(|| Error::system("cannot read the versions of a rejudge"))
    }
}

/// What a step has got through.
enum Progress {
    /// There may be more submissions after the one with this id.
    Reached(i64),
    Finished,
}

impl Progress {
    /// Returns the progress after a step that dealt with the submissions `ids`.
    fn after(ids: impl ExactSizeIterator<Item = i64>) -> Self {
        let is_full = ids.len() as i64 == SUBMISSIONS_PER_STEP;
        ids.last().filter(|_| is_full).map_or(Self::Finished, Self::Reached)
    }
}

/// Works on a rejudge until it is no longer busy, or for a short time.
pub async fn advance_for_a_while(database: &Database, id: i64) {
    let start = Instant::now();
    while step_or_log(database, id).await && start.elapsed() < TIME_IN_REQUEST {}
}

/// Works on all the busy rejudges in turn, whichever server began them. It never returns.
pub async fn advance_in_background(database: Database) {
    loop {
        let select = query(format!("SELECT id FROM rejudges WHERE {IS_BUSY}"));
        // The health check reports a database that cannot be read.
        let busy: Vec<(i64,)> = select.fetch_all(&database).await.unwrap_or_default();
        let mut has_more = false;
        for (id,) in busy {
            has_more |= step_or_log(&database, id).await;
        }
        if !has_more {
            tokio::time::sleep(BACKGROUND_INTERVAL).await;
        }
    }
}

async fn step_or_log(database: &Database, id: i64) -> bool {
    step(database, id).await.unwrap_or_else(|error| {
        tracing::warn!(%error, rejudge = id, "a step of a rejudge failed, and will be repeated");
        false
    })
}

/// Returns whether there is more to do.
async fn step(database: &Database, id: i64) -> Result<bool> {
    let mut transaction = database.begin().await?;
    let lock = query(format!(
        "UPDATE rejudges SET reached = reached WHERE id = $1 AND {IS_BUSY}
        RETURNING id, state, submission, problem, problem_version, contest, contest_versions,
            last_submission, reached"
    ));
    let Some(work) = lock.bind(id).fetch_optional::<Work>(&mut transaction).await? else {
        return Ok(false);
    };
    let (progress, final_state) = match work.state.as_str() {
        "queueing" => (queue_some(&mut transaction, &work).await?, "open"),
        "applying" => (apply_some(&mut transaction, &work).await?, "applied"),
        _ => (cancel_some(&mut transaction, &work).await?, "cancelled"),
    };
    let update = match progress {
        Progress::Reached(last) => {
            query("UPDATE rejudges SET reached = $1 WHERE id = $2").bind(last)
        }
        Progress::Finished => {
            query("UPDATE rejudges SET state = $1 WHERE id = $2").bind(final_state)
        }
    };
    update.bind(id).execute(&mut transaction).await?;
    transaction.commit().await?;
    Ok(matches!(progress, Progress::Reached(_)))
}

async fn queue_some(transaction: &mut Transaction, work: &Work) -> Result<Progress> {
    let (column, value) = match &work.problem {
        Some(_) => ("problem", work.problem.clone()),
        None => ("contest", work.contest.clone()),
    };
    let rows: Vec<(i64, String, String, bool, String)> = query(format!(
        "SELECT id, problem, language, samples_only, files FROM submissions
        WHERE {column} = $1 AND id > $2 AND id <= $3 ORDER BY id LIMIT {SUBMISSIONS_PER_STEP}"
    ))
    .bind(value)
    .bind(work.reached)
    .bind(work.last_submission)
    .fetch_all(&mut *transaction)
    .await?;
    let progress = Progress::after(rows.iter().map(|row| row.0));
    let versions = work.versions()?;
    let mut by_version: BTreeMap<Digest, (Vec<i64>, Vec<Task>)> = BTreeMap::new();
    for (id, problem, language, samples_only, files) in rows {
        // A problem that has left the contest has no version.
        let Some(&problem_version) = versions.get(&problem) else { continue };
        // A trial on the samples counts for nothing, so it is rejudged only if it is named.
        if !samples_only || work.submission.is_some() {
            let files = parse_files(&files)?;
            let task = SubmissionTask { problem_version, language, files, samples_only };
            let (ids, tasks) = by_version.entry(problem_version).or_default();
            ids.push(id);
            tasks.push(Task::Submission(task));
        }
    }
    // Each rejudge is an owner of its own, so a small one does not wait for all of a large one.
    let owner = format!("rejudge:{}", work.id);
    for (version, (ids, tasks)) in by_version {
        let judgings = judgings::enqueue_batch(transaction, &tasks, &owner, Class::Batch).await?;
        let pairs: Vec<(i64, i64)> = ids.into_iter().zip(judgings).collect();
        record_judgings(transaction, &pairs, version, Some(work.id)).await?;
    }
    Ok(progress)
}

async fn apply_some(transaction: &mut Transaction, work: &Work) -> Result<Progress> {
    if let Some(contest) = &work.contest {
        // A reload also locks a contest before its submissions, so the two cannot deadlock.
        lock_contest(transaction, contest).await?;
    }
    // The limit is in the subquery, or else PostgreSQL may join the whole rejudge for every step.
    let pairs: Vec<(i64, i64, i64, Option<String>)> = query(format!(
        "SELECT h.submission, s.judging, h.judging, {KEPT} {FROM_PAIRS}
            AND h.submission > $2 AND h.submission <= (
                SELECT max(submission) FROM (
                    SELECT submission FROM submission_judgings WHERE rejudge = $1 AND submission > $2
                    ORDER BY submission LIMIT {SUBMISSIONS_PER_STEP}
                ) step
            )
        ORDER BY h.submission"
    ))
    .bind(work.id)
    .bind(work.reached)
    .fetch_all(&mut *transaction)
    .await?;
    let mut progress = Progress::after(pairs.iter().map(|pair| pair.0));
    let mut has_replaced = false;
    for (submission, old, new, kept) in pairs {
        let replaces = kept.is_none();
        if replaces {
            let replace =
                query("UPDATE submissions SET judging = $1 WHERE id = $2 AND judging = $3");
            if replace.bind(new).bind(submission).bind(old).execute(&mut *transaction).await? == 0 {
                // Another rejudge has just been applied to it, so the next step compares it afresh.
                progress = Progress::Reached(submission - 1);
                break;
            }
            has_replaced = true;
        }
        let sql =
            "UPDATE submission_judgings SET compared_with = $1, kept = $2, became_current_at = $3
            WHERE judging = $4";
        let record = query(sql).bind(old).bind(kept).bind(replaces.then(now)).bind(new);
        record.execute(&mut *transaction).await?;
    }
    if let Some(contest) = work.contest.as_ref().filter(|_| has_replaced) {
        bump_revision(transaction, contest).await?;
    }
    Ok(progress)
}

async fn cancel_some(transaction: &mut Transaction, work: &Work) -> Result<Progress> {
    let rows: Vec<(i64, i64)> = query(format!(
        "SELECT submission, judging FROM submission_judgings WHERE rejudge = $1 AND submission > $2
        ORDER BY submission LIMIT {SUBMISSIONS_PER_STEP}"
    ))
    .bind(work.id)
    .bind(work.reached)
    .fetch_all(&mut *transaction)
    .await?;
    for (_, judging) in &rows {
        judgings::cancel(transaction, *judging).await?;
    }
    Ok(Progress::after(rows.iter().map(|row| row.0)))
}
