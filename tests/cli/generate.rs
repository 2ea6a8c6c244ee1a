use crate::support::*;

const PROBLEM: &str =
    "reference: r.sh\ntests:\n  - {input: 1 2, output: 3}\n  - input: 3 4\n  - input: 5 6\n";

fn generated() -> Desk {
    let desk = Desk::with_problem(PROBLEM);
    desk.write("p/r.sh", SUM_SH).ojudge("generate p").exits(0).says("2 added");
    desk
}

#[test]
fn stored_answers_are_used_and_the_problem_file_is_left_alone() {
    let desk = generated();
    assert_eq!(desk.read("p/problem.yaml"), PROBLEM);
    desk.ojudge("generate p --check").exits(0);
    desk.write("p/r.sh", "#!/bin/sh\nexit 1").write("a.sh", SUM_SH).ojudge("run p a.sh").exits(0);
}

#[test]
fn the_first_format_of_stored_answers_opens() {
    let desk = Desk::with_problem("tests: [{input: 1}, {input: 2}]");
    let stored = "format: 1\nanswers:\n- test: a\n  input: 50cc1102b1c612e6962547aacdcef9a4\n  output: |\n    1\n- test: b\n  input: b9a1a3183dd350f0e896d0f4b59c87e7\n  output_file: generated/x.ans\n";
    desk.write("p/expected.yaml", stored)
        .write("p/generated/x.ans", "2\n")
        .ojudge("run p -- cat")
        .exits(0);
}

#[test]
fn a_changed_input_never_gets_the_old_answer() {
    let desk = generated();
    desk.edit("p/problem.yaml", "3 4", "30 4");
    desk.write("a.sh", SUM_SH).ojudge("run p a.sh").exits(0);
    let before = desk.read("p/expected.yaml");
    desk.ojudge("generate p --check").exits(1).says("missing 2");
    assert_eq!(desk.read("p/expected.yaml"), before);
    desk.edit("p/problem.yaml", "reference: r.sh", "");
    desk.ojudge("run p a.sh").exits(2).says("no answer");
}

#[test]
fn an_answer_that_is_still_right_stays_and_a_wrong_one_is_listed() {
    let desk = generated();
    desk.edit("p/expected.yaml", "    7\n", "    7   \n");
    desk.edit("p/expected.yaml", "    11\n", "    12\n");
    desk.ojudge("generate p --check").exits(1).says("out of date 3");
    let report = desk.ojudge("generate p --json").exits(0).json();
    assert_eq!(report["problems"][0]["replaced"], serde_json::json!(["3"]));
    let stored = desk.read("p/expected.yaml");
    assert!(stored.contains("7   ") && stored.contains("    11\n"), "{stored}");
}

#[test]
fn nothing_is_written_for_a_test_on_which_the_reference_fails() {
    let desk = Desk::with_problem(PROBLEM);
    desk.write("p/r.sh", format!("{SUM_SH}[ $a != 3 ] || {{ echo oops >&2; exit 1; }}"));
    desk.ojudge("generate p").exits(3).says("failed 2").says("oops");
    let stored = desk.read("p/expected.yaml");
    assert!(stored.contains("test: '3'") && !stored.contains("test: '2'"), "{stored}");
}

#[test]
fn large_answers_get_files_that_go_when_they_are_replaced() {
    let desk = Desk::with_problem("reference: r.sh\ntests: [{input: 5000}]");
    desk.write("p/r.sh", "#!/bin/sh\nread n; seq $n").write("p/generated/notes.txt", "mine");
    let files = || std::fs::read_dir(desk.path("p/generated")).unwrap().count();
    desk.ojudge("generate p").exits(0);
    assert_eq!(files(), 2);
    desk.ojudge("run p -- seq 5000").exits(0);
    desk.edit("p/problem.yaml", "5000", "5");
    desk.ojudge("generate p").exits(0);
    assert_eq!((files(), desk.read("p/generated/notes.txt")), (1, "mine".into()));
}

#[test]
fn a_file_that_a_person_wrote_is_never_replaced() {
    let desk = generated();
    desk.write("p/expected.yaml", "my: notes")
        .ojudge("generate p")
        .exits(2)
        .says("expected.yaml:1");
    assert_eq!(desk.read("p/expected.yaml"), "my: notes");
    desk.ojudge("generate builtin:maze").exits(2).says("bundled");
}

#[test]
fn problems_that_share_a_folder_keep_their_answers_apart() {
    let desk = Desk::new();
    desk.write("a.yaml", "reference: builtin:all-queens\ntests: [{input: 6}]");
    desk.write("b.yaml", "reference: builtin:checker-challenge\ntests: [{input: 6}]");
    desk.ojudge("generate a.yaml b.yaml").exits(0);
    desk.ojudge("generate a.yaml b.yaml --check").exits(0);
}

#[test]
fn a_stored_placement_is_checked_as_well_as_its_claim() {
    let desk = Desk::with_problem(
        "reference: builtin:queens-coverage\nchecker: builtin:queens-coverage\ntests: [{input: 5 1}]",
    );
    desk.ojudge("generate p").exits(0);
    desk.edit("p/expected.yaml", "3 3", "1 1");
    desk.ojudge("generate p --check").exits(1).says("claims 17");
}
