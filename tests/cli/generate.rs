//! `generate`: storing the reference's answers, and using them later.

use std::fs;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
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

#[test]
fn a_quoted_format_number_gets_a_plain_message() {
    let dir = problem_with_stored_answers();
    dir.edit("p/expected.yaml", "format: 1", "format: \"1\"");
    dir.ojudge("generate p").assert_exit(2).assert_prints("expected a whole number");
}

/// Runs `generate` without a sandbox, so that the reference can log its runs.
const GENERATE_UNCONFINED: &str = "generate p -j1 --sandbox none";

/// Returns a folder in which `generate` was stopped by `signal` on the third of four tests. The
/// reference adds each input to the file `log`.
fn interrupted_generation(signal: Signal, seconds_for_each: &str) -> TestDir {
    let dir = TestDir::with_problem(
        "reference: r.sh\nlimits: {time: 30s}\ntests: [{input: a}, {input: b}, {input: c}, {input: d}]",
    );
    let folder = dir.path("");
    let folder = folder.display();
    dir.write(
        "p/r.sh",
        format!("#!/bin/sh\ncd '{folder}'; read x; printf $x >>log; [ -e stall-$x ] && sleep 30; sleep {seconds_for_each}; echo answer-$x"),
    );
    dir.write("log", "");
    dir.write("stall-c", "");
    let mut judge = dir.ojudge_command(GENERATE_UNCONFINED).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the third test runs", || dir.read("log") == "abc");
    kill_process(Pid::from_child(&judge), signal).unwrap();
    judge.wait().unwrap();
    fs::remove_file(dir.path("stall-c")).unwrap();
    dir.write("log", "");
    dir
}

#[test]
fn an_interrupted_or_killed_generate_keeps_its_answers_and_carries_on() {
    // A killed process has only written the answers that it had a second ago.
    for (signal, seconds_for_each) in [(Signal::INT, "0.02"), (Signal::KILL, "0.51")] {
        let dir = interrupted_generation(signal, seconds_for_each);
        assert!(dir.read("p/expected.yaml").contains("answer-a"));
        dir.ojudge(GENERATE_UNCONFINED).assert_exit(0);
        assert_eq!(dir.read("log"), "cd");
        dir.ojudge("run p -- sed s/^/answer-/").assert_exit(0);
        assert_eq!(dir.read("p/expected.yaml").matches("answer-").count(), 4);
    }
}

#[test]
fn the_outputs_of_an_interrupted_generate_are_used_only_to_finish_it() {
    let dir = interrupted_generation(Signal::KILL, "0.02");
    dir.ojudge(&format!("{GENERATE_UNCONFINED} --check")).assert_exit(1);
    dir.ojudge(GENERATE_UNCONFINED).assert_exit(0);
    dir.ojudge(GENERATE_UNCONFINED).assert_exit(0);
    assert_eq!(dir.read("log"), ["abcd", "cd", "abcd"].concat());
}

#[test]
fn a_changed_reference_does_not_get_the_outputs_of_an_interrupted_generate() {
    let dir = interrupted_generation(Signal::INT, "0.02");
    dir.edit("p/r.sh", "answer-", "new-");
    dir.ojudge(GENERATE_UNCONFINED).assert_exit(0).assert_prints("2 added, 2 replaced");
    dir.ojudge("run p -- sed s/^/new-/").assert_exit(0);
}

#[test]
fn generate_removes_the_temporary_files_of_a_killed_process() {
    let dir = problem_with_stored_answers();
    let leftovers = ["p/.ojudge-a1b2c3", "p/generated/.ojudge-d4e5f6"];
    leftovers.iter().for_each(|name| dir.write(name, ""));
    dir.ojudge("generate p --check").assert_exit(0);
    assert!(leftovers.iter().all(|name| dir.path(name).exists()));
    dir.ojudge("generate p").assert_exit(0);
    assert!(!leftovers.iter().any(|name| dir.path(name).exists()));
}
