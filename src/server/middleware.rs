//! What happens around every request: its context, its line in the log, and the last changes to
//! its reply.

use std::any::Any;
use std::net::SocketAddr;
use std::time::Instant;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{ConnectInfo, MatchedPath, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, TryStreamExt};

use super::client_address::original_sender;
use super::error::{ApiError, ErrorBody, InternalCause, PublicMessage};
use super::meter::Held;
use super::request_context::RequestContext;
use super::state::AppState;
use super::throttle::SMALL_BODY;
use crate::model::truncated;

/// The status that is logged if the client leaves before the reply. nginx uses the same.
const CLIENT_LEFT: u16 = 499;

pub async fn surround_request(
    State(state): State<AppState>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let sender = original_sender(peer.ip(), request.headers(), &state.settings.trusted_proxies);
    let context = RequestContext::new(sender);
    request.extensions_mut().insert(context.clone());
    let mut log_line = LogLine::new(&state, &context, &request);

    let has_body = !request.body().is_end_stream();
    let mut response = next.run(request).await;
    context.release_body();

    log_line.status = response.status().as_u16();
    log_line.cause = response.extensions_mut().remove().map(|InternalCause(cause)| cause);
    if let Some(cause) = &log_line.cause
        && context.user().is_some_and(|user| user.is_judge())
        && response.extensions().get::<PublicMessage>().is_some()
    {
        response.headers_mut().remove(header::CONTENT_LENGTH);
        *response.body_mut() = axum::Json(ErrorBody::new(cause)).into_response().into_body();
    }
    let headers = response.headers_mut();
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    if has_body && !context.has_read_body() {
        // hyper closes such a connection unless all of the body has already arrived. A client that
        // was not told so would send its next request on it.
        headers.insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    track_body(&state, context, response)
}

/// Counts a large or endless reply against its client until it has been sent, and ends an event
/// stream when the server stops.
fn track_body(state: &AppState, context: RequestContext, mut response: Response) -> Response {
    let size = response.body().size_hint().exact();
    if size.is_some_and(|size| size <= SMALL_BODY) {
        return response;
    }
    if let Some(size) = size {
        response.headers_mut().insert(header::CONTENT_LENGTH, size.into());
    }
    let is_event_stream = response
        .headers()
        .get(header::CONTENT_TYPE)
        .is_some_and(|kind| kind == "text/event-stream");
    let memory = state.throttle.reply_memory.clone();
    let stopping = state.stopping();
    response.map(|body| {
        let chunks = body.into_data_stream().map_ok(move |bytes| {
            let _memory = memory.hold(context.client(), bytes.len() as u64);
            *context.reply_reservation() = None;
            Bytes::from_owner(CountedBytes { bytes, _memory })
        });
        if is_event_stream {
            Body::from_stream(chunks.take_until(stopping))
        } else {
            Body::from_stream(chunks)
        }
    })
}

/// A part of a reply. The connection drops it once it has been written.
struct CountedBytes {
    bytes: Bytes,
    _memory: Held,
}

impl AsRef<[u8]> for CountedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

pub fn reply_to_panic(panic: Box<dyn Any + Send>) -> Response {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
    ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, "the server has a bug; its log says more")
        .with_cause(format!("the server has a bug: {text}"))
        .into_response()
}

/// It is written when it is dropped, so a request that the client gives up is logged too.
struct LogLine {
    state: AppState,
    context: RequestContext,
    method: String,
    route: Option<MatchedPath>,
    path: String,
    started: Instant,
    status: u16,
    cause: Option<String>,
}

impl LogLine {
    fn new(state: &AppState, context: &RequestContext, request: &Request) -> Self {
        let route = request.extensions().get::<MatchedPath>().cloned();
        Self {
            state: state.clone(),
            context: context.clone(),
            method: truncated(request.method().as_str(), 10),
            route,
            path: truncated(request.uri().path(), 200),
            started: Instant::now(),
            status: CLIENT_LEFT,
            cause: None,
        }
    }
}

impl Drop for LogLine {
    fn drop(&mut self) {
        let elapsed = self.started.elapsed();
        let route = self.route.as_ref().map_or("unknown", MatchedPath::as_str);
        self.state.request_counts.record(route, self.status, elapsed);
        // The query is never logged. Nor are other paths, since those of Judge0 hold secrets.
        let is_page = self.route.is_some() && self.context.is_for_page();
        let path = (is_page || route.starts_with("/api/")).then_some(&self.path);
        macro_rules! log_at {
            ($level:ident) => {
                tracing::$level!(
                    method = self.method,
                    route,
                    path,
                    status = self.status,
                    ms = elapsed.as_micros() as f64 / 1000.0,
                    user = self.context.user().map(|user| &user.name),
                    address = %self.context.sender(),
                    cause = self.cause,
                    "request"
                )
            };
        }
        if self.status >= 500 { log_at!(error) } else { log_at!(info) }
    }
}

#[cfg(test)]
mod tests {
    use axum::Router;
    use axum::routing::get;
    use tower::ServiceExt;
    use tower_http::catch_panic::CatchPanicLayer;

    use super::*;

    #[tokio::test]
    async fn a_panic_gives_500_and_keeps_its_message_for_the_log() {
        async fn panics() {
            panic!("a hidden detail");
        }
        let router =
            Router::new().route("/", get(panics)).layer(CatchPanicLayer::custom(reply_to_panic));
        let response = router.oneshot(Request::new(Body::empty())).await.unwrap();
        assert_eq!(response.status(), 500);
        assert!(response.extensions().get::<InternalCause>().unwrap().0.contains("hidden detail"));
        let body = axum::body::to_bytes(response.into_body(), usize::MAX).await.unwrap();
        assert_eq!(body, r#"{"format":1,"error":"the server has a bug; its log says more"}"#);
    }
}
