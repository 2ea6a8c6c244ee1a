//! Fills the totals into a roster, and encodes it in a form that its learning platform imports.

use std::collections::HashMap;

use super::canvas;
use super::columns::Columns;
use super::member::Member;
use super::numbers::{is_number, parse_number};
use super::sheet::{Kind, Sheet};
use super::table::quoted_as_text;
use crate::model::units::{rounded, without_float_noise};
use crate::model::{Context, Result};
use crate::workflow::grade::gradebook::{Gradebook, MISSING, Row};
use crate::workflow::grade::listing::warning_with_names;

pub struct Upload {
    pub content: Vec<u8>,
    pub warnings: Vec<String>,
}

/// The students whose grades the teacher should hear about.
#[derive(Default)]
struct Remarks {
    kept: Vec<String>,
    replaced: Vec<String>,
    out_of_range: Vec<String>,
    is_unscaled: bool,
}

pub fn fill_in(
    sheet: &Sheet,
    columns: &Columns,
    members: &[Member],
    book: &Gradebook,
) -> Result<Upload> {
    // Moodle reads a decimal point in every language, and a comma only in some. A table with
    // semicolons goes back into a spreadsheet that would take `12.5` for a date.
    let delimiter = if sheet.kind == Kind::Plain { sheet.delimiter } else { b',' };
    let decimal_mark = if delimiter == b';' { "," } else { "." };

    let mut header = sheet.header.cells.clone();
    if columns.grade == header.len() {
        header.push(columns.grade_heading.clone());
    }
    let mut rows: Vec<Vec<String>> = sheet.rows.iter().map(|row| row.cells.clone()).collect();
    rows.iter_mut().for_each(|row| row.resize(header.len(), String::new()));

    let by_line: HashMap<usize, &Row> =
        book.rows.iter().filter_map(|row| Some((row.roster_line?, row))).collect();
    let mut remarks = Remarks::default();
    for member in members {
        let Some(result) = by_line.get(&member.line) else { continue };
        let cells = &mut rows[member.row];
        let old = sheet.rows[member.row].value(columns.grade);
        if let Some(grade) = new_grade(old, result, member, book, sheet.kind, &mut remarks) {
            cells[columns.grade] = grade.replace('.', decimal_mark);
        }
        if let Some(column) = columns.comments {
            add_comments(&mut cells[column], result);
        }
    }

    // The platforms want the header in the first row.
    let titles = sheet.titles.iter().filter(|_| sheet.kind == Kind::Plain);
    let mut records: Vec<Vec<String>> =
        titles.map(|row| row.cells.clone()).chain([header]).chain(rows).collect();
    for record in &mut records {
        for (column, cell) in record.iter_mut().enumerate() {
            keep_as_text(cell, column, columns);
        }
    }
    // Without a byte order mark, Excel does not read UTF-8. Canvas gets none, because its
    // importer compares the first heading exactly.
    let has_mark = !sheet.source.is_plain_utf8 && sheet.kind != Kind::Canvas;
    Ok(Upload {
        content: encode(&records, delimiter, has_mark)?,
        warnings: remarks.into_warnings(),
    })
}

/// Returns the text for a student's cell, or `None` if the `old` one is to stay.
fn new_grade(
    old: &str,
    result: &Row,
    member: &Member,
    book: &Gradebook,
    kind: Kind,
    remarks: &mut Remarks,
) -> Option<String> {
    let name = &member.display_name;
    let has_result =
        result.cells.iter().any(|cell| cell.verdict != MISSING || cell.overridden.is_some());
    if canvas::is_exempt(old) && kind == Kind::Canvas {
        remarks.kept.extend(has_result.then(|| format!("{name} ({old})")));
        return None;
    }
    // The student may be excused, or their work may have been graded by hand or in an earlier run.
    let has_grade = !matches!(old, "" | "-");
    if !has_result && has_grade && parse_number(old) != Some(0.0) {
        remarks.kept.push(format!("{name} ({old}, and no program in the download)"));
        return None;
    }
    let grade = result.total.map(|total| match (member.maximum, book.max_total()) {
        (Some(maximum), Some(max_total)) if max_total > 0.0 => {
            without_float_noise(total / max_total * maximum * 100.0).round() / 100.0
        }
        (maximum, _) => {
            remarks.is_unscaled |= maximum.is_some();
            total
        }
    });
    let text = grade.map(|grade| rounded(grade, 4)).unwrap_or_default();
    if has_grade && text.is_empty() && kind == Kind::Moodle {
        remarks.kept.push(format!("{name} ({old}, because Moodle skips the empty cell of a JE)"));
    } else if has_grade && parse_number(old) != parse_number(&text) {
        let new = if text.is_empty() { "empty" } else { &text };
        remarks.replaced.push(format!("{name} ({old} -> {new})"));
    }
    let range = 0.0..=member.maximum.unwrap_or(f64::INFINITY);
    if kind == Kind::Moodle && grade.is_some_and(|grade| !range.contains(&grade)) {
        remarks.out_of_range.push(format!("{name} ({text})"));
    }
    Some(text)
}

impl Remarks {
    fn into_warnings(self) -> Vec<String> {
        let unscaled = "the problems have no maximum score, so the totals in upload.csv are not \
            scaled to the roster's maximum";
        let warnings = [
            warning_with_names("upload.csv keeps the roster's grade for", &self.kept),
            warning_with_names("upload.csv replaces the roster's grade for", &self.replaced),
            warning_with_names("Moodle will skip a grade that is out of range", &self.out_of_range),
            self.is_unscaled.then(|| unscaled.into()),
        ];
        warnings.into_iter().flatten().collect()
    }
}

/// Appends the comments of a student's overrides to Moodle's feedback comments, which are HTML.
fn add_comments(cell: &mut String, result: &Row) {
    for graded in &result.cells {
        let comment = graded.overridden.as_ref().and_then(|given| given.comment.as_deref());
        let Some(comment) = comment.map(str::trim).filter(|text| !text.is_empty()) else {
            continue;
        };
        let text = match result.cells.len() {
            1 => comment.into(),
            _ => format!("{}: {comment}", graded.problem),
        };
        // PHP's CSV reader takes a backslash before a quotation mark for an escape.
        let html = text
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace('\\', "&#92;")
            .replace('\n', "<br>");
        // The worksheet may have been downloaded after an earlier upload.
        if cell.contains(&html) || cell.contains(&with_first_character_escaped(&html)) {
            continue;
        }
        *cell = if cell.trim().is_empty() { html } else { format!("{cell}<br>{html}") };
    }
}

fn with_first_character_escaped(html: &str) -> String {
    let mut characters = html.trim_start().chars();
    let first = characters.next().map(|first| format!("&#{};", u32::from(first)));
    first.unwrap_or_default() + characters.as_str()
}

/// Changes a cell that a spreadsheet would run as a formula, in a way that the platform ignores.
fn keep_as_text(cell: &mut String, column: usize, columns: &Columns) {
    let text = cell.trim();
    let is_harmless = text == "-" || is_number(text) || quoted_as_text(text).is_some();
    if is_harmless || !text.starts_with(['=', '+', '-', '@']) {
        return;
    }
    if Some(column) == columns.comments {
        *cell = with_first_character_escaped(cell);
    } else if !columns.imported.contains(&column) {
        cell.insert(0, '\'');
    }
}

fn encode(records: &[Vec<String>], delimiter: u8, has_mark: bool) -> Result<Vec<u8>> {
    // Some spreadsheets also split cells at a semicolon, and the rest could start like a formula.
    let has_semicolon = records.iter().flatten().any(|cell| cell.contains(';'));
    let quoting =
        if has_semicolon { csv::QuoteStyle::NonNumeric } else { csv::QuoteStyle::Necessary };
    let mut bytes = Vec::from(if has_mark { "\u{feff}" } else { "" });
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .terminator(csv::Terminator::CRLF)
        .quote_style(quoting)
        .flexible(true)
        .from_writer(&mut bytes);
    for record in records {
        writer.write_record(record).or_system_error(|| "cannot encode the roster")?;
    }
    // Dropping the writer flushes it into `bytes`.
    drop(writer);
    Ok(bytes)
}
