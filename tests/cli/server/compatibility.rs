//! A database that an earlier release wrote must open whole. The README of the fixture says how it
//! is recorded.

use std::fs;
use std::path::Path;

use serde_json::{Map, Value, json};

use super::common::{SUM_PY, log_in, python_submission};
use super::contests::setup::extend_for;
use crate::support::*;

const FIXTURE: &str = "tests/fixtures/database-1";
/// The recorded runs of the Judge0 API must not expire.
const SERVE: &str = "p spring --languages python --judge0 --judge0-keep 100000";
const QUESTIONS: &str = "/contests/spring/questions";

const PROBLEM: &str = "title: Sum
limits: {time: 20s}
checker: {program: check.py, protocol: icpc}
tests:
  - {name: sample, input: 1 2, output: 3, sample: true}
  - {name: hidden, input: 5 5, output: 10}
";
const CHECKER: &str = "import sys
sys.exit(42 if sys.stdin.read().split() == open(sys.argv[2]).read().split() else 43)
";

/// Runs Python statements in which `db` is the server's database.
fn with_sqlite(dir: &TestDir, statements: &str) -> String {
    let program =
        format!("import sqlite3; db = sqlite3.connect('ojudge-data/ojudge.db'); {statements}");
    capture(dir.command("python3").args(["-c", &program])).assert_exit(0).stdout
}

/// Returns a client of both APIs.
fn client_for(server: &TestServer, token: &str) -> TestClient {
    server.client(token).with_header("x-auth-token", token)
}

fn first_submission(client: &TestClient) -> Value {
    let client = client.with_header("idempotency-key", "first");
    client.post("/api/v1/submissions?wait=true", &python_submission(SUM_PY)).expect(200)
}

/// Asserts that `new` has all that `old` has. It may have more fields.
#[track_caller]
fn assert_keeps(place: &str, old: &Value, new: &Value) {
    match old {
        Value::Object(fields) => {
            for (name, value) in fields {
                assert_keeps(&format!("{place}.{name}"), value, field(new, name));
            }
        }
        Value::Array(items) => {
            assert_eq!(items.len(), list(new).len(), "{place}");
            for (index, item) in items.iter().enumerate() {
                assert_keeps(&format!("{place}[{index}]"), item, &new[index]);
            }
        }
        _ => assert_eq!(old, new, "{place}"),
    }
}

#[test]
fn the_database_of_the_first_release_opens_whole() {
    needs!("python3");
    // The problem is now another, so the queued submission can only pass on the stored version.
    let dir = TestDir::with_problem("tests: [{input: 1 2, output: 0}]");
    dir.copy_from_checkout(FIXTURE, "");
    fs::create_dir(dir.path("ojudge-data")).unwrap();
    with_sqlite(&dir, "db.executescript(open('ojudge.sql', encoding='utf-8').read())");
    let recorded: Value = serde_json::from_str(&dir.read("replies.json")).unwrap();
    let server = TestServer::start(dir, &format!("{SERVE} -j 1"));

    let admin = client_for(&server, ADMIN_TOKEN);
    let replies = recorded["replies"].as_object().unwrap();
    assert!(replies.len() > 10);
    for (path, reply) in replies {
        assert_keeps(path, reply, &admin.get(path).expect(200));
    }
    log_in(&server.anonymous(), "ann", text(&recorded["password"])).expect(201);
    let ann = client_for(&server, text(&recorded["token"]));
    assert_eq!(first_submission(&ann)["id"], replies["/api/v1/submissions/1"]["id"]);
    assert_keeps("contest", &recorded["contest"], &ann.get("/api/v1/contests/spring").expect(200));
    let page = WebClient::sign_in(&server, "ann", text(&recorded["password"])).page(QUESTIONS);
    assert!(page.contains("Can a be zero?") && page.contains("It can."), "{page}");

    let submission = || ann.get(text(&recorded["queued_submission"])).expect(200);
    wait_until("the queued submission is done", || submission()["state"] == "done");
    assert_eq!(column(&submission()["result"]["tests"], "verdict"), "AC AC");
    let run = || ann.get(text(&recorded["queued_run"])).expect(200);
    wait_until("the queued run is done", || number(&run()["status"]["id"]) > 2.0);
    assert_eq!(run()["stdout"], "7\n");
}

/// Gives the contest `spring` two extensions, two submissions, a question and a lifted freeze.
fn replay_the_contest(server: &TestServer, ann: &WebClient) {
    let admin = WebClient::sign_in(server, "admin", text(&server.greeting["admin_password"]));
    let manage = |action: &str, fields: &[(&str, &str)]| {
        admin.follow(admin.post(&format!("/contests/spring/manage?action={action}"), fields));
    };
    manage("extend", &[("change", "15min"), ("seen", "0"), ("confirmed", "true")]);
    extend_for(server, "ann", "1h");
    for (source, time) in [("print(3)", "2026-03-01T09:30:00Z"), (SUM_PY, "2026-03-01T14:45:00Z")] {
        let request = json!({
            "contest": "spring",
            "problem": "a",
            "language": "python",
            "files": [{"name": "a.py", "content": source}],
            "user": "ann",
            "submitted_at": time,
        });
        server.admin().post("/api/v1/submissions?wait=true", &request).expect(200);
    }
    ann.follow(ann.post(QUESTIONS, &[("problem", "a"), ("text", "Can a be zero?")]));
    let answer = [("text", "It can."), ("revision", "0")];
    admin.follow(admin.post(&format!("{QUESTIONS}/1"), &answer));
    manage("lift-freeze", &[]);
}

#[test]
#[ignore = "it replaces the fixture"]
fn record_the_database() {
    let dir = TestDir::with_problem(PROBLEM);
    dir.write("p/check.py", CHECKER);
    dir.copy_from_checkout(&format!("{FIXTURE}/spring"), "spring");
    let mut server = TestServer::start(dir, &format!("{SERVE} -j 1"));
    let admin = client_for(&server, ADMIN_TOKEN);
    let account =
        admin.post("/api/v1/users", &json!({"name": "ann", "role": "contestant"})).expect(201);
    server.make_token("judy", "judge");
    let ann = client_for(&server, text(&account["token"]));
    assert_verdict(&first_submission(&ann)["result"], "AC");
    for (source, verdict) in [("print(3)", "WA"), ("print(1 // 0)", "RTE"), ("print(", "CE")] {
        let submission = ann.post("/api/v1/submissions?wait=true", &python_submission(source));
        assert_verdict(&submission.expect(200)["result"], verdict);
    }
    admin.post("/api/v1/rejudges", &json!({"submission": 2}));
    wait_until("it is ready", || admin.get("/api/v1/rejudges/1").expect(200)["state"] == "ready");
    admin.post("/api/v1/rejudges/1/apply", &json!({})).expect(200);
    let run = json!({"language_id": 71, "source_code": SUM_PY, "stdin": "3 4"});
    let finished_run = ann.post("/submissions?wait=true", &run).expect(201);
    assert_eq!(finished_run["stdout"], "7\n");
    replay_the_contest(&server, &WebClient::sign_in(&server, "ann", text(&account["password"])));
    let contest = ann.get("/api/v1/contests/spring").expect(200);

    let mut paths = vec![format!("/submissions/{}?fields=*", text(&finished_run["token"]))];
    let ends = [
        "users",
        "rejudges/1",
        "rejudges/1/changes?all=true",
        "contests/spring",
        "contests/spring/scoreboard",
        "submissions?contest=spring",
    ];
    paths.extend(ends.map(|end| format!("/api/v1/{end}")));
    for id in 1..=6 {
        paths
            .extend(["", "/files", "/history"].map(|end| format!("/api/v1/submissions/{id}{end}")));
    }
    let replies: Map<String, Value> =
        paths.into_iter().map(|path| (path.clone(), admin.get(&path).expect(200))).collect();
    server.stop();

    let mut server = TestServer::start(server.dir.clone(), &format!("{SERVE} -j 0"));
    let ann = client_for(&server, text(&account["token"]));
    let queued = ann.post("/api/v1/submissions", &python_submission(SUM_PY)).expect(202);
    let queued_run = ann.post("/submissions", &run).expect(201);
    server.stop();

    let recorded = json!({
        "password": account["password"],
        "token": account["token"],
        "contest": contest,
        "queued_submission": format!("/api/v1/submissions/{}", queued["id"]),
        "queued_run": format!("/submissions/{}", text(&queued_run["token"])),
        "replies": replies,
    });
    // Workers are named after the machine, which has no place in the repository.
    let host = regex_lite::escape(&rustix::system::uname().nodename().to_string_lossy());
    let worker_name = regex_lite::Regex::new(&format!(r"{host}(-\d+-[0-9a-f]{{8}})")).unwrap();
    let write = |name: &str, content: String| {
        let content = worker_name.replace_all(&content, "host$1").into_owned();
        fs::write(Path::new(CHECKOUT).join(FIXTURE).join(name), content).unwrap();
    };
    write("ojudge.sql", with_sqlite(&server.dir, "print(*db.iterdump(), sep='\\n')"));
    write("replies.json", format!("{recorded:#}\n"));
}
