//! Extractors for the input of a route. Unlike those of axum, they fail with an `ApiError`, and
//! they apply the limits on a body's size and time.

use axum::body::{Body, HttpBody};
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use futures_util::StreamExt;
use serde::de::DeserializeOwned;

use super::error::{ApiError, ApiResult};
use super::plain_types::with_plain_types;
use super::request_context::RequestContext;
use super::state::AppState;
use super::throttle::SMALL_BODY;
use crate::model::units::{show_duration, show_size};

/// A body in JSON. The `Content-Type` is not looked at, since no route takes any other type.
pub struct JsonBody<T>(pub T);

/// The parameters in the path. They hold no NUL. A value of the wrong type gives 404.
pub struct Path<T>(pub T);

/// The parameters in the query. They hold no NUL. A route may take several, of different types.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequest<AppState> for JsonBody<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &AppState) -> ApiResult<Self> {
        let body = read_body(state, request, state.limits.request_size).await?;
        Ok(Self(parse_json(&body)?))
    }
}

impl<T: DeserializeOwned + Send> FromRequestParts<AppState> for Path<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &AppState) -> ApiResult<Self> {
        refuse_nul(parts.uri.path())?;
        match axum::extract::Path::from_request_parts(parts, state).await {
            Ok(path) => Ok(Self(path.0)),
            Err(rejection) => Err(ApiError::not_found(with_plain_types(&rejection.body_text()))),
        }
    }
}

impl<T: DeserializeOwned> FromRequestParts<AppState> for Query<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &AppState) -> ApiResult<Self> {
        refuse_nul(parts.uri.query().unwrap_or_default())?;
        match axum::extract::Query::try_from_uri(&parts.uri) {
            Ok(query) => Ok(Self(query.0)),
            Err(rejection) => {
                Err(ApiError::bad_request(format!("the query is wrong: {}", cause_of(&rejection))))
            }
        }
    }
}

/// PostgreSQL cannot compare text that holds a NUL.
fn refuse_nul(encoded: &str) -> ApiResult<()> {
    if encoded.contains("%00") {
        return Err(ApiError::bad_request("the URL has a NUL character"));
    }
    Ok(())
}

/// Returns what serde said, without the words that axum puts in front of it.
fn cause_of(rejection: &dyn std::error::Error) -> String {
    let text = rejection.to_string();
    with_plain_types(text.split_once(": ").map_or(text.as_str(), |(_, cause)| cause))
}

/// Reads a JSON object. The error names the field that is wrong.
pub fn parse_json<T: DeserializeOwned>(body: &[u8]) -> ApiResult<T> {
    // Programs on Windows often start a text with a byte order mark.
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    // serde would also fill a struct from a list of its values.
    if !body.trim_ascii_start().starts_with(b"{") {
        return Err(ApiError::bad_request("the body must be a JSON object"));
    }
    match axum::Json::from_bytes(body) {
        Ok(json) => Ok(json.0),
        Err(rejection) => {
            Err(ApiError::bad_request(format!("the body is wrong: {}", cause_of(&rejection))))
        }
    }
}

/// Reads a body of at most `limit` bytes. If a longer one states its length, none of it is read.
pub async fn read_body(state: &AppState, request: Request, limit: u64) -> ApiResult<Vec<u8>> {
    let context = RequestContext::of(request.extensions());
    let timeout = state.limits.body_timeout;
    let reading = collect(state, &context, request.into_body(), limit);
    tokio::time::timeout(timeout, reading).await.unwrap_or_else(|_| {
        let message = format!("the body did not arrive within {}", show_duration(timeout));
        Err(ApiError::new(StatusCode::REQUEST_TIMEOUT, message))
    })
}

async fn collect(
    state: &AppState,
    context: &RequestContext,
    body: Body,
    limit: u64,
) -> ApiResult<Vec<u8>> {
    let too_large =
        || ApiError::too_large(format!("the body is over the limit of {}", show_size(limit)));
    if body.size_hint().lower() > limit {
        return Err(too_large());
    }
    let client = context.client();
    let mut memory = state.throttle.request_memory.hold(client, 0);
    let mut content = Vec::new();
    let mut chunks = body.into_data_stream();
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|_| ApiError::bad_request("the body is malformed or cut off"))?;
        let size = (content.len() + chunk.len()) as u64;
        if size > limit {
            return Err(too_large());
        }
        if size > SMALL_BODY {
            memory.add(chunk.len() as u64);
            state.throttle.check_request_memory(client)?;
        }
        content.extend_from_slice(&chunk);
    }
    context.keep_body(memory);
    Ok(content)
}
