//! The commands `list`, `solve` and `check`.

use serde_json::json;

use crate::support::*;

#[test]
fn list_shows_local_problems_before_bundled_ones() {
    let dir = TestDir::new();
    dir.write("problems/sum/problem.yaml", SUM_PROBLEM);
    let report = dir.ojudge("list --json").assert_exit(0).json();
    assert!(column(&report["problems"], "problem").starts_with("sum all-queens"), "{report:#}");
}

#[test]
fn list_names_a_broken_problem_and_still_shows_the_others() {
    let dir = TestDir::new();
    dir.write("problems/sum/problem.yaml", SUM_PROBLEM);
    dir.write("problems/broken/problem.yaml", "tests: []");
    dir.ojudge("list")
        .assert_exit(2)
        .assert_prints("invalid")
        .assert_prints("Maze routes")
        .assert_prints("no tests");
}

#[test]
fn solve_prints_the_output_of_the_reference() {
    let dir = TestDir::new();
    let output = dir.ojudge_with_stdin("solve builtin:queens-coverage", "5 1").assert_exit(0);
    assert_eq!(output.stdout, "17\n3 3\n");
    let output = dir.ojudge_with_stdin("solve builtin:all-queens --json", "2").assert_exit(0);
    assert_eq!(output.json()["output"], "none\n");
}

#[test]
fn solve_refuses_an_invalid_input() {
    let output = TestDir::new().ojudge_with_stdin("solve builtin:all-queens", "9").assert_exit(2);
    assert_eq!(output.stdout, "");
    output.assert_prints("n is 9, outside 1..8");
}

#[test]
fn solve_holds_the_reference_to_the_time_limit() {
    let yaml = format!("limits: {{time: 50ms}}\nreference: r.sh\n{SUM_PROBLEM}");
    let dir = TestDir::with_problem(&yaml);
    dir.write("p/r.sh", "#!/bin/sh\nwhile :; do :; done");
    dir.ojudge_with_stdin("solve p", "").assert_exit(3).assert_prints("TLE");
}

/// Runs `check` with the given flags, in a folder where the file `best` is an optimal placement of
/// queens and `poor` is not.
fn check_placement(flags: &str) -> UncheckedOutput {
    let dir = TestDir::new();
    dir.write("in", "4 2");
    dir.write("best", "16\n3 3\n1 1");
    dir.write("poor", "14\n1 1\n1 2");
    dir.ojudge(&format!("check builtin:queens-coverage --input in {flags}"))
}

#[test]
fn check_accepts_a_right_output() {
    let report = check_placement("--output best --json").assert_exit(0).json();
    assert_eq!(report, json!({"format": 1, "verdict": "AC", "score": 1, "message": ""}));
}

#[test]
fn check_explains_a_wrong_output() {
    check_placement("--output poor")
        .assert_exit(1)
        .assert_prints("but 16 are possible")
        .assert_prints("Q Q . .");
}

#[test]
fn check_reports_an_output_that_beats_the_answer_as_a_judge_error() {
    check_placement("--output best --answer poor")
        .assert_exit(3)
        .assert_prints("the jury is wrong");
}
