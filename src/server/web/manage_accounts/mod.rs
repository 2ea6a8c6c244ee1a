//! The pages on which an admin manages accounts.

mod create;
mod list;
mod name_list;
mod reset;
mod sheet;

use axum::Router;
use axum::routing::{get, post};

use crate::server::state::AppState;

pub fn routes() -> Router<AppState> {
    Router::new()
        .route("/jury/accounts", get(list::show_accounts))
        .route("/jury/accounts/disable", post(list::disable))
        .route("/jury/accounts/enable", post(list::enable))
        .route("/jury/accounts/new", get(create::show_form).post(create::create))
        .route("/jury/accounts/roster", post(create::read_roster))
        .route("/jury/accounts/reset", get(reset::show_form).post(reset::reset))
        .route("/jury/accounts/passwords.csv", post(sheet::download_sheet))
}
