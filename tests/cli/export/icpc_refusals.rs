//! What `export` refuses to write as an ICPC package, and what it only warns of.

use crate::support::*;

#[track_caller]
fn refusal(dir: &TestDir, kind: &str) -> CommandOutput {
    let output = dir.ojudge(&format!("export p --to {kind} --out out")).assert_exit(2);
    assert!(!dir.path("out").exists());
    output
}

#[test]
fn all_the_reasons_are_named_at_once() {
    let dir = TestDir::with_problem(
        "
io: {output: out.txt}
languages: {python: {time_factor: 3}, c: {flags: [-DX]}}
tests:
  - {name: a, args: [x], output: 1}
  - {name: b, args: [y], data_files: [d.txt], output: 1}
  - {name: c, call: 'print(f())', output: 1}
",
    );
    dir.write("p/d.txt", "1");
    for kind in ["icpc", "icpc-legacy"] {
        let output = refusal(&dir, kind)
            .assert_prints("test c has a `call`")
            .assert_prints("`io` names files for the program (out.txt)")
            .assert_prints("python has a `time_factor`")
            .assert_prints("c has compiler `flags`");
        for reason in ["test a and 1 other test have `args`", "test b has `data_files`"] {
            assert_eq!(output.stderr.contains(reason), kind == "icpc-legacy", "{}", output.stderr);
        }
    }
}

#[test]
fn only_the_legacy_version_has_fractional_points() {
    let dir = TestDir::with_problem(
        "groups: [{name: a, points: 2.5}]\ntests: [{input: 1, output: 1, group: a}]",
    );
    refusal(&dir, "icpc").assert_prints("the group a has 2.5 points");
    dir.ojudge("export p --to icpc-legacy --out out").assert_exit(0);
    assert_eq!(dir.ojudge("run out --json -- echo 1").run_report()["score"], 2.5);
}

#[test]
fn a_legacy_rule_that_the_later_version_lacks_is_refused() {
    let dir = TestDir::with_problem("type: scoring");
    dir.write_icpc_tests(&["secret/1 1", "secret/2 2"]);
    dir.write_files("p", &[".timelimit: 1", "data/secret/testdata.yaml: grader_flags: max"]);
    refusal(&dir, "icpc").assert_prints("the group secret has the score of its best test");
}

#[test]
fn what_is_missing_or_dropped_gets_a_warning() {
    let dir = TestDir::with_problem("aliases: [ex1]\ntests: [{input: 1, output: 1, sample: true}]");
    dir.ojudge("export p --to icpc --out my-problem")
        .assert_exit(0)
        .assert_prints("does without `aliases`")
        .assert_prints("has no accepted solution")
        .assert_prints("has no statement")
        .assert_prints("rename `my-problem`");
    assert_eq!(dir.read("my-problem/data/secret/1.in"), "1\n");
}

#[test]
fn the_parts_of_a_package_that_are_left_out_are_named() {
    let dir = TestDir::with_problem(
        "{problem_format_version: 2025-09, name: Sum, limits: {time_limit: 1, validation_output: 64}}",
    );
    dir.write_icpc_tests(&["secret/1 1"]);
    dir.write_files(
        "p",
        &[
            "statement/problem.en.md: Add.",
            "statement/problem.sv.md: Addera.",
            "solution/solution.en.tex: Add.",
            "include/python3/index.py: LIMIT = 1",
        ],
    );
    dir.ojudge("export p --to icpc-legacy --out out")
        .assert_exit(0)
        .assert_prints("does without solution/")
        .assert_prints("the statement problem.sv.md is left out");
    assert!(dir.read("out/problem.yaml").contains("validation_output: 64"));
    assert!(dir.path("out/include/python3/index.py").exists());
}

#[test]
fn an_input_with_extra_blanks_is_refused_by_its_own_name() {
    let dir = TestDir::with_problem(
        "input_format: a:1..9 b:1..9\ntests: [{name: untidy, input: '1  1', output: 2}]",
    );
    let output = dir.ojudge("export p --to icpc --out out").assert_exit(2);
    output.assert_prints("in test untidy, line 1 has extra blanks");
}
