//! What the tests of submissions, events and rejudges share.

use std::io::BufRead;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::*;

pub const SUBMISSIONS: &str = "/api/v1/submissions";

/// A sample and two hidden tests. The limits leave room for a busy machine.
pub const THREE_TESTS: &str = "
limits: {time: 10s, wall: 200s}
tests:
  - {name: first, input: 1 2, output: 3, sample: true}
  - {name: second, input: 2 2, output: 4}
  - {name: third, input: 3 2, output: 5}
";

pub const RIGHT: &str = "print(sum(map(int, input().split())))";
/// It passes only the first test.
pub const WRONG: &str = "print(3)";
/// It passes the first test, and then waits until it is stopped.
pub const STALLS: &str = "import time\nif input() != '1 2': time.sleep(1000)\nprint(3)";

/// Starts servers that share one folder and one database.
pub struct Site<'a> {
    pub dir: Arc<TestDir>,
    postgres: Option<&'a TestPostgres>,
}

impl Site<'_> {
    /// Returns a site on SQLite, with `THREE_TESTS` as the problem `p`.
    pub fn new() -> Self {
        Self { dir: TestDir::with_problem(THREE_TESTS).into(), postgres: None }
    }

    /// Serves `p`, and only in Python unless `flags` name the languages.
    pub fn serve(&self, flags: &str) -> TestServer {
        let languages = if flags.contains("--languages") { "" } else { "--languages python" };
        let url = self.postgres.map(TestPostgres::url);
        TestServer::start_on(self.dir.clone(), url.as_deref(), &format!("p {languages} {flags}"))
    }
}

pub fn with_each_database(test: impl Fn(&Site)) {
    needs!("python3");
    test(&Site::new());
    if let Some(postgres) = TestPostgres::start() {
        test(&Site { postgres: Some(&postgres), ..Site::new() });
    }
}

/// Returns the request that submits a Python source to `p`.
pub fn python(source: &str) -> Value {
    json!({"problem": "p", "language": "python", "files": [{"name": "a.py", "content": source}]})
}

pub fn with_field(mut request: Value, name: &str, value: impl Into<Value>) -> Value {
    request[name] = value.into();
    request
}

/// Submits without waiting, and returns the submission's path.
#[track_caller]
pub fn submit(client: &TestClient, request: &Value) -> String {
    format!("{SUBMISSIONS}/{}", client.post(SUBMISSIONS, request).expect(202)["id"])
}

/// Submits, waits until the submission is done, and returns its path.
#[track_caller]
pub fn submit_and_wait(client: &TestClient, request: &Value) -> String {
    let path = submit(client, request);
    poll(client, &format!("{path}?wait=true"), "done");
    path
}

/// Gets `path` until its `state` is the given one, and returns that document.
#[track_caller]
pub fn poll(client: &TestClient, path: &str, state: &str) -> Value {
    let start = Instant::now();
    loop {
        let document = client.get(path).expect(200);
        if document["state"] == state {
            return document;
        }
        assert!(start.elapsed() < SERVER_DEADLINE, "it is not {state}: {document}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// Returns the items of every page of a list. `path` must have a query.
#[track_caller]
pub fn all_items(client: &TestClient, path: &str) -> Value {
    let mut items = Vec::new();
    let mut after = String::new();
    loop {
        let page = client.get(&format!("{path}{after}")).expect(200);
        items.extend_from_slice(list(&page["items"]));
        match field(&page, "next").as_str() {
            Some(next) => after = format!("&after={next}"),
            None => return items.into(),
        }
    }
}

/// Returns the next server-sent event, as an object with `event`, `id` and `data`.
pub fn next_event(stream: &mut impl BufRead) -> Option<Value> {
    let mut event = json!({});
    for line in stream.lines() {
        match line.unwrap().split_once(": ") {
            Some(("data", data)) => event["data"] = serde_json::from_str(data).unwrap(),
            Some((name @ ("event" | "id"), value)) => event[name] = value.into(),
            None if event.get("data").is_some() => return Some(event),
            _ => {}
        }
    }
    None
}

/// Returns the events up to the end of the stream.
pub fn remaining_events(mut stream: impl BufRead) -> Value {
    std::iter::from_fn(|| next_event(&mut stream)).collect()
}
