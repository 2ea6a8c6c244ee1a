//! The standings of a contest as one kind of viewer sees them at one moment.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use axum::body::Bytes;
use tokio::sync::OnceCell;

use super::read::Problem;
use crate::contest::Scoring;
use crate::contest::scoring::{Performance, rank};
use crate::model::Digest;

/// It never changes, so what is rendered from it is kept with it.
pub struct Standings {
    /// It changes exactly when something else in here does.
    pub digest: Digest,
    pub scoring: Scoring,
    /// The time from which results are hidden, once that time has come.
    pub frozen_since: Option<i64>,
    /// Before the start, only the jury gets any.
    pub columns: Vec<Column>,
    /// The best first.
    pub rows: Vec<Row>,
    /// The reply of the API.
    pub json: OnceCell<Bytes>,
}

/// A problem, with its totals over all contestants.
pub struct Column {
    pub problem: Problem,
    pub solved: u32,
    pub tries: u32,
    pub pending: u32,
    pub first_solved_at: Option<i64>,
}

pub struct Row {
    pub rank: usize,
    entry: Arc<Entry>,
    /// The row on the page, as a rival sees it.
    pub html: OnceLock<String>,
}

/// The part of a row that depends on no other contestant. Later standings share it until it changes.
pub struct Entry {
    pub user_id: i64,
    pub name: String,
    pub performance: Performance,
    digest: blake3::Hash,
}

impl Deref for Row {
    type Target = Entry;

    fn deref(&self) -> &Entry {
        &self.entry
    }
}

impl Entry {
    pub(super) fn new(user_id: i64, name: &str, performance: Performance) -> Self {
        let content = postcard::to_stdvec(&(name, &performance));
        let digest = blake3::hash(&content.expect("a name and numbers can be encoded"));
        Self { user_id, name: name.into(), performance, digest }
    }
}

impl Standings {
    /// `entries` are in the order in which equal contestants are listed.
    pub(super) fn new(
        scoring: Scoring,
        frozen_since: Option<i64>,
        problems: &[Problem],
        entries: &[Arc<Entry>],
    ) -> Self {
        let mut content =
            Digest::of_key(&(scoring, frozen_since, problems)).to_string().into_bytes();
        for entry in entries {
            content.extend(entry.digest.as_bytes());
        }
        let ranked = rank(entries.iter().map(|entry| &entry.performance));
        let row =
            |(index, rank)| Row { rank, entry: Arc::clone(&entries[index]), html: OnceLock::new() };
        Self {
            digest: Digest::of_bytes(content),
            scoring,
            frozen_since,
            columns: columns(problems, entries),
            rows: ranked.into_iter().map(row).collect(),
            json: OnceCell::new(),
        }
    }
}

fn columns(problems: &[Problem], entries: &[Arc<Entry>]) -> Vec<Column> {
    let empty =
        |problem| Column { problem, solved: 0, tries: 0, pending: 0, first_solved_at: None };
    let mut columns: Vec<Column> = problems.iter().cloned().map(empty).collect();
    for entry in entries {
        for (column, cell) in columns.iter_mut().zip(&entry.performance.cells) {
            column.tries += cell.tries;
            column.pending += cell.pending;
            if let Some(time) = cell.solved_at {
                column.solved += 1;
                column.first_solved_at = Some(column.first_solved_at.unwrap_or(time).min(time));
            }
        }
    }
    columns
}
