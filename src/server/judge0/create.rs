//! The routes that take new submissions.

use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::{Extension, Json};
use serde_json::{Map, Value, json};

use super::access::Requester;
use super::catalog::Catalog;
use super::document::{NotUtf8, View};
use super::parameters::Parameters;
use super::read::{NOT_UTF8, check_batch_size, find_readable};
use super::refusal::Reply;
use super::request::{self, NewSubmission};
use super::store::{self, Added};
use crate::model::units::show_size;
use crate::queue::judgings::{backlog, lock_backlog};
use crate::queue::runs::RunProgram;
use crate::server::error::{ApiError, ApiResult};
use crate::server::state::AppState;

/// How long a client whose backlog is full should wait.
const BACKLOG_WAIT: Duration = Duration::from_secs(2);

pub async fn create_one(
    State(state): State<AppState>,
    Extension(catalog): Extension<Catalog>,
    requester: Requester,
    parameters: Parameters,
) -> Reply {
    let view = parameters.view()?;
    let waits = parameters.is_true("wait");
    let languages = catalog.languages().await?;
    let new = match request::parse(&parameters.0, view.is_base64(), &languages) {
        Ok(new) => new,
        Err(errors) => return Ok((StatusCode::UNPROCESSABLE_ENTITY, Json(errors)).into_response()),
    };
    // The body may be large, and the wait may be long.
    drop(parameters);
    let Added { token, judging } = add_all(&state, &requester, vec![new]).await?.remove(0);
    requester.context.release_body();
    let mut document = json!({"token": token});
    if waits {
        // The submission is stored, so the client must learn its token whatever fails now.
        match wait_for_document(&state, &requester, &token, judging, &view).await {
            Ok(finished) => document = finished,
            Err(error) => tracing::warn!(judging, ?error, "a wait ended without the result"),
        }
    }
    Ok((StatusCode::CREATED, Json(document)).into_response())
}

/// Describes a submission once it has finished, or once the server stops.
async fn wait_for_document(
    state: &AppState,
    requester: &Requester,
    token: &str,
    judging: i64,
    view: &View,
) -> ApiResult<Value> {
    let mut subscription = state.watcher.subscribe(judging);
    while !store::is_finished(&state.database, judging).await? {
        tokio::select! {
            () = subscription.changed() => {}
            () = state.stopping() => break,
        }
    }
    let submission = find_readable(state, requester, token, view).await?;
    let document = view.describe(&submission);
    Ok(document.unwrap_or_else(|NotUtf8| json!({"error": NOT_UTF8, "token": token})))
}

pub async fn create_batch(
    State(state): State<AppState>,
    Extension(catalog): Extension<Catalog>,
    requester: Requester,
    parameters: Parameters,
) -> Reply {
    let items = parameters.0.get("submissions").and_then(Value::as_array);
    let items = items.map_or(&[][..], Vec::as_slice);
    check_batch_size(items.len())?;
    let is_base64 = parameters.is_true("base64_encoded");
    let languages = catalog.languages().await?;
    let no_fields = Map::new();
    let mut replies = vec![Value::Null; items.len()];
    let mut valid = Vec::new();
    for (item, reply) in items.iter().zip(&mut replies) {
        match request::parse(item.as_object().unwrap_or(&no_fields), is_base64, &languages) {
            Ok(new) => valid.push(new),
            Err(errors) => *reply = json!(errors),
        }
    }
    drop(parameters);
    if valid.is_empty() {
        return Ok((StatusCode::UNPROCESSABLE_ENTITY, Json(replies)).into_response());
    }
    let added = add_all(&state, &requester, valid).await?;
    for (reply, added) in replies.iter_mut().filter(|reply| reply.is_null()).zip(added) {
        *reply = json!({"token": added.token});
    }
    Ok((StatusCode::CREATED, Json(replies)).into_response())
}

/// Adds all of the submissions in one commit, or none of them.
async fn add_all(
    state: &AppState,
    requester: &Requester,
    submissions: Vec<NewSubmission>,
) -> ApiResult<Vec<Added>> {
    for submission in &submissions {
        check_source_size(state, submission)?;
    }
    let owner = &requester.queue_owner;
    let mut transaction = state.database.begin().await?;
    if !requester.is_admin() {
        lock_backlog(&mut transaction, owner).await?;
        let unfinished = backlog(&mut transaction, owner).await? as usize;
        let limit = state.limits.backlog;
        if unfinished + submissions.len() > limit {
            let message = format!("queue is full; you may have {limit} unfinished submissions");
            return Err(ApiError::too_many(message, BACKLOG_WAIT));
        }
    }
    let user = requester.user.as_ref().map(|user| user.id);
    let mut added = Vec::new();
    for submission in submissions {
        added.push(store::add(&mut transaction, submission, user, owner).await?);
    }
    transaction.commit().await?;
    Ok(added)
}

fn check_source_size(state: &AppState, submission: &NewSubmission) -> ApiResult<()> {
    let source_size = match &submission.task.program {
        RunProgram::Source { content, .. } => content.0.len(),
        RunProgram::Scripts { .. } => 0,
    };
    let zip_size = submission.task.archive.as_ref().map_or(0, |zip| zip.0.len());
    let limit = state.limits.source_size;
    if (source_size + zip_size) as u64 > limit {
        let limit = show_size(limit);
        return Err(ApiError::too_large(format!(
            "source_code and additional_files together are over the limit of {limit}"
        )));
    }
    Ok(())
}
