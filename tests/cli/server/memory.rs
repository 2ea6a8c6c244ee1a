//! How much memory requests and replies may take.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;

use serde_json::json;

use super::common::{SUM_PY, idle_server, idle_server_on, peak_memory, python_submission};
use super::judge0_support::*;
use crate::support::*;

const MIB: usize = 1 << 20;

/// Sends a request, and reads no more of the reply than its status.
fn leave_unread(server: &TestServer, token: &str, request: &str, body: &str) -> (u16, TcpStream) {
    let mut stream = server.connect();
    let length = body.len();
    let headers = format!("host: test\r\nx-auth-token: {token}\r\ncontent-length: {length}");
    write!(stream, "{request} HTTP/1.1\r\n{headers}\r\n\r\n{body}").unwrap();
    let mut start = [0; 12];
    stream.read_exact(&mut start).unwrap();
    (str::from_utf8(&start[9..]).unwrap().parse().unwrap(), stream)
}

#[test]
fn a_body_of_many_small_values_takes_little_memory() {
    needs!("python3");
    let server = idle_server("--judge0");
    let client = server.admin().with_header("X-Auth-Token", ADMIN_TOKEN);
    let many = |item: &str| item.repeat((4 * MIB - 100) / item.len());
    let post = |path, body: String| client.send("POST", path, Some(body.as_bytes()));
    let before = peak_memory(&server);
    for key in ["x", "stdin"] {
        post("/submissions", format!(r#"{{"{key}":[{}0]}}"#, many("[0],"))).expect(422);
    }
    post("/submissions/batch", format!(r#"{{"submissions":[{}0]}}"#, many("{},"))).expect(400);
    post("/submissions", format!(r#"{{"fields":"{}"}}"#, many("a,"))).expect(400);
    let files = format!(r#"{{"problem":"p","language":"c","files":[{}0]}}"#, many(r#"["",""],"#));
    post("/api/v1/submissions", files).expect_error(413, "524276 files");
    let grown = peak_memory(&server) - before;
    assert!(grown < 60, "{grown} MiB");
    assert_eq!(leave_unread(&server, ADMIN_TOKEN, "GET /submissions", "{").0, 200);
}

#[test]
fn large_results_are_not_loaded_while_others_are_unread() {
    needs!("python3");
    on_both_databases("-j 1 --languages python --body-timeout 1h", |server| {
        let token = server.make_token("ada", "judge");
        let ada = with_token(&server, &token);
        let large = submission(PYTHON, r"print('\1' * 4_000_000)", json!({"max_file_size": 4096}));
        let created = ada.post("/submissions?wait=true&fields=token", &large).expect(201);
        let get = format!("GET /submissions/{}", text(&created["token"]));
        let replies: Vec<_> = thread::scope(|scope| {
            let send = |_| scope.spawn(|| leave_unread(&server, &token, &get, ""));
            let senders: Vec<_> = (0..20).map(send).collect();
            senders.into_iter().map(|sender| sender.join().unwrap()).collect()
        });
        let count = |status| replies.iter().filter(|reply| reply.0 == status).count();
        assert_eq!((count(200), count(429)), (1, 19));

        // An admin's requests are always admitted, so only the reservation can refuse these.
        let admin = with_token(&server, ADMIN_TOKEN);
        let unread = leave_unread(&server, ADMIN_TOKEN, &get, "");
        assert_eq!(unread.0, 200);
        assert_eq!(field_names(&run(&admin, &large)), ["token"]);
        let long_source = python_submission(&"#".repeat(100_000));
        let id = server.admin().post("/api/v1/submissions", &long_source).expect(202)["id"].take();
        let files = format!("/api/v1/submissions/{id}/files");
        server.admin().get(&files).expect_error(429, "too many large replies");
        drop(unread);
        wait_until("there is room", || server.admin().get(&files).status == 200);
    });
}

#[test]
fn a_batch_of_results_that_each_fill_a_share_is_sent_whole() {
    needs!("python3");
    let server = start(None, "-j 1 --languages python");
    let ada = new_user(&server, "ada", "contestant");
    let large = submission(PYTHON, "print('a' * 2_500_000)", json!({"max_file_size": 4096}));
    let created = ada.post("/submissions?wait=true&fields=token", &large).expect(201);
    let tokens = [text(&created["token"]); 3].join(",");
    let batch = ada.get(&format!("/submissions/batch?tokens={tokens}")).expect(200);
    let sizes = list(&batch["submissions"]).iter().map(|entry| text(&entry["stdout"]).len());
    assert_eq!(sizes.collect::<Vec<_>>(), [2_500_001; 3]);
}

#[test]
fn both_apis_wait_for_one_lock_on_the_backlog_and_their_bodies_count_meanwhile() {
    needs!("python3");
    let Some(postgres) = TestPostgres::start() else { return };
    let server = idle_server_on(Some(&postgres.url()), "--judge0 --max-request 8MiB");
    let token = server.make_token("ada", "contestant");
    let ada = server.client(&token).with_header("X-Auth-Token", &token);
    let post = |path, body: String| {
        ada.send("POST", path, Some((body + &" ".repeat(6 * MIB)).as_bytes())).status
    };
    let native = || post("/api/v1/submissions", python_submission(SUM_PY).to_string());
    let judge0 = || post("/submissions", submission(PYTHON, "pass", json!({})).to_string());
    let locks =
        |condition: &str| format!("FROM pg_locks WHERE locktype = 'advisory' AND {condition}");
    let count_locks = |condition| postgres.sql(&format!("SELECT count(*) {}", locks(condition)));
    thread::scope(|scope| {
        let lock = "SELECT pg_advisory_lock(hashtext('user:' || id)) FROM users WHERE name = 'ada'";
        let (postgres, holding) = (&postgres, format!("{lock}; SELECT pg_sleep(60)"));
        scope.spawn(move || postgres.try_sql(&holding));
        wait_until("the lock is taken", || count_locks("granted").trim() == "1");
        let waiting = [scope.spawn(native), scope.spawn(judge0)];
        wait_until("both wait for it", || count_locks("NOT granted").trim() == "2");

        let mut third = server.connect();
        let length = 4 * MIB + 100_000;
        let headers = format!("host: test\r\nx-auth-token: {token}\r\ncontent-length: {length}");
        // The server may close the connection before it has all of the body.
        _ = write!(third, "POST /submissions HTTP/1.1\r\n{headers}\r\n\r\n{}", " ".repeat(length));
        let mut status = [0; 12];
        third.read_exact(&mut status).unwrap();
        postgres.sql(&format!("SELECT pg_terminate_backend(pid) {}", locks("granted")));
        assert_eq!(&status, b"HTTP/1.1 429");
        assert_eq!(waiting.map(|sender| sender.join().unwrap()), [202, 201]);
    });
}
