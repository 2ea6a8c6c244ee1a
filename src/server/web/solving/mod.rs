//! The pages on which a contestant reads a problem, submits, and sees results.

mod explanation;
mod history;
mod languages;
mod lists;
mod own_score;
mod problem;
mod problem_name;
mod result;
mod rows;
mod sources;
mod status;
mod submit;

use axum::Router;
use axum::routing::get;

use crate::server::state::AppState;
pub use problem_name::ProblemName;
pub use rows::{RowFilter, SubmissionRows};

pub fn routes() -> Router<AppState> {
    let problem = get(problem::show_problem).post(submit::submit);
    Router::new()
        .route("/problems/{problem}", problem.clone())
        .route("/contests/{contest}/problems/{problem}", problem)
        .route("/results", get(lists::list_all))
        .route("/contests/{contest}/results", get(lists::list_in_contest))
        .route("/results/{id}", get(result::show_result))
        .route("/results/{id}/events", get(result::stream_events))
        .route("/results/{id}/files/{index}", get(sources::download_file))
}
