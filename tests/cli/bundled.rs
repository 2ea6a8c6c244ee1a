//! The problems that ship with ojudge. `ojudge verify` checks their labels in CI.

use crate::support::*;

#[test]
fn the_stored_answers_are_the_references_and_cover_every_input() {
    let report = Desk::new().ojudge(&format!("generate --check --json --time 20s --problems '{CHECKOUT}/problems' all-queens fixed-queen checker-challenge queens-coverage maze")).exits(0).json();
    // The samples have written answers, and are not counted here.
    assert_eq!(column(&report["problems"], "kept"), "6 202 7 71 11");
}

#[test]
fn bundled_solutions_are_judged_with_no_checkout_in_sight() {
    Desk::new().ojudge("verify builtin:maze").exits(0).says("solutions/bfs.rs");
}

#[test]
fn spaces_at_line_ends_and_no_final_newline_pass() {
    let output = r"2 4 6 1 3 5 \n3 6 2 5 1 4 \n4 1 5 2 6 3 \n4";
    Desk::new()
        .ojudge(&format!("run builtin:checker-challenge --samples -- printf '{output}'"))
        .exits(0);
}
