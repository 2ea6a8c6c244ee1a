//! The addresses of the pages that several others link to.

use axum::http::{HeaderMap, header};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::cookies::is_over_https;
use crate::contest::split_problem_id;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// Escapes a text as one segment of a path, or as a value in a query.
pub fn escaped(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

pub fn contest(id: &str) -> String {
    format!("/contests/{}", escaped(id))
}

/// `id` is as in the database, so it is `CONTEST/NAME` for a contest's problem.
pub fn problem(id: &str) -> String {
    match split_problem_id(id) {
        (Some(contest_id), name) => format!("{}/problems/{}", contest(contest_id), escaped(name)),
        (None, name) => format!("/problems/{}", escaped(name)),
    }
}

pub fn submission(id: i64) -> String {
    format!("/results/{id}")
}

/// Returns the address of the page to sign in, which then leads on to `next`.
pub fn sign_in(next: &str) -> String {
    format!("/sign-in?next={}", escaped(next))
}

/// Returns whether a redirect to `url` stays on this site. A browser reads `//host` as another site.
/// It also takes a backslash for a slash, and drops tabs and line breaks.
pub fn is_within_site(url: &str) -> bool {
    let is_plain = url.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    is_plain && url.starts_with('/') && !url.starts_with("//")
}

/// Returns the address at which a request has reached this site, such as `https://judge.example.org`.
pub fn site(headers: &HeaderMap) -> String {
    let scheme = if is_over_https(headers) { "https" } else { "http" };
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
    format!("{scheme}://{}", host.unwrap_or("localhost"))
}
