//! The stream that tells an open page when to refresh itself.

mod polling;
mod stream;

use axum::Router;
use axum::routing::get;

use crate::server::state::AppState;

pub fn routes() -> Router<AppState> {
    Router::new().route("/contests/{contest}/events", get(stream::stream_events))
}
