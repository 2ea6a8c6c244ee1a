//! The front page that `grade` writes, with the grades and the statistics of the whole class.

use std::cmp::Reverse;

use askama::Template;

use super::badge::Badge;
use super::grade::GradeView;
use super::links::{failed_test_path, problem_anchor, student_url};
use super::ungraded::UngradedView;
use super::{bar_percent, render, show_configuration, test_label};
use crate::model::units::rounded;
use crate::model::{Result, Verdict, count_of, printable_name};
use crate::report::scores::{show_points, show_score};
use crate::workflow::grade::gradebook::{Cell, Column, Gradebook, Row};

const HISTOGRAM_BINS: usize = 10;
/// How many failed tests are listed before the reader asks for the others.
const MAX_HARDEST_TESTS: usize = 10;

#[derive(Template)]
#[template(path = "index.html")]
struct IndexPage {
    title: &'static str,
    summary: String,
    sandbox: String,
    /// How many submissions have no score because of a judge error.
    judge_errors: usize,
    /// The students who handed in work and have no row in the roster.
    not_on_roster: Vec<String>,
    reviews: Vec<ReviewView>,
    problems: Vec<ProblemHeading>,
    /// The verdicts that occur, by which the table can be filtered.
    verdicts: Vec<&'static str>,
    rows: Vec<StudentRowView>,
    histogram: Vec<HistogramBin>,
    hardest_tests: Vec<HardTestView>,
    other_failed_tests: Vec<HardTestView>,
    ungraded: Vec<UngradedView>,
}

/// Returns the content of `index.html`.
pub fn index(book: &Gradebook) -> Result<String> {
    let mut totals: Vec<f64> = book.rows.iter().filter_map(|row| row.total).collect();
    totals.sort_by(f64::total_cmp);
    let mut verdicts: Vec<&str> =
        book.cells().map(|(_, cell)| Badge::for_cell(cell).code).collect();
    verdicts.sort();
    verdicts.dedup();
    let mut hardest_tests = failed_tests(&book.problems);
    let other_failed_tests = hardest_tests.split_off(hardest_tests.len().min(MAX_HARDEST_TESTS));
    render(IndexPage {
        title: "Grades",
        summary: class_summary(book, &totals),
        sandbox: book.sandbox.clone(),
        judge_errors: book.cells().filter(|(_, cell)| cell.score.is_none()).count(),
        not_on_roster: book.not_on_roster.iter().map(printable_name).collect(),
        reviews: reviews(book),
        problems: problem_headings(book),
        verdicts,
        rows: book.rows.iter().map(StudentRowView::new).collect(),
        histogram: histogram(&totals, book.max_total()),
        hardest_tests,
        other_failed_tests,
        ungraded: book.ungraded.iter().map(UngradedView::new).collect(),
    })
}

/// Returns the size of the class, with its mean and its median. `totals` must be sorted.
fn class_summary(book: &Gradebook, totals: &[f64]) -> String {
    let mut facts =
        vec![count_of(book.rows.len(), "contestant"), count_of(book.problems.len(), "problem")];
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
        let cells = book.rows.iter().map(|row| &row.cells[index]);
        let count = cells.filter(|cell| is_solved(cell, column.max_score)).count();
        headings.push(ProblemHeading {
            id: printable_name(&column.problem),
            solved: format!("{count} solved"),
        });
    }
    headings
}

/// Returns whether a submission was accepted, with the full score if the problem has one.
fn is_solved(cell: &Cell, max_score: Option<f64>) -> bool {
    let has_full_score = match max_score {
        Some(max_score) => cell.judged_score.is_some_and(|score| score >= max_score - 1e-6),
        None => true,
    };
    cell.verdict() == Some(Verdict::Accepted) && has_full_score
}

/// A result that a person should look at.
struct ReviewView {
    name: String,
    link: String,
    problem: String,
    grade: GradeView,
    reason: String,
    /// The configuration that would settle it.
    settle: Option<String>,
}

fn reviews(book: &Gradebook) -> Vec<ReviewView> {
    let view = |(row, cell, reason): (&Row, &Cell, &str)| {
        let problem = book.problems.iter().position(|column| column.problem == cell.problem);
        ReviewView {
            name: printable_name(&row.contestant),
            link: format!("{}#{}", student_url(&row.page), problem_anchor(problem.unwrap_or(0))),
            problem: printable_name(&cell.problem),
            grade: GradeView::new(cell),
            reason: printable_name(reason),
            settle: cell.settle.as_deref().map(show_configuration),
        }
    };
    book.reviews().map(view).collect()
}

struct StudentRowView {
    name: String,
    /// The id on the learning platform, by which the filter also finds the student.
    id: String,
    /// The relative URL of the teacher's page about this student.
    link: String,
    total: String,
    cells: Vec<GradeView>,
}

impl StudentRowView {
    fn new(row: &Row) -> Self {
        Self {
            name: printable_name(&row.contestant),
            id: row.id.as_ref().map(printable_name).unwrap_or_default(),
            link: student_url(&row.page),
            total: show_points(row.total),
            cells: row.cells.iter().map(GradeView::new).collect(),
        }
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
    /// The relative URL of the page with everyone who failed the test.
    link: String,
    failed: usize,
    ran: usize,
    bar_percent: u32,
}

/// Returns the tests that somebody failed, with the hardest first.
fn failed_tests(columns: &[Column]) -> Vec<HardTestView> {
    let mut tests = Vec::new();
    for (problem, column) in columns.iter().enumerate() {
        for (index, test) in column.tests.iter().enumerate().filter(|(_, test)| test.failed > 0) {
            tests.push(HardTestView {
                problem: printable_name(&column.problem),
                name: test_label(&test.name),
                link: failed_test_path(problem, index),
                failed: test.failed,
                ran: test.ran,
                bar_percent: bar_percent(test.failed as f64, test.ran as f64),
            });
        }
    }
    tests.sort_by_key(|test| Reverse(test.failed));
    tests
}
