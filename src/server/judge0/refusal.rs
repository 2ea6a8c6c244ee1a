//! The reply to a request that failed, in the form that Judge0 gives it.

use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::model::{Error, truncated};
use crate::server::error::ApiError;

/// A message may quote the request, so it is cut after this many characters.
const LONGEST_MESSAGE: usize = 2000;

pub type Reply<T = Response> = Result<T, Refusal>;

pub struct Refusal(ApiError);

impl From<ApiError> for Refusal {
    fn from(error: ApiError) -> Self {
        Self(error)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let body = json!({"error": truncated(&self.0.message, LONGEST_MESSAGE)});
        let (mut parts, _) = self.0.into_response().into_parts();
        if matches!(parts.status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) {
            parts.headers.remove(header::CONTENT_TYPE);
            parts.headers.remove(header::WWW_AUTHENTICATE);
            return Response::from_parts(parts, Body::empty());
        }
        Response::from_parts(parts, body.to_string().into())
    }
}
