//! Reads and sets the two cookies of the pages. The API looks at neither.

use axum::http::{HeaderMap, HeaderValue, header};
use axum::response::Response;
use cookie::time::Duration;
use cookie::{Cookie, SameSite};

/// It holds the secret of a session. Before someone signs in, it holds a random value instead.
pub const SESSION: &str = "ojudge_session";
/// It carries a message across a redirect.
pub const NOTICE: &str = "ojudge_notice";

/// What a page asks `finish_page` to do to a cookie, which it attaches to its reply.
#[derive(Clone, Default)]
pub struct NewCookies(pub Vec<(&'static str, String)>);

/// Has a reply set a cookie, or remove it if `value` is empty.
pub fn with_cookie(mut reply: Response, name: &'static str, value: String) -> Response {
    reply.extensions_mut().get_or_insert_default::<NewCookies>().0.push((name, value));
    reply
}

pub fn read(headers: &HeaderMap, name: &str) -> Option<String> {
    // Other programs on the same host may have set cookies that are not ASCII.
    let lines = headers.get_all(header::COOKIE).iter();
    let lines = lines.map(|line| String::from_utf8_lossy(line.as_bytes()).into_owned());
    let mut cookies = lines.flat_map(Cookie::split_parse_encoded).flatten();
    let cookie = cookies.find(|cookie| cookie.name() == name && !cookie.value().is_empty())?;
    Some(cookie.value().to_owned())
}

/// Returns whether the browser has reached a reverse proxy over HTTPS. Whoever lies about this only
/// loses their own cookie, so the headers need not come from a trusted proxy.
pub fn is_over_https(headers: &HeaderMap) -> bool {
    let starts_with = |name: &str, start: &str| {
        headers.get(name).is_some_and(|value| value.as_bytes().starts_with(start.as_bytes()))
    };
    starts_with("x-forwarded-proto", "https") || starts_with("origin", "https://")
}

/// Returns the value of a `Set-Cookie` header. An empty `value` removes the cookie. Any other lasts
/// until the browser is closed.
pub fn set_cookie_header(name: &str, value: &str, is_secure: bool) -> HeaderValue {
    let mut cookie = Cookie::build((name, value))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(is_secure);
    if value.is_empty() {
        cookie = cookie.max_age(Duration::ZERO);
    }
    HeaderValue::try_from(cookie.build().encoded().to_string()).expect("it is percent-encoded")
}
