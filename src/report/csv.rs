//! The gradebook, for spreadsheets.

use crate::model::units::rounded;
use crate::model::{Context, Result, printable};
use crate::workflow::grade::gradebook::Gradebook;

/// Without it, Excel reads the file in the system's own code page.
const BOM: &str = "\u{feff}";

/// A spreadsheet would run a cell that starts like a formula.
fn text(name: &str) -> String {
    let name = printable(name);
    if name.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{name}") } else { name }
}

fn number(score: Option<f64>) -> String {
    score.map(|score| rounded(score, 4)).unwrap_or_default()
}

pub fn grades(book: &Gradebook) -> Result<String> {
    let headings = book
        .problems
        .iter()
        .flat_map(|column| [text(&column.problem), text(&format!("{} verdict", column.problem))]);
    let mut rows = vec![
        ["contestant".into()]
            .into_iter()
            .chain(headings)
            .chain(["total".into()])
            .collect::<Vec<_>>(),
    ];
    for row in &book.contestants {
        let cells = row.results.iter().flat_map(|cell| [number(cell.score), cell.verdict.clone()]);
        rows.push(
            [text(&row.contestant)].into_iter().chain(cells).chain([number(row.total)]).collect(),
        );
    }
    // Some spreadsheets split at a semicolon too, which would set free what follows it.
    let has_semicolon = rows.iter().flatten().any(|cell| cell.contains(';'));
    let quoting =
        if has_semicolon { csv::QuoteStyle::NonNumeric } else { csv::QuoteStyle::Necessary };
    let mut bytes = Vec::from(BOM);
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .quote_style(quoting)
        .from_writer(&mut bytes);
    rows.iter()
        .try_for_each(|row| writer.write_record(row))
        .or_system_error(|| "cannot encode the gradebook")?;
    drop(writer);
    Ok(String::from_utf8_lossy(&bytes).into())
}
