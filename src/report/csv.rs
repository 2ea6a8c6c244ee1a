//! Encodes the gradebook as CSV, for spreadsheets.

use crate::model::units::rounded;
use crate::model::{Context, Result, printable_name};
use crate::workflow::grade::gradebook::{Gradebook, Row};

/// Without this mark at the start, Excel reads a file in the system's code page and not as UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Returns the content of `grades.csv`.
pub fn grades(book: &Gradebook) -> Result<String> {
    let mut records = vec![heading_record(book)];
    records.extend(book.rows.iter().map(student_record));
    encode(&records)
}

/// Returns a file with these rows. A cell with someone's text must come from `text_cell`.
pub fn encode(records: &[Vec<String>]) -> Result<String> {
    // Some spreadsheets also split cells at a semicolon. Without quotes, the text after it would
    // become a cell of its own, which could start like a formula.
    let has_semicolon = records.iter().flatten().any(|cell| cell.contains(';'));
    let quoting =
        if has_semicolon { csv::QuoteStyle::NonNumeric } else { csv::QuoteStyle::Necessary };
    let mut bytes = Vec::from(BYTE_ORDER_MARK);
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .quote_style(quoting)
        .from_writer(&mut bytes);
    for record in records {
        writer.write_record(record).or_system_error(|| "cannot encode the gradebook")?;
    }
    // Dropping the writer flushes it into `bytes`.
    drop(writer);
    Ok(String::from_utf8_lossy(&bytes).into())
}

fn heading_record(book: &Gradebook) -> Vec<String> {
    let mut record = vec!["contestant".into()];
    for column in &book.problems {
        record.push(text_cell(&column.problem));
        record.push(text_cell(&format!("{} verdict", column.problem)));
    }
    record.push("total".into());
    record
}

fn student_record(row: &Row) -> Vec<String> {
    let mut record = vec![text_cell(&row.contestant)];
    for cell in &row.cells {
        record.push(score_cell(cell.score));
        record.push(cell.verdict.clone());
    }
    record.push(score_cell(row.total));
    record
}

/// Returns `text` in a form that is safe to open. A spreadsheet would run a cell that starts like a
/// formula, so such a cell gets an apostrophe in front.
pub fn text_cell(text: &str) -> String {
    let text = printable_name(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

fn score_cell(score: Option<f64>) -> String {
    score.map(|score| rounded(score, 4)).unwrap_or_default()
}
