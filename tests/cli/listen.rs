//! The command `listen`. Every listener here has a port that the system picked.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::symlink;
use std::process::Child;

use regex_lite::Regex;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::*;

const CHROME: &str = "Host: localhost\r\nContent-Type: application/json\r\n\
    Origin: chrome-extension://cjnmckjndlpiamhfimnnjmnckgghkjbl\r\nSec-Fetch-Site: none\r\n";
const FIREFOX: &str = "host: localhost:10043\r\ncontent-type: application/json\r\n\
    origin: moz-extension://0f334731-19e3\r\nsec-fetch-site: same-origin\r\n";
const CURL: &str = "Host: 127.0.0.1:1\r\nContent-Type: application/json; charset=UTF-8\r\n";

/// A running `ojudge listen`, whose stdout and stderr go to files beside the working folder.
struct Listener<'a> {
    dir: &'a TestDir,
    process: Child,
    port: u16,
}

impl<'a> Listener<'a> {
    fn start(dir: &'a TestDir, arguments: &str) -> Self {
        let mut command = dir.ojudge_command(&format!("listen --port 0 {arguments}"));
        command.stdout(File::create(dir.sibling_path("stdout")).unwrap());
        command.stderr(File::create(dir.sibling_path("stderr")).unwrap());
        let mut listener = Self { dir, process: command.spawn().unwrap(), port: 0 };
        wait_until("it prints its port", || {
            assert!(listener.process.try_wait().unwrap().is_none(), "{}", listener.stderr());
            listener.stdout().ends_with('\n')
        });
        let address = Regex::new(r"http://localhost:(\d+)").unwrap();
        listener.port = address.captures(&listener.stdout()).unwrap()[1].parse().unwrap();
        listener
    }

    fn stdout(&self) -> String {
        fs::read_to_string(self.dir.sibling_path("stdout")).unwrap()
    }

    fn stderr(&self) -> String {
        fs::read_to_string(self.dir.sibling_path("stderr")).unwrap()
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect(("127.0.0.1", self.port)).unwrap()
    }

    /// Returns the status of the reply.
    fn send(&self, request: &str) -> u16 {
        exchange(self.connect(), request)
    }

    #[track_caller]
    fn post(&self, task: &Value) {
        assert_eq!(self.send(&request("POST", CHROME, task)), 200, "{}", self.stderr());
    }

    #[track_caller]
    fn assert_says(&self, text: &str) {
        let printed = self.stdout() + &self.stderr();
        assert!(printed.contains(text), "no {text:?} in\n{printed}");
    }
}

impl Drop for Listener<'_> {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn request(method: &str, headers: &str, body: &Value) -> String {
    let body = body.to_string();
    format!("{method} / HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len())
}

fn exchange(mut stream: TcpStream, request: &str) -> u16 {
    stream.write_all(request.as_bytes()).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    assert!(!reply.to_lowercase().contains("access-control"), "{reply}");
    reply.split(' ').nth(1).unwrap().parse().unwrap()
}

/// Returns a problem with every field that the extension sends. `changes` replace some of them.
fn task(name: &str, changes: Value) -> Value {
    let mut task = json!({
        "name": name,
        "group": "Codeforces - Round 1",
        "url": "https://codeforces.example/contest/1",
        "interactive": false,
        "memoryLimit": 256,
        "timeLimit": 2500,
        "tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "-5 5\n", "output": "0\n"}],
        "testType": "single",
        "input": {"type": "stdin"},
        "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "Task"}},
        "batch": {"id": "123c67c8", "size": 1},
    });
    task.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    task
}

fn names_in(dir: &TestDir, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(dir.path(folder)).unwrap();
    let mut names: Vec<String> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Returns what `show` says of the problem in `folder`, which must load without a warning.
#[track_caller]
fn shown(dir: &TestDir, folder: &str) -> Value {
    let output = dir.ojudge(&format!("show '{folder}' --json")).assert_exit(0);
    assert_eq!(output.stderr, "");
    output.json()
}

#[test]
fn a_contest_of_three_problems_goes_from_the_extension_to_verdicts() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("config/ojudge/template.py", "print(sum(map(int, input().split())))\n");
    let listener = Listener::start(&dir, "round");
    let contest = [
        task("A. Sum", json!({})),
        task("B. Product", json!({"tests": [{"input": "2 3\n", "output": "6\n"}]})),
        task(
            "C. Sum in Files",
            json!({
                "input": {"type": "file", "fileName": "input.txt"},
                "output": {"type": "file", "fileName": "output.txt"},
            }),
        ),
    ];
    for mut problem in contest {
        problem["batch"]["size"] = 3.into();
        listener.post(&problem);
    }
    listener.assert_says("round/b-product: 1 sample, 2.5 s, 256 MiB (2 of 3); next: ojudge run");

    let printed = listener.stdout();
    let commands: Vec<&str> =
        printed.lines().filter_map(|line| Some(line.split_once("next: ojudge ")?.1)).collect();
    let verdicts = || -> Vec<Value> {
        let run = |command| dir.ojudge(&format!("{command} --json")).run_report();
        commands.iter().map(|command| run(command)["verdict"].clone()).collect()
    };
    assert_eq!(verdicts(), ["AC", "WA", "RTE"]);
    dir.write("round/b-product/main.py", "a, b = map(int, input().split())\nprint(a * b)\n");
    dir.write(
        "round/c-sum-in-files/main.py",
        "print(sum(map(int, open('input.txt').read().split())), file=open('output.txt', 'w'))\n",
    );
    assert_eq!(verdicts(), ["AC", "AC", "AC"]);
}

#[test]
fn the_text_of_every_sample_is_kept() {
    let long = "1000000000 ".repeat(100_000) + "\n";
    let mut texts = vec!["", "007\n", "1.0\n", "yes\n", "null\n", "\n", " \n", "a\n\n", &long];
    texts.extend(["  *\n ***\n", "\n\n  a\nb\n", "a \n  \n", "\ta\n\t\nb\t\n", "#.#\n# a\n"]);
    texts.extend(["---\n...\n- a: b\n", "'\"\\n\n", "a\0\x1b\x7f\n", "a\u{85}b\u{2028}\u{a0}\n"]);
    texts.extend(["Привет 世界 🙂\n", "a\u{feff}\u{ffff}\n", "%YAML\n&a *a !b |\n"]);
    // More samples than are written into the YAML file itself.
    texts.extend(["1\n"; 100]);
    let samples: Vec<Value> =
        texts.iter().map(|text| json!({"input": text, "output": text})).collect();
    let dir = TestDir::new();
    let listener = Listener::start(&dir, "");
    let title = "a: \"b\" \\ #c {é}";
    listener.post(&task(title, json!({"tests": samples, "url": "x\nbinary: [\u{2028}]"})));
    listener.post(&task("crlf", json!({"tests": [{"input": "1\r\n2\r\n", "output": "3"}]})));

    let problem = shown(&dir, "a-b-c-e");
    assert_eq!(problem["title"], title);
    for (index, text) in texts.iter().enumerate() {
        let test = &problem["tests"][index];
        assert!(test["input"] == *text && test["output"] == *text, "{text:.40?}");
    }
    assert_eq!(dir.read("crlf/samples/1.in"), "1\r\n2\r\n");
    assert_eq!(shown(&dir, "crlf")["tests"][0]["output"], "3\n");
}

#[test]
fn the_comments_in_a_problem_file_work_when_they_are_followed() {
    let dir = TestDir::new();
    let listener = Listener::start(&dir, "");
    listener.post(&task("real", json!({"tests": [{"input": "1\n", "output": "0.3333333\n"}]})));
    listener.assert_says("real: the answers have decimals");
    dir.ojudge("run real -- echo 0.33333333").assert_exit(1);
    dir.edit("real/problem.yaml", "# checker: {kind: float", "checker: {kind: float");
    dir.ojudge("run real -- echo 0.33333333").assert_exit(0);

    listener.post(&task("bare", json!({"tests": []})));
    listener.assert_says("next: ojudge exec bare/SOURCE");
    dir.ojudge("run bare -- echo 3").assert_exit(2).assert_prints("the problem has no tests");
    let yaml = dir.read("bare/problem.yaml");
    let (start, example) = yaml.split_once("without the #.\n").unwrap();
    dir.write("bare/problem.yaml", format!("{start}\n{}", example.replace("# ", "")));
    dir.ojudge("run bare -- echo 3").assert_exit(0);
}

#[test]
fn an_interactive_problem_is_judged_with_an_interactor() {
    needs!("python3");
    let dir = TestDir::new();
    let listener = Listener::start(&dir, "");
    listener.post(&task("talk", json!({"interactive": true})));
    listener.assert_says("next: ojudge run talk/SOURCE --interactor FILE");
    dir.ojudge("run talk -- echo 7").assert_exit(2).assert_prints("has no interactor");
    listener.post(&task("bare", json!({"interactive": true, "tests": []})));
    dir.ojudge("run bare -- true").assert_exit(2);
    dir.write("judge.py", "import sys\nsys.exit(input() != '7')\n");
    for folder in ["talk", "bare"] {
        dir.write(&format!("{folder}/main.py"), "print(7)\n");
        dir.ojudge(&format!("run {folder}/main.py --interactor judge.py")).assert_exit(0);
    }
}

#[test]
fn odd_limits_and_file_names_give_a_problem_that_loads() {
    let dir = TestDir::new();
    let listener = Listener::start(&dir, "");
    let cases = [
        (json!({"timeLimit": 0, "memoryLimit": 0}), 2000, 256),
        (json!({"timeLimit": null, "memoryLimit": -1}), 2000, 256),
        (json!({"timeLimit": 1e300, "memoryLimit": 268_435_456}), 2000, 256),
        (json!({"timeLimit": 234.5, "memoryLimit": 62.5}), 235, 63),
        (json!({"timeLimit": 360_000, "memoryLimit": 1536}), 360_000, 1536),
    ];
    for (index, (limits, time, memory)) in cases.into_iter().enumerate() {
        listener.post(&task(&format!("p{index}"), limits));
        let problem = shown(&dir, &format!("p{index}"));
        assert_eq!(problem["time_limit_ms"], time);
        assert_eq!(problem["memory_limit_kib"], memory * 1024);
    }
    listener.assert_says("p0: the time limit of 0 ms cannot be used, so it is 2 s here");

    let file = |name| json!({"type": "file", "fileName": name});
    let pattern = json!({"type": "regex", "pattern": "a.*"});
    listener.post(&task("paths", json!({"input": file("../a"), "output": file("/b")})));
    listener.post(&task("download", json!({"input": pattern, "output": file("a.txt")})));
    for folder in ["paths", "download"] {
        dir.ojudge(&format!("run {folder} -- awk '{{print $1 + $2}}'")).assert_exit(0);
    }
    listener.assert_says("the file name `../a` cannot be used");
}

#[test]
fn every_name_becomes_one_short_folder_inside_the_given_one() {
    let dir = TestDir::new();
    let listener = Listener::start(&dir, "in");
    let long = "界".repeat(1000);
    let cases = [
        ("../x", "x"),
        ("/no/such/folder", "no-such-folder"),
        (".", "problem"),
        ("", "problem-2"),
        ("-rf \x1b\0", "rf"),
        ("Problem A - Brain's Fácil", "a-brains-facil"),
        ("C. Substring Game in the Lesson", "c-substring-game-in-the"),
        ("D. Мой ёж!", "d-мой-ёж"),
        (&long, &long[..72]),
    ];
    for (name, folder) in cases {
        listener.post(&task(name, json!({})));
        assert_eq!(column(&shown(&dir, &format!("in/{folder}"))["tests"], "name"), "1 2");
    }
    assert_eq!(names_in(&dir, "in").len(), cases.len());
    assert_eq!(names_in(&dir, ""), ["in"]);
}

#[test]
fn nothing_is_overwritten_and_no_problem_is_lost() {
    let dir = TestDir::new();
    dir.write("t.py", "template");
    dir.write("in/a", "a file");
    dir.write("outside/keep", "");
    symlink("../outside", dir.path("in/a-2")).unwrap();
    symlink("../missing", dir.path("in/a-3")).unwrap();
    let listener = Listener::start(&dir, "in --template t.py");
    listener.post(&task("A", json!({})));
    dir.write("in/a-4/main.py", "my work");
    dir.edit("in/a-4/problem.yaml", "2.5s", "9s");

    let before = dir.snapshot("");
    listener.post(&task("A", json!({"batch": {"id": "another click", "size": 1}})));
    listener.assert_says("in/a-4: received before");
    assert_eq!(dir.snapshot(""), before);

    listener.post(&task("A", json!({"group": "Round 2"})));
    listener.post(&task("A", json!({"tests": [{"input": "corrected\n", "output": ""}]})));
    assert_eq!(dir.read("in/a-5/main.py"), "template");
    assert!(dir.read("in/a-6/problem.yaml").contains("corrected"));
    let after = dir.snapshot("");
    assert!(before.iter().all(|file| after.contains(file)));
    assert_eq!(names_in(&dir, ""), ["in", "outside", "t.py"]);
    assert_eq!(names_in(&dir, "outside"), ["keep"]);
}

#[test]
fn templates_are_read_when_a_problem_arrives() {
    let dir = TestDir::new();
    let listener = Listener::start(&dir, "");
    listener.post(&task("A", json!({})));
    listener.assert_says("config/ojudge/template.cpp");
    assert_eq!(names_in(&dir, "a"), ["problem.yaml"]);
    for extension in ["java", "h", "py", "py~", "py.bak"] {
        dir.write(&format!("config/ojudge/template.{extension}"), extension);
    }
    symlink("missing", dir.path("config/ojudge/template.c")).unwrap();
    listener.post(&task("A", json!({})));
    assert_eq!(names_in(&dir, "a"), ["Main.java", "main.py", "problem.yaml", "template.h"]);
    listener.assert_says("next: ojudge run a/Main.java");
    listener.assert_says("cannot read the template");
}

#[test]
fn what_a_web_page_can_send_is_refused() {
    let dir = TestDir::new();
    let listener = Listener::start(&dir, "");
    let problem = task("A", json!({}));
    let with_type = |content_type| format!("Host: localhost\r\nContent-Type: {content_type}\r\n");
    let cases = [
        ("POST", format!("{CURL}Origin: https://page.example\r\n"), "https://page.example"),
        ("POST", format!("{CURL}Origin: http://localhost:8000\r\n"), "http://localhost:8000"),
        ("POST", format!("{CURL}Origin: null\r\n"), "Origin: null"),
        ("POST", format!("{CURL}Sec-Fetch-Site: cross-site\r\n"), "cross-site"),
        ("POST", CURL.replace("127.0.0.1", "localhost.page.example"), "Host: localhost.page"),
        ("OPTIONS", CURL.into(), "OPTIONS"),
        ("GET", CURL.into(), "GET"),
        ("POST", with_type("text/plain; application/json"), "Content-Type"),
        ("POST", with_type("application/json;, text/plain"), "Content-Type"),
        ("POST", with_type("application/x-www-form-urlencoded"), "Content-Type"),
        ("POST", "Host: localhost\r\n".into(), "Content-Type"),
    ];
    for (method, headers, reason) in cases {
        assert_eq!(listener.send(&request(method, &headers, &problem)), 403, "{headers}");
        listener.assert_says(reason);
    }
    assert_eq!(listener.stderr().matches("Content-Type").count(), 1);
    assert_eq!(names_in(&dir, "").len(), 0);
    for headers in [CHROME, FIREFOX, CURL] {
        assert_eq!(listener.send(&request("POST", headers, &problem)), 200, "{headers}");
    }
    if TcpListener::bind(("::1", 0)).is_ok() {
        let stream = TcpStream::connect(("::1", listener.port)).unwrap();
        let headers = CURL.replace("127.0.0.1", "[::1]");
        assert_eq!(exchange(stream, &request("POST", &headers, &problem)), 200);
    }
}

#[test]
fn bad_and_stalled_requests_stop_neither_other_requests_nor_ctrl_c() {
    let dir = TestDir::new();
    let mut listener = Listener::start(&dir, "in --json");
    let mut stalled: Vec<TcpStream> = (0..70).map(|_| listener.connect()).collect();
    stalled[69].write_all(&request("POST", CURL, &task("B", json!({}))).as_bytes()[..200]).unwrap();
    let start = format!("POST / HTTP/1.1\r\n{CURL}");
    assert_eq!(listener.send("\x16\x03\x01\r\n\r\n"), 400);
    assert_eq!(listener.send(&format!("{start}Cookie: {}", "a".repeat(300_000))), 400);
    assert_eq!(listener.send(&format!("{start}\r\n")), 411);
    assert_eq!(listener.send(&format!("{start}Content-Length: 99999999999\r\n\r\n")), 413);
    assert_eq!(listener.send(&request("POST", CURL, &json!({"name": "A"}))), 400);
    listener.assert_says("missing field `tests`");

    fs::remove_dir(dir.path("in")).unwrap();
    dir.write("in", "not a folder");
    assert_eq!(listener.send(&request("POST", CURL, &task("A", json!({})))), 500);
    listener.assert_says("`A` was not saved");
    fs::remove_file(dir.path("in")).unwrap();
    listener.post(&task("A", json!({})));
    listener.assert_says("in/a: 2 samples");

    kill_process(Pid::from_child(&listener.process), Signal::INT).unwrap();
    assert_eq!(listener.process.wait().unwrap().code(), Some(130));
    assert_eq!(names_in(&dir, "in"), ["a"]);
    let (port, url) = (listener.port, format!("http://localhost:{}", listener.port));
    let document: Value = serde_json::from_str(&listener.stdout()).unwrap();
    assert_eq!(document, json!({"format": 1, "url": url, "port": port, "folder": "in"}));
}

#[test]
fn a_mistake_in_the_command_is_reported_at_the_start() {
    let dir = TestDir::new();
    dir.write("file", "");
    dir.ojudge("listen --port 0 file").assert_exit(2).assert_prints("cannot write in file");
    dir.ojudge("listen --port 0 --template a.c").assert_exit(2).assert_prints("template a.c");
    let holder = TcpListener::bind(("127.0.0.1", 0)).unwrap();
    let port = holder.local_addr().unwrap().port();
    dir.ojudge(&format!("listen --port {port}")).assert_exit(3).assert_prints("is in use");
}
