//! Loose tests: folders that have input and answer files, but no problem file.

use crate::support::*;

/// The names that people give to an input and to its answer, with `#` for the test's number.
const NAMING_SCHEMES: [[&str; 2]; 12] = [
    ["#.in", "#.out"],
    ["#.in", "#.ans"],
    ["#.IN", "#.SOL"],
    ["#", "#.a"],
    ["input#.txt", "output#.txt"],
    ["input/input#.txt", "output/output#.txt"],
    ["in/#.txt", "out/#.txt"],
    ["task.in#", "task.ou#"],
    ["I.#", "O.#"],
    ["test#", "test#.a"],
    ["t.in.#a", "t.out.#a"],
    ["input/#.in", "output/#.out"],
];

/// Returns the path in the folder `t` of the file that `pattern` names for a test.
fn test_file(pattern: &str, number: u32) -> String {
    format!("t/{}", pattern.replace('#', &number.to_string()))
}

/// Returns a folder that has the tests 1, 2 and 10 in `t`, along with a solution and some files
/// that are not tests.
fn loose_tests(input: &str, answer: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("t/sol.sh", SUM_SH);
    dir.write_files("t", &["README.txt: x", "a.cpp: ", "a.out: ", ".1.in: ", "1.in~: "]);
    for number in [10, 2, 1] {
        dir.write(&test_file(input, number), format!("{number} 0\r\n"));
        dir.write(&test_file(answer, number), number.to_string());
    }
    dir
}

#[test]
fn tests_in_every_naming_scheme_run_in_natural_order() {
    for [input, answer] in NAMING_SCHEMES {
        let output = loose_tests(input, answer).ojudge("run t --json -- echo 10").assert_exit(1);
        assert_eq!(column(&output.json()["tests"], "verdict"), "WA WA AC", "{input}");
        assert_eq!(output.stderr, "", "{input}");
    }
}

#[test]
fn a_missing_answer_is_written_in_the_naming_scheme_of_the_others() {
    for [input, answer] in NAMING_SCHEMES {
        let dir = loose_tests(input, answer);
        dir.write(&test_file(input, 3), "3 4\n");
        dir.ojudge("run t t/sol.sh").assert_exit(2).assert_prints("has no answer");
        dir.ojudge("run t t/sol.sh --reference t/sol.sh").assert_exit(0);
        dir.ojudge("generate t --check --reference t/sol.sh").assert_exit(1);
        dir.ojudge("generate t --reference t/sol.sh").assert_exit(0).assert_prints("1 added");
        assert_eq!(dir.read(&test_file(answer, 3)), "7\n");
        assert_eq!(dir.read(&test_file(answer, 2)), "2");
        dir.ojudge("run t t/sol.sh").assert_exit(0);
    }
}

#[test]
fn the_first_answer_gets_the_most_common_name_for_its_input() {
    for [input, answer] in [
        ["#.in", "#.out"],
        ["#", "#.a"],
        ["input#.txt", "output#.txt"],
        ["input/input#.txt", "output/output#.txt"],
        ["in/#.txt", "out/#.txt"],
        ["I.#", "O.#"],
    ] {
        let dir = TestDir::new();
        dir.write(&test_file(input, 1), "1 2\n");
        dir.write("r.sh", SUM_SH);
        dir.ojudge("generate t --reference r.sh").assert_exit(0);
        assert_eq!(dir.read(&test_file(answer, 1)), "3\n");
    }
}

#[test]
fn ans_is_preferred_to_out_and_an_answer_without_an_input_is_reported() {
    let dir = TestDir::new();
    dir.write_files("t", &["sample-1.in: ", "sample-1.ans: 3", "sample-1.out: stale", "2.out: 5"]);
    dir.ojudge("run t --samples -- echo 3")
        .assert_exit(0)
        .assert_prints("no input for 1 answer file, such as 2.out");
}

#[test]
fn no_answer_is_written_through_a_link_that_leaves_the_folder() {
    let dir = TestDir::new();
    dir.write("t/in/1.txt", "1 2\n");
    dir.write("r.sh", SUM_SH);
    dir.write("elsewhere/keep", "");
    std::os::unix::fs::symlink("../elsewhere", dir.path("t/out")).unwrap();
    let before = dir.snapshot("elsewhere");
    dir.ojudge("generate t --reference r.sh").assert_exit(2).assert_prints("leads outside");
    assert_eq!(dir.snapshot("elsewhere"), before);
}

#[test]
fn regressions_carry_the_points_if_they_are_the_only_tests() {
    let dir = TestDir::new();
    dir.write_files("p/regressions", &["a.in: 1 2", "a.out: 3"]);
    assert_eq!(dir.judge("a.sh", SUM_SH)["score"], 100);
}
