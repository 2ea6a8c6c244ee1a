//! The reply to a request that failed.

use std::time::Duration;

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::model::{Error, printable, truncated};

pub type ApiResult<T> = Result<T, ApiError>;

/// A message may quote the request, so it is cut after this many characters.
const LONGEST_MESSAGE: usize = 2000;
/// How long a client should wait after a failure of the machine or the database.
const UNAVAILABLE_WAIT: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub struct ApiError {
    pub status: StatusCode,
    /// Anyone may read it.
    pub message: String,
    retry_after: Option<Duration>,
    cause: Option<InternalCause>,
}

/// The details of a failure, which go to the log and to judges, but never to a contestant.
#[derive(Clone, Debug)]
pub struct InternalCause(pub String);

/// The message of a failure. It is attached to the reply, so that a page can be made of it.
#[derive(Clone)]
pub struct PublicMessage(pub String);

/// The body of every error.
#[derive(Serialize, ToSchema)]
pub struct ErrorBody {
    /// The version of this format, which is 1.
    format: u32,
    /// What is wrong, for a person to read.
    error: String,
}

impl ErrorBody {
    pub fn new(message: &str) -> Self {
        Self { format: 1, error: truncated(message, LONGEST_MESSAGE) }
    }
}

impl ApiError {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), retry_after: None, cause: None }
    }

    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn unauthorized(message: impl Into<String>) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, message)
    }

    pub fn forbidden(message: impl Into<String>) -> Self {
        Self::new(StatusCode::FORBIDDEN, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    pub fn conflict(message: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, message)
    }

    pub fn too_large(message: impl Into<String>) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    }

    pub fn too_many(message: impl Into<String>, retry_after: Duration) -> Self {
        Self { retry_after: Some(retry_after), ..Self::new(StatusCode::TOO_MANY_REQUESTS, message) }
    }

    pub fn unavailable(message: impl Into<String>) -> Self {
        let error = Self::new(StatusCode::SERVICE_UNAVAILABLE, message);
        Self { retry_after: Some(UNAVAILABLE_WAIT), ..error }
    }

    pub fn with_cause(self, cause: impl ToString) -> Self {
        Self { cause: Some(InternalCause(cause.to_string())), ..self }
    }
}

/// Returns a text from a request in the form that an error message shows.
pub fn quote(text: &str) -> String {
    format!("`{}`", printable(truncated(text, 80)))
}

/// The message of `Error::Invalid` is shown to the caller, whoever that is. Others are not.
impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid(_) => Self::bad_request(error.to_string()),
            Error::Fault(_) => {
                let message = "one of the problem's own programs failed";
                Self::new(StatusCode::UNPROCESSABLE_ENTITY, message).with_cause(error)
            }
            Error::System(_) => {
                Self::unavailable("the server cannot do this now; try again soon").with_cause(error)
            }
            Error::Cancelled => Self::unavailable("the server is stopping; try again soon"),
        }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let mut response = (self.status, Json(ErrorBody::new(&self.message))).into_response();
        let headers = response.headers_mut();
        if let Some(wait) = self.retry_after {
            let seconds = wait.as_secs_f64().ceil().max(1.0) as u64;
            headers.insert(header::RETRY_AFTER, seconds.into());
        }
        if self.status == StatusCode::UNAUTHORIZED {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response.extensions_mut().insert(PublicMessage(truncated(&self.message, LONGEST_MESSAGE)));
        if let Some(cause) = self.cause {
            response.extensions_mut().insert(cause);
        }
        response
    }
}
