//! The pages for judges and admins.

mod contest_forms;
mod contest_page;
mod contest_warnings;
mod judge_errors;
mod load_report;
mod problems;
mod queue;
mod rejudges;
mod submissions;

use axum::Router;

use crate::server::state::AppState;

pub fn routes() -> Router<AppState> {
    Router::new()
        .merge(contest_forms::routes())
        .merge(contest_page::routes())
        .merge(problems::routes())
        .merge(queue::routes())
        .merge(rejudges::routes())
        .merge(submissions::routes())
}
