//! The reports of `grade`.

use std::collections::BTreeMap;
use std::path::Path;

use super::{BOLD, DIM, Page, RED, YELLOW, paint, points, score, table, verdict};
use crate::model::{count_of, printable, printable_lines, truncated};
use crate::workflow::grade::gradebook::{Cell, GradeChange, Gradebook, MISSING};
use crate::workflow::grade::{Graded, MatchedProgram, Preview, Ungraded};

/// The pages and `results.json` have the rest.
const MOST_LINES: usize = 30;

fn section(page: &mut Page, heading: String, lines: Vec<String>, most: usize) {
    if !lines.is_empty() {
        page.line(heading);
        page.some_lines("  ", lines, most);
    }
}

fn ungraded(page: &mut Page, files: &[Ungraded], most: usize) {
    let line = |file: &Ungraded| printable(format!("{}: {}", file.file, file.reason));
    let heading = paint(YELLOW, format!("{} not graded:", count_of(files.len(), "file")));
    section(page, heading, files.iter().map(line).collect(), most);
}

pub fn preview(preview: &Preview, problems: &[String]) -> String {
    let mut rows = Vec::new();
    for contestant in &preview.students {
        for (problem, pick) in problems.iter().zip(&contestant.programs) {
            let files = |pick: &MatchedProgram| match &pick.companions[..] {
                [] => printable(&pick.file),
                names => {
                    printable(format!("{} with {}", pick.file, truncated(&names.join(", "), 60)))
                }
            };
            let notes = pick
                .iter()
                .flat_map(|pick| [pick.is_late.then_some("late"), pick.choice.as_deref()]);
            let notes = printable(notes.flatten().collect::<Vec<_>>().join("; "));
            let file = pick.as_ref().map_or_else(|| paint(YELLOW, MISSING), files);
            rows.push(vec![
                paint(BOLD, printable(&contestant.name)),
                printable(problem),
                file,
                if notes.is_empty() { notes } else { paint(YELLOW, notes) },
            ]);
        }
    }
    let mut page = Page::default();
    page.lines("", table::align("", &rows));
    ungraded(&mut page, &preview.ungraded, preview.ungraded.len());
    page.line(paint(
        DIM,
        format!("{}; nothing was run", count_of(preview.students.len(), "contestant")),
    ));
    page.0
}

fn grades(book: &Gradebook) -> Vec<String> {
    let headings = book
        .problems
        .iter()
        .flat_map(|column| [paint(DIM, printable(&column.problem)), String::new()]);
    let mut rows = vec![
        [String::new()]
            .into_iter()
            .chain(headings)
            .chain([paint(DIM, "total")])
            .collect::<Vec<_>>(),
    ];
    for row in &book.contestants {
        let cell = |cell: &Cell| {
            [points(cell.score), cell.verdict().map_or_else(|| paint(DIM, MISSING), verdict)]
        };
        let name = truncated(&printable(&row.contestant), 32);
        rows.push(
            [name]
                .into_iter()
                .chain(row.results.iter().flat_map(cell))
                .chain([points(row.total)])
                .collect(),
        );
    }
    table::align(&format!("<{}>", "><".repeat(book.problems.len())), &rows)
}

/// One line for each cause, however many it struck.
fn faults(book: &Gradebook) -> Vec<String> {
    let mut struck: BTreeMap<(&str, &str), Vec<&str>> = BTreeMap::new();
    for (row, cell) in book.cells() {
        cell.error.iter().for_each(|error| {
            struck.entry((&cell.problem, error)).or_default().push(&row.contestant)
        });
    }
    let line = |((problem, error), names): ((&str, &str), Vec<&str>)| {
        let who = if let [only] = names[..] {
            printable(only)
        } else {
            count_of(names.len(), "contestant")
        };
        format!(
            "{who}, {}: {}",
            printable(problem),
            printable_lines(error.as_bytes()).trim_end().replace('\n', "\n    ")
        )
    };
    struck.into_iter().map(line).collect()
}

pub fn graded(graded: &Graded, out: &Path) -> String {
    let (book, mut page) = (&graded.book, Page::default());
    if book.contestants.len() <= MOST_LINES {
        page.lines("", grades(book));
    }
    let change = |change: &GradeChange| {
        let grade =
            |verdict: &str, score| format!("{verdict} {}", points(score)).trim_end().to_owned();
        let (old, new) =
            (grade(&change.old_verdict, change.old_score), grade(&change.verdict, change.score));
        printable(format!("{}, {}: {old} -> {new}", change.contestant, change.problem))
    };
    let heading = paint(BOLD, format!("{} changed:", count_of(graded.changes.len(), "grade")));
    section(&mut page, heading, graded.changes.iter().map(change).collect(), graded.changes.len());
    ungraded(&mut page, &book.ungraded, MOST_LINES);
    section(
        &mut page,
        paint(RED, "judge errors, whose scores are left empty:"),
        faults(book),
        MOST_LINES,
    );

    let mean = book.mean_total();
    page.line(format!(
        "{}{}; {} judged, {} unchanged, {} missing {}",
        count_of(book.contestants.len(), "contestant"),
        mean.map(|mean| format!(", mean {}", score(mean, book.max_total()))).unwrap_or_default(),
        count_of(graded.judged, "submission"),
        graded.reused,
        book.cells().filter(|(_, cell)| cell.verdict == MISSING).count(),
        paint(DIM, format!("(sandbox: {})", book.sandbox)),
    ));
    page.line(format!(
        "wrote grades.csv, index.html and feedback/ in {}",
        printable(out.as_os_str().as_encoded_bytes())
    ));
    page.0
}
