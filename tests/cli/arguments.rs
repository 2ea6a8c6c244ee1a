//! Naming a problem, and the flags that choose its tests or override its settings.

use crate::support::*;

#[test]
fn a_name_means_a_path_then_a_problem_in_the_library_then_a_bundled_one() {
    let dir = TestDir::new();
    let title = |problem: &str| {
        let report = dir.ojudge(&format!("show {problem} --json")).assert_exit(0).json();
        text(&report["title"]).to_owned()
    };
    assert!(dir.ojudge("show maze").assert_exit(0).stderr.contains("this is the bundled problem"));
    assert_eq!(title("maze"), "Maze routes");

    dir.write("problems/deep/maze/problem.yaml", format!("title: library\n{SUM_PROBLEM}"));
    assert_eq!(title("maze"), "library");

    dir.write("others/maze/problem.yaml", format!("title: other\n{SUM_PROBLEM}"));
    assert_eq!(title("maze --problems others"), "other");
    dir.ojudge("show maze --problems .").assert_exit(2).assert_prints("is the id of both");

    dir.write("maze/problem.yaml", format!("title: path\n{SUM_PROBLEM}"));
    assert_eq!(title("maze"), "path");
    assert_eq!(title("maze/problem.yaml"), "path");
    assert_eq!(title("builtin:maze"), "Maze routes");
    assert_eq!(dir.ojudge("show builtin:maze").assert_exit(0).stderr, "");
}

#[test]
fn the_samples_flag_runs_only_the_samples() {
    let arguments = "run builtin:fixed-queen --samples --json -- echo none";
    let report = TestDir::new().ojudge(arguments).run_report();
    assert_eq!(column(&report["tests"], "name"), "n4-r1-c1 n5-r3-c3");
}

#[test]
fn tests_that_are_chosen_by_name_give_a_verdict_but_no_score() {
    let arguments = "run builtin:fixed-queen --test 'n2-r1-*' --test n3-r3-c3 --json -- echo none";
    let report = TestDir::new().ojudge(arguments).run_report();
    assert_eq!(column(&report["tests"], "name"), "n2-r1-c1 n2-r1-c2 n3-r3-c3");
    assert_verdict(&report, "AC");
    assert_null(&report, "score");
}

/// Returns a folder whose problem has the written answer 99, where its reference gives 2.
fn maze_with_a_wrong_answer() -> TestDir {
    TestDir::with_problem(
        "reference: builtin:maze\ntests: [{input: \"2 2 0\\n1 1 2 2\", output: 99}]",
    )
}

#[test]
fn the_live_flag_takes_the_answer_from_the_reference() {
    let dir = maze_with_a_wrong_answer();
    dir.ojudge("run p -- echo 2").assert_exit(1);
    dir.ojudge("run p --live -- echo 2").assert_exit(0).assert_prints("reference ");
    dir.write("r.sh", "#!/bin/sh\necho 7");
    dir.ojudge("run p --live --reference r.sh -- echo 7").assert_exit(0);
}

#[test]
fn the_input_flag_takes_the_answer_from_the_reference() {
    let dir = maze_with_a_wrong_answer();
    dir.write("mine", "3 3 0\r\n1 1 3 3");
    dir.ojudge("run p --input mine -- echo 2").assert_exit(1).assert_prints("expected `12`");
    dir.ojudge_with_stdin("run p --input - -- echo 12", "3 3 0 1 1 3 3").assert_exit(0);
}

#[test]
fn the_input_flag_refuses_an_invalid_input() {
    let dir = maze_with_a_wrong_answer();
    let output = dir.ojudge_with_stdin("run p --input - -- echo 12", "9").assert_exit(2);
    assert_eq!(output.stdout, "");
    output.assert_prints("N is 9");
}

#[test]
fn the_checker_flag_can_name_a_program() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("c.sh", "grep -q three $2");
    let flag = "--checker '{program: c.sh, protocol: testlib}'";
    dir.ojudge(&format!("run p {flag} -- echo three")).assert_exit(0);
    dir.ojudge(&format!("run p {flag} -- echo 3")).assert_exit(1);
}

#[test]
fn the_reference_flag_replaces_the_stored_answers() {
    let dir = TestDir::with_problem("reference: r.sh\ntests: [{input: 1}, {generate: r.sh}]");
    dir.write("p/r.sh", "echo 1");
    dir.write("other.sh", "echo 2");
    dir.ojudge("generate p").assert_exit(0);
    dir.ojudge("run p other.sh --reference other.sh").assert_exit(0);
    dir.ojudge("verify p --reference other.sh")
        .assert_exit(1)
        .assert_prints("disagrees with the stored answer");
}
