//! Requests that are too large, too slow, too many or malformed.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;

use serde_json::json;

use super::common::*;
use crate::support::*;

const MIB: usize = 1 << 20;

/// Opens a connection, and sends the headers of a submission, of which `more` are the last.
fn begin_post(server: &TestServer, token: &str, more: &str) -> TcpStream {
    let mut stream = server.connect();
    let start = "POST /api/v1/submissions HTTP/1.1\r\nhost: test";
    let headers = format!("{start}\r\nauthorization: Bearer {token}\r\n{more}\r\n\r\n");
    stream.write_all(headers.as_bytes()).unwrap();
    stream
}

fn send_bytes(server: &TestServer, bytes: &str) -> String {
    let mut stream = server.connect();
    stream.write_all(bytes.as_bytes()).unwrap();
    read_until_closed(stream)
}

#[track_caller]
fn assert_reply(reply: &str, status: u16, message: &str) {
    assert!(
        reply.starts_with(&format!("HTTP/1.1 {status} ")) && reply.contains(message),
        "{reply}"
    );
}

fn open_connections(client: &TestClient) -> u32 {
    let metrics = client.get("/metrics").body;
    let value = metrics.lines().find_map(|line| line.strip_prefix("ojudge_http_connections "));
    value.unwrap().parse().unwrap()
}

#[test]
fn a_caller_is_refused_before_the_body_is_sent() {
    let server = idle_server("--body-timeout 1h");
    let announce = |token, size: usize| {
        let headers = format!("content-length: {size}\r\nexpect: 100-continue");
        read_until_closed(begin_post(&server, token, &headers))
    };
    assert_reply(&announce("wrong", 100), 401, "wrong or revoked");
    assert_reply(&announce(ADMIN_TOKEN, 4 * MIB + 1), 413, "over the limit of 4 MiB");
}

#[test]
fn a_client_that_sends_all_of_a_large_body_still_sees_the_refusal() {
    let server = idle_server("--max-request 1KiB");
    let reply = server.admin().send("POST", "/api/v1/users", Some(&vec![b' '; 8 * MIB]));
    reply.expect_error(413, "over the limit of 1 KiB");

    let mut exact = json!({"name": "ada", "role": "judge"}).to_string().into_bytes();
    exact.resize(1024, b' ');
    server.admin().send("POST", "/api/v1/users", Some(&exact)).expect(201);
}

#[test]
fn a_login_cannot_send_a_large_body() {
    let server = idle_server("");
    log_in(&server.anonymous(), "admin", &"x".repeat(20_000)).expect_error(413, "16 KiB");
}

#[test]
fn endless_bodies_are_refused_and_take_little_memory() {
    let server = idle_server("");
    let token = server.make_token("ada", "contestant");
    let before = peak_memory(&server);
    let chunk = format!("{MIB:x}\r\n{}\r\n", " ".repeat(MIB));
    let mut streams: Vec<TcpStream> =
        (0..64).map(|_| begin_post(&server, &token, "transfer-encoding: chunked")).collect();
    // All 64 grow side by side, so that together they would take 256 MiB.
    for _ in 0..5 {
        for stream in &mut streams {
            // The server closes a connection soon after refusing its request.
            _ = stream.write_all(chunk.as_bytes());
        }
    }
    for mut stream in streams {
        let mut status = [0; 12];
        stream.read_exact(&mut status).unwrap();
        assert!([b"HTTP/1.1 413", b"HTTP/1.1 429"].contains(&&status), "{status:?}");
    }
    assert!(peak_memory(&server) < before + 64, "from {before} to {}", peak_memory(&server));
    server.client(&token).post("/api/v1/submissions", &python_submission(SUM_PY)).expect(202);
}

#[test]
fn logins_at_the_same_time_take_no_more_memory_than_one() {
    let server = idle_server("");
    let before = peak_memory(&server);
    thread::scope(|scope| {
        for number in 0..40 {
            let client = server.anonymous();
            scope.spawn(move || log_in(&client, &format!("user{number}"), "guess").expect(401));
        }
    });
    assert!(peak_memory(&server) < before + 32, "from {before} to {}", peak_memory(&server));
}

#[test]
fn a_body_that_trickles_in_gets_408() {
    let server = idle_server("--body-timeout 500ms");
    let stream = begin_post(&server, ADMIN_TOKEN, "content-length: 100000");
    let mut writer = stream.try_clone().unwrap();
    thread::spawn(move || {
        while writer.write_all(b" ").is_ok() {
            thread::sleep(std::time::Duration::from_millis(50));
        }
    });
    assert_reply(&read_until_closed(stream), 408, "did not arrive within 500 ms");
}

#[test]
fn a_connection_without_complete_headers_is_closed() {
    let server = idle_server("--header-timeout 300ms");
    assert_eq!(send_bytes(&server, ""), "");
    assert_eq!(send_bytes(&server, "GET /healthz HTTP/1.1\r\nhost: te"), "");
}

#[test]
fn a_client_that_reads_nothing_is_disconnected() {
    let server = idle_server("--body-timeout 1s --header-timeout 1h --request-rate 100000");
    let mut stream = server.connect();
    // The replies are far more than the buffers of both sockets hold.
    let requests = "GET /openapi.json HTTP/1.1\r\nhost: test\r\n\r\n".repeat(1000);
    stream.write_all(requests.as_bytes()).unwrap();
    stream.read_exact(&mut [0]).unwrap();
    let admin = server.admin();
    wait_until("only the admin is connected", || open_connections(&admin) == 1);
    assert!(log_lines(&server, "request").len() > 1);
}

#[test]
fn malformed_http_is_refused() {
    let server = idle_server("");
    let with_header = |header: &str| format!("GET /healthz HTTP/1.1\r\n{header}\r\n\r\n");
    assert_reply(&send_bytes(&server, &with_header(&"x: y\r\n".repeat(200))), 431, "");
    assert_reply(&send_bytes(&server, &with_header(&format!("x: {}", "y".repeat(MIB)))), 431, "");
    assert_reply(&send_bytes(&server, &with_header("content-length: -1")), 400, "");
    assert_reply(&send_bytes(&server, "\u{16}\u{3}\u{1} not HTTP\r\n\r\n"), 400, "");

    let mut stream = begin_post(&server, ADMIN_TOKEN, "transfer-encoding: chunked");
    stream.write_all(b"not a size\r\n").unwrap();
    assert_reply(&read_until_closed(stream), 400, "malformed or cut off");
}

#[test]
fn malformed_json_is_refused_with_the_cause() {
    let server = idle_server("");
    let post = |body: &[u8]| server.admin().send("POST", "/api/v1/users", Some(body));
    post(b"").expect_error(400, "must be a JSON object");
    post("\u{feff}{\"name\": 1}".as_bytes()).expect_error(400, "the body is wrong: name");
    post(br#"["ada", "judge"]"#).expect_error(400, "must be a JSON object");
    post(br#"{"name": "ada""#).expect_error(400, "EOF");
    post(br#"{"name": "ada", "role": "judge"} x"#).expect_error(400, "trailing characters");
    post(b"{\"name\": \"\xff\"}").expect_error(400, "name: invalid unicode");
    post(format!("{{\"name\": {}", "[".repeat(MIB)).as_bytes()).expect_error(400, "name");
    let quoting = post(format!("{{\"{}\": 1}}", "x".repeat(MIB)).as_bytes());
    assert!(quoting.status == 400 && quoting.body.len() < 3000);
}

#[test]
fn a_value_of_the_wrong_type_is_refused_in_plain_words() {
    let server = idle_server("");
    let admin = server.admin();
    admin.get("/api/v1/submissions/one").expect_error(404, "`one` as a whole number");
    admin.get("/api/v1/users?limit=x").expect_error(400, "limit: expected a whole number");
    for (route, body, message) in [
        ("rejudges", r#"{"submission": ", expected f64"}"#, "f64\", expected a whole number"),
        ("submissions", r#"{"files": 1}"#, "expected a list"),
        ("submissions", r#"{"files": [1]}"#, "expected an object"),
    ] {
        let reply = admin.send("POST", &format!("/api/v1/{route}"), Some(body.as_bytes()));
        reply.expect_error(400, message);
    }
}

#[test]
fn an_unknown_route_or_method_gives_the_json_error() {
    let server = idle_server("");
    for path in ["/nothing", "/api/v1/nothing", "/api/v1/../../etc/passwd", "/submissions"] {
        server.admin().get(path).expect_error(404, "no such route");
    }
    server.admin().get("/api/v1/submissions/one").expect_error(404, "one");
    let reply = server.admin().delete("/api/v1/users");
    reply.expect_error(405, "does not take DELETE, only POST, GET, HEAD");
    assert_eq!(reply.header("allow"), Some("POST,GET,HEAD"));
}

#[test]
fn the_rate_limit_holds_back_one_user_and_neither_the_neighbours_nor_an_admin() {
    let server = idle_server("--request-rate 2");
    let statuses = |client: &TestClient| [(); 3].map(|()| client.get("/api/v1/me").status);
    let ada = server.make_user("ada", "contestant");
    assert_eq!(statuses(&ada), [200, 200, 429]);
    let refusal = ada.get("/api/v1/me");
    refusal.expect_error(429, "the limit is 2 a minute");
    assert!((1..=30).contains(&refusal.header("retry-after").unwrap().parse().unwrap()));

    assert_eq!(statuses(&server.client("ojudge_wrong")), [401, 401, 429]);
    assert_eq!(statuses(&server.make_user("bo", "contestant")), [200, 200, 429]);
    assert_eq!(statuses(&server.admin()), [200, 200, 200]);
    server.anonymous().get("/healthz").expect(200);
}

#[test]
fn logins_are_limited_for_each_name_and_a_forwarded_address_counts_only_from_a_proxy() {
    for (flags, from_elsewhere) in [("", 429), ("--trusted-proxy 127.0.0.0/8", 201)] {
        let server = idle_server(&format!("--login-rate 1 {flags}"));
        let password = text(&server.greeting["admin_password"]);
        let from = |chain| server.anonymous().with_header("x-forwarded-for", chain);
        log_in(&from("192.0.2.1"), "admin", "guess").expect(401);
        log_in(&from("192.0.2.1"), "ADMIN", password).expect_error(429, "too many logins");
        log_in(&from("192.0.2.9, 192.0.2.1"), "admin", password).expect(429);
        log_in(&from("192.0.2.1"), "classmate", "guess").expect(401);
        log_in(&from("192.0.2.2"), "admin", password).expect(from_elsewhere);
    }
}

#[test]
fn a_connection_past_the_limit_gets_429_until_others_close() {
    for (flags, share) in [("", 6), ("--trusted-proxy 127.0.0.1", 8)] {
        let server = idle_server(&format!("--max-connections 8 --header-timeout 1h {flags}"));
        let admin = server.admin();
        assert_eq!(open_connections(&admin), 1);
        let others: Vec<TcpStream> = (1..share).map(|_| server.connect()).collect();
        server.anonymous().get("/healthz").expect_error(429, "too many open connections");
        assert_eq!(open_connections(&admin), share);
        drop(others);
        wait_until("there is room", || server.anonymous().get("/healthz").status == 200);
    }
}

#[test]
fn one_user_cannot_hold_every_connection_with_event_streams() {
    let server = idle_server("");
    let ada = server.make_user("ada", "contestant");
    let id = ada.post("/api/v1/submissions", &python_submission(SUM_PY)).expect(202)["id"].take();
    let path = format!("/api/v1/submissions/{id}/events");
    let mut streams: Vec<_> = (0..256).map(|_| ada.stream(&path)).collect();
    ada.get("/api/v1/me").expect_error(429, "too many requests at once");
    streams.pop();
    wait_until("the stream has ended", || ada.get("/api/v1/me").status == 200);
}

#[test]
fn a_refusal_that_leaves_the_body_unread_tells_the_client_not_to_reuse_the_connection() {
    let server = idle_server("");
    let post = |client: TestClient| client.post("/api/v1/submissions", &python_submission(SUM_PY));
    assert_eq!(post(server.anonymous()).header("connection"), Some("close"));
    assert_eq!(post(server.admin()).header("connection"), None);
}
