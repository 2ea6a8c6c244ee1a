//! `generate`: storing the reference's answers, and using them later.

use std::fs;

use serde_json::json;

use crate::support::*;

const PROBLEM: &str =
    "reference: r.sh\ntests:\n  - {input: 1 2, output: 3}\n  - input: 3 4\n  - input: 5 6\n";

/// Returns a folder with `PROBLEM`, for whose second and third tests `generate` has stored answers.
fn problem_with_stored_answers() -> TestDir {
    let dir = TestDir::with_problem(PROBLEM);
    dir.write("p/r.sh", SUM_SH);
    dir.ojudge("generate p").assert_exit(0).assert_prints("2 added");
    dir
}

#[test]
fn generate_leaves_the_problem_file_alone() {
    let dir = problem_with_stored_answers();
    assert_eq!(dir.read("p/problem.yaml"), PROBLEM);
    dir.ojudge("generate p --check").assert_exit(0);
}

#[test]
fn run_uses_stored_answers_without_running_the_reference() {
    let dir = problem_with_stored_answers();
    dir.write("p/r.sh", "#!/bin/sh\nexit 1");
    dir.write("a.sh", SUM_SH);
    dir.ojudge("run p a.sh").assert_exit(0);
}

#[test]
fn stored_answers_in_format_1_can_be_read() {
    let dir = TestDir::with_problem("tests: [{input: 1}, {input: 2}]");
    let stored = "format: 1\nanswers:\n- test: a\n  input: 50cc1102b1c612e6962547aacdcef9a4\n  output: |\n    1\n- test: b\n  input: b9a1a3183dd350f0e896d0f4b59c87e7\n  output_file: generated/x.ans\n";
    dir.write("p/expected.yaml", stored);
    dir.write("p/generated/x.ans", "2\n");
    dir.ojudge("run p -- cat").assert_exit(0);
}

#[test]
fn a_changed_input_never_gets_the_old_answer() {
    let dir = problem_with_stored_answers();
    dir.edit("p/problem.yaml", "3 4", "30 4");
    dir.write("a.sh", SUM_SH);
    dir.ojudge("run p a.sh").assert_exit(0);

    let before = dir.read("p/expected.yaml");
    dir.ojudge("generate p --check").assert_exit(1).assert_prints("missing 2");
    assert_eq!(dir.read("p/expected.yaml"), before);

    dir.edit("p/problem.yaml", "reference: r.sh", "");
    dir.ojudge("run p a.sh").assert_exit(2).assert_prints("no answer");
}

#[test]
fn only_a_stored_answer_that_the_checker_rejects_is_replaced() {
    let dir = problem_with_stored_answers();
    dir.edit("p/expected.yaml", "    7\n", "    7   \n");
    dir.edit("p/expected.yaml", "    11\n", "    12\n");
    dir.ojudge("generate p --check").assert_exit(1).assert_prints("out of date 3");
    let report = dir.ojudge("generate p --json").assert_exit(0).json();
    assert_eq!(report["problems"][0]["replaced"], json!(["3"]));
    let stored = dir.read("p/expected.yaml");
    assert!(stored.contains("7   "), "{stored}");
    assert!(stored.contains("    11\n"), "{stored}");
}

#[test]
fn nothing_is_written_for_a_test_on_which_the_reference_fails() {
    let dir = TestDir::with_problem(PROBLEM);
    dir.write("p/r.sh", format!("{SUM_SH}[ $a != 3 ] || {{ echo oops >&2; exit 1; }}"));
    dir.ojudge("generate p").assert_exit(3).assert_prints("failed 2").assert_prints("oops");
    let stored = dir.read("p/expected.yaml");
    assert!(stored.contains("test: '3'"), "{stored}");
    assert!(!stored.contains("test: '2'"), "{stored}");
}

#[test]
fn a_large_answer_gets_a_file_that_is_removed_when_the_answer_is_replaced() {
    let dir = TestDir::with_problem("reference: r.sh\ntests: [{input: 5000}]");
    dir.write("p/r.sh", "#!/bin/sh\nread n; seq $n");
    dir.write("p/generated/notes.txt", "mine");
    let count_files = || fs::read_dir(dir.path("p/generated")).unwrap().count();
    dir.ojudge("generate p").assert_exit(0);
    assert_eq!(count_files(), 2);
    dir.ojudge("run p -- seq 5000").assert_exit(0);

    dir.edit("p/problem.yaml", "5000", "5");
    dir.ojudge("generate p").assert_exit(0);
    assert_eq!(count_files(), 1);
    assert_eq!(dir.read("p/generated/notes.txt"), "mine");
}

#[test]
fn an_expected_yaml_that_a_person_wrote_is_never_replaced() {
    let dir = problem_with_stored_answers();
    dir.write("p/expected.yaml", "my: notes");
    dir.ojudge("generate p").assert_exit(2).assert_prints("expected.yaml:1");
    assert_eq!(dir.read("p/expected.yaml"), "my: notes");
}

#[test]
fn generate_refuses_a_bundled_problem() {
    TestDir::new().ojudge("generate builtin:maze").assert_exit(2).assert_prints("bundled");
}

#[test]
fn problems_that_share_a_folder_keep_their_answers_apart() {
    let dir = TestDir::new();
    dir.write("a.yaml", "reference: builtin:all-queens\ntests: [{input: 6}]");
    dir.write("b.yaml", "reference: builtin:checker-challenge\ntests: [{input: 6}]");
    dir.ojudge("generate a.yaml b.yaml").assert_exit(0);
    dir.ojudge("generate a.yaml b.yaml --check").assert_exit(0);
}

#[test]
fn a_stored_placement_of_queens_must_reach_the_coverage_that_it_claims() {
    let dir = TestDir::with_problem(
        "reference: builtin:queens-coverage\nchecker: builtin:queens-coverage\ntests: [{input: 5 1}]",
    );
    dir.ojudge("generate p").assert_exit(0);
    dir.edit("p/expected.yaml", "3 3", "1 1");
    dir.ojudge("generate p --check").assert_exit(1).assert_prints("claims 17");
}
