//! How a server starts and stops, and how its admin gets in.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::MetadataExt;
use std::process::Stdio;
use std::sync::Arc;
use std::thread;

use rustix::process::Signal;

use super::common::*;
use crate::support::*;

const IDLE: &str = "p -j 0 --languages python";

#[track_caller]
fn assert_refused(dir: &TestDir, arguments: &str, message: &str) {
    let output = capture(&mut TestServer::command(dir, arguments)).assert_exit(2);
    assert!(text(&output.json_error()["error"]).contains(message), "{}", output.stdout);
}

#[test]
fn only_the_first_start_prints_the_password_of_the_admin() {
    on_both_databases("", |mut server| {
        assert_eq!(field_names(&server.greeting), ["format", "url", "admin_password"]);
        let password = server.greeting["admin_password"].take();
        server.restart();
        assert_eq!(field_names(&server.greeting), ["format", "url"]);
        assert_eq!(
            log_in(&server.anonymous(), "admin", text(&password)).expect(201)["role"],
            "admin"
        );
    });
}

#[test]
fn without_json_the_address_and_the_password_are_sentences() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let mut command = dir.ojudge_command(&format!("serve {IDLE} --listen 127.0.0.1:0"));
    command.env_remove("OJUDGE_DATABASE").stdout(Stdio::piped()).stderr(Stdio::null());
    let mut process = command.spawn().unwrap();
    let lines: Vec<_> = BufReader::new(process.stdout.take().unwrap()).lines().take(2).collect();
    process.kill().unwrap();
    process.wait().unwrap();
    let lines: Vec<String> = lines.into_iter().map(Result::unwrap).collect();
    assert!(lines[0].starts_with("ojudge is serving at http://127.0.0.1:"), "{lines:?}");
    assert!(lines[1].starts_with("The password of `admin` is shown only this once: "), "{lines:?}");
}

#[test]
fn under_systemd_the_password_goes_to_a_private_file_and_not_to_the_journal() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let script = format!(
        "export JOURNAL_STREAM=$(stat -L -c %d:%i /proc/$$/fd/1)
        exec \"$0\" serve {IDLE} --json --listen 127.0.0.1:0"
    );
    let mut command = dir.command("sh");
    command.args(["-c", &script, BINARY]).env_remove("OJUDGE_DATABASE");
    let server = TestServer::start_command(dir, command);
    assert_eq!(field_names(&server.greeting), ["format", "url", "admin_password_file"]);
    let file = text(&server.greeting["admin_password_file"]);
    assert_eq!(fs::metadata(file).unwrap().mode() & 0o777, 0o600);
    log_in(&server.anonymous(), "admin", fs::read_to_string(file).unwrap().trim()).expect(201);
}

#[test]
fn of_servers_that_start_together_exactly_one_prints_the_password() {
    let Some(postgres) = TestPostgres::start() else { return };
    let (dir, url) = (Arc::new(TestDir::with_problem(SUM_PROBLEM)), postgres.url());
    let start = || TestServer::start_on(dir.clone(), Some(&url), IDLE);
    let servers = thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(start)).map(|thread| thread.join().unwrap())
    });
    let passwords: Vec<_> =
        servers.iter().filter_map(|server| server.greeting["admin_password"].as_str()).collect();
    assert_eq!(passwords.len(), 1);
    for server in &servers {
        log_in(&server.anonymous(), "admin", passwords[0]).expect(201);
    }
    assert!(!dir.path("ojudge-data").exists());
}

#[test]
fn a_lost_password_is_reset_while_the_server_runs() {
    let server = idle_server("");
    let old_password = text(&server.greeting["admin_password"]);
    let old_token = log_in(&server.anonymous(), "admin", old_password).expect(201)["token"].take();

    let reset =
        capture(&mut TestServer::command(&server.dir, "--reset-admin")).assert_exit(0).json();
    log_in(&server.anonymous(), "admin", text(&reset["admin_password"])).expect(201);
    log_in(&server.anonymous(), "admin", old_password).expect(401);
    server.client(text(&old_token)).get("/api/v1/me").expect(401);
    assert_refused(&server.dir, "--reset-admin --data elsewhere", "there is no database");
}

#[test]
fn the_admin_token_works_only_while_it_is_set() {
    let mut first = idle_server("");
    first.admin().delete("/api/v1/tokens/current").expect_error(409, "OJUDGE_ADMIN_TOKEN");
    first.stop();
    for token in ["another-token-for-the-admin", ""] {
        let mut command = TestServer::command(&first.dir, IDLE);
        command.env("OJUDGE_ADMIN_TOKEN", token);
        let server = TestServer::start_command(first.dir.clone(), command);
        server.admin().get("/api/v1/me").expect(401);
        let expected = if token.is_empty() { 401 } else { 200 };
        server.client(token).get("/api/v1/me").expect(expected);
    }
}

#[test]
fn only_its_owner_can_read_the_data_folder() {
    let server = idle_server("--data deep/data");
    let entries = server.dir.snapshot("deep/data");
    assert!(entries.iter().any(|(path, _)| path.ends_with("ojudge.db-wal")));
    for (path, _) in entries {
        assert_eq!(fs::metadata(&path).unwrap().mode() & 0o077, 0, "{}", path.display());
    }
}

#[test]
fn the_one_database_file_of_a_stopped_server_holds_everything() {
    let mut server = idle_server("");
    let token = server.make_token("ada", "contestant");
    server.stop();
    server.dir.write("copy/ojudge.db", fs::read(server.dir.path("ojudge-data/ojudge.db")).unwrap());
    let copy = TestServer::start(server.dir.clone(), &format!("{IDLE} --data copy"));
    copy.client(&token).get("/api/v1/me").expect(200);
}

#[test]
fn a_second_server_cannot_have_the_same_folder_or_the_same_port() {
    let server = idle_server("");
    assert_refused(&server.dir, IDLE, "another server is using ./ojudge-data");
    let address = server.url.trim_start_matches("http://");
    let same_port = format!("{IDLE} --data other --listen {address}");
    assert_refused(&server.dir, &same_port, "stop the program that uses the port");
    assert!(!server.dir.path("other").exists());
    server.anonymous().get("/healthz").expect(200);
}

#[test]
fn wrong_flags_are_refused_before_anything_is_stored() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    for (arguments, message) in [
        ("p --sandbox none", "cannot run with `--sandbox none`"),
        ("p --listen 8420", "such as 127.0.0.1:8420"),
        ("p --trusted-proxy localhost", "expected an address"),
        ("p --database postgres://a:secret@127.0.0.1/a", "must not hold a password"),
        ("p --judge0-no-token", "--judge0"),
        ("p --max-backlog 0", "a whole number from 1"),
        ("p --data p/problem.yaml", "as the data folder"),
        ("no-such-problem", "no-such-problem"),
    ] {
        assert_refused(&dir, arguments, message);
    }
    assert!(!dir.path("ojudge-data").exists());
}

#[test]
fn sigterm_ends_waits_and_event_streams() {
    let mut server = idle_server("");
    let admin = server.admin();
    let submit = |query: &str| {
        admin.post(&format!("/api/v1/submissions{query}"), &python_submission(SUM_PY)).expect(202)
    };
    let mut events = admin.stream(&format!("/api/v1/submissions/{}/events", submit("")["id"]));
    let _idle_connection = server.connect();
    thread::scope(|scope| {
        let waiting = scope.spawn(|| submit("?wait=true"));
        wait_until("both are stored", || admin.get("/api/v1/workers").expect(200)["queued"] == 2);
        server.stop();
        assert_eq!(waiting.join().unwrap()["state"], "queued");
    });
    // Reading would fail if the server had dropped the connection without ending the stream.
    events.read_to_end(&mut Vec::new()).unwrap();
}

#[test]
fn sigterm_lets_a_running_job_finish() {
    needs!("python3");
    let dir = TestDir::with_problem(&format!("limits: {{time: 20s}}\n{SUM_PROBLEM}"));
    let mut server = TestServer::start(dir, "p -j 1 --languages python");
    let slow = python_submission(&format!("import time; time.sleep(2); {SUM_PY}"));
    let id = server.admin().post("/api/v1/submissions", &slow).expect(202)["id"].take();
    let path = format!("/api/v1/submissions/{id}");
    wait_until("it runs", || server.admin().get(&path).expect(200)["state"] != "queued");
    server.signal(Signal::TERM);
    assert_eq!(server.wait(), Some(0));

    let without_worker = TestServer::start(server.dir.clone(), IDLE);
    assert_verdict(&without_worker.admin().get(&path).expect(200)["result"], "AC");
}

#[test]
fn the_server_stops_with_an_error_if_its_worker_cannot_go_on() {
    needs!("python3");
    let Some(postgres) = TestPostgres::start() else { return };
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let mut server = TestServer::start_on(dir, Some(&postgres.url()), "p -j 1 --languages python");
    postgres.sql(
        "INSERT INTO ojudge_migrations (version, description, success, checksum, execution_time)
        VALUES (1000, 'from a later release', true, '', 0)",
    );
    assert_ne!(server.wait(), Some(0));
    assert!(server.log().contains("the worker failed, so the server stops"));
}
