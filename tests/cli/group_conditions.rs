//! A group's `where`, which checks the group's tests and steers its `random` ones.

use serde_json::{Value, json};

use crate::support::*;

const PROBLEM: &str = "\
reference: r.sh
input_format: |
  n:1..1000
  a[n]:1..1e9
groups:
  - {name: small, points: 30, where: n <= 100}
  - {name: low, points: 30, where: a <= 5}
  - {name: full, points: 40}
tests:
  - {name: small, group: small, random: 2}
  - {name: both, group: [low, small], random: 6}
  - {name: full, group: full, random: 2}
";

/// The reference prints `n`.
fn problem() -> TestDir {
    let dir = TestDir::with_problem(PROBLEM);
    dir.write("p/r.sh", "#!/bin/sh\nread n; echo $n");
    dir
}

fn generate_added(dir: &TestDir) -> Value {
    dir.ojudge("generate p --json").assert_exit(0).json()["problems"][0]["added"].clone()
}

#[test]
fn random_tests_meet_the_conditions_of_all_their_groups() {
    let dir = problem();
    for (test, n) in [("small-1", 1), ("small-2", 100), ("both-2", 100), ("full-2", 1000)] {
        dir.ojudge(&format!("run p --test {test} -- echo {n}")).assert_exit(0);
    }
    let check = "#!/bin/sh\nread n; read a\n[ $n -le 100 ] || exit 1\n\
                 for x in $a; do [ $x -le 5 ] || exit 1; done; echo $n";
    dir.write("check.sh", check);
    dir.ojudge("run p check.sh --test 'both-*'").assert_exit(0);
    let report = dir.ojudge("verify p --json").assert_exit(0).json();
    assert!(!report.to_string().contains("full-1 is a duplicate"), "{report}");
}

#[test]
fn a_test_that_breaks_a_condition_is_reported_with_the_group() {
    let dir = problem();
    let test = r#"  - {name: mine, group: [small, low], input: "3\n5 6 1"}"#;
    dir.write("p/problem.yaml", format!("{PROBLEM}{test}"));
    let message = "the group `low` requires `a <= 5`: line 2: `a <= 5` does not hold for a[2] = 6";
    dir.ojudge("verify p").assert_exit(1).assert_prints("test mine").assert_prints(message);
    dir.ojudge("generate p").assert_exit(2).assert_prints(message);
    dir.edit("p/problem.yaml", "[small, low]", "[small, full]");
    dir.ojudge("verify p --incremental").assert_exit(0);
    dir.edit("p/problem.yaml", "n <= 100", "n <= 2");
    dir.ojudge("verify p --incremental").assert_exit(1).assert_prints("requires `n <= 2`");
}

#[test]
fn only_the_inputs_of_a_group_whose_condition_changes_are_drawn_again() {
    let dir = problem();
    dir.edit("p/problem.yaml", "random: 6", "random: 1");
    dir.ojudge("generate p").assert_exit(0);
    dir.edit("p/problem.yaml", "a <= 5", "a <= 4");
    assert_eq!(generate_added(&dir), json!(["both-1"]));
    dir.edit("p/problem.yaml", ", where: n <= 100", "");
    assert_eq!(generate_added(&dir), json!(["small-1", "small-2", "both-1"]));
}

#[test]
fn a_condition_without_meaning_is_refused_at_its_position() {
    for (condition, column, message) in [
        ("m <= 100", 38, "no field `m`"),
        ("n > 1000", 38, "no input meets"),
        ("n + 1", 38, "expected a comparison"),
        ("n <= 100 x", 47, "expected the end"),
    ] {
        let dir = problem();
        dir.edit("p/problem.yaml", "n <= 100", condition);
        let output = dir.ojudge("generate p").assert_exit(2).assert_prints("the group `small`");
        output.assert_prints(&format!("problem.yaml:6:{column}")).assert_prints(message);
    }
    let dir = problem();
    dir.edit("p/problem.yaml", "a <= 5", "n > 100");
    dir.ojudge("generate p").assert_exit(2).assert_prints("the groups `small` and `low`");

    let yaml = "groups: [{name: a, where: n < 5}]\ntests: [{input: 1, output: 1, group: a}]";
    let output = TestDir::with_problem(yaml).ojudge("verify p");
    output.assert_exit(2).assert_prints("problem.yaml:1:27").assert_prints("there is none");
}

#[test]
fn a_bound_of_a_group_that_none_of_its_tests_reaches_gets_a_warning() {
    let dir = problem();
    let warnings = || dir.ojudge("verify p --incremental --json").assert_exit(0).json().to_string();
    assert!(!warnings().contains("no test of the group"));
    dir.edit("p/problem.yaml", "group: small, random: 2", "group: small, random: 1");
    dir.edit("p/problem.yaml", "[low, small]", "low");
    for _ in 0..2 {
        assert!(warnings().contains("group `small` reaches these bounds of its `where`: n = 100;"));
    }
    dir.edit("p/problem.yaml", "n <= 100", "sum(a) <= 70");
    assert!(warnings().contains("`where`: sum(a) = 70;"));
}

#[test]
fn mistakes_in_a_format_or_a_label_come_with_a_remedy() {
    for (text, remedy) in [
        ("input_format: n:2..9; graph n n w:1..9 connected", "`connected` goes before the fields"),
        ("input_format: 't:1..9; repeat t: n:1..9; a[n]:1..9'", "`repeat t: (A; B)`"),
        ("input_format: >\n  t:1..9\n  repeat t: n:1..9", "write `input_format: |`"),
        ("input_format: 'repeat 2: x:1..9; repeat 2: x:1..9; where sum(x) < 9'", "rename one"),
        ("solutions: [{file: r.sh, expect: {large: TLE}}]", "the groups are one"),
    ] {
        let dir = problem();
        let tests = "groups: [{name: one}]\ntests: [{input: 1, output: 1, group: one}]";
        dir.write("p/problem.yaml", format!("{tests}\n{text}\n"));
        dir.ojudge("verify p").assert_exit(2).assert_prints(remedy);
    }
}

#[test]
fn an_export_warns_of_an_invalid_input_and_of_a_reference_that_disagrees() {
    let dir = problem();
    let text = "reference: r.sh\ninput_format: n:1..5\ntests: [{input: 6, output: 7}]";
    dir.write("p/problem.yaml", text);
    dir.ojudge("export p --to tests --out t").assert_exit(0).assert_prints("the input is invalid");
    dir.edit("p/problem.yaml", "1..5", "1..6");
    dir.write("p/r.py", "print(input())");
    dir.edit("p/problem.yaml", "r.sh", "r.py");
    dir.ojudge("export p --to icpc --out q")
        .assert_exit(0)
        .assert_prints("does not verify: test 1: the reference disagrees")
        .assert_prints("first mend what `ojudge verify` reports");
}
