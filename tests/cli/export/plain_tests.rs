//! `export --to tests`.

use serde_json::json;

use crate::support::*;

#[test]
fn tests_keep_their_names_and_get_their_answers() {
    let dir = TestDir::with_problem(
        "reference: cat.sh\ntests: [{name: a 1, input: 1, sample: true}, {name: a_1, input: 2}, {name: b, input: 3}]",
    );
    dir.write("p/cat.sh", "#!/bin/sh\ncat");
    let report = dir.ojudge("export p --to tests --out t --json").assert_exit(0).json();
    assert_eq!(report["warnings"], json!([]));
    let shown = dir.ojudge("run t p/cat.sh --json").run_report();
    assert_eq!(column(&shown["tests"], "name"), "1-a_1-sample 2-a_1 3-b");
    assert_eq!(dir.read("t/3-b.ans"), "3\n");

    dir.write(
        "p/problem.yaml",
        "tests: [{name: n9, input: 1, output: 1}, {name: n10, input: 2, output: 2}]",
    );
    let report = dir.ojudge("export p --to tests --out t.zip --json").assert_exit(0).json();
    assert_eq!(report["files"], json!(["n10.ans", "n10.in", "n9.ans", "n9.in"]));
}

#[test]
fn what_a_plain_comparison_would_lose_gets_a_warning() {
    let dir = TestDir::with_problem(
        "checker: float\ngroups: [{name: a, points: 9}]\ntests: [{input: 1, output: 1, group: a, forbidden: [x]}]",
    );
    dir.ojudge("export p --to tests --out t")
        .assert_exit(0)
        .assert_prints("a plain comparison of tokens may give other verdicts")
        .assert_prints("test 1 has `forbidden` texts, or that the score comes from groups");
}

#[test]
fn tests_that_are_more_than_an_input_and_an_answer_are_refused() {
    let dir = TestDir::with_problem("checker: regex\ntests: [{args: [a], output: a+}]");
    let output = dir.ojudge("export p --to tests --out t").assert_exit(2);
    output.assert_prints("test 1 has `args`").assert_prints("its answers are patterns");
    dir.ojudge("export heavy-coin --to tests --out t").assert_exit(2).assert_prints("interactive");
    assert!(!dir.path("t").exists());
}

#[test]
fn a_hidden_test_is_not_named_like_a_sample() {
    let dir = TestDir::with_problem("tests: [{name: counterexample, input: 1, output: 1}]");
    let report = dir.ojudge("export p --to tests --out t --json").assert_exit(0).json();
    assert_eq!(report["files"], json!(["countertest.ans", "countertest.in"]));
}
