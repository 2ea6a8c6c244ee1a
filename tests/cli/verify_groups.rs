//! `verify` on problems with groups: labels by group, and groups whose `needs` failed.

use serde_json::{Value, json};

use crate::support::*;

/// Returns a problem whose one solution has the keys `label`, and misbehaves as `faults` says. The
/// first number of each input is the position of its test.
fn problem_with(label: &str, faults: &str) -> TestDir {
    let dir = TestDir::with_problem(&format!(
        "groups:
  - {{name: small, points: 30}}
  - {{name: full, points: 70, needs: small}}
tests:
  - {{name: sample, input: 1 1, output: 2}}
  - {{name: s2, group: small, input: 2 1, output: 3}}
  - {{name: s3, group: small, input: 3 1, output: 4}}
  - {{name: f4, group: full, input: 4 1, output: 5}}
  - {{name: f5, group: full, input: 5 1, output: 6}}
solutions:
  - {{file: a.sh, {label}}}
"
    ));
    dir.write("p/a.sh", faulty_sum(faults));
    dir
}

fn solution_in(report: &Value) -> &Value {
    &report["problems"][0]["solutions"][0]
}

#[test]
fn a_label_holds_if_each_group_that_it_names_has_its_verdict() {
    for (label, faults) in [
        ("expect: {small: AC, full: WA}", "5) exit;;"),
        ("expect: {small: ac, full: [TLE, RTE]}, score: 30", "4) exit 1;; 5) exit;;"),
        ("expect: {small: WA, full: AC}, score: 0", "3) exit;;"),
        ("expect: {small: WA, full: RTE}", "2) exit;; 5) exit 1;;"),
        ("expect: {full: [AC, WA]}", "2) exit 1;;"),
        ("expect: {small: AC, full: WA}", "1) exit 1;; 4) exit;;"),
        ("expect: {small: AC, full: AC}", ""),
    ] {
        let dir = problem_with(label, faults);
        for flags in ["", "--fail-fast"] {
            let report = dir.ojudge(&format!("verify p --json {flags}")).assert_exit(0).json();
            assert_eq!(solution_in(&report)["ok"], true, "{label} {flags}");
        }
    }
}

#[test]
fn a_wrong_group_is_named_with_its_verdicts_and_its_test() {
    for (label, faults, message) in [
        (
            "expect: {small: AC, full: WA}",
            "3|4) exit;;",
            "expected AC in group small, but got WA on test s3",
        ),
        (
            "expect: {small: WA, full: [WA, TLE]}",
            "2) exit;;",
            "expected WA or TLE in group full, but got AC on all its 2 tests",
        ),
        (
            "expect: {small: WA, full: WA}",
            "2|5) exit;; 4) exit 1;;",
            "expected WA in group full, but got RTE on test f4",
        ),
        ("expect: {small: AC, full: AC}", "5) exit;;", "in group full, but got WA on test f5"),
        ("expect: {small: AC, full: AC}", "1) exit;;", "expected AC"),
        ("expect: {small: AC, full: WA}, score: 40", "4) exit;;", "expected score 40"),
    ] {
        let dir = problem_with(label, faults);
        for flags in ["", "--fail-fast"] {
            let arguments = format!("verify p --junit a.xml --html a.html {flags}");
            dir.ojudge(&arguments).assert_exit(1).assert_prints(message);
            assert!(dir.read("a.xml").contains(message) && dir.read("a.html").contains(message));
        }
    }
}

#[test]
fn the_test_that_is_explained_is_in_the_wrong_group() {
    let dir = problem_with("expect: {small: WA, full: AC}", "2) exit;; 5) exit 1;;");
    dir.ojudge("verify p --junit a.xml")
        .assert_exit(1)
        .assert_prints("RTE test f5: exited with code 1")
        .assert_stdout_lacks("test s2");
    assert!(dir.read("a.xml").contains("RTE test f5"));
}

#[test]
fn a_group_whose_needs_failed_shows_its_own_verdict_and_no_points() {
    let dir = problem_with("expect: {small: WA}", "2) exit;;");
    dir.ojudge("verify p --html a.html")
        .assert_exit(0)
        .assert_prints("WA 0   (AC) 0")
        .assert_prints("in parentheses earns no points");
    let page = dir.read("a.html");
    assert!(page.contains(">AC</span>) 0</td>") && page.contains("in parentheses earns no points"));

    let report = dir.ojudge("verify p --json").assert_exit(0).json();
    let expected = json!([
        {"name": "small", "verdict": "WA", "score": 0, "max_score": 30, "own_verdict": "WA", "expect": ["WA"], "ok": true},
        {"name": "full", "verdict": "SKIP", "score": 0, "max_score": 70, "own_verdict": "AC", "expect": [], "ok": null},
    ]);
    assert_eq!(solution_in(&report)["groups"], expected);
    let run = dir.ojudge("run p p/a.sh --json").run_report();
    assert_eq!(column(&run["groups"], "verdict"), "WA SKIP");
}

#[test]
fn failing_fast_skips_the_rest_of_a_group_that_is_decided() {
    let dir = problem_with("expect: {small: WA, full: WA}", "2|3|4|5) exit;;");
    let report = dir.ojudge("verify p --json --fail-fast -j1").assert_exit(0).json();
    assert_eq!(report["problems"][0]["runs"], 3);
}

#[test]
fn a_part_of_a_group_can_break_a_label_but_cannot_show_a_missing_failure() {
    let dir = problem_with("expect: {small: AC, full: WA}", "3|5) exit;;");
    dir.ojudge("verify p --test s3").assert_exit(1).assert_prints("got WA on test s3");
    let report = dir.ojudge("verify p --json --test f4").assert_exit(0).json();
    assert_null(solution_in(&report), "ok");
}

#[test]
fn a_mistake_in_a_label_is_refused_at_its_line() {
    for (label, message) in [
        ("expect: {smal: AC}", "did you mean `small`?"),
        ("expect: {}", "`expect` names no group"),
        ("expect: {small: []}", "`expect` lists no verdict"),
        ("expect: {small: CE}", "CE is never the verdict of one group"),
        ("expect: {small: fine}", "`fine` is not a verdict"),
    ] {
        let dir = problem_with(label, "");
        for command in ["verify p", "show p"] {
            dir.ojudge(command).assert_exit(2).assert_prints(message).assert_prints("yaml:11:");
        }
    }
}

#[test]
fn a_group_may_have_a_number_as_its_name() {
    let dir = TestDir::with_problem(
        "groups: [{name: 1}]\ntests: [{input: 1 2, output: 3, group: 1}]\nsolutions: [{file: a.sh, expect: {1: WA}}]",
    );
    dir.write("p/a.sh", SUM_SH);
    dir.ojudge("show p").assert_exit(0);
    dir.ojudge("verify p").assert_exit(1).assert_prints("in group 1, but got AC on its test 1");
}

#[test]
fn the_schema_allows_a_map_of_verdicts() {
    let schema = TestDir::new().ojudge("schema").assert_exit(0).stdout;
    let schema: Value = serde_json::from_str(&schema).unwrap();
    let forms =
        &schema["definitions"]["SolutionEntry"]["properties"]["expect"]["anyOf"][0]["anyOf"];
    assert_eq!(field(&forms[1], "additionalProperties"), &forms[0]);
}

#[test]
fn the_time_limit_is_compared_with_the_time_in_each_group() {
    needs!("gcc");
    let dir = problem_with("expect: {small: AC, full: TLE}", "");
    dir.edit("p/problem.yaml", "a.sh", "a.c");
    dir.edit("p/problem.yaml", "groups:", "limits: {time: 200ms, wall: 30s}\ngroups:");
    let body = r#"int a; scanf("%d", &a);
        while (clock() < (a == 2 ? 130000 : a == 4 ? 300000 : 0));
        printf("%d\n", a + 1);"#;
    dir.write("p/a.c", c_program("", body));
    dir.ojudge("verify p")
        .assert_exit(0)
        .assert_prints("too close to a.c in group small, the slowest accepted")
        .assert_prints("too close to a.c in group full, the fastest too-slow");
}

#[test]
fn a_wrong_answer_to_an_interactor_after_the_time_limit_is_a_timeout() {
    needs!("gcc");
    let dir = TestDir::with_problem(
        "limits: {time: 400ms, wall: 30s}
interactor: {program: talk.sh, protocol: icpc}
groups: [{name: all}]
tests: [{input: 1 2, group: all}]
solutions: [{file: a.c, expect: {all: TLE}}, {file: a.c, expect: {all: WA}}]",
    );
    dir.write("p/talk.sh", "#!/bin/sh\nread sum; [ $sum = 3 ] && exit 42; exit 43");
    dir.write("p/a.c", c_program("", r#"while (clock() < 700000); puts("4");"#));
    let report = dir.ojudge("verify p --json").assert_exit(1).json();
    assert_eq!(column(&report["problems"][0]["solutions"], "verdict"), "TLE TLE");
}
