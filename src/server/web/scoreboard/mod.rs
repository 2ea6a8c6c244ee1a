//! The scoreboard of a contest, as a page and as a spreadsheet.

mod page;
mod row;
mod spreadsheet;

use axum::Router;
use axum::routing::get;

use crate::server::state::AppState;

pub fn routes() -> Router<AppState> {
    Router::new()
        .route("/contests/{id}/scoreboard", get(page::show_scoreboard))
        .route("/contests/{id}/standings.csv", get(spreadsheet::download_standings))
}
