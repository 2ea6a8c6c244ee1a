//! The routes that take submissions and show them.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::contest::problem_id;
use crate::model::{Result, name_key};
use crate::queue::{blobs, now};
use crate::server::accounts::{User, find_user};
use crate::server::auth::{Caller, Judge};
use crate::server::contests::{find_problem, name_in_contest};
use crate::server::error::{ApiError, ApiResult};
use crate::server::extract::{JsonBody, Path, Query};
use crate::server::paging::{Page, Paging};
use crate::server::request_context::RequestContext;
use crate::server::state::AppState;
use crate::server::submissions::{
    self, Filter, HistoryEntry, NewSubmission, Row, SourceFile, SubmissionDocument, find_visible,
};

/// How long `wait=true` waits. Reverse proxies commonly give up on a reply after 60 seconds.
const LONGEST_WAIT: Duration = Duration::from_secs(55);
const MAX_KEY_BYTES: usize = 255;

pub fn routes() -> OpenApiRouter<AppState> {
    OpenApiRouter::new()
        .routes(routes!(create_submission, list_submissions))
        .routes(routes!(show_submission))
        .routes(routes!(show_files))
        .routes(routes!(list_history))
        .routes(routes!(stream_events))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Waiting {
    /// Reply only when the submission is done, or after 55 seconds.
    #[serde(default)]
    wait: bool,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Details {
    /// Add the input, the diff and stderr to each failed test that the caller may see in full.
    #[serde(default)]
    details: bool,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Filters {
    /// Only the submissions of the user with this name.
    user: Option<String>,
    /// Only the submissions to this problem.
    problem: Option<String>,
    /// Only the submissions that named this contest.
    contest: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct SubmissionFiles {
    language: String,
    files: Vec<SourceFile>,
}

/// Submit a program
///
/// The submission and its job are committed before the reply.
#[utoipa::path(
    post, path = "/submissions", tag = "submissions", request_body = NewSubmission,
    params(Waiting, Details, (
        "Idempotency-Key" = Option<String>, Header, nullable = false, min_length = 1, max_length = 255,
        description = "A request that repeats an earlier one with this key gets the same submission",
    )),
    responses(
        (status = 200, description = "With `wait=true`, it is done", body = SubmissionDocument),
        (status = 202, description = "It is stored, and will be judged", body = SubmissionDocument),
        (status = 403, description = "The rules of a contest, or the caller's role, forbid it"),
        (status = 404, description = "There is no such user or contest, or no such visible problem"),
        (status = 422, description = "The key was used for a different request"),
    ),
)]
async fn create_submission(
    State(state): State<AppState>,
    Caller(caller): Caller,
    context: RequestContext,
    Query(Waiting { wait }): Query<Waiting>,
    Query(Details { details }): Query<Details>,
    headers: HeaderMap,
    JsonBody(new): JsonBody<NewSubmission>,
) -> ApiResult<Response> {
    let arrival = now();
    let key = idempotency_key(&headers)?;
    let mut row = submissions::accept(&state, &caller, key, new.decode()?, arrival).await?;
    context.release_body();
    // Only a request that repeats an earlier one can have a result already.
    state.throttle.reserve_reply(&context, row.outcome_size())?;
    if wait {
        // The submission is stored, so the client must learn its id whatever fails now.
        _ = wait_until_done(&state, &context, &mut row).await;
    }
    let status = if wait && row.is_done() { StatusCode::OK } else { StatusCode::ACCEPTED };
    let location = [(header::LOCATION, format!("/api/v1/submissions/{}", row.id))];
    let document = document_for(row, &caller, details)?;
    Ok((status, location, Json(document)).into_response())
}

/// List submissions
///
/// The newest comes first. A contestant gets only their own. A page of large results ends early.
#[utoipa::path(
    get, path = "/submissions", tag = "submissions", params(Filters, Paging),
    responses((status = 200, description = "A page of submissions", body = Page<SubmissionDocument>)),
)]
async fn list_submissions(
    State(state): State<AppState>,
    Caller(caller): Caller,
    context: RequestContext,
    Query(Filters { user, problem, contest }): Query<Filters>,
    paging: Paging,
) -> ApiResult<Json<Page<SubmissionDocument>>> {
    let before = paging.after_id()?;
    let nothing = Json(Page { items: Vec::new(), next: None });
    let user_id = match user {
        None => None,
        Some(name) if name_key(&name) == name_key(&caller.name) => Some(caller.id),
        Some(_) if !caller.is_judge() => return Ok(nothing),
        Some(name) => match find_user(&state.database, &name).await? {
            Some(user) => Some(user.id),
            None => return Ok(nothing),
        },
    };
    let problem = match problem {
        Some(typed) => Some(filtered_problem(&state, &caller, contest.as_deref(), typed).await?),
        None => None,
    };
    let filter = Filter { user_id, problem, contest };
    let Page { items, next } =
        submissions::list(&state.database, &caller, filter, before, paging.limit()).await?;
    state.throttle.reserve_reply(&context, items.iter().map(Row::outcome_size).sum())?;
    let items = items.into_iter().map(|row| document_for(row, &caller, false));
    Ok(Json(Page { items: items.collect::<Result<_>>()?, next }))
}

/// Show a submission
#[utoipa::path(
    get, path = "/submissions/{id}", tag = "submissions", params(("id" = i64, Path), Waiting, Details),
    responses((status = 200, description = "The submission", body = SubmissionDocument)),
)]
async fn show_submission(
    State(state): State<AppState>,
    Caller(caller): Caller,
    context: RequestContext,
    Path(id): Path<i64>,
    Query(Waiting { wait }): Query<Waiting>,
    Query(Details { details }): Query<Details>,
) -> ApiResult<Json<SubmissionDocument>> {
    let mut row = find_visible(&state, &context, &caller, id).await?;
    if wait {
        wait_until_done(&state, &context, &mut row).await?;
    }
    Ok(Json(document_for(row, &caller, details)?))
}

/// Show a submission's files
#[utoipa::path(
    get, path = "/submissions/{id}/files", tag = "submissions", params(("id" = i64, Path)),
    responses((status = 200, description = "The files as they were sent", body = SubmissionFiles)),
)]
async fn show_files(
    State(state): State<AppState>,
    Caller(caller): Caller,
    context: RequestContext,
    Path(id): Path<i64>,
) -> ApiResult<Json<SubmissionFiles>> {
    let row = find_visible(&state, &context, &caller, id).await?;
    let mut files = Vec::new();
    let mut size = 0;
    for file in submissions::parse_files(&row.files)? {
        let content = blobs::get(&state.database, file.digest).await?;
        size += content.len() as u64;
        state.throttle.reserve_reply(&context, size)?;
        files.push(SourceFile::new(file.name, content));
    }
    Ok(Json(SubmissionFiles { language: row.language, files }))
}

/// List a submission's judgings
///
/// For judges. The newest comes first.
#[utoipa::path(
    get, path = "/submissions/{id}/history", tag = "submissions",
    params(("id" = i64, Path), Details, Paging),
    responses((status = 200, description = "A page of judgings", body = Page<HistoryEntry>)),
)]
async fn list_history(
    State(state): State<AppState>,
    Judge(caller): Judge,
    context: RequestContext,
    Path(id): Path<i64>,
    Query(Details { details }): Query<Details>,
    paging: Paging,
) -> ApiResult<Json<Page<HistoryEntry>>> {
    find_visible(&state, &context, &caller, id).await?;
    let Page { items, next } =
        submissions::history(&state.database, id, paging.after_id()?, paging.limit()).await?;
    state.throttle.reserve_reply(&context, items.iter().map(Row::outcome_size).sum())?;
    let items = items.into_iter().map(|row| {
        let view = row.view(&caller, details);
        HistoryEntry::new(row, view)
    });
    Ok(Json(Page { items: items.collect::<Result<_>>()?, next }))
}

/// Follow a submission as it is judged
///
/// Server-sent events. `test` has a `TestDocument` with its `position`, and comes once for each
/// test. `done` has the `SubmissionDocument`, and ends the stream. `restart` withdraws the tests so
/// far, because the judging has begun again.
#[utoipa::path(
    get, path = "/submissions/{id}/events", tag = "submissions",
    params(("id" = i64, Path), (
        "Last-Event-ID" = Option<String>, Header, nullable = false,
        description = "Resume after this event. An id that is not understood is ignored",
    )),
    responses(
        (status = 200, description = "The events", content_type = "text/event-stream"),
        (status = 204, description = "`Last-Event-ID` is that of the last event"),
    ),
)]
async fn stream_events(
    State(state): State<AppState>,
    Caller(caller): Caller,
    context: RequestContext,
    Path(id): Path<i64>,
    headers: HeaderMap,
) -> ApiResult<Response> {
    let row = find_visible(&state, &context, &caller, id).await?;
    Ok(submissions::event_reply(state, &row, caller.viewer(), &headers))
}

fn document_for(row: Row, caller: &User, details: bool) -> Result<SubmissionDocument> {
    let view = row.view(caller, details);
    SubmissionDocument::new(row, view)
}

/// Returns the id in the database of the problem that a filter names. The problem may have been
/// removed since, so a name that is not found is no error.
async fn filtered_problem(
    state: &AppState,
    caller: &User,
    contest: Option<&str>,
    typed: String,
) -> ApiResult<String> {
    if let Some(contest) = contest {
        return Ok(problem_id(contest, name_in_contest(contest, &typed)));
    }
    match find_problem(&state.database, caller, None, &typed).await {
        Ok(found) => Ok(found.id),
        Err(error) if error.status == StatusCode::NOT_FOUND => Ok(typed),
        Err(error) => Err(error),
    }
}

fn idempotency_key(headers: &HeaderMap) -> ApiResult<Option<&str>> {
    let Some(value) = headers.get("idempotency-key") else { return Ok(None) };
    let key = value.to_str().ok().filter(|key| (1..=MAX_KEY_BYTES).contains(&key.len()));
    key.map(Some).ok_or_else(|| {
        let rule = format!("an Idempotency-Key has from 1 to {MAX_KEY_BYTES} ASCII characters");
        ApiError::bad_request(rule)
    })
}

/// Keeps `row` up to date until it is done. If that takes too long, or the server stops, or the
/// database fails, `row` is left as it was last seen, so that the caller still learns of it. The
/// same holds if there is no memory for the result, which is the only error.
async fn wait_until_done(
    state: &AppState,
    context: &RequestContext,
    row: &mut Row,
) -> ApiResult<()> {
    let waiting = async {
        while !row.is_done() {
            let watched = row.judging;
            let mut subscription = state.watcher.subscribe(watched);
            let Ok(Some(latest)) = submissions::find(&state.database, row.id).await else { break };
            state.throttle.reserve_reply(context, latest.outcome_size())?;
            *row = latest;
            if !row.is_done() && row.judging == watched {
                subscription.changed().await;
            }
        }
        Ok(())
    };
    tokio::select! {
        result = waiting => result,
        () = state.stopping() => Ok(()),
        () = tokio::time::sleep(LONGEST_WAIT) => Ok(()),
    }
}
