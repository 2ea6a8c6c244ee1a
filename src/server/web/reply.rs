//! The replies that the pages give.

use askama::Template;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};

use super::cookies::{self, with_cookie};
use super::links::escaped;
use crate::model::{Context, truncated};
use crate::server::error::{ApiError, ApiResult, InternalCause};

/// A cookie has room for 4,096 bytes, and a character can take twelve.
const LONGEST_NOTICE: usize = 300;

pub fn render(page: impl Template) -> ApiResult<Response> {
    Ok(Html(page.render().or_system_error(|| "cannot make a page")?).into_response())
}

/// Gives the status of `error` to a page that shows a form again. A failure of the server is passed
/// on instead, and gets the error page.
pub fn as_refusal(page: Response, error: ApiError) -> ApiResult<Response> {
    if error.status.is_server_error() { Err(error) } else { Ok(with_status_of(page, error)) }
}

/// Gives a page the status of `error`, its `Retry-After`, and its cause for the log.
pub fn with_status_of(mut page: Response, error: ApiError) -> Response {
    let failure = error.into_response();
    *page.status_mut() = match failure.status() {
        // This status would lead to the page for signing in.
        StatusCode::UNAUTHORIZED => StatusCode::FORBIDDEN,
        status => status,
    };
    if let Some(wait) = failure.headers().get(header::RETRY_AFTER) {
        page.headers_mut().insert(header::RETRY_AFTER, wait.clone());
    }
    if let Some(cause) = failure.extensions().get::<InternalCause>() {
        page.extensions_mut().insert(cause.clone());
    }
    page
}

/// Leads on to a page after a form has been posted, so that a reload does not post it again.
pub fn redirect(url: &str) -> Response {
    Redirect::to(url).into_response()
}

/// Does the same, and has that page show `notice` once.
pub fn redirect_with_notice(url: &str, notice: &str) -> Response {
    with_cookie(redirect(url), cookies::NOTICE, truncated(notice, LONGEST_NOTICE))
}

/// Returns a file for the browser to save.
pub fn download(name: &str, content_type: &str, content: impl IntoResponse) -> Response {
    let disposition = format!("attachment; filename*=UTF-8''{}", escaped(name));
    let headers =
        [(header::CONTENT_TYPE, content_type), (header::CONTENT_DISPOSITION, &disposition)];
    (headers, content).into_response()
}
