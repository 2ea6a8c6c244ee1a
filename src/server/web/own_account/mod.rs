//! The pages on which people sign in, up and out, and look after their own account.

mod session;
mod settings;
mod sign_in;
mod sign_up;

use axum::Router;
use axum::routing::{get, post};

use crate::server::state::AppState;

pub fn routes() -> Router<AppState> {
    Router::new()
        .route("/sign-in", get(sign_in::show_form).post(sign_in::sign_in))
        .route("/sign-out", post(sign_in::sign_out))
        .route("/sign-up", get(sign_up::show_form).post(sign_up::sign_up))
        .route("/account", get(settings::show_account).post(settings::change_password))
        .route("/account/token", post(settings::issue_token))
}
