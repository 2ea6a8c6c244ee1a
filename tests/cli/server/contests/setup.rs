//! Sets up a server with the contest `spring`, whose problems `a` and `b` both add two numbers.

use std::time::SystemTime;

use chrono::{DateTime, SecondsFormat, TimeDelta, Utc};
use serde_json::{Value, json};

use crate::server::site::SHELL_LANGUAGE;
use crate::support::*;

pub const RIGHT: &str = "read a b; echo $((a + b))";
/// It passes only the sample.
pub const WRONG: &str = "echo 3";

const PROBLEM: &str = "
limits: {time: 60s}
tests: [{input: 1 2, output: 3, sample: true}, {input: 7654 3, output: 7657}]
";

/// Returns the time that many minutes from now, in RFC 3339.
pub fn minutes_from_now(minutes: i64) -> String {
    let now = DateTime::<Utc>::from(SystemTime::now());
    (now + TimeDelta::minutes(minutes)).to_rfc3339_opts(SecondsFormat::Secs, true)
}

/// Returns the lines of `contest.yaml` for five hours, from that many minutes from now.
pub fn starting_in(minutes: i64) -> String {
    format!("start: {}\nduration: 5h\n", minutes_from_now(minutes))
}

/// Writes the `contest.yaml` of `spring`, with these lines after its title.
pub fn write_contest(dir: &TestDir, settings: &str) {
    dir.write("spring/contest.yaml", format!("format: 1\ntitle: Spring practice\n{settings}"));
}

pub fn contest_folder(settings: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write_languages_yaml(SHELL_LANGUAGE);
    write_contest(&dir, settings);
    for (name, title) in [("a", "Apples"), ("b", "Bananas")] {
        dir.write(
            &format!("spring/{name}/problem.yaml"),
            format!("format: 1\ntitle: {title}{PROBLEM}"),
        );
        dir.write(&format!("spring/{name}/statement.md"), format!("Count the {title}."));
    }
    dir
}

/// Starts a server for `spring`, on PostgreSQL if there is a URL.
pub fn contest_server(database: Option<&str>, settings: &str) -> TestServer {
    TestServer::start_on(contest_folder(settings), database, "spring --languages sh")
}

/// Changes the contest's file, and has the server read it again.
pub fn change_contest(server: &TestServer, settings: &str) {
    write_contest(&server.dir, settings);
    server.admin().post("/api/v1/problems/reload", &json!({})).expect(200);
}

/// Returns the body that submits a shell script in `spring`.
pub fn contest_submission(problem: &str, source: &str) -> Value {
    let files = json!([{"name": "a.sh", "content": source}]);
    json!({"contest": "spring", "problem": problem, "language": "sh", "files": files})
}

/// Submits in `spring`, and returns the submission once it is judged.
#[track_caller]
pub fn submit_in_contest(client: &TestClient, problem: &str, source: &str) -> Value {
    client.post("/api/v1/submissions?wait=true", &contest_submission(problem, source)).expect(200)
}

/// Gives one participant of `spring` this much more time than the others.
#[track_caller]
pub fn extend_for(server: &TestServer, user: &str, extra_time: &str) {
    let admin = WebClient::sign_in(server, "admin", text(&server.greeting["admin_password"]));
    let fields = [("user", user), ("extra_time", extra_time), ("confirmed", "true")];
    admin.follow(admin.post("/contests/spring/manage?action=extra-time", &fields));
}
