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

    pub fn changes_since(&self, earlier: &Self) -> Vec<Regrade> {
        let old: HashMap<(&str, &str), &Cell> =
            earlier.cells().map(|(row, cell)| ((&*row.contestant, &*cell.problem), cell)).collect();
        let change = |(row, cell): (&Row, &Cell)| {
            let old = old.get(&(&*row.contestant, &*cell.problem))?;
            let has_moved =
                old.score.zip(cell.score).is_some_and(|(old, new)| (old - new).abs() > 1e-9);
            (old.verdict != cell.verdict || has_moved).then(|| Regrade {
                contestant: row.contestant.clone(),
                problem: cell.problem.clone(),
                old_verdict: old.verdict.clone(),
                old_score: old.score,
                verdict: cell.verdict.clone(),
                score: cell.score,
            })
        };
        self.cells().filter_map(change).collect()
    }
}
