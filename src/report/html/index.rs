//! The front page that `grade` writes, with the grades and the statistics of the whole class.

use std::cmp::Reverse;

use askama::Template;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::badge::Badge;
use super::contestant::DETAILS;
use super::{bar_percent, render};
use crate::model::units::rounded;
use crate::model::{Result, Verdict, count_of, printable};
use crate::report::scores::{show_points, show_score};
use crate::workflow::grade::Ungraded;
use crate::workflow::grade::gradebook::{Cell, Column, Gradebook, Row};

const HISTOGRAM_BINS: usize = 10;
const MAX_HARDEST_TESTS: usize = 10;

#[derive(Template)]
#[template(path = "index.html")]
struct IndexPage {
    title: &'static str,
    summary: String,
    sandbox: String,
    /// How many submissions have no score because of a judge error.
    judge_errors: usize,
    problems: Vec<ProblemHeading>,
    /// The verdicts that occur, by which the table can be filtered.
    verdicts: Vec<&'static str>,
    rows: Vec<StudentRowView>,
    histogram: Vec<HistogramBin>,
    hardest_tests: Vec<HardTestView>,
    ungraded: Vec<UngradedView>,
}

/// Returns the content of `index.html`.
pub fn index(book: &Gradebook) -> Result<String> {
    let mut totals: Vec<f64> = book.contestants.iter().filter_map(|row| row.total).collect();
    totals.sort_by(f64::total_cmp);
    let mut verdicts: Vec<&str> =
        book.cells().map(|(_, cell)| Badge::for_cell(cell).code).collect();
    verdicts.sort();
    verdicts.dedup();
    render(IndexPage {
        title: "Grades",
        summary: class_summary(book, &totals),
        sandbox: book.sandbox.clone(),
        judge_errors: book.cells().filter(|(_, cell)| cell.score.is_none()).count(),
        problems: problem_headings(book),
        verdicts,
        rows: book.contestants.iter().map(StudentRowView::new).collect(),
        histogram: histogram(&totals, book.max_total()),
        hardest_tests: hardest_tests(&book.problems),
        ungraded: book.ungraded.iter().map(UngradedView::new).collect(),
    })
}

/// Returns the size of the class, with its mean and its median. `totals` must be sorted.
fn class_summary(book: &Gradebook, totals: &[f64]) -> String {
    let mut facts = vec![
        count_of(book.contestants.len(), "contestant"),
        count_of(book.problems.len(), "problem"),
    ];
    if let Some(mean) = book.mean_total() {
        let count = totals.len();
        let median = totals[count / 2].midpoint(totals[(count - 1) / 2]);
        facts.push(format!("mean {}", show_score(mean, book.max_total())));
        facts.push(format!("median {}", rounded(median, 2)));
    }
    facts.join(" · ")
}

/// The heading of one problem's column in the table of grades.
struct ProblemHeading {
    id: String,
    /// A text that says how many students solved the problem.
    solved: String,
}

fn problem_headings(book: &Gradebook) -> Vec<ProblemHeading> {
    let mut headings = Vec::new();
    for (index, column) in book.problems.iter().enumerate() {
        let cells = book.contestants.iter().map(|row| &row.results[index]);
        let count = cells.filter(|cell| is_solved(cell, column.max_score)).count();
        headings.push(ProblemHeading {
            id: printable(&column.problem),
            solved: format!("{count} solved"),
        });
    }
    headings
}

/// Returns whether a submission was accepted, with the full score if the problem has one.
fn is_solved(cell: &Cell, max_score: Option<f64>) -> bool {
    let has_full_score = match max_score {
        Some(max_score) => cell.score.is_some_and(|score| score >= max_score - 1e-6),
        None => true,
    };
    cell.verdict() == Some(Verdict::Accepted) && has_full_score
}

struct StudentRowView {
    name: String,
    /// The relative URL of the teacher's page about this student.
    link: String,
    total: String,
    cells: Vec<GradeView>,
}

impl StudentRowView {
    fn new(row: &Row) -> Self {
        let page = utf8_percent_encode(&row.page, NON_ALPHANUMERIC);
        Self {
            name: printable(&row.contestant),
            // A dot needs no encoding, and the link is easier to read with it.
            link: format!("{DETAILS}/{page}").replace("%2E", "."),
            total: show_points(row.total),
            cells: row.results.iter().map(GradeView::new).collect(),
        }
    }
}

/// One student's grade on one problem.
struct GradeView {
    verdict: Badge,
    score: String,
    notes: Vec<&'static str>,
}

impl GradeView {
    fn new(cell: &Cell) -> Self {
        let mut notes = Vec::new();
        if cell.late {
            notes.push("late");
        }
        if cell.choice.is_some() {
            notes.push("one of several");
        }
        Self { verdict: Badge::for_cell(cell), score: show_points(cell.score), notes }
    }
}

struct HistogramBin {
    range: String,
    count: usize,
    bar_percent: u32,
}

/// Returns the histogram of the sorted `totals`, with the highest bin first. A bin includes its
/// lower end, and only the highest bin also includes its upper end.
fn histogram(totals: &[f64], max_total: Option<f64>) -> Vec<HistogramBin> {
    let (Some(&lowest), Some(&highest)) = (totals.first(), totals.last()) else {
        return Vec::new();
    };
    let low = lowest.min(0.0);
    let high = highest.max(max_total.unwrap_or(0.0));
    let bin_width = if high > low { (high - low) / HISTOGRAM_BINS as f64 } else { 1.0 };
    let mut counts = [0; HISTOGRAM_BINS];
    for total in totals {
        // The small addition keeps a rounding error from moving a total on an edge one bin down.
        let bin = ((total - low) / bin_width + 1e-9) as usize;
        counts[bin.min(HISTOGRAM_BINS - 1)] += 1;
    }
    let largest_count = counts.into_iter().max().unwrap_or(1);
    let lower_edge = |bin: usize| rounded(low + bin_width * bin as f64, 1);
    let mut bins = Vec::new();
    for (bin, count) in counts.into_iter().enumerate().rev() {
        bins.push(HistogramBin {
            range: format!("{}–{}", lower_edge(bin), lower_edge(bin + 1)),
            count,
            bar_percent: bar_percent(count as f64, largest_count as f64),
        });
    }
    bins
}

/// A test, with how many submissions ran on it and how many of those failed it.
struct HardTestView {
    problem: String,
    name: String,
    failed: usize,
    ran: usize,
    bar_percent: u32,
}

/// Returns the tests that the most students failed, with the hardest first.
fn hardest_tests(columns: &[Column]) -> Vec<HardTestView> {
    let mut tests = Vec::new();
    for column in columns {
        for test in column.tests.iter().filter(|test| test.failed > 0) {
            tests.push(HardTestView {
                problem: printable(&column.problem),
                name: printable(&test.name),
                failed: test.failed,
                ran: test.ran,
                bar_percent: bar_percent(test.failed as f64, test.ran as f64),
            });
        }
    }
    tests.sort_by_key(|test| Reverse(test.failed));
    tests.truncate(MAX_HARDEST_TESTS);
    tests
}

struct UngradedView {
    file: String,
    reason: String,
}

impl UngradedView {
    fn new(ungraded: &Ungraded) -> Self {
        Self { file: printable(&ungraded.file), reason: printable(&ungraded.reason) }
    }
}
