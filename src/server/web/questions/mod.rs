//! Questions to the judges, answers and announcements.

mod announcements;
mod forms;
mod pages;

use axum::Router;
use axum::routing::get;

use crate::server::state::AppState;
pub use announcements::Announcements;

pub fn routes() -> Router<AppState> {
    Router::new()
        .route("/contests/{contest}/questions", get(pages::show_list).post(forms::send_message))
        .route("/contests/{contest}/questions/{id}", get(pages::show_one).post(forms::send_answer))
}
