//! How the files and the settings of a package are read.

use std::os::unix::fs::symlink;

use super::packages::{VERSION_2025, sum_package};
use crate::support::*;

/// Returns a package with more tests, some files that are not tests, and an accepted solution.
fn larger_package() -> TestDir {
    let dir = sum_package("name: Sum\nsource: 'Unit tests: 2020'");
    dir.write_icpc_tests(&[
        "secret/10 5 5",
        "secret/2 6 6",
        "secret/.hidden 0 0",
        "secret/-old 0 0",
        "other/1 0 0",
    ]);
    dir.write("p/submissions/accepted/a.sh", SUM_SH);
    dir
}

#[test]
fn samples_and_secret_tests_run_in_lexicographic_order() {
    let report = larger_package().judge("a.sh", SUM_SH);
    assert_eq!(column(&report["tests"], "name"), "sample/1 secret/1 secret/10 secret/2");
}

#[test]
fn every_command_works_on_a_package_without_writing_to_it() {
    let dir = larger_package();
    let before = dir.snapshot("p");
    assert_verdict(&dir.judge("a.sh", SUM_SH), "AC");
    dir.ojudge("verify p/problem.yaml").assert_exit(0).assert_prints("data/other is not used");
    dir.ojudge("generate p").assert_exit(0);
    dir.ojudge("show p")
        .assert_exit(0)
        .assert_prints("p: Sum")
        .assert_prints("1 s, 2 GiB")
        .assert_prints("ignoring case");
    assert_eq!(dir.ojudge_with_stdin("solve p", "20 22\n").assert_exit(0).stdout, "42\n");
    dir.ojudge("stress p --input-format 'a:1..9 b:1..9' -- echo 2").assert_exit(1);
    dir.ojudge("stress p --input-format 'a:1..9 b:1..9' --save -- echo 2")
        .assert_exit(2)
        .assert_prints("cannot be written");
    assert_eq!(dir.snapshot("p"), before);
}

#[test]
fn the_default_validator_takes_its_flags_from_the_problem_and_the_group() {
    for (problem_yaml, group_yaml, answer, output, verdict) in [
        ("", "", "Yes", "yES", "AC"),
        ("", "", "1", "1.0", "WA"),
        ("validator_flags: float_tolerance 0", "", "1", "1.000000000000000000001", "AC"),
        ("validator_flags: float_tolerance 0", "", "0", "1e-4000", "WA"),
        ("validator_flags: case_sensitive", "", "Yes", "yes", "WA"),
        ("validator_flags: float_tolerance 1e-2", "", "100", "101", "AC"),
        ("validator_flags: float_absolute_tolerance 1e-2", "", "100", "101", "WA"),
        (
            "validator_flags: float_tolerance 1",
            "output_validator_flags: float_tolerance 0",
            "1",
            "2",
            "WA",
        ),
        ("", "output_validator_flags: space_change_sensitive", "a b", "A B", "AC"),
        ("", "output_validator_flags: space_change_sensitive", "a b", "a  b", "WA"),
        (
            VERSION_2025,
            "output_validator_args: [space_change_sensitive, float_tolerance, 0.5]",
            "1 b",
            "1.4 b",
            "AC",
        ),
    ] {
        let dir = TestDir::with_problem(problem_yaml);
        dir.write("p/data/testdata.yaml", group_yaml);
        dir.write("p/data/secret/deep/1.in", "");
        dir.write("p/data/secret/deep/1.ans", format!("{answer}\n"));
        let report = dir.ojudge(&format!("run p --time 1 --json -- echo '{output}'")).run_report();
        assert_eq!(report["verdict"], verdict, "{problem_yaml} {group_yaml} {output}");
    }
}

#[test]
fn a_test_keeps_its_groups_flags_when_it_is_given_as_the_input() {
    let dir = sum_package("");
    dir.write("p/data/sample/testdata.yaml", "output_validator_flags: float_tolerance 1");
    dir.write("p/submissions/accepted/a.sh", SUM_SH);
    dir.ojudge("run p --input p/data/sample/1.in -- echo 3.5").assert_exit(0);
}

#[test]
fn an_unsupported_or_invalid_setting_that_could_change_a_verdict_is_refused() {
    for (file, message) in [
        ("problem.yaml: type: pass-fail submit-answer", "submit-answer"),
        ("problem.yaml: problem_format_version: 2031-01", "2031-01"),
        ("problem.yaml: validator_flags: fuzzy", "`fuzzy`"),
        ("problem.yaml: validation: custom", "output validator"),
        ("problem.yaml: limits: {memory: lots}", "memory"),
        ("static_validator/a.py: pass", "static validator"),
        ("data/secret/test_group.yaml: static_validation_score: 5", "static validation"),
        ("problem.yaml: type: [pass-fail, scoring]", "both pass-fail and scoring"),
        ("data/testdata.yaml: grading: custom", "graders/"),
        ("data/secret/2.in: 1 1", "secret/2 of p has no answer"),
        ("domjudge-problem.ini: special_compare = fancy", "output validator"),
        (".timelimit: soon", ".timelimit"),
    ] {
        let dir = sum_package("");
        dir.write_files("p", &[file]);
        dir.ojudge("run p -- echo 3").assert_exit(2).assert_prints(message);
    }
}

#[test]
fn an_unknown_key_only_gets_a_warning() {
    sum_package("colour: red")
        .ojudge("run p --samples -- echo 3")
        .assert_exit(0)
        .assert_prints("unknown key `colour`");
}

#[test]
fn a_link_that_leaves_the_package_is_refused() {
    let dir = sum_package("");
    dir.write("outside", "1 2\n");
    dir.write("p/data/secret/2.ans", "3\n");
    symlink("../../../outside", dir.path("p/data/secret/2.in")).unwrap();
    dir.ojudge("run p -- echo 3").assert_exit(2).assert_prints("leads outside");
}

#[test]
fn a_link_that_makes_a_loop_is_refused() {
    let dir = sum_package("");
    symlink(".", dir.path("p/data/secret/again")).unwrap();
    dir.ojudge("run p -- echo 3").assert_exit(2).assert_prints("a link leads back");
}

#[test]
fn a_broken_link_among_the_solutions_only_gets_a_warning() {
    let dir = sum_package("");
    dir.write("p/submissions/accepted/a.sh", SUM_SH);
    symlink("nowhere", dir.path("p/submissions/accepted/z.c")).unwrap();
    dir.ojudge("run p --input p/data/sample/1.in -- echo 3").assert_exit(0);
    dir.ojudge("verify p").assert_exit(0).assert_prints("a link that leads nowhere");
}

#[test]
fn a_package_from_windows_gives_the_same_verdicts() {
    let dir = TestDir::with_problem("\u{feff}name: a\r\nname: b\r\n");
    dir.write_files(
        "p",
        &["data/secret/1.in: ab\r\n", "data/secret/1.ans: \u{feff}3\r\n", ".timelimit: 1\r\n"],
    );
    dir.write("p/data/secret/2.in", b"\0\r\n");
    dir.write("p/data/secret/2.ans", "3");
    dir.ojudge("run p -- wc -c").assert_exit(0);
}

#[test]
fn a_test_may_have_arguments_and_files() {
    let dir = TestDir::with_problem(&format!(
        "{VERSION_2025}limits: {{time_limit: 1}}\nconstants: {{word: {{value: 007}}}}"
    ));
    dir.write_files(
        "p",
        &[
            "data/secret/test_group.yaml: args: ['{{word}}']",
            "data/secret/1.in: ",
            "data/secret/1.ans: 007 here all",
            "data/secret/1.files/in/a.txt: here ",
            "data/secret/2.in: ",
            "data/secret/2.ans: own all",
            "data/secret/2.yaml: args: [own]",
            "include/default/b.txt: all",
        ],
    );
    assert_verdict(&dir.judge_sh("echo $1; cat in/a.txt b.txt; true"), "AC");
}

#[test]
fn a_test_whose_name_the_format_forbids_runs_only_in_a_legacy_package() {
    for (yaml, tests, warning) in [("", 3, "used all the same"), (VERSION_2025, 2, "are not used")]
    {
        let dir = sum_package(yaml);
        dir.write_files("p/data/secret", &["1 (copy).in: 1 1", "1 (copy).ans: 2"]);
        dir.write("a.sh", SUM_SH);
        let output = dir.ojudge("run p a.sh --json").assert_exit(0).assert_prints("1 (copy).in");
        assert_eq!(list(&output.assert_prints(warning).json()["tests"]).len(), tests);
    }
}

#[test]
fn files_for_a_test_that_does_not_exist_get_a_warning() {
    let dir = sum_package(VERSION_2025);
    dir.write("p/data/secret/2.files/a.txt", "");
    dir.ojudge("run p --samples -- echo 3").assert_exit(0).assert_prints("2.files is not used");
}
