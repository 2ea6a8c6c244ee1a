//! How `verify` checks the labels of a package's solutions. A label comes from the solution's
//! folder, from `submissions.yaml`, or from a comment in the source.

use serde_json::Value;

use super::packages::VERSION_2025;
use crate::support::*;

// These three are the bodies of `case` arms for `faulty_sum`.
const WRONG: &str = "echo 0; exit;;";
const CRASH: &str = "exit 1;;";
const SLOW: &str = "while :; do :; done;;";

/// Returns a package with three tests, whose first numbers are 0, 1 and 2.
fn package(yaml: &str) -> TestDir {
    let dir = TestDir::with_problem(yaml);
    dir.write_icpc_tests(&["sample/1 0 1", "secret/easy 1 1", "secret/hard 2 1"]);
    dir.write("p/.timelimit", "0.2");
    dir
}

/// Runs `verify`, which must exit with `exit_code`, and returns its list of solutions. It also
/// asserts that `--fail-fast` comes to the same conclusions.
#[track_caller]
fn verify_solutions(dir: &TestDir, exit_code: i32) -> Value {
    let full = dir.ojudge("verify p --json").assert_exit(exit_code).json();
    let fail_fast = dir.ojudge("verify p --json --fail-fast").assert_exit(exit_code).json();
    let solutions = &full["problems"][0]["solutions"];
    assert_eq!(column(solutions, "ok"), column(&fail_fast["problems"][0]["solutions"], "ok"));
    solutions.clone()
}

/// Asserts whether the package's only solution gets what its label says.
#[track_caller]
fn assert_label_holds(dir: &TestDir, holds: bool, description: &str) {
    let exit_code = if holds { 0 } else { 1 };
    assert_eq!(verify_solutions(dir, exit_code)[0]["ok"], holds, "{description}");
}

#[test]
fn a_folders_name_means_what_the_version_of_the_format_says() {
    for (folder, faults, holds_in_legacy, holds_in_2025) in [
        ("accepted", String::new(), true, true),
        ("accepted", format!("2) {WRONG}"), false, false),
        ("wrong_answer", String::new(), false, false),
        ("wrong_answer", format!("1) {WRONG} 2) {CRASH}"), true, false),
        ("wrong_answer", format!("1) {CRASH} 2) {WRONG}"), false, false),
        ("time_limit_exceeded", format!("1) {WRONG} 2) {SLOW}"), true, false),
        ("time_limit_exceeded", format!("2) {SLOW}"), true, true),
        ("run_time_error", format!("1) {WRONG} 2) {CRASH}"), true, false),
        ("time_limit_exceeded", "2) exec yes;;".into(), true, true),
        ("rejected", format!("2) {CRASH}"), true, true),
        ("brute_force", format!("1) {CRASH} 2) {WRONG}"), false, false),
    ] {
        for (yaml, holds) in [("", holds_in_legacy), (VERSION_2025, holds_in_2025)] {
            let dir = package(yaml);
            dir.write(&format!("p/submissions/{folder}/a.sh"), faulty_sum(&faults));
            assert_label_holds(&dir, holds, &format!("{yaml}{folder} {faults}"));
        }
    }
}

#[test]
fn every_rule_in_submissions_yaml_that_matches_a_solution_applies() {
    for (rules, holds) in [
        ("wrong_answer/*: {required: [RTE]}", false),
        ("wrong_answer: {required: [AC]}", true),
        ("wrong_answer/{a,b}.sh: {sample: {permitted: [AC]}, 'secret/h*': {required: [WA]}}", true),
        ("'*/a.sh': {secret/easy: {required: [WA]}}", false),
        ("'*.sh': {permitted: [AC]}", true),
        ("wrong_answer/a.sh: {message: 'got `0`'}", true),
        ("wrong_answer/a.sh: {message: overflow}", false),
        ("wrong_answer/a.sh: {score: [40, 60]}", true),
        ("wrong_answer/a.sh: {secret: {score: 49}}", false),
    ] {
        let dir = package(&format!("{VERSION_2025}type: scoring"));
        dir.write("p/submissions/wrong_answer/a.sh", faulty_sum(&format!("2) {WRONG}")));
        dir.write("p/submissions/submissions.yaml", rules);
        assert_label_holds(&dir, holds, rules);
    }
}

#[test]
fn a_misspelt_rule_gets_a_warning() {
    let dir = package(VERSION_2025);
    dir.write("p/submissions/accepted/a.sh", SUM_SH);
    dir.write(
        "p/submissions/submissions.yaml",
        "acepted/*: {required: [AC]}\naccepted: {sample: {permited: [AC]}}",
    );
    dir.ojudge("verify p")
        .assert_exit(0)
        .assert_prints("`acepted/*` matches no submission")
        .assert_prints("`permited`");
}

#[test]
fn a_rule_may_name_the_entry_point() {
    needs!("python3");
    let dir = package(&format!("{VERSION_2025}limits: {{time_limit: 5}}"));
    dir.write_files(
        "p/submissions",
        &[
            "submissions.yaml: accepted/two: {entrypoint: right.py}",
            "accepted/two/main.py: print(0)",
            "accepted/two/right.py: print(sum(map(int, input().split())))",
        ],
    );
    dir.ojudge("verify p").assert_exit(0).assert_prints("ok  submissions/accepted/two");
}

#[test]
fn a_solution_that_cannot_be_judged_is_skipped_with_the_reason() {
    let mut dir = package("");
    dir.write_files(
        "p/submissions",
        &[
            "accepted/a.hs: main = return ()",
            "accepted/a.ml: let () = ()",
            "accepted/a.exe: MZ",
            "accepted/__pycache__/a.pyc: ",
            "accepted/old.py: print sum(map(int, raw_input().split()))",
            "accepted/older.py: read = raw_input",
            "wrong_answer/new.py: xrange=range\nprint('raw_input')  # was raw_input",
            "mixed/tagged.sh: #!/bin/sh\n# @EXPECTED_RESULTS@: CORRECT, RUN-ERROR\nexit 1",
            "slow/a.sh: #!/bin/sh",
        ],
    );
    dir.set_env("PATH", "/nowhere");
    let solutions = verify_solutions(&dir, 0);
    assert_eq!(column(&solutions, "ok"), "null null null null true null null");
    let reasons = column(&solutions, "skipped");
    assert_eq!(reasons.matches("Python 2 needs").count(), 2);
    for reason in ["Haskell needs ghc", "no language has `.ml`", "`slow` is no label"] {
        assert!(reasons.contains(reason), "{reasons}");
    }
}

#[test]
fn a_legacy_label_is_checked_against_the_graders_verdict_and_score() {
    let dir = package("type: scoring");
    dir.write("p/data/testdata.yaml", "{on_reject: continue, grader_flags: always_accept}");
    for folder in ["accepted", "partially_accepted"] {
        dir.write(&format!("p/submissions/{folder}/full.sh"), SUM_SH);
        dir.write(&format!("p/submissions/{folder}/part.sh"), faulty_sum(&format!("2) {WRONG}")));
    }
    assert_eq!(column(&verify_solutions(&dir, 1), "ok"), "true true false true");
    dir.ojudge("verify p")
        .assert_exit(1)
        .assert_prints("accepted/part.sh is labelled as accepted, but gets WA");
}

#[test]
fn the_package_is_suspected_only_when_all_accepted_solutions_fail_alike() {
    let dir = package("validation: custom");
    dir.write("p/data/secret/hard.ans", "three");
    dir.write("p/submissions/accepted/a.sh", SUM_SH);
    dir.write("p/submissions/accepted/b.sh", SUM_SH);
    dir.ojudge("verify p")
        .assert_exit(1)
        .assert_prints("needs an output validator")
        .assert_prints("the package itself is the likely cause");

    dir.write("p/submissions/accepted/b.sh", faulty_sum("2) echo three; exit;;"));
    dir.ojudge("verify p")
        .assert_exit(1)
        .assert_prints("accepted/a.sh")
        .assert_stdout_lacks("likely cause");
}

#[test]
fn a_solution_may_be_in_an_older_version_of_its_language() {
    needs!("g++");
    let dir = package("");
    // `concept` is a keyword since C++20.
    let source = "#include <cstdio>\nint main() { int concept, b; scanf(\"%d %d\", &concept, &b); printf(\"%d\", concept + b); }";
    dir.write("p/submissions/accepted/old.cpp", source);
    dir.ojudge("verify p").assert_exit(0).assert_prints("ok  submissions/accepted/old.cpp");
}
