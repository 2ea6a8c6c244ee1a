//! Nothing of a hidden test reaches a contestant, unless the problem's `feedback` grants it.
//!
//! Every part of a hidden test has a marker that starts with `MARK`. A judge must see each marker,
//! which shows that the contestant's not seeing it is the work of the redaction.

use serde_json::{Value, json};

use super::submitting::*;
use crate::support::*;

/// It quotes the input and the answer. It fails on an output of `break`.
const CHECKER: &str = "#!/bin/sh
echo \"MARK-checker $(cat \"$1\" \"$3\" | tr '\\n' ' ')\" >&2
grep -q break \"$2\" && exit 3
exit 1";

/// Each test is slow enough for a live event. The program copies what it reads to every channel.
const COPIES_INPUT: &str = "import sys, time
line = input()
time.sleep(0.3)
print(line)
print('MARK-stderr', line, file=sys.stderr)
if 'exit' in line: sys.exit(77)
if 'raise' in line: raise ValueError(line)
if 'signal' in line: import os; os.kill(os.getpid(), 10)";

const MARKERS: [&str; 7] = [
    "MARK-name",
    "MARK-input",
    "MARK-answer",
    "MARK-checker",
    "MARK-stderr",
    "\"exit_code\":77",
    "\"signal\":10",
];

fn site_with_markers(feedback: &str) -> Site<'static> {
    let site = Site::new();
    let test = |kind| {
        json!({"name": format!("MARK-name-{kind}"), "input": format!("MARK-input {kind}"),
            "output": "MARK-answer", "group": "MARK-group"})
    };
    let problem = json!({
        "limits": {"time": "10s"},
        "feedback": feedback,
        "checker": {"program": "check.sh", "protocol": "testlib"},
        "groups": [{"name": "MARK-group", "points": 100}],
        "tests": (["print", "exit", "raise", "signal", "break"].map(test)),
    });
    site.dir.write("p/problem.yaml", problem.to_string());
    site.dir.write("p/check.sh", CHECKER);
    site
}

/// Submits `request`, and returns the text of every reply and event that `client` can get about it.
fn everything_seen(client: &TestClient, request: &Value) -> String {
    let client = client.with_header("idempotency-key", &format!("{:x}", request.to_string().len()));
    let path = submit(&client, request);
    let live = remaining_events(client.stream(&format!("{path}/events")));
    assert_eq!(list(&live).last().unwrap()["event"], "done");
    let mut seen = live.to_string();
    seen += &client.post(&format!("{SUBMISSIONS}?wait=true&details=true"), request).body;
    for route in ["", "?details=true", "/events", "/history?details=true"] {
        seen += &client.get(&format!("{path}{route}")).body;
    }
    for route in ["submissions?details=true", "problems", "problems/p", "rejudges", "workers"] {
        seen += &client.get(&format!("/api/v1/{route}")).body;
    }
    seen
}

/// Returns those of `markers` that a contestant sees, after checking that a judge sees them all.
#[track_caller]
fn leaks<'a>(server: &TestServer, request: &Value, markers: &[&'a str]) -> Vec<&'a str> {
    let for_judge = everything_seen(&server.admin(), request);
    for marker in markers {
        assert!(for_judge.contains(marker), "even a judge does not see {marker} in {for_judge}");
    }
    let seen = everything_seen(&server.make_user("ada", "contestant"), request);
    markers.iter().copied().filter(|marker| seen.contains(marker)).collect()
}

#[test]
fn by_default_a_contestant_sees_no_marker() {
    needs!("python3");
    let server = site_with_markers("verdict").serve("");
    let markers = [&MARKERS[..], &["MARK-group", "ValueError"]].concat();
    assert_eq!(leaks(&server, &python(COPIES_INPUT), &markers), [""; 0]);
}

#[test]
fn a_summary_adds_only_the_name_and_the_kind_of_a_crash() {
    needs!("python3");
    let server = site_with_markers("summary").serve("");
    let markers = [&MARKERS[..], &["MARK-group", "ValueError"]].concat();
    assert_eq!(leaks(&server, &python(COPIES_INPUT), &markers), ["MARK-name", "ValueError"]);
}

#[test]
fn full_feedback_shows_all_but_the_group_and_the_cause_of_a_judge_error() {
    needs!("python3");
    let server = site_with_markers("full").serve("");
    let markers = [&MARKERS[..], &["MARK-group", "MARK-input break"]].concat();
    assert_eq!(leaks(&server, &python(COPIES_INPUT), &markers), MARKERS);
}

#[test]
fn a_hidden_test_has_its_position_and_rounded_figures() {
    needs!("python3");
    let server = Site::new().serve("");
    let ada = server.make_user("ada", "contestant");
    let submission = ada.get(&submit_and_wait(&ada, &python(WRONG))).expect(200);
    let tests = &submission["result"]["tests"];
    assert_eq!(column(tests, "name"), "first hidden test 2 hidden test 3");
    assert_eq!(column(tests, "exit_code"), "0 null null");
    for (name, step) in [("cpu_ms", 100.0), ("wall_ms", 100.0), ("memory_kib", 4096.0)] {
        let figure = number(&tests[1][name]);
        assert!(figure > 0.0 && figure % step == 0.0, "{name} is {figure}");
    }
}

#[test]
fn what_a_validator_writes_for_judges_is_hidden_even_in_a_live_event_of_a_sample() {
    needs!("python3");
    let site = Site::new();
    let package = "problem_format_version: 2025-09\nname: p\nlimits: {time_limit: 10}";
    site.dir.write("p/problem.yaml", package);
    site.dir.write_icpc_tests(&["sample/1 1 2", "secret/1 2 2", "secret/2 3 2"]);
    let validator = "#!/bin/sh\necho MARK-judges >\"$3/judgemessage.txt\"; exit 43";
    site.dir.write("p/output_validator/run", validator);
    let request = python("import time; time.sleep(0.5)");
    assert_eq!(leaks(&site.serve("-j 1"), &request, &["MARK-judges"]), [""; 0]);
}

#[test]
fn a_hidden_call_is_not_quoted_by_the_compiler() {
    needs!("gcc");
    let site = Site::new();
    let tests = json!([
        {"call": "printf(\"%d\", add(1, 2));", "output": "3", "sample": true},
        {"call": "printf(\"%d\", MARK_call(2, 2));", "output": "4"},
    ]);
    site.dir.write("p/problem.yaml", json!({"tests": tests}).to_string());
    let files = json!([{"name": "a.c", "content": "int add(int a, int b) { return a + b; }"}]);
    let request = json!({"problem": "p", "language": "c", "files": files});
    assert_eq!(leaks(&site.serve("--languages c"), &request, &["MARK_call"]), [""; 0]);
}

#[test]
fn a_source_cannot_include_the_problem() {
    needs!("gcc");
    let site = Site::new();
    site.dir.write("p/problem.yaml", "tests: [{input: MARK-input, output: 1}]");
    let server = site.serve("--languages c");
    let source = format!("#include \"{}\"", site.dir.path("p/problem.yaml").display());
    let files = json!([{"name": "a.c", "content": source}]);
    let request = json!({"problem": "p", "language": "c", "files": files});
    let seen = everything_seen(&server.make_user("ada", "contestant"), &request);
    assert!(seen.contains("\"CE\"") && seen.contains("#include"), "{seen}");
    assert!(!seen.contains("MARK"), "{seen}");
}
