//! Accepts connections, and serves HTTP/1.1 on each within the limits.

use std::net::SocketAddr;
use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::extract::{ConnectInfo, Request};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::json;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tower::ServiceExt;

use super::client_address::is_trusted;
use super::error::ErrorBody;
use super::meter::{Client, Held};
use super::rejudges;
use super::router::router;
use super::state::AppState;

/// The most bytes in the request line and the headers together.
const HEADER_SIZE: usize = 32 << 10;
/// How long the requests in progress may take once the server is stopping.
const TIME_TO_FINISH: Duration = Duration::from_secs(10);
/// How long input is still thrown away after the last reply; see `close_gently`.
const TIME_TO_CLOSE: Duration = Duration::from_secs(2);
/// At most this many refused connections are closed gently at once, and the rest abruptly.
const GENTLE_REFUSALS: usize = 64;
const CLEAN_UP_INTERVAL: Duration = Duration::from_secs(20);

/// Serves until `state.stop()` is called, and then until the requests in progress are answered.
pub async fn serve(listener: TcpListener, state: AppState) {
    let router = router(&state);
    let (mut connections, mut refusals) = (JoinSet::new(), JoinSet::new());
    let mut stopping = pin!(state.stopping());
    let rejudging = tokio::spawn(rejudges::advance_in_background(state.database.clone()));
    let mut clean_up = tokio::time::interval(CLEAN_UP_INTERVAL);
    loop {
        tokio::select! {
            () = &mut stopping => break,
            _ = clean_up.tick() => state.throttle.forget_idle_clients(),
            Some(_) = connections.join_next() => {}
            Some(_) = refusals.join_next() => {}
            (stream, peer) = accept(&listener) => match admit(&state, peer) {
                Some(place) => {
                    let serving = serve_connection(stream, peer, router.clone(), state.clone());
                    connections.spawn(async move {
                        serving.await;
                        drop(place);
                    });
                }
                None if refusals.len() < GENTLE_REFUSALS => _ = refusals.spawn(refuse(stream)),
                None => drop(stream),
            },
        }
    }
    drop(listener);
    rejudging.abort();
    _ = timeout(TIME_TO_FINISH, connections.join_all()).await;
}

async fn accept(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    loop {
        match listener.accept().await {
            Ok(accepted) => return accepted,
            // The usual cause is a lack of file descriptors, which passes.
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(200)).await;
            }
        }
    }
}

/// Takes a place for a connection, if there is one. An address that is not a proxy's gets at most
/// three quarters of them, so that it cannot shut everyone else out.
fn admit(state: &AppState, peer: SocketAddr) -> Option<Held> {
    let (open, limit) = (&state.throttle.connections, state.limits.connections as u64);
    let client = Client::Address(peer.ip().into());
    let has_its_share = open.held_by(client) >= limit - limit / 4
        && !is_trusted(&state.settings.trusted_proxies, peer.ip());
    if open.total() >= limit || has_its_share {
        state.request_counts.record("refused connection", 429, Duration::ZERO);
        return None;
    }
    Some(open.hold(client, 1))
}

async fn refuse(stream: TcpStream) {
    let body = json!(ErrorBody::new("the server has too many open connections")).to_string();
    let reply = format!(
        "HTTP/1.1 429 Too Many Requests\r\ncontent-type: application/json\r\nretry-after: 1\r\n\
        content-length: {}\r\nconnection: close\r\n\r\n{body}",
        body.len()
    );
    // The buffer of a new socket has room for the whole reply.
    if stream.writable().await.is_ok() && stream.try_write(reply.as_bytes()).is_ok() {
        close_gently(stream).await;
    }
}

async fn serve_connection(
    mut stream: TcpStream,
    peer: SocketAddr,
    router: Router,
    state: AppState,
) {
    _ = stream.set_nodelay(true);
    // The kernel then ends the connection if the client reads nothing for this long.
    #[cfg(target_os = "linux")]
    {
        let milliseconds = state.limits.body_timeout.as_millis() as u32;
        _ = rustix::net::sockopt::set_tcp_user_timeout(&stream, milliseconds);
    }
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        router.clone().oneshot(request)
    });
    {
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(state.limits.header_timeout)
                .max_header_size(HEADER_SIZE)
                .max_buf_size(HEADER_SIZE)
                .serve_connection(TokioIo::new(&mut stream), service)
        );
        // An error here is the client's doing, and hyper has answered it if it could.
        tokio::select! {
            _ = connection.as_mut() => {}
            () = state.stopping() => {
                connection.as_mut().graceful_shutdown();
                _ = connection.await;
                return;
            }
        }
    }
    close_gently(stream).await;
}

/// Closing a socket with unread input resets the connection, and a client that is still sending a
/// refused body would then never see the refusal. So the input is thrown away for a short while.
async fn close_gently(stream: TcpStream) {
    _ = rustix::net::shutdown(&stream, rustix::net::Shutdown::Write);
    let discard = async {
        while stream.readable().await.is_ok() {
            match stream.try_read(&mut [0; 16 << 10]) {
                Ok(0) => break,
                Err(error) if error.kind() != std::io::ErrorKind::WouldBlock => break,
                _ => tokio::task::yield_now().await,
            }
        }
    };
    _ = timeout(TIME_TO_CLOSE, discard).await;
}
