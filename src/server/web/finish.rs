//! The last changes to a reply for a browser: an error becomes a page, cookies are set, and the
//! headers that restrict a page are added.

use askama::Template;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;

use super::cookies::{self, NewCookies};
use super::layout::Layout;
use super::links;
use super::reply::{redirect, redirect_with_notice};
use super::visitor::Visitor;
use crate::server::error::{InternalCause, PublicMessage};
use crate::server::state::AppState;

/// A page can load only what this server offers as such, and has no inline script or style.
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; \
    img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// The paths of the pages begin with these, apart from that of the front page.
const FIRST_SEGMENTS: [&str; 9] = [
    "account", "assets", "contests", "jury", "problems", "results", "sign-in", "sign-out",
    "sign-up",
];

const NOT_SUBMITTED: &str =
    "You are no longer signed in, so nothing was submitted. Sign in, and then send it once more.";

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage {
    layout: Layout,
    status: u16,
    message: String,
}

pub async fn finish_page(State(state): State<AppState>, request: Request, next: Next) -> Response {
    if !is_for_page(&request) {
        return next.run(request).await;
    }
    let (parts, body) = request.into_parts();
    let visitor = Visitor::new(&parts);
    visitor.context.set_for_page();
    let is_form = parts.method == Method::POST;
    let is_secure = cookies::is_over_https(&parts.headers);

    let mut response = next.run(Request::from_parts(parts, body)).await;
    if response.status() == StatusCode::UNAUTHORIZED {
        let url = links::sign_in(&visitor.way_back);
        response = if is_form { redirect_with_notice(&url, NOT_SUBMITTED) } else { redirect(&url) };
    } else if let Some(PublicMessage(message)) = response.extensions_mut().remove() {
        // Nothing has looked at the session yet if the request has reached no route.
        if visitor.user().is_none()
            && response.status().is_client_error()
            && let Ok(Some(user)) = visitor.find_user(&state).await
        {
            visitor.context.set_user(user);
        }
        show_error(&mut response, &visitor, message);
    }

    let NewCookies(mut new_cookies) = response.extensions_mut().remove().unwrap_or_default();
    let headers = response.headers_mut();
    let content_type = headers.get(header::CONTENT_TYPE);
    let is_page = content_type.is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
    if is_page && visitor.notice.is_some() {
        new_cookies.push((cookies::NOTICE, String::new()));
    }
    for (name, value) in new_cookies {
        headers.append(header::SET_COOKIE, cookies::set_cookie_header(name, &value, is_secure));
    }
    let policy = HeaderValue::from_static(CONTENT_SECURITY_POLICY);
    headers.entry(header::CONTENT_SECURITY_POLICY).or_insert(policy);
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    response
}

/// A path that has no route gets a page only if a browser asks for it.
fn is_for_page(request: &Request) -> bool {
    let first = request.uri().path().split('/').nth(1).unwrap_or_default();
    if request.extensions().get::<MatchedPath>().is_some() {
        return first.is_empty() || FIRST_SEGMENTS.contains(&first);
    }
    let accepted = request.headers().get(header::ACCEPT);
    first != "api" && accepted.is_some_and(|types| types.as_bytes().starts_with(b"text/html"))
}

fn show_error(response: &mut Response, visitor: &Visitor, mut message: String) {
    if let Some(InternalCause(cause)) = response.extensions().get()
        && visitor.user().is_some_and(|user| user.is_judge())
    {
        message = cause.clone();
    }
    let status = response.status();
    let title = match status {
        StatusCode::NOT_FOUND => "Not found",
        StatusCode::FORBIDDEN => "Not allowed",
        StatusCode::TOO_MANY_REQUESTS => "Too fast",
        _ if status.is_server_error() => "The server has a problem",
        _ => "That did not work",
    };
    let page = ErrorPage { layout: Layout::new(visitor, title), status: status.as_u16(), message };
    let Ok(html) = page.render() else { return };
    *response.body_mut() = html.into();
    let headers = response.headers_mut();
    headers.remove(header::CONTENT_LENGTH);
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("text/html; charset=utf-8"));
}
