//! One contestant's row on the scoreboard page.

use std::borrow::Cow;

use askama::Template;

use crate::contest::scoring::Cell;
use crate::contest::{Scoring, problem_id};
use crate::model::units::rounded;
use crate::model::{Context, Result};
use crate::server::standings::{Column, Row, Standings};
use crate::server::web::links::escaped;

/// The style sheet has this many shades for a part of the points.
const SHADES: f64 = 4.0;

/// What makes a row look different to one viewer.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct RowOptions<'a> {
    pub is_own: bool,
    /// For a judge, the id of the contest. The cells then lead to the submissions.
    pub linked_contest: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "scoreboard_row.html")]
struct RowView<'a> {
    row: &'a Row,
    is_own: bool,
    is_icpc: bool,
    link: Option<String>,
    /// It is `None` for a problem that has nothing to show.
    cells: Vec<Option<CellView>>,
}

struct CellView {
    class: String,
    /// The minute, the score, or a sign for what became of the problem.
    headline: String,
    tries: u32,
    pending: u32,
    /// All that the cell says, in words.
    description: String,
    link: Option<String>,
}

/// Returns a `<tr>` element. The one that most viewers get is rendered only once.
pub fn render_row<'a>(
    standings: &Standings,
    row: &'a Row,
    options: RowOptions,
) -> Result<Cow<'a, str>> {
    let is_plain = options == RowOptions::default();
    if is_plain && let Some(html) = row.html.get() {
        return Ok(html.into());
    }
    let view = RowView::new(standings, row, options);
    let html = view.render().or_system_error(|| "cannot make a page")?;
    Ok(if is_plain { row.html.get_or_init(|| html).into() } else { html.into() })
}

impl<'a> RowView<'a> {
    fn new(standings: &Standings, row: &'a Row, options: RowOptions) -> Self {
        let is_icpc = standings.scoring == Scoring::Icpc;
        let link_in = |id| format!("/jury?contest={}&user={}", escaped(id), escaped(&row.name));
        let cell_view = |(column, cell): (&Column, &Cell)| {
            let link = options.linked_contest.map(|id| {
                let problem = problem_id(id, &column.problem.name);
                format!("{}&problem={}", link_in(id), escaped(&problem))
            });
            (cell.tries + cell.pending > 0).then(|| CellView::new(column, cell, is_icpc, link))
        };
        let cells = standings.columns.iter().zip(&row.performance.cells).map(cell_view).collect();
        Self {
            row,
            is_own: options.is_own,
            is_icpc,
            link: options.linked_contest.map(link_in),
            cells,
        }
    }

    fn score(&self) -> String {
        rounded(self.row.performance.score, 2)
    }
}

impl CellView {
    fn new(column: &Column, cell: &Cell, is_icpc: bool, link: Option<String>) -> Self {
        let is_first = cell.is_solved() && cell.solved_at == column.first_solved_at;
        let mut class = match column.problem.max_score {
            _ if is_first => "solved first".into(),
            _ if cell.is_solved() => "solved".into(),
            _ if cell.pending > 0 => String::new(),
            Some(max_score) if cell.score > 0.0 => {
                format!("shade-{}", (cell.score / max_score * SHADES).ceil().clamp(1.0, SHADES))
            }
            None if cell.score > 0.0 => "shade-2".into(),
            _ => "failed".into(),
        };
        if cell.pending > 0 {
            class += " pending";
        }
        let (headline, mut description) = match cell.minute {
            _ if cell.tries == 0 => ("?".into(), "No result yet".into()),
            _ if !is_icpc => (rounded(cell.score, 2), format!("Score {}", rounded(cell.score, 6))),
            Some(minute) => (short_time(minute), format!("Solved in minute {minute}")),
            None => (if cell.pending > 0 { "?" } else { "×" }.into(), "Not solved".into()),
        };
        if is_first {
            description += ", before anyone else";
        }
        if cell.pending > 0 {
            description += &format!(", {} pending", cell.pending);
        }
        Self { class, headline, tries: cell.tries, pending: cell.pending, description, link }
    }
}

/// A cell has room for three characters, so a long contest shows hours and then days.
fn short_time(minutes: i64) -> String {
    match minutes {
        ..1000 => minutes.to_string(),
        1000..6000 => format!("{}h", minutes / 60),
        _ => format!("{}d", minutes / (24 * 60)),
    }
}
