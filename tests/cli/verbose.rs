//! What `run` shows of a program's debug output, with `-v` and without it.

use crate::support::*;

const THREE_TESTS: &str =
    "tests: [{input: 1, output: 1}, {input: 2, output: 20}, {input: 3, output: 30}]";

/// Returns the content of each file that the report names for `what`.
fn saved_files(dir: &TestDir, output: &CommandOutput, what: &str) -> Vec<String> {
    let start = format!("{what} is saved in ");
    output.stdout.lines().filter_map(|line| Some(dir.read(line.split_once(&start)?.1))).collect()
}

#[test]
fn every_test_has_its_stderr_and_every_failure_its_input_and_diff() {
    let dir = TestDir::with_problem(THREE_TESTS);
    dir.write("a.sh", "#!/bin/sh\nread n; printf 'log %s\\033[2J\\n' $n >&2; echo $n");
    dir.ojudge("run p a.sh -v")
        .assert_exit(1)
        .assert_prints("AC test 1\n    stderr  log 1\\x1b[2J\nWA test 2: ")
        .assert_prints("input  2\n  expected  1  | 20\n       got  1  | 2\n    stderr  log 2")
        .assert_prints("input  3\n  expected  1  | 30\n       got  1  | 3\n    stderr  log 3")
        .assert_stdout_lacks("-v shows");
    let output = dir.ojudge("run p a.sh").assert_exit(1).assert_stdout_lacks("log 1");
    output.assert_prints("-v shows each test's stderr and every failure\n");
}

#[test]
fn a_long_stderr_keeps_both_ends_and_is_saved() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let output = dir.ojudge("run p -v -- sh -c 'seq 5000 >&2; echo 3'").assert_exit(0);
    let output =
        output.assert_prints(" 100\n            … 4800 lines left out\n            4901\n");
    let whole: String = (1..=5000).map(|number| format!("{number}\n")).collect();
    assert!(saved_files(&dir, &output, "stderr") == [whole]);
}

#[test]
fn a_failure_shows_more_of_its_input() {
    let dir = TestDir::new();
    for (name, lines) in [("1", 20), ("2", 99)] {
        let input: String = (1..=lines).map(|number| format!("{name}-{number}\n")).collect();
        dir.write(&format!("p/{name}.in"), input);
        dir.write(&format!("p/{name}.out"), "x");
    }
    let output = dir.ojudge("run p -v -- true").assert_exit(1).assert_prints("1-20\n");
    let output = output.assert_prints("2-50  (and more lines)");
    assert_eq!(saved_files(&dir, &output, "the whole input"), [dir.read("p/2.in")]);
}

#[test]
fn the_brief_report_has_eight_lines_of_stderr_and_says_when_it_hides_any() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let run = |lines: u32, sum: u32| {
        dir.ojudge(&format!("run p -- sh -c 'seq 101 {} >&2; echo {sum}'", 100 + lines))
    };
    let whole = run(8, 4).assert_exit(1).assert_prints("stderr  101\n").assert_prints(" 108\n");
    whole.assert_stdout_lacks("-v shows").assert_stdout_lacks("stderr is saved");
    let cut = run(9, 4).assert_exit(1).assert_prints("stderr…  102\n");
    cut.assert_prints("-v shows each test's stderr\n").assert_prints("stderr is saved");
    run(1, 3).assert_exit(0).assert_prints("-v shows each test's stderr\n");
    run(0, 3).assert_exit(0).assert_stdout_lacks("-v shows");
}

#[test]
fn a_passed_test_shows_its_whole_conversation() {
    let dir = TestDir::with_problem(
        "interactor: {program: i.sh, protocol: icpc}\ntests: [{input: 300}, {input: 1}]",
    );
    let interactor = "for n in $(seq $(cat $1)); do echo $n; read a; done; printf bye; exit 42";
    dir.write("p/i.sh", format!("#!/bin/sh\n{interactor}"));
    let output = dir.ojudge("run p -v -- sh -c 'while read n; do echo -$n; done'").assert_exit(0);
    let conversation = |rounds: u32| {
        let round = |n| format!("  interactor: {n}\n    solution: -{n}\n");
        let rounds: String = (1..=rounds).map(round).collect();
        format!("the conversation:\n{rounds}  interactor: bye  (no line end)\n")
    };
    output.assert_prints(&conversation(300)).assert_prints(&conversation(1));
}

#[test]
fn a_recorded_run_does_not_decide_a_timeout() {
    let dir = TestDir::with_problem(
        "limits: {wall: 500ms}\ninteractor: {program: i.sh, protocol: icpc}\ntests: [{input: 1}]",
    );
    dir.write("p/i.sh", "#!/bin/sh\nseq 20000; read a; exit 42");
    let output = dir.ojudge("run p -v -- sed -n /x/p").assert_exit(1).assert_prints("TLE test 1");
    let output = output.assert_prints("from a run that did not count");
    assert_eq!(saved_files(&dir, &output, "the whole conversation")[0].lines().count(), 20_000);
}
