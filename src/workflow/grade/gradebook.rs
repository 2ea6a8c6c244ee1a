//! The gradebook: a row for each student and a column for each problem. Its serialised form is
//! `results.json`, so its fields are a released format.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::download::{Student, Ungraded};
use super::matched_program::MatchedProgram;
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
    /// The layouts that the download was read as.
    #[serde(default)]
    pub layouts: Vec<String>,
    pub problems: Vec<Column>,
    #[serde(rename = "contestants")]
    pub rows: Vec<Row>,
    pub ungraded: Vec<Ungraded>,
    /// The names of the students who handed in work, but have no row in the roster.
    #[serde(default)]
    pub not_on_roster: Vec<String>,
}

impl Gradebook {
    pub fn new(
        sandbox: &str,
        layouts: Vec<String>,
        problems: Vec<Column>,
        rows: Vec<Row>,
        ungraded: Vec<Ungraded>,
    ) -> Self {
        let sandbox = sandbox.into();
        Self {
            format: FORMAT,
            sandbox,
            layouts,
            problems,
            rows,
            ungraded,
            not_on_roster: Vec::new(),
        }
    }

    /// Reads the gradebook of an earlier run from the results folder `out`, if there is one.
    pub fn read(out: &Path) -> Result<Option<Self>> {
        read_versioned(&out.join(FILE), FORMAT)
    }

    /// Returns every cell, each with its row.
    pub fn cells(&self) -> impl Iterator<Item = (&Row, &Cell)> {
        self.rows.iter().flat_map(|row| row.cells.iter().map(move |cell| (row, cell)))
    }

    /// Returns the results that a person should look at, each with the reason.
    pub fn reviews(&self) -> impl Iterator<Item = (&Row, &Cell, &str)> {
        self.cells().filter_map(|(row, cell)| Some((row, cell, cell.review.as_deref()?)))
    }

    /// Returns the mean over the students who have a total.
    pub fn mean_total(&self) -> Option<f64> {
        let totals: Vec<f64> = self.rows.iter().filter_map(|row| row.total).collect();
        (!totals.is_empty()).then(|| totals.iter().sum::<f64>() / totals.len() as f64)
    }

    pub fn max_total(&self) -> Option<f64> {
        self.problems.iter().map(|column| column.max_score).sum()
    }

    /// Returns the grades that differ from those in `previous`, on the problems that both have.
    pub fn changes_since(&self, previous: &Self) -> Vec<GradeChange> {
        let old_cells = CellIndex::new(previous);
        let new_cells = CellIndex::new(self);
        let mut changes = Vec::new();
        for (row, cell) in self.cells().filter(|(_, cell)| previous.has_problem(&cell.problem)) {
            let old = old_cells.find(row, &cell.problem);
            changes.extend(GradeChange::between(row, &cell.problem, old, Some(cell)));
        }
        for (row, cell) in previous.cells().filter(|(_, cell)| self.has_problem(&cell.problem)) {
            if new_cells.find(row, &cell.problem).is_none() {
                changes.extend(GradeChange::between(row, &cell.problem, Some(cell), None));
            }
        }
        changes
    }

    /// Returns the overridden results whose program is not the one that `previous` had.
    pub fn new_work_under_overrides(&self, previous: &Self) -> Vec<String> {
        let old_cells = CellIndex::new(previous);
        let has_new_program = |(row, cell): &(&Row, &Cell)| {
            let old = old_cells.find(row, &cell.problem);
            cell.overridden.is_some()
                && old.is_some_and(|old| old.overridden.is_some() && old.digest != cell.digest)
        };
        let cells = self.cells().filter(has_new_program);
        cells.map(|(row, cell)| format!("{}, {}", row.contestant, cell.problem)).collect()
    }

    fn has_problem(&self, id: &str) -> bool {
        self.problems.iter().any(|column| column.problem == id)
    }
}

/// Finds the cells of a student who is known from another gradebook.
struct CellIndex<'a> {
    by_name: HashMap<&'a str, &'a Row>,
    /// A student's name changes if a roster spells it differently from the download.
    by_id: HashMap<&'a str, &'a Row>,
}

impl<'a> CellIndex<'a> {
    fn new(book: &'a Gradebook) -> Self {
        Self {
            by_name: book.rows.iter().map(|row| (&*row.contestant, row)).collect(),
            by_id: book.rows.iter().filter_map(|row| Some((row.id.as_deref()?, row))).collect(),
        }
    }

    fn find(&self, student: &Row, problem: &str) -> Option<&'a Cell> {
        let by_id = || self.by_id.get(student.id.as_deref()?);
        let row = self.by_name.get(&*student.contestant).or_else(by_id)?;
        row.cells.iter().find(|cell| cell.problem == problem)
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
    pub(super) fn new(
        id: &str,
        problem: Option<&Problem>,
        max_score: Option<f64>,
        digest: Result<Digest>,
    ) -> Self {
        let tests = problem.iter().flat_map(|problem| &problem.tests);
        Self {
            problem: id.into(),
            title: problem.and_then(|problem| problem.title.clone()),
            max_score,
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
    /// The student's id on the learning platform, if the download has it.
    #[serde(default)]
    pub id: Option<String>,
    /// It is `None` if any of the scores is.
    pub total: Option<f64>,
    /// The file name of the student's page, in both `details/` and `feedback/`.
    pub page: String,
    #[serde(rename = "results")]
    pub cells: Vec<Cell>,
    /// The line of the roster on which the student's row starts, if they have one.
    #[serde(skip)]
    pub roster_line: Option<usize>,
    /// The names under which the learning platform imports the student's page.
    #[serde(skip)]
    pub feedback_names: Vec<String>,
}

impl Row {
    pub(super) fn new(student: &Student, page: &str, cells: Vec<Cell>) -> Self {
        let total =
            cells.iter().map(|cell| cell.score).sum::<Option<f64>>().map(without_float_noise);
        let id = Some(student.id.clone()).filter(|id| !id.is_empty());
        let accounts = student.accounts.iter();
        Self {
            contestant: student.name.clone(),
            id,
            total,
            page: page.into(),
            cells,
            roster_line: student.roster_line,
            feedback_names: accounts.filter_map(|account| account.feedback_name.clone()).collect(),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Cell {
    pub problem: String,
    /// The code of a verdict, or `MISSING`.
    pub verdict: String,
    /// The final score, after any penalty or override. It is `None` after a judge error, unless the
    /// teacher has overridden it.
    pub score: Option<f64>,
    /// The score that the tests gave, scaled to the problem's points.
    #[serde(default)]
    pub judged_score: Option<f64>,
    #[serde(default)]
    pub penalty: Option<Penalty>,
    #[serde(default, rename = "override")]
    pub overridden: Option<Override>,
    /// The path of the main file within the download.
    pub file: Option<String>,
    pub language: Option<String>,
    pub late: bool,
    /// Why this file was chosen, if there were other candidates.
    #[serde(rename = "choice")]
    pub choice_reason: Option<String>,
    /// Why a person should look at this result, if ojudge had to guess or could not read a file.
    #[serde(default)]
    pub review: Option<String>,
    /// The configuration that would settle `review`, as lines of YAML.
    #[serde(default)]
    pub settle: Option<String>,
    /// The cause of a judge error.
    pub error: Option<String>,
    /// The content digest of the program that was graded.
    #[serde(default)]
    pub digest: Option<Digest>,
}

/// What was taken off the judged score for late work.
#[derive(Clone, Serialize, Deserialize)]
pub struct Penalty {
    pub percent: f64,
    /// Words such as `2 days late`.
    pub reason: String,
}

/// Marks a score that the teacher has set.
#[derive(Clone, Serialize, Deserialize)]
pub struct Override {
    /// What the teacher wrote for the student to read.
    pub comment: Option<String>,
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
            judged_score: None,
            penalty: None,
            overridden: None,
            review: None,
            settle: None,
            choice_reason: program.and_then(|program| program.choice_reason.clone()),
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
                cell.error = result.cause_of_judge_error();
                cell.digest = result.submission_digest;
            }
        }
        cell.judged_score = cell.score;
        cell
    }

    pub(super) fn penalise(&mut self, penalty: Penalty) {
        let kept = 1.0 - penalty.percent / 100.0;
        // A penalty must not raise a negative score.
        self.score = self.score.map(|score| without_float_noise(score.min(score * kept)));
        self.late = true;
        self.penalty = Some(penalty);
    }

    /// Returns the verdict, or `None` if the program is missing.
    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict.parse().ok()
    }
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
