//! Adds judgings to the queue, and reads them.

use super::database::{Database, Pools, Transaction, now};
use super::notifications::announce_on_commit;
use super::query::query;
use super::task::{Outcome, Task};
use super::{jobs, rounds};
use crate::model::{Error, Result, TestResult};

/// One statement inserts at most this many judgings.
const ROWS_PER_INSERT: usize = 200;

/// How urgent a judging is. A later class always goes first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    /// Rejudging and batch grading.
    Batch = 0,
    /// Practice, and runs of the Judge0 API.
    Practice = 1,
    /// Submissions that count in a contest.
    Contest = 2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Queued,
    Running,
    Done,
    Cancelled,
}

pub struct Judging {
    pub state: State,
    /// It is set exactly if the state is `Done`.
    pub outcome: Option<Outcome>,
}

impl State {
    /// Reads the column `judgings.state`.
    pub fn parse(text: &str) -> Result<Self> {
        match text {
            "queued" => Ok(Self::Queued),
            "running" => Ok(Self::Running),
            "done" => Ok(Self::Done),
            "cancelled" => Ok(Self::Cancelled),
            _ => Err(Error::system(format!("the database has the unknown state `{text}`"))),
        }
    }
}

/// Parses the result of a judging, which the column `judgings.outcome` holds as JSON.
pub fn parse_outcome(json: &str) -> Result<Outcome> {
    serde_json::from_str(json)
        .map_err(|error| Error::system(format!("cannot read a stored result: {error}")))
}

/// Keeps other transactions that call this for `owner` waiting until this one ends, so that what
/// `backlog` says stays true. On SQLite, transactions take turns anyway.
pub async fn lock_backlog(transaction: &mut Transaction, owner: &str) -> Result<()> {
    if let Pools::Postgres(_) = transaction.database.pools {
        query("SELECT pg_advisory_xact_lock(hashtext($1))")
            .bind(owner)
            .execute(transaction)
            .await?;
    }
    Ok(())
}

/// Returns how many judgings of `owner` are queued or running, in all classes.
pub async fn backlog(transaction: &mut Transaction, owner: &str) -> Result<i64> {
    let sql = "SELECT count(*) FROM judgings WHERE owner = $1 AND state IN ('queued', 'running')";
    let (count,) = query(sql).bind(owner).fetch_one(transaction).await?;
    Ok(count)
}

/// Adds a judging, and returns its id. Workers see it once the transaction is committed.
pub async fn enqueue(
    transaction: &mut Transaction,
    task: &Task,
    owner: &str,
    class: Class,
) -> Result<i64> {
    Ok(enqueue_batch(transaction, std::slice::from_ref(task), owner, class).await?[0])
}

/// Adds a judging for each task, and returns their ids in the same order.
pub async fn enqueue_batch(
    transaction: &mut Transaction,
    tasks: &[Task],
    owner: &str,
    class: Class,
) -> Result<Vec<i64>> {
    let class = class as i64;
    let mut round = rounds::next_round(transaction, owner, class).await?;
    let mut ids = Vec::new();
    for tasks in tasks.chunks(ROWS_PER_INSERT) {
        let row = |index| format!("('queued', $1, $2, $3, $4 + {index}, ${})", index + 5);
        let rows: Vec<String> = (0..tasks.len()).map(row).collect();
        let sql = format!(
            "INSERT INTO judgings (state, owner, class, created_at, round, task)
            VALUES {} RETURNING round, id",
            rows.join(", ")
        );
        let mut insert = query(sql).bind(owner).bind(class).bind(now()).bind(round);
        for task in tasks {
            let json = serde_json::to_string(task);
            insert = insert.bind(json.map_err(|error| Error::system(error.to_string()))?);
        }
        let mut inserted: Vec<(i64, i64)> = insert.fetch_all(&mut *transaction).await?;
        inserted.sort();
        let with_priority = |&(round, id): &(i64, i64)| (id, rounds::priority(class, round));
        let new_jobs: Vec<(i64, usize)> = inserted.iter().map(with_priority).collect();
        jobs::push(transaction, &new_jobs).await?;
        ids.extend(inserted.iter().map(|(_, id)| id));
        round += tasks.len() as i64;
    }
    Ok(ids)
}

pub async fn read(database: &Database, id: i64) -> Result<Option<Judging>> {
    let row: Option<(String, Option<String>)> =
        query("SELECT state, outcome FROM judgings WHERE id = $1")
            .bind(id)
            .fetch_optional(database)
            .await?;
    let Some((state, outcome)) = row else { return Ok(None) };
    let outcome = outcome.as_deref().map(parse_outcome).transpose()?;
    Ok(Some(Judging { state: State::parse(&state)?, outcome }))
}

/// Cancels a judging that is not done. A worker that is running it stops, and stores no outcome.
pub async fn cancel(transaction: &mut Transaction, id: i64) -> Result<()> {
    let sql =
        "UPDATE judgings SET state = 'cancelled' WHERE id = $1 AND state IN ('queued', 'running')";
    if query(sql).bind(id).execute(&mut *transaction).await? > 0 {
        jobs::remove_waiting(transaction, id).await?;
        announce_on_commit(transaction, id).await?;
    }
    Ok(())
}

/// The results that the current attempt at a judging has reported so far.
pub struct Progress {
    pub attempt: i64,
    /// They are in the order of the tests, and start at the index that was asked for.
    pub tests: Vec<TestResult>,
}

/// Returns the progress of a running judging from the test at index `from`, with at most 1,000 tests.
/// Once a judging is done, its tests are only in its outcome.
pub async fn progress(database: &Database, id: i64, from: usize) -> Result<Progress> {
    let rows: Vec<(i64, Option<String>)> = query(
        "SELECT j.attempt, p.result FROM judgings AS j
        LEFT JOIN progress AS p ON p.judging = j.id AND p.attempt = j.attempt
            AND j.state = 'running' AND p.test >= $2 AND p.test < $2 + 1000
        WHERE j.id = $1 ORDER BY p.test",
    )
    .bind(id)
    .bind(from as i64)
    .fetch_all(database)
    .await?;
    let results = rows.iter().filter_map(|(_, result)| result.as_deref());
    let tests: serde_json::Result<_> = results.map(serde_json::from_str).collect();
    Ok(Progress {
        attempt: rows.first().map_or(0, |(attempt, _)| *attempt),
        tests: tests.map_err(|error| Error::system(format!("cannot read a result: {error}")))?,
    })
}
