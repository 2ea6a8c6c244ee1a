//! The route of a contest's event feed.

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::server::auth::Judge;
use crate::server::contests::ContestAccess;
use crate::server::error::ApiResult;
use crate::server::event_feed::{CONTENT_TYPE, event_feed};
use crate::server::extract::Path;
use crate::server::state::AppState;

pub fn routes() -> OpenApiRouter<AppState> {
    OpenApiRouter::new().routes(routes!(show_event_feed))
}

/// Get a contest's event feed
///
/// For judges. It is the feed of the CLICS Contest API 2026-01, with one JSON object on each line.
/// It describes the contest as it is now, with nothing frozen, and then ends.
#[utoipa::path(
    get, path = "/contests/{id}/event-feed", tag = "contests",
    params(("id" = String, Path, description = "The id of the contest")),
    responses((status = 200, description = "The feed", content_type = "application/x-ndjson")),
)]
async fn show_event_feed(
    State(state): State<AppState>,
    Judge(caller): Judge,
    Path(id): Path<String>,
) -> ApiResult<impl IntoResponse> {
    let access = ContestAccess::find(&state.database, &id, Some(&caller)).await?;
    Ok(([(header::CONTENT_TYPE, CONTENT_TYPE)], event_feed(&state, access.contest).await?))
}
