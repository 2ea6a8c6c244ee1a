//! Health, metrics, the list of workers and the log, also while the database is failing.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, ErrorKind, Write};

use regex_lite::Regex;
use serde_json::{Value, json};

use super::common::*;
use crate::support::*;

#[test]
fn the_workers_and_the_metrics_show_the_queue() {
    on_both_databases("", |server| {
        let judge = server.make_user("judge", "judge");
        judge.post("/api/v1/submissions", &python_submission(SUM_PY)).expect(202);
        let workers = judge.get("/api/v1/workers").expect(200);
        assert_eq!(workers, json!({"workers": [], "queued": 1, "running": 0}));

        let metrics = judge.get("/metrics");
        assert!(metrics.header("content-type").unwrap().starts_with("text/plain; version=0.0.4"));
        let valid = r#"^(# HELP \w+ .+|# TYPE \w+ \w+|\w+(\{(\w+="[^"]*",?)+\})? [\d.]+)$"#;
        let (valid, lines) = (Regex::new(valid).unwrap(), Vec::from_iter(metrics.body.lines()));
        assert!(lines.iter().all(|line| valid.is_match(line)), "{}", metrics.body);
        let submitted = r#"ojudge_http_request_duration_seconds_count{route="/api/v1/submissions",status="202"} 1"#;
        for expected in ["ojudge_jobs_queued 1", "ojudge_slots 0", submitted] {
            assert!(lines.contains(&expected), "{}", metrics.body);
        }
    });
}

#[test]
fn the_worker_of_a_server_is_listed_with_its_slots() {
    needs!("python3");
    let server = TestServer::start(TestDir::with_problem(SUM_PROBLEM), "p -j 3 --languages python");
    let workers = || server.admin().get("/api/v1/workers").expect(200)["workers"].take();
    wait_until("the worker is listed", || column(&workers(), "slots") == "3");
    assert!(server.admin().get("/metrics").body.contains("\nojudge_slots 3\n"));
}

#[test]
fn each_request_has_one_line_in_the_log() {
    let server = idle_server("");
    server.make_user("ada \"x\"", "contestant").get("/api/v1/submissions/7?wait=true").expect(404);
    server.anonymous().get("/nothing").expect(404);
    let lines = Value::from(log_lines(&server, "request"));
    assert_eq!(column(&lines, "route"), "/api/v1/users /api/v1/submissions/{id} unknown");
    assert_eq!(column(&lines, "status"), "201 404 404");
    let fields = ["method", "path", "user", "address"].map(|name| text(&lines[1][name]));
    assert_eq!(fields, ["GET", "/api/v1/submissions/7", "ada \"x\"", "127.0.0.1"]);
}

#[test]
fn a_log_that_nobody_reads_does_not_stop_the_server() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    // The shell opens the pipe for reading too, so it fills up and is never broken.
    let script = "mkfifo log &&
        exec \"$0\" serve p -j 0 --languages python --listen 127.0.0.1:0 --json 2<>log";
    let mut command = dir.command("sh");
    command.args(["-c", script, BINARY]).env_remove("OJUDGE_DATABASE");
    let server = TestServer::start_command(dir, command);
    let client = server.anonymous();
    for _ in 0..1000 {
        client.get("/nothing").expect(404);
    }
    let log = BufReader::new(File::open(server.dir.path("log")).unwrap()).lines();
    let has_notice = log.take(1000).any(|line| {
        client.get("/nothing").expect(404);
        line.unwrap().contains("lines were dropped")
    });
    assert!(has_notice);
}

/// Uses the server in every way that involves a secret, and returns the secrets.
fn use_secrets(server: &TestServer) -> Vec<String> {
    let admin = server.admin();
    let made = admin.post("/api/v1/users", &json!({"name": "ada", "role": "judge"})).expect(201);
    let (password, token) = (text(&made["password"]), text(&made["token"]));
    let login = log_in(&server.anonymous(), "ada", password).expect(201);
    log_in(&server.anonymous(), password, "in the wrong field").expect(401);
    server.anonymous().get(&format!("/languages?X-Auth-Token={token}"));
    server.anonymous().get(&format!("/api/v1/me?token={token}")).expect(401);
    server.anonymous().get(&format!("/{token}"));
    server.client(token).post("/api/v1/submissions", &python_submission(SUM_PY)).expect(202);
    let reset = admin.post("/api/v1/users/ada/reset", &json!({})).expect(200);
    let first_password = &server.greeting["admin_password"];
    let others = [first_password, &login["token"], &reset["password"], &reset["token"]].map(text);
    [ADMIN_TOKEN, password, token].into_iter().chain(others).map(String::from).collect()
}

#[track_caller]
fn assert_no_secrets(server: &TestServer, database: &str, secrets: &[String]) {
    assert!(database.contains("$argon2id$"));
    let log = server.log();
    assert!(log.contains("/api/v1/tokens") && !log.contains(SUM_PY), "{log}");
    for secret in secrets {
        assert!(!log.contains(secret), "{secret} is in the log");
        assert!(!database.contains(secret), "{secret} is in the database");
    }
}

#[test]
fn neither_sqlite_nor_the_log_holds_a_password_or_a_token() {
    let server = idle_server("--judge0");
    let secrets = use_secrets(&server);
    let files = server.dir.snapshot("ojudge-data");
    let bytes: Vec<u8> = files.into_iter().flat_map(|(_, content)| content).collect();
    assert_no_secrets(&server, &String::from_utf8_lossy(&bytes), &secrets);
}

#[test]
fn neither_postgres_nor_the_log_holds_a_password_or_a_token() {
    let Some(postgres) = TestPostgres::start() else { return };
    let server = idle_server_on(Some(&postgres.url_for("ojudge:database-password")), "--judge0");
    let mut secrets = use_secrets(&server);
    secrets.push("database-password".into());
    assert_no_secrets(&server, &postgres.sql("SELECT database_to_xml(true, false, '')"), &secrets);
}

#[test]
fn while_postgres_is_down_the_server_is_unhealthy_and_then_it_recovers() {
    let Some(postgres) = TestPostgres::start() else { return };
    let server = idle_server_on(Some(&postgres.url()), "");
    let ada = server.make_user("ada", "contestant");
    assert_eq!(ada.get("/healthz").expect(200), json!({"status": "ok"}));
    postgres.stop();
    ada.get("/healthz").expect_error(503, "the database cannot be read or written");
    postgres.resume();
    wait_until("it is healthy", || ada.get("/healthz").status == 200);
    ada.get("/api/v1/me").expect(200);
}

/// Starts a server whose data folder is a file system of 16 MiB that only it can see.
fn server_on_a_small_disk() -> Option<TestServer> {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    fs::create_dir(dir.path("data")).unwrap();
    if dir.shell("unshare -rm mount -t tmpfs tmpfs data").exit_code() != Some(0) {
        report_skip("a private mount is not possible here");
        return None;
    }
    let script = "mount -t tmpfs -o size=16m tmpfs data &&
        exec \"$0\" serve p -j 1 --languages python --data data --listen 127.0.0.1:0 --json";
    let mut command = dir.command("unshare");
    command.args(["-rm", "sh", "-c", script, BINARY]);
    command.env("OJUDGE_ADMIN_TOKEN", ADMIN_TOKEN).env_remove("OJUDGE_DATABASE");
    Some(TestServer::start_command(dir, command))
}

#[test]
fn a_full_disk_gives_503_and_loses_nothing() {
    needs!("python3");
    let Some(server) = server_on_a_small_disk() else { return };
    let ada = server.make_user("ada", "contestant");
    let submit = |client: &TestClient, number: usize| {
        let source = format!("{SUM_PY} # {number} {}", "x".repeat(100_000));
        client.post("/api/v1/submissions", &python_submission(&source))
    };
    let mut accepted: Vec<Value> = (0..5).map(|number| submit(&ada, number).expect(202)).collect();

    let filler = format!("/proc/{}/cwd/data/filler", server.pid());
    let mut file = File::create(&filler).unwrap();
    let full = (0..5000).find_map(|_| file.write_all(&[1; 4096]).err()).unwrap();
    assert_eq!(full.kind(), ErrorKind::StorageFull);
    // SQLite may have some room left inside its own files.
    let refusal = loop {
        match submit(&ada, accepted.len()) {
            reply if reply.status == 202 => accepted.push(reply.expect(202)),
            reply => break reply,
        }
    };
    refusal.expect_error(503, "try again");
    assert!(refusal.header("retry-after").is_some() && !refusal.body.contains("full"));
    submit(&server.admin(), 1000).expect_error(503, "disk is full");
    ada.get(&format!("/api/v1/submissions/{}", accepted[0]["id"])).expect(200);

    drop(file);
    fs::remove_file(filler).unwrap();
    accepted.push(submit(&ada, 1001).expect(202));
    ada.get("/healthz").expect(200);
    for submission in &accepted {
        let path = format!("/api/v1/submissions/{}?wait=true", submission["id"]);
        assert_verdict(&ada.get(&path).expect(200)["result"], "AC");
    }
    assert_eq!(list(&ada.get("/api/v1/submissions").expect(200)["items"]).len(), accepted.len());
}
