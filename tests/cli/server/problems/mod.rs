//! How problems get from a server's paths to its workers, and what the API shows of them.

mod cache;
mod formats;
mod isolation;
mod reloading;
mod routes;
mod selection;

use std::process::{Child, Stdio};

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::*;

const SUM_PY: &str = "print(sum(map(int, input().split())))\n";

fn request(problem: &str, language: &str, files: &[(&str, &str)]) -> Value {
    let files = files.iter().map(|(name, content)| json!({"name": name, "content": content}));
    json!({"problem": problem, "language": language, "files": files.collect::<Value>()})
}

/// Submits as the admin, and returns the result.
#[track_caller]
fn result_of(server: &TestServer, request: &Value) -> Value {
    server.admin().post("/api/v1/submissions?wait=true", request).expect(200)["result"].take()
}

#[track_caller]
fn judge_python(server: &TestServer, problem: &str, source: &str) -> Value {
    result_of(server, &request(problem, "python", &[("a.py", source)]))
}

#[track_caller]
fn show(server: &TestServer, problem: &str) -> Value {
    server.admin().get(&format!("/api/v1/problems/{problem}")).expect(200)
}

#[track_caller]
fn offered_ids(server: &TestServer) -> String {
    column(&server.admin().get("/api/v1/problems").expect(200)["items"], "id")
}

/// Reloads the problems, and returns the report.
#[track_caller]
fn reload(server: &TestServer, query: &str) -> Value {
    server.admin().send("POST", &format!("/api/v1/problems/reload{query}"), None).expect(200)
}

/// Returns each problem of a reload's report as `ID:STATUS`.
fn statuses(report: &Value) -> String {
    let status = |entry: &Value| format!("{}:{}", text(&entry["id"]), text(&entry["status"]));
    list(&report["problems"]).iter().map(status).collect::<Vec<_>>().join(" ")
}

/// Returns whether any file in or below `folder` has `marker` in it.
fn any_file_has(folder: &std::path::Path, marker: &str) -> bool {
    let mut contents =
        WalkDir::new(folder).into_iter().flat_map(|file| std::fs::read(file?.path()));
    contents.any(|bytes| bytes.windows(marker.len()).any(|part| part == marker.as_bytes()))
}

/// A worker that shares no folder and no cache with a server. It is killed when this is dropped.
struct DistantWorker {
    dir: TestDir,
    process: Child,
}

impl DistantWorker {
    fn start(url: &str) -> Self {
        let dir = TestDir::new();
        let mut command = dir.ojudge_command("worker -j 2");
        command.env("OJUDGE_DATABASE", url).stdout(Stdio::null()).stderr(Stdio::null());
        Self { process: command.spawn().unwrap(), dir }
    }
}

impl Drop for DistantWorker {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
