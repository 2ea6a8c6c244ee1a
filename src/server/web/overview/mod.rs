//! The front page, and the page of a contest.

mod contest;
mod front;
mod join;
mod problem_list;
mod rules;

use axum::Router;
use axum::routing::{get, post};

use crate::server::state::AppState;

pub fn routes() -> Router<AppState> {
    Router::new()
        .route("/", get(front::show_front_page))
        .route("/contests/{contest}", get(contest::show_contest))
        .route("/contests/{contest}/join", post(join::join_contest))
}
