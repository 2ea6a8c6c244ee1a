//! The pages of `grade`: the class, and each contestant.

use std::cmp::Reverse;

use askama::Template;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::listing::listings;
use super::submission::Submission;
use super::{Badge, percent, render};
use crate::model::units::rounded;
use crate::model::{Data, Result, Verdict, Viewer, count_of, printable, printable_lines};
use crate::report::{points, score};
use crate::workflow::grade::gradebook::{Cell, Column, Gradebook, Row};
use crate::workflow::grade::{ProblemReport, StudentReport};

/// The folders of the contestants' pages: those for the teacher, and those to hand out.
pub const DETAILS: &str = "details";
pub const FEEDBACK: &str = "feedback";

const BINS: usize = 10;
const HARDEST_TESTS: usize = 10;

fn badge(cell: &Cell) -> Badge {
    cell.verdict().map_or(Badge::MISSING, Badge::from)
}

#[derive(Template)]
#[template(path = "contestant.html")]
struct Contestant {
    title: String,
    is_for_teacher: bool,
    total: Option<String>,
    problems: Vec<Part>,
}

struct Part {
    heading: String,
    verdict: Badge,
    score: String,
    notes: Vec<String>,
    submission: Option<Submission>,
}

/// `report` must already have been redacted for `viewer`.
pub fn contestant(report: &StudentReport, viewer: Viewer) -> Result<String> {
    let is_for_teacher = viewer == Viewer::Jury;
    let part = |(cell, entry): (&Cell, &ProblemReport)| {
        let fault = cell.error.as_ref().map(|error| printable_lines(error.as_bytes()));
        let notes = [
            cell.verdict().is_none().then(|| "No file was found for this problem.".into()),
            cell.late.then(|| "This was handed in late.".into()),
            cell.choice.as_ref().map(|choice| format!("This file was {}.", printable(choice))),
            fault,
        ];
        let files =
            entry.files.iter().map(|file| (file.name.clone(), Data::Memory(file.content.clone())));
        let submission =
            entry.result.as_ref().map(|result| Submission::new(result, listings(files)));
        let title = entry.title.as_ref();
        let most = entry.max_score;
        Part {
            heading: printable(title.map_or_else(
                || cell.problem.clone(),
                |title| format!("{}: {title}", cell.problem),
            )),
            verdict: badge(cell),
            score: cell.score.map(|points| score(points, most)).unwrap_or_default(),
            notes: notes.into_iter().flatten().collect(),
            submission,
        }
    };
    render(Contestant {
        title: printable(&report.row.contestant),
        is_for_teacher,
        total: report.row.total.map(|total| score(total, report.max_total)),
        problems: report.row.results.iter().zip(&report.problems).map(part).collect(),
    })
}

#[derive(Template)]
#[template(path = "index.html")]
struct Index {
    title: &'static str,
    summary: String,
    sandbox: String,
    /// Submissions with a judge error.
    faults: usize,
    /// Each id, with how many solved it.
    problems: Vec<(String, String)>,
    verdicts: Vec<&'static str>,
    rows: Vec<Line>,
    bins: Vec<Bin>,
    hardest: Vec<Hard>,
    ungraded: Vec<[String; 2]>,
}

struct Line {
    name: String,
    link: String,
    total: String,
    /// With its score, and any marks.
    cells: Vec<(Badge, String, Vec<&'static str>)>,
}

struct Bin {
    range: String,
    count: usize,
    length: u32,
}

struct Hard {
    problem: String,
    test: String,
    failed: usize,
    ran: usize,
    length: u32,
}

fn line(row: &Row) -> Line {
    let cell = |cell: &Cell| {
        let marks = [cell.late.then_some("late"), cell.choice.as_ref().map(|_| "one of several")];
        (badge(cell), points(cell.score), marks.into_iter().flatten().collect())
    };
    Line {
        name: printable(&row.contestant),
        link: format!("{DETAILS}/{}", utf8_percent_encode(&row.page, NON_ALPHANUMERIC))
            .replace("%2E", "."),
        total: points(row.total),
        cells: row.results.iter().map(cell).collect(),
    }
}

/// `totals` are in rising order. The last bin has its upper end too.
fn bins(totals: &[f64], most: Option<f64>) -> Vec<Bin> {
    let (Some(&lowest), Some(&highest)) = (totals.first(), totals.last()) else {
        return Vec::new();
    };
    let (low, high) = (lowest.min(0.0), highest.max(most.unwrap_or(0.0)));
    let width = if high > low { (high - low) / BINS as f64 } else { 1.0 };
    let mut counts = [0; BINS];
    totals
        .iter()
        .for_each(|total| counts[(((total - low) / width + 1e-9) as usize).min(BINS - 1)] += 1);
    let (fullest, edge) =
        (counts.into_iter().max().unwrap_or(1), |bin: usize| rounded(low + width * bin as f64, 1));
    let bin = |(index, count)| Bin {
        range: format!("{}–{}", edge(index), edge(index + 1)),
        count,
        length: percent(count as f64, fullest as f64),
    };
    counts.into_iter().enumerate().rev().map(bin).collect()
}

fn hardest(columns: &[Column]) -> Vec<Hard> {
    let tests =
        columns.iter().flat_map(|column| column.tests.iter().map(move |test| (column, test)));
    let mut failed: Vec<_> = tests.filter(|(_, test)| test.failed > 0).collect();
    failed.sort_by_key(|(_, test)| Reverse(test.failed));
    let hard = failed.into_iter().take(HARDEST_TESTS).map(|(column, test)| Hard {
        problem: printable(&column.problem),
        test: printable(&test.name),
        failed: test.failed,
        ran: test.ran,
        length: percent(test.failed as f64, test.ran as f64),
    });
    hard.collect()
}

pub fn index(book: &Gradebook) -> Result<String> {
    let mut totals: Vec<f64> = book.contestants.iter().filter_map(|row| row.total).collect();
    totals.sort_by(f64::total_cmp);
    let mut facts = vec![
        count_of(book.contestants.len(), "contestant"),
        count_of(book.problems.len(), "problem"),
    ];
    if let Some(mean) = book.mean_total() {
        let count = totals.len();
        facts.push(format!("mean {}", score(mean, book.max_total())));
        facts.push(format!(
            "median {}",
            rounded(totals[count / 2].midpoint(totals[(count - 1) / 2]), 2)
        ));
    }
    let solved = |(index, column): (usize, &Column)| {
        let is_full = |cell: &Cell| {
            cell.verdict() == Some(Verdict::Accepted)
                && column.max_score.is_none_or(|most| cell.score >= Some(most - 1e-6))
        };
        let count = book.contestants.iter().filter(|row| is_full(&row.results[index])).count();
        (printable(&column.problem), format!("{count} solved"))
    };
    let mut verdicts: Vec<&str> = book.cells().map(|(_, cell)| badge(cell).code).collect();
    verdicts.sort();
    verdicts.dedup();
    render(Index {
        title: "Grades",
        summary: facts.join(" · "),
        sandbox: book.sandbox.clone(),
        faults: book.cells().filter(|(_, cell)| cell.score.is_none()).count(),
        problems: book.problems.iter().enumerate().map(solved).collect(),
        verdicts,
        rows: book.contestants.iter().map(line).collect(),
        bins: bins(&totals, book.max_total()),
        hardest: hardest(&book.problems),
        ungraded: book
            .ungraded
            .iter()
            .map(|file| [printable(&file.file), printable(&file.reason)])
            .collect(),
    })
}
