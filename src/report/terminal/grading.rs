//! The reports of `grade` and of `grade --dry-run`.

use std::collections::BTreeMap;
use std::path::Path;

use super::style::{BOLD, DIM, RED, YELLOW, paint, show_verdict};
use super::table;
use super::text::{ReportText, with_hanging_indent};
use crate::model::units::rounded;
use crate::model::{count_of, printable_name, printable_path, truncated};
use crate::report::scores::{show_points, show_score};
use crate::workflow::grade::gradebook::{GradeChange, Gradebook, MISSING, Penalty};
use crate::workflow::grade::{GradingOutcome, MatchedProgram, Preview, ReviewNote, Ungraded};

/// A list is cut after this many lines, and a longer table of grades is left out. The HTML pages
/// and `results.json` have everything.
const MAX_LIST_LINES: usize = 30;

/// Returns the report of `grade --dry-run`, which has a line for each student and problem.
/// `problems` are the ids of the problems.
pub fn preview(preview: &Preview, problems: &[String]) -> String {
    let mut rows = Vec::new();
    let mut reviews = Vec::new();
    for (student, notes) in preview.students.iter().zip(&preview.reviews) {
        for (problem, note) in problems.iter().zip(notes) {
            if let Some(ReviewNote { reason, settle }) = note {
                reviews.push(ReviewItem { student: &student.name, problem, reason, settle });
            }
        }
        for (problem, program) in problems.iter().zip(&student.programs) {
            let (files, notes) = match program {
                Some(program) => (program_files(program), program_notes(program)),
                None => (paint(YELLOW, MISSING), String::new()),
            };
            rows.push(vec![
                paint(BOLD, printable_name(&student.name)),
                printable_name(problem),
                files,
                notes,
            ]);
        }
    }
    let mut report = ReportText::default();
    add_reviews(&mut report, &reviews, reviews.len());
    report.lines("", table::align("", &rows));
    add_ungraded(&mut report, &preview.ungraded, preview.ungraded.len());
    let students = count_of(preview.students.len(), "contestant");
    report.line(paint(DIM, format!("{students}; nothing was run")));
    report.into_string()
}

fn program_files(program: &MatchedProgram) -> String {
    if program.companions.is_empty() {
        return printable_name(&program.file);
    }
    let companions = truncated(&program.companions.join(", "), 60);
    printable_name(format!("{} with {companions}", program.file))
}

/// Returns a text that says whether the program is late, and why it was chosen over others.
fn program_notes(program: &MatchedProgram) -> String {
    let mut notes = Vec::new();
    if program.is_late {
        notes.push("late");
    }
    if let Some(choice) = &program.choice_reason {
        notes.push(choice);
    }
    let notes = printable_name(notes.join("; "));
    if notes.is_empty() { notes } else { paint(YELLOW, notes) }
}

/// Returns the report of `grade`. `out` is the results folder.
pub fn graded(graded: &GradingOutcome, out: &Path, has_roster: bool) -> String {
    let book = &graded.book;
    let mut report = ReportText::default();
    let reviews: Vec<_> = book
        .reviews()
        .map(|(row, cell, reason)| ReviewItem {
            student: &row.contestant,
            problem: &cell.problem,
            reason,
            settle: cell.settle.as_deref().unwrap_or_default(),
        })
        .collect();
    add_reviews(&mut report, &reviews, MAX_LIST_LINES);
    if book.rows.len() <= MAX_LIST_LINES {
        report.lines("", grades_table(book));
    }

    let heading = paint(BOLD, "penalties and overrides, with the judged score first:");
    add_list(&mut report, heading, adjustment_lines(book), MAX_LIST_LINES);

    let heading = paint(BOLD, format!("{} changed:", count_of(graded.changes.len(), "grade")));
    let changes = graded.changes.iter().map(change_line).collect();
    add_list(&mut report, heading, changes, graded.changes.len());

    add_ungraded(&mut report, &book.ungraded, MAX_LIST_LINES);

    let heading = paint(RED, "judge errors, whose scores are left empty:");
    add_list(&mut report, heading, judge_error_lines(book), MAX_LIST_LINES);

    report.line(summary_line(graded));
    let upload = if has_roster { " upload.csv," } else { "" };
    let out = printable_path(out);
    report
        .line(format!("wrote grades.csv,{upload} index.html, feedback/ and feedback.zip in {out}"));
    report.into_string()
}

/// Returns a table with a row for each student, and a score and a verdict for each problem.
fn grades_table(book: &Gradebook) -> Vec<String> {
    let mut headings = vec![String::new()];
    for column in &book.problems {
        headings.push(paint(DIM, printable_name(&column.problem)));
        headings.push(String::new());
    }
    headings.push(paint(DIM, "total"));

    let mut rows = vec![headings];
    for student in &book.rows {
        let mut row = vec![truncated(&printable_name(&student.contestant), 32)];
        for cell in &student.cells {
            row.push(show_points(cell.score));
            row.push(match cell.verdict() {
                Some(verdict) => show_verdict(verdict),
                None => paint(DIM, MISSING),
            });
        }
        row.push(show_points(student.total));
        rows.push(row);
    }
    table::align(&format!("<{}>", "><".repeat(book.problems.len())), &rows)
}

fn change_line(change: &GradeChange) -> String {
    let old = show_grade(&change.old_verdict, change.old_score);
    let new = show_grade(&change.verdict, change.score);
    printable_name(format!("{}, {}: {old} -> {new}", change.contestant, change.problem))
}

fn show_grade(verdict: &str, score: Option<f64>) -> String {
    format!("{verdict} {}", show_points(score)).trim_end().to_owned()
}

/// Returns one item for each distinct judge error on a problem, however many students it affects.
fn judge_error_lines(book: &Gradebook) -> Vec<String> {
    let mut affected: BTreeMap<(&str, &str), Vec<&str>> = BTreeMap::new();
    for (row, cell) in book.cells().filter(|(_, cell)| cell.overridden.is_none()) {
        if let Some(error) = &cell.error {
            affected.entry((&cell.problem, error)).or_default().push(&row.contestant);
        }
    }
    let mut lines = Vec::new();
    for ((problem, error), students) in affected {
        let who = match students[..] {
            [only] => printable_name(only),
            _ => count_of(students.len(), "contestant"),
        };
        lines.push(format!("{who}, {}: {}", printable_name(problem), with_hanging_indent(error)));
    }
    lines
}

fn summary_line(graded: &GradingOutcome) -> String {
    let book = &graded.book;
    let students = count_of(book.rows.len(), "contestant");
    let mean = match book.mean_total() {
        Some(mean) => format!(", mean {}", show_score(mean, book.max_total())),
        None => String::new(),
    };
    let judged = count_of(graded.judged, "submission");
    let unchanged = graded.reused;
    let missing = book.cells().filter(|(_, cell)| cell.verdict == MISSING).count();
    let sandbox = paint(DIM, format!("(sandbox: {})", book.sandbox));
    format!("{students}{mean}; {judged} judged, {unchanged} unchanged, {missing} missing {sandbox}")
}

/// A result to review, as the report lists it.
struct ReviewItem<'a> {
    student: &'a str,
    problem: &'a str,
    reason: &'a str,
    /// A key of the configuration, and on a second line an item for its list.
    settle: &'a str,
}

fn add_reviews(report: &mut ReportText, reviews: &[ReviewItem], max_lines: usize) {
    let heading = paint(YELLOW, format!("{} to review:", count_of(reviews.len(), "result")));
    let lines = reviews.iter().map(|ReviewItem { student, problem, reason, .. }| {
        printable_name(format!("{student}, {problem}: {reason}"))
    });
    add_list(report, heading, lines.collect(), max_lines);

    let mut items_by_key: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (key, item) in
        reviews.iter().take(max_lines).filter_map(|review| review.settle.split_once('\n'))
    {
        items_by_key.entry(key).or_default().push(printable_name(item));
    }
    if !items_by_key.is_empty() {
        report.line(paint(
            DIM,
            "to settle one, check its line and add it to the file that --config names:",
        ));
    }
    for (key, items) in items_by_key {
        report.line(key);
        report.lines("", items);
    }
}

/// Returns a line for each score that a penalty or an override has changed.
fn adjustment_lines(book: &Gradebook) -> Vec<String> {
    let mut lines = Vec::new();
    for (row, cell) in book.cells().filter(|(_, cell)| cell.score.is_some()) {
        let cause = match (&cell.overridden, &cell.penalty) {
            (Some(_), _) => "override".into(),
            (_, Some(Penalty { percent, reason })) => {
                format!("{reason}, -{}%", rounded(*percent, 2))
            }
            (None, None) => continue,
        };
        let judged = show_grade(&cell.verdict, cell.judged_score);
        let (student, problem, score) = (&row.contestant, &cell.problem, show_points(cell.score));
        lines.push(printable_name(format!("{student}, {problem}: {judged} -> {score} ({cause})")));
    }
    lines
}

fn add_ungraded(report: &mut ReportText, files: &[Ungraded], max_lines: usize) {
    let heading = paint(YELLOW, format!("{} not graded:", count_of(files.len(), "file")));
    let lines = files.iter().map(|file| printable_name(format!("{}: {}", file.file, file.reason)));
    add_list(report, heading, lines.collect(), max_lines);
}

/// Adds a heading with an indented list under it, unless the list is empty.
fn add_list(report: &mut ReportText, heading: String, lines: Vec<String>, max_lines: usize) {
    if !lines.is_empty() {
        report.line(heading);
        report.first_lines("  ", lines, max_lines);
    }
}
