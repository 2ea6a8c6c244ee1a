//! The routes that read and delete submissions.

use std::time::{Duration, Instant};

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use super::access::{AdminRequester, Requester};
use super::document::{NotUtf8, View};
use super::parameters::Parameters;
use super::refusal::Reply;
use super::settings::MAX_BATCH_SIZE;
use super::store::{self, Submission};
use super::{counts, housekeeping};
use crate::model::JUDGE_ERROR_NOTICE;
use crate::model::units::MIB;
use crate::queue::Outcome;
use crate::server::error::{ApiError, ApiResult};
use crate::server::extract::Path;
use crate::server::state::AppState;
use crate::server::throttle::SMALL_BODY;

pub const NOT_UTF8: &str = "some attributes for this submission cannot be converted to UTF-8, \
    use base64_encoded=true query parameter";
const SOME_NOT_UTF8: &str = "some attributes for one or more submissions cannot be converted to \
    UTF-8, use base64_encoded=true query parameter";
const DEFAULT_PAGE_SIZE: i64 = 20;
const MAX_PAGE_SIZE: i64 = 1000;
/// Once a list has this many bytes, the rest of it is made while it is being sent.
const LIST_BUFFER_BYTES: usize = MIB as usize;
/// How often a list that is being sent asks again for the memory for its next entry.
const MEMORY_RETRY_INTERVAL: Duration = Duration::from_millis(50);

pub async fn show_one(
    State(state): State<AppState>,
    requester: Requester,
    Path(token): Path<String>,
    parameters: Parameters,
) -> Reply<Json<Value>> {
    let view = parameters.view()?;
    let submission = find_readable(&state, &requester, &token, &view).await?;
    Ok(Json(view.describe(&submission).map_err(|NotUtf8| ApiError::bad_request(NOT_UTF8))?))
}

pub async fn show_batch(
    State(state): State<AppState>,
    requester: Requester,
    headers: HeaderMap,
    parameters: Parameters,
) -> Reply {
    let view = parameters.view()?;
    let from_header = headers.get("tokens").and_then(|value| value.to_str().ok());
    let tokens = from_header.or(parameters.text("tokens")).unwrap_or_default().trim();
    let tokens = tokens.split_terminator(',').map(str::trim);
    check_batch_size(tokens.clone().count())?;
    reply_with_list(state, requester, view, tokens.map(Into::into).collect(), None).await
}

pub async fn list(
    State(state): State<AppState>,
    AdminRequester(requester): AdminRequester,
    parameters: Parameters,
) -> Reply {
    let view = parameters.view()?;
    let number = |name: &str, default: i64, max: i64| {
        let Some(text) = parameters.text(name) else { return Ok(default) };
        let number = text.parse().ok().filter(|number| (1..=max).contains(number));
        number.ok_or_else(|| ApiError::bad_request(format!("invalid {name}: {text}")))
    };
    let page = number("page", 1, i32::MAX.into())?;
    let per_page = number("per_page", DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)?;
    let tokens = store::newest_tokens(&state.database, (page - 1) * per_page, per_page).await?;
    let total_count = counts::stored_total(&state.database).await?;
    let total_pages = ((total_count + per_page - 1) / per_page).max(1);
    let meta = json!({
        "current_page": page,
        "next_page": (page < total_pages).then_some(page + 1),
        "prev_page": (page > 1).then_some(page - 1),
        "total_pages": total_pages,
        "total_count": total_count,
    });
    reply_with_list(state, requester, view, tokens, Some(meta)).await
}

pub async fn delete(
    State(state): State<AppState>,
    AdminRequester(requester): AdminRequester,
    Path(token): Path<String>,
    parameters: Parameters,
) -> Reply<Json<Value>> {
    // The reply is the last copy of the submission, so no encoding may make it fail.
    let view = View::new(parameters.text("fields").unwrap_or_default(), true)?;
    let submission = find_readable(&state, &requester, &token, &view).await?;
    let status = submission.status;
    if !status.is_final() {
        let (id, description) = (status.0, status.description());
        let message =
            format!("submission cannot be deleted because its status is {id} ({description})");
        return Err(ApiError::bad_request(message).into());
    }
    let document = view.describe(&submission).map_err(|NotUtf8| ApiError::bad_request(NOT_UTF8))?;
    housekeeping::delete_now(&state.database, &submission).await?;
    Ok(Json(document))
}

pub fn check_batch_size(size: usize) -> ApiResult<()> {
    match size {
        0 => Err(ApiError::bad_request("there should be at least one submission in a batch")),
        1..=MAX_BATCH_SIZE => Ok(()),
        _ => Err(ApiError::bad_request(format!(
            "number of submissions in a batch should be less than or equal to {MAX_BATCH_SIZE}"
        ))),
    }
}

/// A submission that the requester may not read gives the same error as one that does not exist.
pub async fn find_readable(
    state: &AppState,
    requester: &Requester,
    token: &str,
    view: &View,
) -> ApiResult<Submission> {
    let found = load(state, requester, token, view).await?;
    found.ok_or_else(|| ApiError::not_found("there is no submission with this token"))
}

/// Returns a submission as the requester may see it. The memory for a large one is reserved first.
async fn load(
    state: &AppState,
    requester: &Requester,
    token: &str,
    view: &View,
) -> ApiResult<Option<Submission>> {
    let mut max_size = SMALL_BODY;
    let mut submission = loop {
        let found = store::find(&state.database, token, view.needs_task(), max_size).await?;
        let Some(found) = found.filter(|found| requester.may_read(found.user)) else {
            return Ok(None);
        };
        if let Some(submission) = found.submission {
            break submission;
        }
        state.throttle.reserve_reply(&requester.context, found.size)?;
        max_size = found.size;
    };
    if let Some(Outcome::Failed { cause }) = &mut submission.outcome
        && !requester.is_judge()
    {
        *cause = JUDGE_ERROR_NOTICE.into();
    }
    Ok(Some(submission))
}

/// Returns the JSON of one entry of a list, which is null if `find_readable` would not find it.
async fn list_entry(
    state: &AppState,
    requester: &Requester,
    token: &str,
    view: &View,
) -> ApiResult<String> {
    let readable = load(state, requester, token, view).await?;
    let document = readable.map(|submission| view.describe(&submission)).transpose();
    let document = document.map_err(|NotUtf8| ApiError::bad_request(SOME_NOT_UTF8))?;
    Ok(document.unwrap_or_default().to_string())
}

/// Like `list_entry`, for a reply that has begun. It is too late for 429, so this waits for memory.
async fn later_list_entry(
    state: &AppState,
    requester: &Requester,
    token: &str,
    view: &View,
) -> ApiResult<String> {
    let started = Instant::now();
    loop {
        let entry = list_entry(state, requester, token, view).await;
        let lacks_memory =
            entry.as_ref().is_err_and(|error| error.status == StatusCode::TOO_MANY_REQUESTS);
        if !lacks_memory || started.elapsed() > state.limits.body_timeout {
            return entry;
        }
        tokio::time::sleep(MEMORY_RETRY_INTERVAL).await;
    }
}

/// Each submission may have several MiB of output, so a long list is never in memory as a whole.
async fn reply_with_list(
    state: AppState,
    requester: Requester,
    view: View,
    tokens: Vec<String>,
    meta: Option<Value>,
) -> Reply {
    let mut first_entries = Vec::new();
    let mut size = 0;
    let mut later_tokens = Vec::new();
    for token in tokens {
        if size < LIST_BUFFER_BYTES {
            let entry = list_entry(&state, &requester, &token, &view).await?;
            size += entry.len();
            first_entries.push(entry);
            continue;
        }
        // The status of the reply depends on whether every entry can be written as text.
        if !view.is_base64() {
            list_entry(&state, &requester, &token, &view).await?;
        }
        later_tokens.push(token);
    }
    let start = format!(r#"{{"submissions":[{}"#, first_entries.join(","));
    let end = meta.map_or("]}".into(), |meta| format!(r#"],"meta":{meta}}}"#));
    let content_type = [(header::CONTENT_TYPE, "application/json")];
    if later_tokens.is_empty() {
        return Ok((content_type, start + &end).into_response());
    }
    let later_entries = stream::iter(later_tokens).then(move |token| {
        let (state, requester, view) = (state.clone(), requester.clone(), view.clone());
        async move {
            let entry = later_list_entry(&state, &requester, &token, &view).await;
            entry.map(|entry| format!(",{entry}")).map_err(|error| error.message)
        }
    });
    let parts = stream::iter([Ok(start)]).chain(later_entries).chain(stream::iter([Ok(end)]));
    Ok((content_type, Body::from_stream(parts)).into_response())
}
