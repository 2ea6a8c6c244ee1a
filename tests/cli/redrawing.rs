//! Drawing an input again when a validator program rejects it.

use serde_json::json;

use crate::support::*;

const VALIDATOR: &str = "validator: {program: v.sh, protocol: testlib}\n";
const PROBLEM: &str = "reference: r.sh\ninput_format: a:1..99 b:1..99\ntests: [{random: 8}]\n";
const DIFFERENT: &str = "#!/bin/sh\nread a b; [ $a != $b ]";

/// The reference prints its input.
fn problem(yaml: &str, validator: &str) -> TestDir {
    let dir = TestDir::with_problem(yaml);
    dir.write("p/r.sh", "#!/bin/sh\nread a b; echo $a $b");
    dir.write("p/v.sh", validator);
    dir
}

fn stored_inputs(dir: &TestDir) -> Vec<String> {
    let records = dir.read("p/expected.yaml");
    let files = records.lines().filter_map(|line| line.trim().strip_prefix("file: "));
    files.map(|file| dir.read(&format!("p/{file}"))).collect()
}

#[test]
fn only_the_rejected_inputs_change_and_always_in_the_same_way() {
    let dir = problem(PROBLEM, DIFFERENT);
    dir.ojudge("generate p").assert_exit(0);
    let before = stored_inputs(&dir);
    dir.write("p/problem.yaml", format!("{VALIDATOR}{PROBLEM}"));
    dir.ojudge("verify p").assert_exit(1);
    dir.ojudge("generate p").assert_exit(0).assert_prints("1-1: the validator rejects the stored");
    dir.ojudge("verify p").assert_exit(0);
    let after = stored_inputs(&dir);
    assert_eq!(after.len(), 8);
    for (before, after) in before.iter().zip(&after) {
        let (a, b) = before.trim().split_once(' ').unwrap();
        assert_eq!(before == after, a != b, "{before} became {after}");
    }

    let fresh = problem(&format!("{VALIDATOR}{PROBLEM}"), DIFFERENT);
    fresh.ojudge(&format!("run p --test 1-1 -- echo {}", after[0].trim())).assert_exit(0);
    fresh.ojudge("generate p -j1").assert_exit(0);
    assert_eq!(fresh.snapshot("p/generated").len(), dir.snapshot("p/generated").len());
    assert_eq!(stored_inputs(&fresh), after);
}

#[test]
fn the_largest_test_keeps_its_size() {
    let yaml = format!("{VALIDATOR}{PROBLEM}").replace("a:1..99 b:1..99", "n:2..500; a[n]:1..9");
    let has_a_one = "#!/bin/sh\nread n; read a; case $a in *1*) exit 0;; esac; exit 1";
    problem(&yaml, has_a_one).ojudge("run p --test 1-2 -- echo 500").assert_exit(0);
}

#[test]
fn drawing_gives_up_with_the_validators_message() {
    let yaml = format!("{VALIDATOR}{PROBLEM}").replace("99", "3");
    let dir = problem(&yaml, "#!/bin/sh\necho never right >&2; exit 1");
    let output = dir.ojudge("generate p").assert_exit(2).assert_prints("cannot draw test 1-1");
    output.assert_prints("never right").assert_prints("problem.yaml:4");
}

#[test]
fn stress_makes_as_many_valid_runs_as_it_is_asked_for() {
    let dir = problem(&format!("{VALIDATOR}{PROBLEM}"), DIFFERENT);
    dir.write("a.sh", "#!/bin/sh\nread a b; [ $a != $b ] && echo $a $b");
    let report = dir.ojudge("stress p a.sh --runs 12 --seed 1 --json").assert_exit(0).json();
    assert_eq!(report["runs"], json!(12));
}

#[test]
fn the_third_test_has_one_large_case_even_after_a_rejection() {
    let cases = "'t:1..50; repeat t: (n:1..500; a[n]:1..9); where sum(n) <= 500'";
    let yaml = format!("{VALIDATOR}{PROBLEM}").replace("a:1..99 b:1..99", cases);
    let starts_low = "#!/bin/sh\nread t; read n; read first rest; [ $first -le 2 ]";
    let dir = problem(&yaml, starts_low);
    dir.write("p/r.sh", "#!/bin/sh\nread t; read n; echo $t $n");
    dir.ojudge("run p --test 1-3 -- echo 1 500").assert_exit(0);
}
