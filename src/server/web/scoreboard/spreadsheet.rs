//! The unfrozen standings as CSV, for the jury.

use axum::extract::State;
use axum::response::Response;
use tokio::task::spawn_blocking;

use crate::contest::Scoring;
use crate::model::units::rounded;
use crate::model::{Context, Viewer};
use crate::report::csv::{encode, text_cell};
use crate::server::contests::ContestAccess;
use crate::server::error::ApiResult;
use crate::server::extract::Path;
use crate::server::standings::{Row, Standings};
use crate::server::state::AppState;
use crate::server::web::reply::download;
use crate::server::web::visitor::SignedInJudge;

pub async fn download_standings(
    State(state): State<AppState>,
    SignedInJudge(judge): SignedInJudge,
    Path(id): Path<String>,
) -> ApiResult<Response> {
    let access = ContestAccess::find(&state.database, &id, Some(&judge.user)).await?;
    let standings = state.standings.get(&state.database, &access.contest, Viewer::Jury).await?;
    let write = move || {
        let mut records = vec![heading_record(&standings)];
        records.extend(standings.rows.iter().map(|row| record(row, standings.scoring)));
        encode(&records)
    };
    let csv = spawn_blocking(write).await.or_system_error(|| "the standings crashed")??;
    Ok(download(&format!("{id}-standings.csv"), "text/csv; charset=utf-8", csv))
}

fn heading_record(standings: &Standings) -> Vec<String> {
    let (total, of_problem) = match standings.scoring {
        Scoring::Icpc => ("penalty", "minute"),
        Scoring::Ioi | Scoring::Best => ("score", "score"),
    };
    let mut record = ["rank", "contestant", "solved", total, "pending"].map(String::from).to_vec();
    for column in &standings.columns {
        for what in [of_problem, "tries"] {
            record.push(text_cell(&format!("{} {what}", column.problem.label)));
        }
    }
    record
}

fn record(row: &Row, scoring: Scoring) -> Vec<String> {
    let performance = &row.performance;
    let is_icpc = scoring == Scoring::Icpc;
    let mut record = vec![
        row.rank.to_string(),
        text_cell(&row.name),
        performance.solved.to_string(),
        if is_icpc { performance.penalty.to_string() } else { rounded(performance.score, 6) },
        performance.cells.iter().map(|cell| cell.pending).sum::<u32>().to_string(),
    ];
    for cell in &performance.cells {
        record.push(match cell.minute {
            Some(minute) if is_icpc => minute.to_string(),
            _ if is_icpc || cell.tries == 0 => String::new(),
            _ => rounded(cell.score, 6),
        });
        record.push(cell.tries.to_string());
    }
    record
}
