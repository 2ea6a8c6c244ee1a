//! Where the time limit of a package comes from.

use std::fs;

use super::packages::sum_package;
use crate::support::*;

/// Asserts the time limit of a package that has `.timelimit` and then the given files.
#[track_caller]
fn assert_time_limit_ms(files: &[&str], expected: u32) {
    let dir = sum_package("");
    dir.write_files("p", files);
    assert_eq!(dir.ojudge("show p --json").assert_exit(0).json()["time_limit_ms"], expected);
}

#[test]
fn the_timelimit_file_sets_the_limit() {
    assert_time_limit_ms(&[".timelimit: 2.5\n"], 2500);
}

#[test]
fn domjudges_ini_file_overrides_the_timelimit_file() {
    assert_time_limit_ms(&["domjudge-problem.ini: name = x\ntimelimit = '3'\n"], 3000);
}

#[test]
fn problem_yaml_overrides_domjudges_ini_file() {
    assert_time_limit_ms(
        &["domjudge-problem.ini: timelimit=3", "problem.yaml: limits: {time_limit: 4}"],
        4000,
    );
}

#[test]
fn a_missing_time_limit_is_derived_from_the_accepted_solutions_and_cached() {
    needs!("gcc");
    let dir = TestDir::with_problem("limits: {time_multiplier: 10, time_resolution: 2}");
    dir.write_icpc_tests(&["secret/1 1 2"]);
    let slow = c_program("", "while (clock() < CLOCKS_PER_SEC / 4); puts(\"3\");");
    dir.write("p/submissions/accepted/slow.c", slow);
    dir.write("p/submissions/accepted/quick.sh", SUM_SH);
    let first = dir
        .ojudge("run p --json -- echo 3")
        .assert_exit(0)
        .assert_prints("states no time limit; 4 s is 10 times")
        .assert_prints("slow.c");
    assert_eq!(first.json()["time_limit_ms"], 4000);

    // The note has the measured time, so it stays the same only if nothing is measured again.
    assert_eq!(dir.ojudge("run p -- echo 3").assert_exit(0).stderr, first.stderr);
    assert_eq!(fs::read_dir(dir.sibling_path("cache/problems")).unwrap().count(), 1);
    let report = dir.ojudge("verify p --json").assert_exit(0).json();
    assert_eq!(report["problems"][0]["time_limit_ms"], 4000);

    fs::remove_file(dir.path("p/submissions/accepted/slow.c")).unwrap();
    dir.ojudge("show p").assert_exit(0).assert_prints("; 2 s is");
    assert_eq!(dir.ojudge("run p --time 7 -- echo 3").assert_exit(0).stderr, "");
}
