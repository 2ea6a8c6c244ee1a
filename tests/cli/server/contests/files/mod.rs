//! How `serve` reads contest folders, at its start and on a reload.

mod foreign;
mod mistakes;
mod reading;
mod reloading;

use serde_json::{Value, json};

use crate::support::*;

/// The arguments for a server that judges nothing.
const IDLE: &str = "-j 0 --languages sh";
const PROBLEM: &str = "tests: [{input: 1 2, output: 3}]";

/// Returns the report of a reload.
#[track_caller]
fn reload(server: &TestServer) -> Value {
    server.admin().post("/api/v1/problems/reload", &json!({})).expect(200)
}

/// Returns each entry of one of a report's lists as `ID:STATUS`.
fn statuses(entries: &Value) -> String {
    let status = |entry: &Value| format!("{}:{}", text(&entry["id"]), text(&entry["status"]));
    list(entries).iter().map(status).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_warns(entry: &Value, warning: &str) {
    let is_there = list(&entry["warnings"]).iter().any(|found| text(found).contains(warning));
    assert!(is_there, "no {warning:?} in {entry}");
}

#[track_caller]
fn show_contest(server: &TestServer, id: &str) -> Value {
    server.admin().get(&format!("/api/v1/contests/{id}")).expect(200)
}

/// Returns each problem of a contest as `LABEL:NAME`.
#[track_caller]
fn labels(server: &TestServer, id: &str) -> String {
    let label = |entry: &Value| format!("{}:{}", text(&entry["label"]), text(&entry["id"]));
    list(&show_contest(server, id)["problems"]).iter().map(label).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn problems_seen_by(client: &TestClient) -> String {
    column(&client.get("/api/v1/problems").expect(200)["items"], "id")
}
