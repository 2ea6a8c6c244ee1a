//! The outcome of a grading, as `results.json` keeps it.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::ledger::read_versioned;
use crate::model::{Result, Verdict};

pub const FILE: &str = "results.json";
const FORMAT: u32 = 1;
/// Stands in a verdict's place where a contestant has no file.
pub const MISSING: &str = "missing";
/// The same in a change, for a contestant who has come or gone.
const ABSENT: &str = "absent";

#[derive(Serialize, Deserialize)]
pub struct Gradebook {
    format: u32,
    pub sandbox: String,
    pub problems: Vec<Column>,
    pub contestants: Vec<Row>,
    pub ungraded: Vec<super::Ungraded>,
}

#[derive(Serialize, Deserialize)]
pub struct Column {
    pub problem: String,
    pub title: Option<String>,
    pub max_score: Option<f64>,
    /// Why nobody could be graded on it.
    pub error: Option<String>,
    pub tests: Vec<TestTally>,
}

#[derive(Serialize, Deserialize)]
pub struct TestTally {
    pub name: String,
    /// How many submissions ran on it, and how many of them failed.
    pub ran: usize,
    pub failed: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Row {
    pub contestant: String,
    /// Absent if any score is.
    pub total: Option<f64>,
    /// The name of the contestant's pages, in each of their folders.
    pub page: String,
    pub results: Vec<Cell>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Cell {
    pub problem: String,
    /// A verdict's code, or `MISSING`.
    pub verdict: String,
    /// Absent on a judge error.
    pub score: Option<f64>,
    pub file: Option<String>,
    pub language: Option<String>,
    pub late: bool,
    /// Which rule chose the file, if there were other candidates.
    pub choice: Option<String>,
    /// The cause of a judge error.
    pub error: Option<String>,
}

/// A grade that differs from that of the last grading.
#[derive(Serialize)]
pub struct Regrade {
    pub contestant: String,
    pub problem: String,
    pub old_verdict: String,
    pub old_score: Option<f64>,
    pub verdict: String,
    pub score: Option<f64>,
}

impl Cell {
    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict.parse().ok()
    }
}

impl Gradebook {
    pub fn new(
        sandbox: &str,
        problems: Vec<Column>,
        contestants: Vec<Row>,
        ungraded: Vec<super::Ungraded>,
    ) -> Self {
        Self { format: FORMAT, sandbox: sandbox.into(), problems, contestants, ungraded }
    }

    pub fn read(out: &Path) -> Result<Option<Self>> {
        read_versioned(&out.join(FILE), FORMAT)
    }

    pub fn cells(&self) -> impl Iterator<Item = (&Row, &Cell)> {
        self.contestants.iter().flat_map(|row| row.results.iter().map(move |cell| (row, cell)))
    }

    /// Of the contestants who have a total.
    pub fn mean_total(&self) -> Option<f64> {
        let totals = || self.contestants.iter().filter_map(|row| row.total);
        totals().reduce(|a, b| a + b).map(|sum| sum / totals().count() as f64)
    }

    pub fn max_total(&self) -> Option<f64> {
        self.problems.iter().map(|column| column.max_score).sum()
    }

    /// On the problems of both. A contestant who is in only one of them is `ABSENT` in the other.
    pub fn changes_since(&self, earlier: &Self) -> Vec<Regrade> {
        let (old, new) = (earlier.grades(), self.grades());
        let is_shared = |problem: &str| {
            [self, earlier]
                .iter()
                .all(|book| book.problems.iter().any(|column| column.problem == problem))
        };
        let gone = earlier.seats().filter(|seat| !new.contains_key(seat));
        let change = |seat @ (contestant, problem): (&str, &str)| {
            let [(old_verdict, old_score), (verdict, score)] =
                [&old, &new].map(|grades| grades.get(&seat).copied().unwrap_or((ABSENT, None)));
            let has_moved = old_score.zip(score).is_some_and(|(old, new)| (old - new).abs() > 1e-9);
            (old_verdict != verdict || has_moved).then(|| Regrade {
                contestant: contestant.into(),
                problem: problem.into(),
                old_verdict: old_verdict.into(),
                old_score,
                verdict: verdict.into(),
                score,
            })
        };
        self.seats()
            .chain(gone)
            .filter(|(_, problem)| is_shared(problem))
            .filter_map(change)
            .collect()
    }

    /// Each contestant with each problem.
    fn seats(&self) -> impl Iterator<Item = (&str, &str)> {
        self.cells().map(|(row, cell)| (&*row.contestant, &*cell.problem))
    }

    fn grades(&self) -> HashMap<(&str, &str), (&str, Option<f64>)> {
        self.seats().zip(self.cells().map(|(_, cell)| (&*cell.verdict, cell.score))).collect()
    }
}
