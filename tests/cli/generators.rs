//! Tests whose inputs come from a generator (`generate:`) or from the input format (`random:`).

use std::fs;

use serde_json::json;

use crate::support::*;

const PROBLEM: &str = "reference: r.sh\ninput_format: a:1..99 b:1..99\ntests:\n  - {generate: 'g.sh 7 {seed}', count: 2}\n  - {name: drawn, random: 3}\n";

/// Returns a folder with `PROBLEM`, its programs, and a right solution in `a.sh`.
fn problem() -> TestDir {
    let dir = TestDir::with_problem(PROBLEM);
    dir.write("p/r.sh", SUM_SH);
    dir.write("p/g.sh", "#!/bin/sh\necho $1 $2");
    dir.write("a.sh", SUM_SH);
    dir
}

#[test]
fn run_makes_the_inputs_without_writing_to_the_problem() {
    let dir = problem();
    let report = dir.ojudge("run p a.sh --json").assert_exit(0).json();
    assert_eq!(column(&report["tests"], "name"), "1-1 1-2 drawn-1 drawn-2 drawn-3");
    for (test, sum) in [("1-2", 9), ("drawn-1", 2), ("drawn-2", 198)] {
        dir.ojudge(&format!("run p --test {test} -- echo {sum}")).assert_exit(0);
    }
    assert!(!dir.path("p/generated").exists());
    dir.ojudge("generate p --check").assert_exit(1);
}

#[test]
fn every_machine_stores_the_same() {
    let expected_yaml = |jobs: u8, line_end: &str| {
        let dir = problem();
        dir.write("p/problem.yaml", PROBLEM.replace('\n', line_end));
        dir.ojudge(&format!("generate p -j{jobs}")).assert_exit(0);
        dir.read("p/expected.yaml")
    };
    assert_eq!(expected_yaml(1, "\n"), expected_yaml(4, "\r\n"));
    insta::assert_snapshot!(expected_yaml(1, "\n"));
}

#[test]
fn a_stored_input_is_kept_until_its_declaration_generator_or_format_changes() {
    let dir = problem();
    dir.ojudge("generate p").assert_exit(0).assert_prints("5 added");
    // Change a stored input, as if an earlier release had drawn other values.
    for entry in fs::read_dir(dir.path("p/generated")).unwrap() {
        let file = entry.unwrap().path();
        if fs::read(&file).unwrap() == b"99 99\n" {
            fs::write(file, "50 50\n").unwrap();
        }
    }
    dir.ojudge("run p --test drawn-2 -- echo 100").assert_exit(0);
    dir.ojudge("generate p").assert_exit(0);

    let generate_added = || {
        let report = dir.ojudge("generate p --json").assert_exit(0).json();
        report["problems"][0]["added"].clone()
    };
    dir.edit("p/problem.yaml", "count: 2", "count: 3");
    assert_eq!(generate_added(), json!(["1-3"]));
    dir.edit("p/g.sh", "$1 $2", "$2 $1");
    assert_eq!(generate_added(), json!(["1-1", "1-2", "1-3"]));
    dir.edit("p/problem.yaml", "b:1..99", "b:2..98");
    assert_eq!(generate_added(), json!(["drawn-1", "drawn-2", "drawn-3"]));
    dir.ojudge("generate p --check").assert_exit(0);
}

#[test]
fn an_invalid_input_from_a_generator_is_not_stored() {
    let dir = problem();
    dir.write("p/g.sh", "#!/bin/sh\necho 100 $2");
    dir.ojudge("generate p").assert_exit(2).assert_prints("a is 100, above the bound 99");
    let stored = dir.read("p/expected.yaml");
    assert!(stored.contains("drawn-1"), "{stored}");
    assert!(!stored.contains("1-1"), "{stored}");
}

#[test]
fn a_failing_generator_is_reported_with_its_command_and_its_stderr() {
    let dir = problem();
    dir.write("p/g.sh", "#!/bin/sh\necho oops >&2; exit 1");
    dir.ojudge("run p a.sh").assert_exit(3).assert_prints("g.sh 7 1").assert_prints("oops");
    dir.ojudge("verify p").assert_exit(1).assert_prints("the generator failed");
}

#[test]
fn a_condition_that_no_input_can_meet_is_reported_at_its_position() {
    let dir = problem();
    dir.edit("p/problem.yaml", "b:1..99", "b:1..99 where a + b < 2");
    dir.ojudge("generate p")
        .assert_exit(2)
        .assert_prints("problem.yaml:2:37")
        .assert_prints("no values were found");
}
