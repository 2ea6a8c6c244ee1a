//! The files of a contest that judges can download.

use axum::Router;
use axum::extract::State;
use axum::http::header;
use axum::response::Response;
use axum::routing::get;

use super::reply::download;
use super::visitor::SignedInJudge;
use crate::server::contests::ContestAccess;
use crate::server::error::ApiResult;
use crate::server::event_feed::{self, event_feed};
use crate::server::extract::Path;
use crate::server::sources_zip::sources_zip;
use crate::server::state::AppState;

pub fn routes() -> Router<AppState> {
    Router::new()
        .route("/contests/{contest}/event-feed.ndjson", get(download_event_feed))
        .route("/contests/{contest}/sources.zip", get(download_sources))
}

async fn download_event_feed(
    State(state): State<AppState>,
    SignedInJudge(judge): SignedInJudge,
    Path(id): Path<String>,
) -> ApiResult<Response> {
    let access = ContestAccess::find(&state.database, &id, Some(&judge.user)).await?;
    let feed = event_feed(&state, access.contest).await?;
    // The Resolver looks for a file of this name.
    Ok(download("event-feed.ndjson", event_feed::CONTENT_TYPE, feed))
}

async fn download_sources(
    State(state): State<AppState>,
    SignedInJudge(judge): SignedInJudge,
    Path(id): Path<String>,
) -> ApiResult<Response> {
    let access = ContestAccess::find(&state.database, &id, Some(&judge.user)).await?;
    let (zip, size) = sources_zip(&state, access.contest).await?;
    let content = ([(header::CONTENT_LENGTH, size)], zip);
    Ok(download(&format!("{id}-sources.zip"), "application/zip", content))
}
