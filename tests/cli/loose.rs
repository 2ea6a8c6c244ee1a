//! Loose tests: folders that have input and answer files, but no problem file.

use crate::support::*;

/// The names that people give to an input and to its answer, with `#` for the test's number.
const NAMING_SCHEMES: [[&str; 2]; 13] = [
    ["#.in", "#.out"],
    ["#.in", "#.ans"],
    ["#.IN", "#.SOL"],
    ["test#.in", "test#.expected"],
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

/// Returns a folder with one test in `t`, and with `files` beside it.
fn one_test_with(files: &[&str]) -> TestDir {
    let dir = TestDir::new();
    dir.write_files("t", &["1.in: 1 2", "1.out: 3"]);
    dir.write_files("t", files);
    dir
}

#[test]
fn a_file_that_could_be_a_test_or_a_setting_is_named_in_a_warning() {
    for name in [
        "config.yaml",
        "problem.conf",
        "checker.cpp",
        "check/main.py",
        "gen/GEN",
        "more.tar.gz",
        "2.data",
        "1.sol",
    ] {
        let output =
            one_test_with(&[&format!("{name}: x")]).ojudge("run t -- echo 3").assert_exit(0);
        output
            .assert_prints(&format!("1 file not used, which could hold tests or settings: {name}"));
    }
}

#[test]
fn solutions_and_documents_among_the_tests_get_no_warning() {
    let dir = one_test_with(&["a.py: ", "a: \x7fELF", "LICENSE: ", "task.pdf: ", "notes.md: "]);
    assert_eq!(dir.ojudge("run t -- echo 3").assert_exit(0).stderr, "");
}

#[test]
fn settings_are_named_before_many_other_unused_files() {
    let mut files: Vec<String> = (1..9).map(|number| format!("a{number}.data: ")).collect();
    files.push("task.yaml: ".into());
    let dir = one_test_with(&[]);
    dir.write_files("t", &files);
    dir.ojudge("run t -- echo 3")
        .assert_exit(0)
        .assert_prints("settings: task.yaml, a1.data, a2.data, a3.data, a4.data, and 4 more")
        .assert_prints("--checker");
}

#[test]
fn the_error_for_a_folder_points_at_the_zip_of_tests_in_it() {
    let dir = TestDir::new();
    dir.write("t/init.yml", "archive: cases.zip");
    dir.write_zip("t/a.zip", &["notes.md: x"]);
    dir.write_zip("t/cases.zip", &["1.in: 1 2", "1.out: 3"]);
    dir.ojudge("run t -- echo 3").assert_exit(2).assert_prints("t/cases.zip holds tests");
    dir.ojudge("run t/cases.zip -- echo 3").assert_exit(0);
}

#[test]
fn an_input_without_an_answer_names_the_files_that_share_its_stem() {
    one_test_with(&["2.in: 1 2", "2.result: 3", "20.result: 3"])
        .ojudge("run t -- echo 3")
        .assert_exit(2)
        .assert_prints("if the answer is 2.result, rename it");
}

#[test]
fn dummy_tests_are_samples() {
    let dir = TestDir::new();
    dir.write_files("t", &["a.dummy.in.1: ", "a.dummy.out.1: 3", "a.in.1: ", "a.out.1: 4"]);
    dir.ojudge("run t --samples -- echo 3").assert_exit(0);
}

#[test]
fn an_input_without_an_answer_is_an_error_only_if_it_is_named_like_a_test() {
    for (input, answer, unanswered, is_test) in [
        ("1.in", "1.out", "gen_input.txt", false),
        ("1.in", "1.out", "input.txt", false),
        ("1.in", "1.out", "2024", false),
        ("input1.txt", "output1.txt", "input_format.txt", false),
        ("1.in", "1.out", "big.in", true),
        ("input1.txt", "output1.txt", "more/input2.txt", true),
        ("small_input.txt", "small_output.txt", "big_input.txt", true),
        ("in/1.txt", "out/1.txt", "in/big.txt", true),
    ] {
        let dir = TestDir::new();
        dir.write_files("t", &[input, answer, unanswered].map(|name| format!("{name}: 3")));
        let output = dir.ojudge("run t -- echo 3");
        if is_test {
            output.assert_exit(2).assert_prints("has no answer");
        } else {
            output.assert_exit(0).assert_prints(&format!("tests or settings: {unanswered}"));
        }
    }
}

#[test]
fn an_input_without_an_answer_is_an_error_if_it_starts_like_the_others() {
    let dir = TestDir::new();
    dir.write_files("p", &["input1.txt: 1 2", "output1.txt: 3", "input2a.txt: 2 2"]);
    dir.ojudge("run p -- echo 3").assert_exit(2).assert_prints("input2a");
}
