//! `ojudge submit`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::thread;

use serde_json::json;

use super::submitting::*;
use crate::support::*;

fn command(dir: &TestDir, url: &str, token: &str, arguments: &str) -> Command {
    let mut command = dir.ojudge_command(&format!("submit {arguments}"));
    command.env("OJUDGE_SERVER", url).env("OJUDGE_TOKEN", token);
    command
}

fn submit_as(server: &TestServer, token: &str, arguments: &str) -> UncheckedOutput {
    capture(&mut command(&server.dir, &server.url, token, arguments))
}

/// Returns a listener that a test answers by hand, and its URL.
fn listen() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    (listener, url)
}

/// Returns the whole of one request.
fn read_request(stream: &TcpStream) -> String {
    let mut reader = BufReader::new(stream);
    let mut request = String::new();
    while !request.ends_with("\r\n\r\n") {
        assert!(reader.read_line(&mut request).unwrap() > 0, "{request}");
    }
    let length = request.lines().find_map(|line| line.strip_prefix("content-length: "));
    let length = length.map_or(0, |length| length.parse().unwrap());
    reader.take(length).read_to_string(&mut request).unwrap();
    request
}

#[test]
fn the_report_and_the_exit_code_are_those_of_run() {
    needs!("python3");
    let server = Site::new().serve("");
    let ada = server.make_token("ada", "contestant");
    server.dir.write_files(".", &[format!("a.py: {RIGHT}"), "b.py: print(7)".into()]);
    submit_as(&server, &ada, "p a.py").assert_exit(0).assert_prints("3 of 3 tests passed");

    let local = server.dir.ojudge("run p b.py").assert_exit(1).stdout;
    let remote = submit_as(&server, &ada, "p b.py").assert_exit(1).assert_prints("hidden test 2");
    assert!(!remote.stdout.contains("test hidden"), "{}", remote.stdout);
    let explanation = |report: &str| report.lines().take(5).collect::<Vec<_>>().join("\n");
    assert_eq!(explanation(&remote.stdout), explanation(&local));

    let report = submit_as(&server, &ada, "p a.py --samples --json").run_report();
    assert_eq!(column(&report["tests"], "name"), "first");
    assert_eq!(report["submission_id"], 3);
}

#[test]
fn a_judge_error_exits_with_3() {
    needs!("python3");
    let site = Site::new();
    site.dir.write("p/check.sh", "#!/bin/sh\nexit 3");
    site.dir.edit(
        "p/problem.yaml",
        "tests:",
        "checker: {program: check.sh, protocol: testlib}\ntests:",
    );
    site.dir.write("a.py", RIGHT);
    let server = site.serve("");
    submit_as(&server, ADMIN_TOKEN, "p a.py").assert_exit(3).assert_prints("judge error");
    wait_until("a warning is logged", || {
        server.log().lines().any(|line| line.contains("WARN") && line.contains("ojudge verify"))
    });
}

#[test]
fn a_hidden_test_and_a_hidden_group_are_named_once() {
    needs!("python3");
    let problem = "{groups: [{name: g, points: 1}], tests: [{input: 1, output: 1, group: g}]}";
    let server = TestServer::start(TestDir::with_problem(problem), "p --languages python");
    server.dir.write("a.py", WRONG);
    submit_as(&server, &server.make_token("ada", "contestant"), "p a.py")
        .assert_exit(1)
        .assert_prints("hidden test 1:")
        .assert_prints("hidden group 1")
        .assert_stdout_lacks("test hidden")
        .assert_stdout_lacks("group hidden");
}

#[test]
fn a_submission_that_no_worker_takes_is_said_to_be_queued() {
    let server = Site::new().serve("-j 0");
    server.dir.write("a.py", RIGHT);
    let mut client = command(&server.dir, &server.url, ADMIN_TOKEN, "p a.py");
    let notes = std::fs::File::create(server.dir.path("notes")).unwrap();
    let mut client = client.stderr(notes).spawn().unwrap();
    wait_until("it says so", || server.dir.read("notes").contains("1 is still queued"));
    client.kill().unwrap();
    client.wait().unwrap();
}

#[test]
fn a_source_that_is_not_utf8_keeps_its_bytes_and_its_header() {
    needs!("gcc");
    let server = Site::new().serve("--languages c");
    server.dir.write("one.h", "#define ONE 1");
    let source = b"#include <stdio.h>\n#include \"one.h\"\nint main() { int a, b; \
        scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b + ONE - (\"\xe9\"[0] == (char) 0xe9)); }";
    server.dir.write("a.c", source);
    submit_as(&server, ADMIN_TOKEN, "p a.c").assert_exit(0);
    let sent = server.admin().get(&format!("{SUBMISSIONS}/1/files")).expect(200);
    assert_eq!(column(&sent["files"], "name"), "a.c one.h");
    assert_eq!(column(&sent["files"], "encoding"), "base64 utf-8");
}

#[test]
fn a_folder_is_sent_without_its_hidden_files_and_executables() {
    needs!("python3");
    let server = Site::new().serve("");
    let main = "work/main.py: from lib.adding import add\nadd()".to_owned();
    let module = format!("work/lib/adding.py: def add(): {RIGHT}");
    server.dir.write_files(".", &[main, module, "work/.env: private".into()]);
    server.dir.write("work/a.out", std::fs::read("/bin/true").unwrap());
    submit_as(&server, ADMIN_TOKEN, "p work").assert_exit(0);
    let sent = server.admin().get(&format!("{SUBMISSIONS}/1/files")).expect(200);
    assert_eq!(column(&sent["files"], "name"), "lib/adding.py main.py");

    server.dir.write("program.txt", RIGHT);
    submit_as(&server, ADMIN_TOKEN, "p program.txt --language python").assert_exit(0);
}

#[test]
fn each_mistake_exits_with_2_and_names_its_cause() {
    needs!("python3");
    let server = Site::new().serve("-j 0");
    server.dir.write_files(".", &["a.py: pass", "a.txt: text", "two/a.py: print(input())"]);
    server.dir.write("two/b.c", "int main() {}");
    server.dir.write("large.py", "#".repeat(5 << 20));
    let url = server.url.as_str();
    for (url, token, arguments, message) in [
        ("", ADMIN_TOKEN, "p a.py", "OJUDGE_SERVER is not set"),
        ("127.0.0.1:1", ADMIN_TOKEN, "p a.py", "is not the address of a server"),
        (&format!("{url}/elsewhere"), ADMIN_TOKEN, "p a.py", "no such route"),
        (url, "", "p a.py", "OJUDGE_TOKEN is not set"),
        (url, "wrong", "p a.py", "check OJUDGE_TOKEN"),
        (url, ADMIN_TOKEN, "q a.py", "no problem `q`; the choices are: p"),
        (url, ADMIN_TOKEN, "P a.py", "did you mean `p`?"),
        (&format!("{url}/api/v1/"), ADMIN_TOKEN, "p a.py", "ends in /api/v1"),
        (url, ADMIN_TOKEN, "p a.py --contest spring", "no contest `spring`"),
        (url, ADMIN_TOKEN, "p a.py --language cobol", "the choices are: python"),
        (url, ADMIN_TOKEN, "p missing.py", "cannot open missing.py"),
        (url, ADMIN_TOKEN, "p a.txt", "not a source in a known language"),
        (url, ADMIN_TOKEN, "p two", "give --language"),
        (url, ADMIN_TOKEN, "p large.py", "over the limit"),
    ] {
        capture(&mut command(&server.dir, url, token, arguments))
            .assert_exit(2)
            .assert_prints(message);
    }
    assert_eq!(server.admin().get(SUBMISSIONS).expect(200)["items"], json!([]));
}

#[test]
fn a_redirect_is_not_followed() {
    let dir = TestDir::new();
    dir.write("a.py", RIGHT);
    let ((first, url), (second, target)) = (listen(), listen());
    let redirecting = thread::spawn(move || {
        let (mut stream, _) = first.accept().unwrap();
        read_request(&stream);
        write!(stream, "HTTP/1.1 302 Found\r\nlocation: {target}\r\ncontent-length: 0\r\n\r\n")
            .unwrap();
    });
    capture(&mut command(&dir, &url, "token", "p a.py"))
        .assert_exit(2)
        .assert_prints("redirects to");
    redirecting.join().unwrap();
    second.set_nonblocking(true).unwrap();
    assert!(second.accept().is_err());
}

#[test]
fn a_lost_reply_and_a_restart_give_one_submission() {
    needs!("python3");
    let site = Site::new();
    site.dir.write("a.py", RIGHT);
    let (relay, url) = listen();
    let mut client = command(&site.dir, &url, ADMIN_TOKEN, "p a.py");
    let client = client.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let relay_one = |server: &TestServer| {
        let (stream, _) = relay.accept().unwrap();
        let request = read_request(&stream).replacen("\r\n", "\r\nconnection: close\r\n", 1);
        let mut upstream = server.connect();
        upstream.write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        upstream.read_to_string(&mut reply).unwrap();
        (stream, reply)
    };

    let mut server = site.serve("");
    let (stream, lost_reply) = relay_one(&server);
    assert!(lost_reply.starts_with("HTTP/1.1 202"), "{lost_reply}");
    server.stop();
    drop(stream);
    server.restart();
    poll(&server.admin(), &format!("{SUBMISSIONS}/1"), "done");
    // These are the repeated submission, and the request for its result.
    for _ in 0..2 {
        let (mut stream, reply) = relay_one(&server);
        stream.write_all(reply.as_bytes()).unwrap();
    }
    let output = UncheckedOutput::from(client.wait_with_output().unwrap());
    output.assert_exit(0).assert_prints("trying again");
    assert_eq!(column(&server.admin().get(SUBMISSIONS).expect(200)["items"], "id"), "1");
}
