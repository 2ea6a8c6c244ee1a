//! Takes every submission of a class through staging, judging and totalling.

use std::collections::HashSet;

use super::examiner::{Examiner, Staged};
use super::gradebook::{Cell, Column, MISSING, Row, TestTally};
use super::intake::folded;
use super::ledger::Ledger;
use super::{Class, Dossier, Entry, Pick, Roster};
use crate::judge::{Judge, max_points};
use crate::model::units::without_float_noise;
use crate::model::{Error, Event, Result, SubmissionResult, Verdict, printable};
use crate::problem::Problem;

const LONGEST_PAGE_NAME: usize = 100;

/// A contestant and a problem, by their indexes.
type Seat = (usize, usize);

pub struct Sitting<'a> {
    pub judge: &'a Judge<'a>,
    pub class: &'a Class<'a>,
    pub roster: &'a Roster,
    pub examiners: &'a [Result<Examiner<'a>>],
    pub ledger: &'a Ledger,
    /// For each contestant and problem: no file, a submission, or why the judge failed on it.
    pub seats: Vec<Vec<Option<Result<Staged>>>>,
}

impl<'a> Sitting<'a> {
    fn examiner(&self, column: usize) -> Result<&'a Examiner<'a>> {
        self.examiners[column].as_ref().map_err(Error::clone)
    }

    /// Stages every submission, and gives those that the ledger does not have whole.
    pub fn seat(&mut self, rejudge: bool) -> Result<Vec<Seat>> {
        (self.judge.sink)(Event::Activity("reading the submissions".into()));
        let mut pending = Vec::new();
        for (row, contestant) in self.roster.contestants.iter().enumerate() {
            self.judge.interrupt.check()?;
            let mut seats = Vec::new();
            for (column, pick) in contestant.picks.iter().enumerate() {
                let folder = self.ledger.scratch().join(format!("{row}-{column}"));
                let seat = pick
                    .as_ref()
                    .map(|pick| self.examiner(column)?.stage(&contestant.name, pick, &folder));
                if let Some(Ok(staged)) = &seat {
                    let is_final = self.examiner(column)?.is_final(staged)?;
                    pending.extend((rejudge || !is_final).then_some((row, column)));
                }
                seats.push(seat);
            }
            self.seats.push(seats);
        }
        // By now a result from a later release has been refused, so none is thrown away.
        for &(row, column) in pending.iter().filter(|_| rejudge) {
            self.ledger
                .forget(&self.roster.contestants[row].name, &self.class.problems[column].0)?;
        }
        Ok(pending)
    }

    /// Stores each result as it comes, and gives the number of tests that were run.
    pub fn examine(&mut self, pending: &[Seat]) -> Result<usize> {
        self.judge.builder.expect_builds(pending.len());
        let outcomes =
            self.judge.share_submissions("grading".into(), pending, |&(row, column)| {
                let Some(Ok(staged)) = &self.seats[row][column] else { return Ok(Ok(0)) };
                let examined = self.examiner(column)?.examine(staged);
                // The signal may have reached a program too, and ended it.
                self.judge.interrupt.check()?;
                match examined {
                    Ok((record, ran)) => self.ledger.write(&record).map(|()| Ok(ran)),
                    Err(fault) => Ok(Err(fault)),
                }
            })?;
        for (&(row, column), outcome) in pending.iter().zip(&outcomes) {
            if let Err(fault) = outcome {
                self.seats[row][column] = Some(Err(fault.clone()));
            }
        }
        Ok(outcomes.iter().flatten().sum())
    }

    /// Reads the results back, and hands each contestant's to `report`.
    pub fn total(self, report: impl Fn(&Dossier) -> Result<()>) -> Result<(Vec<Column>, Vec<Row>)> {
        (self.judge.sink)(Event::Stage {
            title: "writing the reports".into(),
            steps: self.seats.len(),
        });
        let (mut columns, mut rows, mut pages) = (self.columns(), Vec::new(), HashSet::new());
        let max_total = columns.iter().map(|column| column.max_score).sum();
        for (contestant, seats) in self.roster.contestants.iter().zip(&self.seats) {
            let (mut cells, mut entries) = (Vec::new(), Vec::new());
            for (index, (column, seat)) in columns.iter_mut().zip(seats).enumerate() {
                let result = match &self.class.problems[index].1 {
                    // Its title is not known, so a file that goes by that would be `missing`.
                    Err(error) => Some(Err(error.clone())),
                    Ok(_) => seat.as_ref().map(|seat| {
                        self.examiner(index)?.result(seat.as_ref().map_err(Error::clone)?)
                    }),
                };
                let pick = contestant.picks[index].as_ref();
                cells.push(cell(&column.problem, pick, result.as_ref()));
                let result = result.and_then(Result::ok);
                for (tally, test) in
                    column.tests.iter_mut().zip(result.iter().flat_map(|result| &result.tests))
                {
                    let has_run = test.verdict.is_final();
                    tally.ran += usize::from(has_run);
                    tally.failed += usize::from(has_run && test.verdict.is_failure());
                }
                entries.push(Entry {
                    problem: self.class.problems[index].1.as_ref().ok(),
                    pick,
                    result,
                });
            }
            let row = Row {
                contestant: contestant.name.clone(),
                total: cells
                    .iter()
                    .map(|cell| cell.score)
                    .sum::<Option<f64>>()
                    .map(without_float_noise),
                page: page_name(&contestant.name, &mut pages),
                results: cells,
            };
            self.judge.interrupt.check()?;
            report(&Dossier { row: &row, max_total, entries })?;
            (self.judge.sink)(Event::Step);
            rows.push(row);
        }
        Ok((columns, rows))
    }

    fn columns(&self) -> Vec<Column> {
        let column = |((id, problem), examiner): (&(String, Result<_>), &Result<Examiner>)| {
            let problem: Option<&Problem> = problem.as_ref().ok();
            let tests = problem.iter().flat_map(|problem| &problem.tests);
            Column {
                problem: id.clone(),
                title: problem.and_then(|problem| problem.title.clone()),
                max_score: problem.and_then(max_points),
                error: examiner.as_ref().err().map(ToString::to_string),
                tests: tests
                    .map(|test| TestTally { name: test.name.clone(), ran: 0, failed: 0 })
                    .collect(),
            }
        };
        self.class.problems.iter().zip(self.examiners).map(column).collect()
    }
}

fn cell(problem: &str, pick: Option<&Pick>, result: Option<&Result<SubmissionResult>>) -> Cell {
    let judged = result.and_then(|result| result.as_ref().ok());
    let failed_test = |result: &SubmissionResult| {
        let test = result.deciding_test().filter(|_| result.verdict == Verdict::JudgeError)?;
        Some(format!("test {}: {}", test.name, test.message))
    };
    let (verdict, score, error) = match result {
        None => (MISSING, Some(0.0), None),
        Some(Err(fault)) => (Verdict::JudgeError.code(), None, Some(fault.to_string())),
        Some(Ok(result)) => (
            result.verdict.code(),
            result.score.map(without_float_noise),
            result.fault.clone().or(failed_test(result)),
        ),
    };
    Cell {
        problem: problem.into(),
        verdict: verdict.into(),
        score,
        file: pick.map(|pick| pick.shown.clone()),
        language: judged.and_then(|result| result.language.clone()),
        late: pick.is_some_and(|pick| pick.is_late),
        choice: pick.and_then(|pick| pick.choice.clone()),
        error,
    }
}

/// A file name that is safe on every system, and differs in more than letter case from those `taken`.
fn page_name(contestant: &str, taken: &mut HashSet<String>) -> String {
    let is_safe = |c: char| {
        !c.is_control() && !r#"/\:*?"<>|"#.contains(c) && printable(c.to_string()).chars().eq([c])
    };
    let mut base: String = contestant.chars().map(|c| if is_safe(c) { c } else { '_' }).collect();
    while base.len() > LONGEST_PAGE_NAME {
        base.pop();
    }
    if base.is_empty() || base.starts_with('.') {
        base.insert(0, '_');
    }
    let numbered = (2..).map(|number| format!("{base}~{number}"));
    let free = [base.clone()].into_iter().chain(numbered).find(|name| taken.insert(folded(name)));
    format!("{}.html", free.unwrap_or_default())
}
