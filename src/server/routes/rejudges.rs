//! The routes that start, preview, apply and cancel rejudges. They are all for judges.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::contest::split_problem_id;
use crate::queue::Database;
use crate::server::auth::Judge;
use crate::server::error::ApiResult;
use crate::server::extract::{JsonBody, Path, Query};
use crate::server::paging::{Page, Paging};
use crate::server::rejudges::{self, Change, Counts, NewRejudge, Rejudge, RejudgeState};
use crate::server::state::AppState;
use crate::server::time::Timestamp;

pub fn routes() -> OpenApiRouter<AppState> {
    OpenApiRouter::new()
        .routes(routes!(create_rejudge, list_rejudges))
        .routes(routes!(show_rejudge))
        .routes(routes!(list_changes))
        .routes(routes!(apply_rejudge))
        .routes(routes!(cancel_rejudge))
}

#[derive(Serialize, ToSchema)]
struct RejudgeDocument {
    id: i64,
    created_by: String,
    created_at: Timestamp,
    /// It is null if the rejudge covers more than one submission.
    #[schema(required)]
    submission: Option<i64>,
    /// It is null if the rejudge covers a whole contest.
    #[schema(required)]
    problem: Option<String>,
    #[schema(required)]
    contest: Option<String>,
    /// The version that was current when the rejudge was made. It is null if `problem` is.
    #[schema(required)]
    problem_version: Option<String>,
    state: RejudgeState,
    /// A list of rejudges leaves this out.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    counts: Option<Counts>,
}

impl From<Rejudge> for RejudgeDocument {
    fn from(rejudge: Rejudge) -> Self {
        let name = |id: &str| split_problem_id(id).1.to_owned();
        Self {
            id: rejudge.id,
            created_by: rejudge.created_by,
            created_at: Timestamp(rejudge.created_at),
            submission: rejudge.submission,
            problem: rejudge.problem.as_deref().map(name),
            contest: rejudge.contest,
            problem_version: rejudge.problem_version,
            state: rejudge.state,
            counts: None,
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ChangeFilter {
    /// Also list the submissions that are unchanged or not yet rejudged.
    #[serde(default)]
    all: bool,
}

/// Start a rejudge
///
/// For judges. It uses each problem's current version, and changes no result until it is applied.
#[utoipa::path(post, path = "/rejudges", tag = "rejudges", request_body = NewRejudge, responses(
    (status = 202, description = "The rejudge is stored", body = RejudgeDocument),
    (status = 404, description = "There is no such submission, problem or contest"),
))]
async fn create_rejudge(
    State(state): State<AppState>,
    Judge(caller): Judge,
    JsonBody(new): JsonBody<NewRejudge>,
) -> ApiResult<(StatusCode, Json<RejudgeDocument>)> {
    let database = &state.database;
    let id = rejudges::start(database, &caller, new).await?;
    let rejudge = rejudges::find(database, id).await?;
    Ok((StatusCode::ACCEPTED, with_counts(database, rejudge).await?))
}

/// List the rejudges
///
/// For judges. The newest comes first.
#[utoipa::path(get, path = "/rejudges", tag = "rejudges", params(Paging), responses(
    (status = 200, description = "A page of rejudges", body = Page<RejudgeDocument>),
))]
async fn list_rejudges(
    State(state): State<AppState>,
    _: Judge,
    paging: Paging,
) -> ApiResult<Json<Page<RejudgeDocument>>> {
    let found = rejudges::list(&state.database, paging.after_id()?, paging.rows_to_fetch()).await?;
    let documents = found.into_iter().map(RejudgeDocument::from).collect();
    Ok(Json(paging.page(documents, |rejudge| rejudge.id)))
}

/// Show a rejudge
///
/// For judges.
#[utoipa::path(get, path = "/rejudges/{id}", tag = "rejudges", params(("id" = i64, Path)), responses(
    (status = 200, description = "The rejudge", body = RejudgeDocument),
))]
async fn show_rejudge(
    State(state): State<AppState>,
    _: Judge,
    Path(id): Path<i64>,
) -> ApiResult<Json<RejudgeDocument>> {
    with_counts(&state.database, rejudges::find(&state.database, id).await?).await
}

/// List what a rejudge changes
///
/// For judges. It lists the submissions whose new verdict or score differs, oldest first.
#[utoipa::path(
    get, path = "/rejudges/{id}/changes", tag = "rejudges",
    params(("id" = i64, Path), ChangeFilter, Paging),
    responses((status = 200, description = "A page of changes", body = Page<Change>)),
)]
async fn list_changes(
    State(state): State<AppState>,
    _: Judge,
    Path(id): Path<i64>,
    Query(ChangeFilter { all }): Query<ChangeFilter>,
    paging: Paging,
) -> ApiResult<Json<Page<Change>>> {
    let after = paging.after_id()?.unwrap_or(0);
    let changes =
        rejudges::changes(&state.database, id, all, after, paging.rows_to_fetch()).await?;
    if changes.is_empty() {
        // It may be that there is no such rejudge.
        rejudges::find(&state.database, id).await?;
    }
    Ok(Json(paging.page(changes, |change| change.submission)))
}

/// Apply a rejudge
///
/// For judges. The new results become current, and the old ones stay in the history.
#[utoipa::path(
    post, path = "/rejudges/{id}/apply", tag = "rejudges", params(("id" = i64, Path)),
    responses(
        (status = 200, description = "It is applied", body = RejudgeDocument),
        (status = 202, description = "It is being applied", body = RejudgeDocument),
        (status = 409, description = "It is not finished, or it was cancelled"),
    ),
)]
async fn apply_rejudge(
    State(state): State<AppState>,
    _: Judge,
    Path(id): Path<i64>,
) -> ApiResult<(StatusCode, Json<RejudgeDocument>)> {
    let rejudge = rejudges::apply(&state.database, id).await?;
    let is_finished = rejudge.state == RejudgeState::Applied;
    let status = if is_finished { StatusCode::OK } else { StatusCode::ACCEPTED };
    Ok((status, with_counts(&state.database, rejudge).await?))
}

/// Cancel a rejudge
///
/// For judges. Its unfinished judgings stop, and no result changes.
#[utoipa::path(
    post, path = "/rejudges/{id}/cancel", tag = "rejudges", params(("id" = i64, Path)),
    responses(
        (status = 200, description = "It is cancelled", body = RejudgeDocument),
        (status = 202, description = "It is being cancelled", body = RejudgeDocument),
        (status = 409, description = "It was applied"),
    ),
)]
async fn cancel_rejudge(
    State(state): State<AppState>,
    _: Judge,
    Path(id): Path<i64>,
) -> ApiResult<(StatusCode, Json<RejudgeDocument>)> {
    let rejudge = rejudges::cancel(&state.database, id).await?;
    let is_finished = rejudge.state == RejudgeState::Cancelled;
    let status = if is_finished { StatusCode::OK } else { StatusCode::ACCEPTED };
    Ok((status, with_counts(&state.database, rejudge).await?))
}

async fn with_counts(database: &Database, rejudge: Rejudge) -> ApiResult<Json<RejudgeDocument>> {
    let counts = Some(rejudges::counts(database, rejudge.id).await?);
    Ok(Json(RejudgeDocument { counts, ..rejudge.into() }))
}
