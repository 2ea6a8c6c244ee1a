//! The gradebook: a row for each student and a column for each problem. Its serialised form is
//! `results.json`, so its fields are a released format.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::download::Ungraded;
use super::matches::MatchedProgram;
use super::versioned_file::read_versioned;
use crate::model::units::without_float_noise;
use crate::model::{Digest, Result, SubmissionResult, Verdict};
use crate::problem::Problem;

pub const FILE: &str = "results.json";
const FORMAT: u32 = 1;
/// This takes the place of a verdict if a student has no program for a problem.
pub const MISSING: &str = "missing";
/// In a change, this takes the place of a verdict for a student who has joined or left the class.
const ABSENT: &str = "absent";

#[derive(Serialize, Deserialize)]
pub struct Gradebook {
    format: u32,
    pub sandbox: String,
    pub problems: Vec<Column>,
    pub contestants: Vec<Row>,
    pub ungraded: Vec<Ungraded>,
}

impl Gradebook {
    pub fn new(
        sandbox: &str,
        problems: Vec<Column>,
        contestants: Vec<Row>,
        ungraded: Vec<Ungraded>,
    ) -> Self {
        Self { format: FORMAT, sandbox: sandbox.into(), problems, contestants, ungraded }
    }

    /// Reads the gradebook of an earlier run from the results folder `out`, if there is one.
    pub fn read(out: &Path) -> Result<Option<Self>> {
        read_versioned(&out.join(FILE), FORMAT)
    }

    /// Returns every cell, each with its row.
    pub fn cells(&self) -> impl Iterator<Item = (&Row, &Cell)> {
        self.contestants.iter().flat_map(|row| row.results.iter().map(move |cell| (row, cell)))
    }

    /// Returns the mean over the students who have a total.
    pub fn mean_total(&self) -> Option<f64> {
        let totals: Vec<f64> = self.contestants.iter().filter_map(|row| row.total).collect();
        (!totals.is_empty()).then(|| totals.iter().sum::<f64>() / totals.len() as f64)
    }

    pub fn max_total(&self) -> Option<f64> {
        self.problems.iter().map(|column| column.max_score).sum()
    }

    /// Returns the grades that differ from those in `previous`, on the problems that both have.
    pub fn changes_since(&self, previous: &Self) -> Vec<GradeChange> {
        let old_cells = previous.cells_by_name();
        let new_cells = self.cells_by_name();
        let mut changes = Vec::new();
        for (row, cell) in self.cells().filter(|(_, cell)| previous.has_problem(&cell.problem)) {
            let old = old_cells.get(&(&*row.contestant, &*cell.problem)).copied();
            changes.extend(GradeChange::between(row, &cell.problem, old, Some(cell)));
        }
        for (row, cell) in previous.cells().filter(|(_, cell)| self.has_problem(&cell.problem)) {
            if !new_cells.contains_key(&(&*row.contestant, &*cell.problem)) {
                changes.extend(GradeChange::between(row, &cell.problem, Some(cell), None));
            }
        }
        changes
    }

    fn has_problem(&self, id: &str) -> bool {
        self.problems.iter().any(|column| column.problem == id)
    }

    /// Returns the cells by the student's name and the problem's id.
    fn cells_by_name(&self) -> HashMap<(&str, &str), &Cell> {
        self.cells().map(|(row, cell)| ((&*row.contestant, &*cell.problem), cell)).collect()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Column {
    pub problem: String,
    pub title: Option<String>,
    pub max_score: Option<f64>,
    /// Why nobody could be graded on this problem, if that is so.
    pub error: Option<String>,
    pub tests: Vec<TestStatistics>,
    /// The content digest of the problem.
    #[serde(default)]
    pub digest: Option<Digest>,
}

impl Column {
    /// `problem` is `None` if it does not load. `digest` is an error if it cannot be judged.
    pub(super) fn new(id: &str, problem: Option<&Problem>, digest: Result<Digest>) -> Self {
        let tests = problem.iter().flat_map(|problem| &problem.tests);
        Self {
            problem: id.into(),
            title: problem.and_then(|problem| problem.title.clone()),
            max_score: problem.and_then(Problem::max_score),
            error: digest.as_ref().err().map(ToString::to_string),
            tests: tests
                .map(|test| TestStatistics { name: test.name.clone(), ran: 0, failed: 0 })
                .collect(),
            digest: digest.ok(),
        }
    }

    /// Adds one submission's verdicts to the statistics of the tests.
    pub(super) fn count(&mut self, verdicts: &[Verdict]) {
        for (test, verdict) in self.tests.iter_mut().zip(verdicts) {
            if verdict.is_final() {
                test.ran += 1;
                test.failed += usize::from(verdict.is_failure());
            }
        }
    }
}

/// How many submissions ran on a test, and how many of those failed it.
#[derive(Serialize, Deserialize)]
pub struct TestStatistics {
    pub name: String,
    pub ran: usize,
    pub failed: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Row {
    pub contestant: String,
    /// It is `None` if any of the scores is.
    pub total: Option<f64>,
    /// The file name of the student's page, in both `details/` and `feedback/`.
    pub page: String,
    pub results: Vec<Cell>,
}

impl Row {
    pub(super) fn new(contestant: &str, page: &str, results: Vec<Cell>) -> Self {
        let total =
            results.iter().map(|cell| cell.score).sum::<Option<f64>>().map(without_float_noise);
        Self { contestant: contestant.into(), total, page: page.into(), results }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Cell {
    pub problem: String,
    /// The code of a verdict, or `MISSING`.
    pub verdict: String,
    /// It is `None` after a judge error.
    pub score: Option<f64>,
    /// The path of the main file within the download.
    pub file: Option<String>,
    pub language: Option<String>,
    pub late: bool,
    /// Why this file was chosen, if there were other candidates.
    pub choice: Option<String>,
    /// The cause of a judge error.
    pub error: Option<String>,
    /// The content digest of the program that was graded.
    #[serde(default)]
    pub digest: Option<Digest>,
}

impl Cell {
    /// `result` is `None` if the student has no program for the problem.
    pub(super) fn new(
        problem: &str,
        program: Option<&MatchedProgram>,
        result: Option<&Result<SubmissionResult>>,
    ) -> Self {
        let mut cell = Self {
            problem: problem.into(),
            verdict: MISSING.into(),
            score: Some(0.0),
            file: program.map(|program| program.file.clone()),
            language: None,
            late: program.is_some_and(|program| program.is_late),
            choice: program.and_then(|program| program.choice.clone()),
            error: None,
            digest: None,
        };
        match result {
            None => {}
            Some(Err(error)) => {
                cell.verdict = Verdict::JudgeError.code().into();
                cell.score = None;
                cell.error = Some(error.to_string());
            }
            Some(Ok(result)) => {
                cell.verdict = result.verdict.code().into();
                cell.score = result.score.map(without_float_noise);
                cell.language.clone_from(&result.compilation.language);
                cell.error = cause_of_judge_error(result);
                cell.digest = result.submission_digest;
            }
        }
        cell
    }

    /// Returns the verdict, or `None` if the program is missing.
    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict.parse().ok()
    }
}

fn cause_of_judge_error(result: &SubmissionResult) -> Option<String> {
    if result.grader_fault.is_some() || result.verdict != Verdict::JudgeError {
        return result.grader_fault.clone();
    }
    let test = result.deciding_test()?;
    Some(format!("test {}: {}", test.name, test.message))
}

/// A grade that differs from the one in the previous gradebook.
#[derive(Serialize)]
pub struct GradeChange {
    pub contestant: String,
    pub problem: String,
    pub old_verdict: String,
    pub old_score: Option<f64>,
    pub verdict: String,
    pub score: Option<f64>,
}

impl GradeChange {
    /// Returns `None` if the grade is the same. A cell is `None` if the student is not in that book.
    fn between(row: &Row, problem: &str, old: Option<&Cell>, new: Option<&Cell>) -> Option<Self> {
        let verdict_of = |cell: Option<&Cell>| cell.map_or(ABSENT, |cell| &cell.verdict).to_owned();
        let change = Self {
            contestant: row.contestant.clone(),
            problem: problem.into(),
            old_verdict: verdict_of(old),
            old_score: old.and_then(|cell| cell.score),
            verdict: verdict_of(new),
            score: new.and_then(|cell| cell.score),
        };
        let scores = change.old_score.zip(change.score);
        let has_new_score = scores.is_some_and(|(old, new)| (old - new).abs() > 1e-9);
        (change.old_verdict != change.verdict || has_new_score).then_some(change)
    }
}
