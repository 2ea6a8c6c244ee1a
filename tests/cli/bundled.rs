//! The problems that ship with ojudge. The labels of all their solutions are checked in CI, by
//! `ojudge verify`.

use crate::support::*;

#[test]
fn every_input_has_a_stored_answer_that_the_reference_agrees_with() {
    let problems = "all-queens fixed-queen checker-challenge queens-coverage maze";
    let arguments =
        format!("generate --check --json --time 20s --problems '{CHECKOUT}/problems' {problems}");
    let report = TestDir::new().ojudge(&arguments).assert_exit(0).json();
    // The samples have written answers, and are not counted here.
    assert_eq!(column(&report["problems"], "kept"), "6 202 7 71 11");
}

#[test]
fn bundled_solutions_are_judged_outside_the_repository() {
    TestDir::new().ojudge("verify builtin:maze").assert_exit(0).assert_prints("solutions/bfs.rs");
}

#[test]
fn trailing_spaces_and_a_missing_final_newline_are_accepted() {
    let output = r"2 4 6 1 3 5 \n3 6 2 5 1 4 \n4 1 5 2 6 3 \n4";
    TestDir::new()
        .ojudge(&format!("run builtin:checker-challenge --samples -- printf '{output}'"))
        .assert_exit(0);
}
