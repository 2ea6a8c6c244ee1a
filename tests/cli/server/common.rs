//! What the tests of the server's core share.

use std::io::Read;
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::support::*;

pub const SUM_PY: &str = "print(sum(map(int, input().split())))";

/// Starts a server that judges nothing, with the problem `p`.
pub fn idle_server(flags: &str) -> TestServer {
    idle_server_on(None, flags)
}

pub fn idle_server_on(database: Option<&str>, flags: &str) -> TestServer {
    let arguments = format!("p -j 0 --languages python {flags}");
    TestServer::start_on(TestDir::with_problem(SUM_PROBLEM), database, &arguments)
}

/// Runs `test` with an idle server on SQLite, and then with one on PostgreSQL.
pub fn on_both_databases(flags: &str, test: impl Fn(TestServer)) {
    on_sqlite_and_postgres(|database| test(idle_server_on(database, flags)));
}

/// Returns the body that submits a Python source to the problem `p`.
pub fn python_submission(source: &str) -> Value {
    json!({"problem": "p", "language": "python", "files": [{"name": "a.py", "content": source}]})
}

pub fn log_in(client: &TestClient, name: &str, password: &str) -> Reply {
    client.post("/api/v1/tokens", &json!({"name": name, "password": password}))
}

/// Returns the lines of the log whose message is `message`. Every line must be JSON.
pub fn log_lines(server: &TestServer, message: &str) -> Vec<Value> {
    let log = server.log();
    let whole_lines = log.split_inclusive('\n').filter(|line| line.ends_with('\n'));
    let lines = whole_lines.map(|line| serde_json::from_str::<Value>(line).expect(line));
    lines.filter(|line| line["message"] == message).collect()
}

/// Returns all that the server sends until it closes the connection.
pub fn read_until_closed(mut stream: TcpStream) -> String {
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply
}

/// Returns the most memory that the server has had at any time, in MiB.
pub fn peak_memory(server: &TestServer) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() / 1024
}
