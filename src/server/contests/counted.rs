//! Reads all the submissions that count in a contest, a batch at a time.

use std::collections::HashMap;

use super::counting::Circumstances;
use super::participants::{Participant, list_participants};
use super::problems::name_in_contest;
use crate::model::Result;
use crate::queue::contests::StoredContest;
use crate::queue::{Database, query};

const BATCH: usize = 500;

/// A submission with its current judging.
#[derive(sqlx::FromRow)]
pub struct CountedSubmission {
    pub id: i64,
    pub user_id: i64,
    /// Its name in the contest.
    pub problem: String,
    pub language: String,
    /// A list of `StoredFile`, as JSON.
    pub files: String,
    pub submitted_at: i64,
    pub judging: i64,
    pub started_at: Option<i64>,
    pub finished_at: Option<i64>,
    /// It is set once the judging is done.
    pub verdict: Option<String>,
    pub score: Option<f64>,
}

/// It gives those that existed when it was made, in the order of their times and then their ids.
pub struct CountedSubmissions {
    database: Database,
    pub contest: StoredContest,
    /// They are in the order of their ids.
    pub participants: Vec<Participant>,
    /// The latest time of any submission that named the contest, even of one that does not count.
    pub latest_time: Option<i64>,
    extensions: HashMap<i64, i64>,
    highest_id: i64,
    /// The time and the id of the last submission that has been read.
    reached: (i64, i64),
}

impl CountedSubmissions {
    pub async fn new(database: &Database, contest: StoredContest) -> Result<Self> {
        let sql = "SELECT max(id), max(submitted_at) FROM submissions WHERE contest = $1";
        let (highest_id, latest_time): (Option<i64>, Option<i64>) =
            query(sql).bind(&contest.id).fetch_one(database).await?;
        let participants = list_participants(database, &contest).await?;
        Ok(Self {
            database: database.clone(),
            contest,
            extensions: participants.iter().map(|one| (one.user_id, one.extension)).collect(),
            participants,
            latest_time,
            highest_id: highest_id.unwrap_or(0),
            reached: (i64::MIN, 0),
        })
    }

    /// Returns `None` after the last batch. A batch may be empty.
    pub async fn next_batch(&mut self) -> Result<Option<Vec<CountedSubmission>>> {
        let mut batch: Vec<CountedSubmission> = query(format!(
            "SELECT s.id, s.user_id, s.problem, s.language, s.files, s.submitted_at, s.judging,
                j.started_at, j.finished_at, j.verdict, j.score
            FROM submissions s JOIN judgings j ON j.id = s.judging
            WHERE s.id IN (
                SELECT id FROM submissions
                WHERE contest = $1 AND id <= $2 AND NOT samples_only AND (submitted_at, id) > ($3, $4)
                ORDER BY submitted_at, id LIMIT {BATCH}
            )
            ORDER BY s.submitted_at, s.id"
        ))
        .bind(&self.contest.id)
        .bind(self.highest_id)
        .bind(self.reached.0)
        .bind(self.reached.1)
        .fetch_all(&self.database)
        .await?;
        let Some(last) = batch.last() else { return Ok(None) };
        self.reached = (last.submitted_at, last.id);
        for submission in &mut batch {
            submission.problem = name_in_contest(&self.contest.id, &submission.problem).to_owned();
        }
        batch.retain(|submission| self.counts(submission));
        Ok(Some(batch))
    }

    fn counts(&self, submission: &CountedSubmission) -> bool {
        let circumstances = Circumstances {
            problem: &submission.problem,
            names_contest: true,
            samples_only: false,
            submitted_at: submission.submitted_at,
            extension: self.extensions.get(&submission.user_id).copied(),
        };
        circumstances.counts_in(&self.contest)
    }
}
