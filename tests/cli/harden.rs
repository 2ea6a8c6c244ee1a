//! `harden`, and saving inputs in a group. The problems have so few inputs that each search runs out of
//! them, so no result depends on the time.

use std::collections::HashSet;

use serde_json::Value;

use crate::support::*;

fn harden(dir: &TestDir, arguments: &str, exit_code: i32) -> Value {
    let report = dir.ojudge(&format!("harden {arguments} --for 600s --seed 1 --json"));
    let report = report.assert_exit(exit_code).json();
    assert_eq!(report["found"], exit_code == 1, "{report:#}");
    assert_eq!(report["not_reached"], 0, "{report:#}");
    report
}

/// Returns the first hole whose change has `line` in it.
fn hole_with<'a>(report: &'a Value, line: &str) -> &'a Value {
    let has_line = |hole: &&Value| hole["change"].as_str().is_some_and(|diff| diff.contains(line));
    list(&report["holes"]).iter().find(has_line).unwrap_or_else(|| panic!("{line}: {report:#}"))
}

#[test]
fn the_labels_of_a_bundled_problem_hold_again_after_saving() {
    needs!("gcc");
    let dir = TestDir::with_problem(
        "reference: builtin:all-queens\nchecker: lines\ninput_format: n:1..6\ntests: [{input: 1}]\n\
         solutions: [{file: s/backtracking.c}, {file: s/one_diagonal.rs, expect: WA}]",
    );
    dir.copy_from_checkout("problems/all-queens/solutions", "p/s");
    dir.ojudge("verify p").assert_exit(1);

    let report = harden(&dir, "p --save", 1);
    let holes = list(&report["holes"]);
    assert_eq!(holes[0]["program"], "s/one_diagonal.rs");
    assert_null(&holes[0], "change");
    assert_eq!(hole_with(&report, "+    if (0) puts(\"none\");")["input"], "2\n");
    let saved: HashSet<&str> = holes.iter().map(|hole| text(&hole["saved_input"])).collect();
    assert!(holes.len() > 10 && saved.len() == 2, "{report:#}");
    // The two solutions are in the cache, and none of the mutants.
    assert!(dir.count_cached_files("log") <= 4);

    dir.ojudge("generate p").assert_exit(0);
    dir.ojudge("verify p").assert_exit(0);
    let again = harden(&dir, "p", 0);
    assert_eq!(again["mutants"], report["mutants"]);
}

#[test]
fn an_overflow_is_shrunk_to_the_same_input_at_any_number_of_jobs() {
    needs!("python3");
    let dir = TestDir::with_problem(
        "reference: a.py\ninput_format: n:1..4; a[n]:999999999..1e9\ntests: [{input: \"1\\n999999999\"}]",
    );
    dir.write("p/a.py", "input()\nprint(sum(map(int, input().split())))\n");
    let report = harden(&dir, "p -j1", 1);
    let hole = hole_with(&report, "2**31");
    assert_eq!(hole["program"], "a.py");
    assert!(text(&hole["change"]).starts_with("--- a.py\n+++ a.py\n@@ -2,1 +2,1 @@"), "{hole}");
    assert_eq!(hole["verdict"], "WA");
    assert_eq!(hole["input"], "3\n999999999 999999999 999999999\n");
    assert_eq!(std::fs::read_to_string(text(&hole["saved_input"])).unwrap(), text(&hole["input"]));
    assert_eq!(harden(&dir, "p -j3", 1), report);
}

/// It prints whether a number is above 5.
const ABOVE_FIVE: &str = "print('yes' if int(input()) > 5 else 'no')\n";

fn package_with_a_validator() -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "name: p\n");
    dir.write("p/domjudge-problem.ini", "timelimit='5'\n");
    dir.write("p/submissions/accepted/a.py", ABOVE_FIVE);
    let body = r#"int n; char end; if (scanf("%d%c", &n, &end) != 2 || getchar() != EOF) return 43;
        return n >= 1 && n <= atoi(argv[1]) ? 42 : 43;"#;
    let validator = format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {{ {body} }}"
    );
    dir.write("p/input_validators/v.c", validator);
    dir.write("p/data/secret/testdata.yaml", "input_validator_flags: '5'\n");
    dir.write("p/data/secret/1.in", "3\n");
    dir.write("p/data/secret/1.ans", "no\n");
    dir
}

#[test]
fn a_package_gets_inputs_that_its_validators_accept_and_is_not_written_to() {
    needs!("gcc", "python3");
    let dir = package_with_a_validator();
    let before = dir.snapshot("p");
    let report = harden(&dir, "p --save", 1);
    assert_eq!(dir.snapshot("p"), before);
    let hole = hole_with(&report, ">= 5");
    assert_eq!(hole["like_test"], "secret/1");
    let answer = std::path::Path::new(text(&hole["saved_input"])).with_extension("ans");
    assert_eq!(std::fs::read_to_string(answer).unwrap(), "no\n");
    // The mutant with `> 6` fails only on 6, which the validator's flag rules out.
    assert!(list(&report["holes"]).iter().all(|hole| hole["input"] == "5\n"), "{report:#}");

    std::fs::remove_dir_all(dir.path("p/input_validators")).unwrap();
    dir.ojudge("harden p").assert_exit(2).assert_prints("add --input-format");
    assert_eq!(hole_with(&harden(&dir, "p --input-format n:1..6", 1), "> 6")["input"], "6\n");
}

#[test]
fn accepted_submissions_are_stress_tested_and_mutated() {
    needs!("python3");
    let dir = TestDir::with_problem(
        "reference: r.sh\ninput_format: n:4..8\n\
         tests: [{input: 4, output: 'no'}, {input: 6, output: 'yes'}]",
    );
    dir.write("p/r.sh", "read n; if [ $n -gt 5 ]; then echo yes; else echo no; fi");
    let lucky = "read n; if [ $n = 6 ]; then echo yes; else echo no; fi";
    dir.write("class/ann/p.py", ABOVE_FIVE);
    dir.write("class/bob/lucky.sh", lucky);
    dir.write("class/bob/rejected.sh", "echo yes");
    let report = harden(&dir, "p class", 1);
    assert_eq!(report["accepted_programs"], 2);
    assert_eq!(column(&report["holes"], "program").split(' ').next(), Some("class/bob/lucky.sh"));
    assert_eq!(report["holes"][0]["input"], "7\n");
    assert_eq!(hole_with(&report, ">= 5")["program"], "class/ann/p.py");

    dir.write_zip("class.zip", &[format!("bob/p.sh: {lucky}"), "cy/p.sh: echo no".into()]);
    assert_eq!(column(&harden(&dir, "p class.zip", 1)["holes"], "input"), "7\n");
    assert_eq!(harden(&dir, "p class/bob/rejected.sh", 0)["accepted_programs"], 0);
}

#[test]
fn a_reference_that_crashes_is_a_hole_whose_input_is_not_made_a_test() {
    let dir = TestDir::with_problem("reference: r.sh\ninput_format: n:1..9\ntests: [{input: 1}]");
    dir.write("p/r.sh", "read n; [ $n -lt 7 ] && echo $n");
    let report = harden(&dir, "p --save", 1);
    assert_eq!(column(&report["holes"], "program"), "r.sh");
    assert_eq!(report["holes"][0]["verdict"], "RTE");
    assert_eq!(report["holes"][0]["input"], "7\n");
    assert!(!dir.path("p/regressions").exists());
}

#[test]
fn a_partial_score_in_an_interactive_problem_is_a_failure() {
    let dir = TestDir::with_problem(
        "interactor: {program: i.sh, protocol: testlib}\ninput_format: n:1..4\n\
         tests: [{input: 1}]\nsolutions: [{file: a.sh}]",
    );
    dir.write(
        "p/i.sh",
        "read n <$1; echo $n; read a; [ $a = $n ] && exit 0; echo points 0.5 >&2; exit 7",
    );
    dir.write("p/a.sh", "read n; echo $((n % 3))");
    let report = harden(&dir, "p", 1);
    assert_eq!(report["holes"][0]["verdict"], "PA");
    assert_eq!(report["holes"][0]["input"], "3\n");
}

#[test]
fn an_input_that_is_saved_in_a_group_meets_its_rules_and_counts_for_its_points() {
    for command in ["stress p p/a.sh --runs 200 --seed 1", "harden p --for 600s"] {
        let dir = TestDir::with_problem(
            "reference: r.sh\ninput_format: n:1..99\nvalidator: {program: v.sh, protocol: testlib}\n\
             groups: [{name: low, points: 40}, {name: a/b, points: 60, where: n == 2 or n == 7 or n == 70}]\n\
             tests: [{input: 1, group: low}, {input: 7, group: a/b}]\nsolutions: [{file: a.sh}]",
        );
        dir.write("p/v.sh", "read n; [ \"$2\" != a/b ] || [ $n -ge 5 ]");
        dir.write("p/r.sh", "cat");
        dir.write("p/a.sh", "read n; echo $((n | 1))");
        dir.ojudge(&format!("{command} --save --group lwo"))
            .assert_exit(2)
            .assert_prints("are low, a/b");
        dir.ojudge(&format!("{command} --group low")).assert_exit(2).assert_prints("--save");
        dir.ojudge(&format!("{command} --save --group a/b")).assert_exit(1);
        let saved = dir.snapshot("p/regressions/groups/a%2Fb");
        assert!(matches!(&saved[..], [_folder, (_, input)] if input == b"70\n"), "{saved:?}");
        assert_eq!(number(&dir.ojudge("run p p/a.sh --json").run_report()["score"]), 40.0);

        dir.edit("p/problem.yaml", "{name: a/b,", "{name: high,");
        dir.edit("p/problem.yaml", "group: a/b", "group: high");
        dir.ojudge("run p p/a.sh")
            .assert_exit(1)
            .assert_prints("carries no points, as there is no group");
    }
}

#[test]
fn a_reference_that_disagrees_with_itself_gives_no_test() {
    let dir = TestDir::with_problem("reference: r.sh\ninput_format: n:1..2\ntests: [{input: 1}]");
    dir.write(
        "p/r.sh",
        "read n; if [ $n = 1 ]; then echo 1; else od -An -N8 -tx8 /dev/urandom; fi",
    );
    let run = dir.ojudge("harden p --save --for 600s");
    run.assert_exit(1).assert_prints("r.sh is the reference, and fails on a valid input");
    assert!(!dir.path("p/regressions").exists());
}

#[test]
fn the_report_says_what_it_cannot_tell() {
    let dir = TestDir::with_problem(
        "reference: r.sh\ninput_format: n:1..2\ntests: [{input: 1}]\nsolutions: [{file: a.sh}]",
    );
    dir.write("p/r.sh", "echo 1");
    dir.write("p/a.sh", "cat");
    dir.write("wrong.sh", "echo 0");
    for (submission, exit_code, text) in [
        ("", 1, "check whether it or the reference is wrong"),
        ("wrong.sh", 0, "no hole found, but no program passed the tests"),
        ("p/r.sh", 0, "no hole found, but no mutant could be made"),
    ] {
        let run = dir.ojudge(&format!("harden p --for 600s {submission}"));
        run.assert_exit(exit_code).assert_prints(text);
    }
}
