//! What the tests of the Judge0 API share.

use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::*;

pub const C: i64 = 50;
pub const PYTHON: i64 = 71;

/// Returns a folder with the problem `p`, which a server needs although these tests do not use it.
pub fn folder() -> TestDir {
    TestDir::with_problem("format: 1\ntests:\n  - {input: a hidden input, output: b}\n")
}

/// Starts a server with the Judge0 API and with `flags`, which should name its languages.
pub fn start(database: Option<&str>, flags: &str) -> TestServer {
    TestServer::start_on(folder(), database, &format!("p --judge0 {flags}"))
}

/// Runs `test` on a server that has SQLite, and on one that has PostgreSQL.
pub fn on_both_databases(flags: &str, test: impl Fn(TestServer)) {
    on_sqlite_and_postgres(|database| test(start(database, flags)));
}

pub fn with_token(server: &TestServer, token: &str) -> TestClient {
    server.anonymous().with_header("X-Auth-Token", token)
}

/// Makes a user, and returns a client that sends their token as Judge0's clients do.
pub fn new_user(server: &TestServer, name: &str, role: &str) -> TestClient {
    with_token(server, &server.make_token(name, role))
}

/// Returns a submission of `source` that also has the fields in `more`.
pub fn submission(language: i64, source: &str, more: Value) -> Value {
    let mut fields = more;
    fields["language_id"] = language.into();
    fields["source_code"] = source.into();
    fields
}

/// Submits, waits, and returns all the fields.
#[track_caller]
pub fn run(client: &TestClient, submission: &Value) -> Value {
    client.post("/submissions?wait=true&fields=*", submission).expect(201)
}

/// Submits without waiting, and returns the token.
#[track_caller]
pub fn submit(client: &TestClient, submission: &Value) -> String {
    text(&client.post("/submissions", submission).expect(201)["token"]).into()
}

/// Submits a batch, and returns its submissions once all have finished.
#[track_caller]
pub fn run_batch(client: &TestClient, submissions: &[Value]) -> Vec<Value> {
    let created = client.post("/submissions/batch", &json!({"submissions": submissions}));
    let created = created.expect(201);
    let tokens: Vec<&str> = list(&created).iter().map(|entry| text(&entry["token"])).collect();
    let path = format!("/submissions/batch?tokens={}", tokens.join(","));
    poll(|| {
        let found = list(&client.get(&path).expect(200)["submissions"]).to_vec();
        found.iter().all(|entry| number(&entry["status"]["id"]) > 2.0).then_some(found)
    })
}

/// Calls `check` until it returns something.
#[track_caller]
pub fn poll<T>(check: impl Fn() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = check() {
            return value;
        }
        assert!(started.elapsed() < SERVER_DEADLINE, "it did not happen in time");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// Returns a value for `additional_files`. Each entry is written as for `TestDir::write_zip`.
pub fn zip_of(entries: &[&str]) -> String {
    let dir = TestDir::new();
    dir.write_zip("files.zip", entries);
    BASE64_STANDARD.encode(std::fs::read(dir.path("files.zip")).unwrap())
}

/// Asserts that `document` has each of the fields of `expected`, with the same value.
#[track_caller]
pub fn assert_fields(document: &Value, expected: Value) {
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(field(document, name), value, "`{name}` in {document}");
    }
}
