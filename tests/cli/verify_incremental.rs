//! `verify --incremental`: it reports what a full run reports, and repeats only the affected runs.

use std::fs;
use std::process::Stdio;

use serde_json::Value;
use walkdir::WalkDir;

use crate::support::*;

const PROBLEM: &str = "limits: {time: 5s}
reference: reference.sh
checker: {program: check.sh, protocol: testlib}
validator: {program: validate.sh, protocol: testlib}
input_format: a:1..9 b:1..9
groups: [{name: small, points: 30}, {name: large, points: 70}]
tests:
  - {name: written, input: 1 1, output: 2, group: small}
  - {name: unanswered, input: 2 2, group: small}
  - {name: files, input_file: 3.in, output_file: 3.ans, group: large}
solutions:
  - {file: right.sh}
  - {file: wrong.sh, expect: {small: AC, large: WA}}
";

/// Each of the 3 tests is validated, given to the reference, used for 3 probes of the checker, and
/// given to 2 solutions.
const ALL_RUNS: u64 = 3 * (1 + 1 + 3 + 2);

/// Returns a folder whose problem has been verified once.
fn verified_problem() -> TestDir {
    let dir = TestDir::with_problem(PROBLEM);
    dir.write("p/reference.sh", SUM_SH);
    dir.write("p/right.sh", SUM_SH);
    dir.write("p/wrong.sh", faulty_sum("9) exit;;"));
    dir.write("p/check.sh", "#!/bin/sh\ncmp -s $2 $3\n");
    dir.write("p/validate.sh", "#!/bin/sh\nread a b; [ $a -le 9 ]\n");
    dir.write_files("p", &["3.in: 9 9\n", "3.ans: 18\n"]);
    assert_eq!(verify(&dir, "").performed, ALL_RUNS);
    dir
}

struct Outcome {
    /// The exit code, the JSON document without its counts of runs, and the JUnit report.
    reports: (i32, Value, String),
    performed: u64,
}

#[track_caller]
fn verify(dir: &TestDir, flags: &str) -> Outcome {
    let output = dir.ojudge(&format!("verify p --json --junit report.xml {flags}"));
    let code = output.exit_code().unwrap();
    let mut document = output.assert_exit(code).json();
    let problem = document["problems"][0].as_object_mut().unwrap();
    let [runs, reused] =
        ["runs", "reused"].map(|name| problem.remove(name).unwrap().as_u64().unwrap());
    assert!(flags.contains("--incremental") || reused == 0);
    Outcome { reports: (code, document, dir.read("report.xml")), performed: runs - reused }
}

/// Asserts that an incremental run performs `runs` runs, and reports what a full one does. Returns
/// the exit code.
#[track_caller]
fn assert_repeats(dir: &TestDir, flags: &str, runs: u64) -> i32 {
    let incremental = verify(dir, &format!("--incremental {flags}"));
    assert_eq!(incremental.reports, verify(dir, flags).reports);
    assert_eq!(incremental.performed, runs, "{:#}", incremental.reports.1);
    incremental.reports.0
}

#[test]
fn an_unchanged_problem_needs_no_run_and_is_not_written_to() {
    let dir = verified_problem();
    let before = dir.snapshot("p");
    assert_repeats(&dir, "", 0);
    dir.ojudge("verify p --incremental --html a.html")
        .assert_exit(0)
        .assert_prints("reused 21 of 21 runs");
    assert!(dir.read("a.html").contains("reused 21 of 21 runs"));
    dir.ojudge("verify p").assert_exit(0).assert_stdout_lacks("reused");
    assert_eq!(dir.snapshot("p"), before);
}

#[test]
fn a_change_to_a_file_repeats_only_the_runs_that_depend_on_it() {
    for (file, from, to, runs, exit_code) in [
        ("wrong.sh", "9)", "1)", 3, 1),
        ("reference.sh", "read", "true; read", 3, 0),
        ("reference.sh", "a + b", "a + b + (a == 2)", 3 + 3 + 2, 1),
        ("check.sh", "cmp -s $2 $3", "true", ALL_RUNS - 3 - 6, 1),
        ("validate.sh", "9", "8", 3, 1),
        ("3.in", "9 9", "9 8", 1 + 1 + 3 + 2, 1),
        ("3.ans", "18", "19", 1 + 3 + 2, 1),
        ("problem.yaml", "a:1..9", "a:1..8", 3, 1),
        ("problem.yaml", "time: 5s", "time: 4s", 3 + 6, 0),
        ("problem.yaml", "time: 5s", "time: 5s, output: 1", 3 + 6, 0),
        ("problem.yaml", "input: 1 1,", "input: 1 1, args: [x],", 1 + 1 + 3 + 2, 0),
        ("problem.yaml", "output: 2, group: small", "output: 2, group: large", 1, 0),
        ("problem.yaml", "large: WA", "large: TLE", 0, 1),
        ("problem.yaml", "points: 70", "points: 50, needs: small", 0, 0),
        ("problem.yaml", "name: files", "name: renamed", 0, 0),
    ] {
        let dir = verified_problem();
        dir.edit(&format!("p/{file}"), from, to);
        println!("{file}: {from} becomes {to}");
        assert_eq!(assert_repeats(&dir, "", runs), exit_code);
    }
}

#[test]
fn a_change_to_a_groups_condition_repeats_only_the_validation_of_its_tests() {
    let dir = verified_problem();
    dir.edit("p/problem.yaml", "points: 30", "points: 30, where: a <= 2");
    assert_eq!(assert_repeats(&dir, "", 2), 0);
    dir.edit("p/problem.yaml", "a <= 2", "a <= 1");
    assert_eq!(assert_repeats(&dir, "", 2), 1);
}

#[test]
fn a_flag_repeats_only_the_runs_that_depend_on_it() {
    let dir = verified_problem();
    assert_repeats(&dir, "--fail-fast", 0);
    assert_repeats(&dir, "--test files", 0);
    assert_repeats(&dir, "--memory 100", 6);
    assert_repeats(&dir, "--checker exact", 3 + 6);
    #[cfg(confinable)]
    assert_repeats(&dir, "--sandbox none", ALL_RUNS);
    assert_repeats(&dir, "", 0);
}

#[test]
fn a_reused_result_is_that_of_the_latest_run() {
    let dir = TestDir::with_problem(&format!("{SUM_PROBLEM}\nsolutions: [{{file: a.sh}}]"));
    dir.write("p/a.sh", "#!/bin/sh\nod -An -N8 -tx8 /dev/urandom");
    let first = verify(&dir, "").reports;
    assert_eq!(verify(&dir, "--incremental").reports, first);
    let second = verify(&dir, "").reports;
    assert_ne!(second, first);
    assert_eq!(verify(&dir, "--incremental").reports, second);
}

#[test]
fn a_solution_is_run_again_if_its_headers_or_its_flags_change() {
    needs!("gcc");
    let dir = TestDir::with_problem(&format!(
        "languages: {{c: {{flags: [-DC=0]}}}}\n{SUM_PROBLEM}\nsolutions: [{{file: a.c}}]"
    ));
    let source = "#include <stdio.h>\n#include \"a.h\"\n#define NAME \"b.h\"\n#include NAME
        int main() { printf(\"%d\", A + B + C); }";
    dir.write_files("p", &[&format!("a.c: {source}"), "a.h: #define A 1", "b.h: #define B 2"]);
    verify(&dir, "");
    assert_eq!(assert_repeats(&dir, "", 0), 0);
    for (file, from, to, exit_code) in
        [("b.h", "2", "3", 1), ("a.h", "1", "0", 0), ("problem.yaml", "C=0", "C=1", 1)]
    {
        dir.edit(&format!("p/{file}"), from, to);
        assert_eq!(assert_repeats(&dir, "", 1), exit_code);
    }
}

#[test]
fn a_solution_is_run_again_if_its_language_changes() {
    needs!("python3");
    let dir = TestDir::with_problem(&format!("{SUM_PROBLEM}\nsolutions: [{{file: a.py}}]"));
    dir.write("p/a.py", "import os\nprint(os.environ.get('SUM', 3))");
    verify(&dir, "");
    dir.write_languages_yaml("languages: {python: {environment: {SUM: '4'}}}");
    assert_eq!(assert_repeats(&dir, "", 1), 1);
}

#[test]
fn a_change_to_the_interactor_repeats_the_solutions() {
    let dir = TestDir::with_problem(
        "interactor: {program: talk.sh, protocol: icpc}\ntests: [{input: 1 2}]\nsolutions: [{file: a.sh}]",
    );
    dir.write("p/talk.sh", "#!/bin/sh\ncat $1; read sum; [ $sum = 3 ] && exit 42; exit 43");
    dir.write("p/a.sh", SUM_SH);
    verify(&dir, "");
    assert_eq!(assert_repeats(&dir, "", 0), 0);
    dir.edit("p/talk.sh", "= 3", "= 4");
    assert_eq!(assert_repeats(&dir, "", 1), 1);
}

#[test]
fn a_judge_error_and_a_killed_program_are_always_run_again() {
    let dir = verified_problem();
    dir.write("p/wrong.sh", faulty_sum("1) kill -KILL $$;; 9) echo bad; exit;;"));
    dir.edit("p/check.sh", "cmp", "grep -q bad $2 && exit 3; cmp");
    verify(&dir, "");
    assert_eq!(assert_repeats(&dir, "", 2), 1);
}

#[test]
fn a_slow_solution_is_run_again_only_to_show_how_slow_it_is() {
    let dir = TestDir::with_problem(&format!(
        "limits: {{time: 100ms, wall: 30s}}\n{SUM_PROBLEM}\nsolutions: [{{file: a.sh, score: 0}}]"
    ));
    dir.write("p/a.sh", "#!/bin/sh\nwhile :; do :; done");
    verify(&dir, "--fail-fast");
    assert_repeats(&dir, "--fail-fast", 0);
    assert_repeats(&dir, "", 0);
    dir.edit("p/problem.yaml", "score: 0", "expect: TLE");
    assert_repeats(&dir, "", 1);
    assert_repeats(&dir, "", 0);
}

#[test]
fn a_timeout_of_a_correct_solution_is_always_run_again() {
    let dir = TestDir::with_problem(&format!(
        "limits: {{time: 100ms, wall: 30s}}\n{SUM_PROBLEM}\nsolutions: [{{file: a.sh}}]"
    ));
    dir.write("p/a.sh", "#!/bin/sh\nwhile :; do :; done");
    verify(&dir, "");
    assert_eq!(verify(&dir, "--incremental").performed, 1);
}

#[test]
fn a_large_answer_of_the_reference_is_reused_while_it_is_in_the_cache() {
    let dir =
        TestDir::with_problem("reference: a.sh\ntests: [{input: 1}]\nsolutions: [{file: a.sh}]");
    dir.write("p/a.sh", "#!/bin/sh\nseq 20000");
    verify(&dir, "");
    assert_repeats(&dir, "", 0);
    fs::remove_dir_all(dir.sibling_path("cache/problems")).unwrap();
    assert_repeats(&dir, "", 1);
}

#[test]
fn a_large_input_is_hashed_again_after_an_edit_that_keeps_its_size_and_its_time() {
    let dir =
        TestDir::with_problem("tests: [{input_file: in, output: 3}]\nsolutions: [{file: a.sh}]");
    dir.write("p/a.sh", SUM_SH);
    dir.write("p/in", format!("1 2\n{}", "padding\n".repeat(5000)));
    let modified = dir.path("p/in").metadata().unwrap().modified().unwrap();
    // The digest of a file that has only just been written is not recorded.
    std::thread::sleep(std::time::Duration::from_millis(100));
    verify(&dir, "");
    dir.edit("p/in", "1 2", "1 3");
    fs::File::open(dir.path("p/in")).unwrap().set_modified(modified).unwrap();
    assert_eq!(assert_repeats(&dir, "", 1), 1);
}

#[test]
fn the_checks_of_an_exercise_are_reused() {
    needs!("python3");
    let dir = TestDir::with_problem(
        "checker: contains\nreference: r.py\nsolutions: [{file: r.py}, {file: empty.py, expect: RTE}]
tests: [{call: print(f(1)), output: prime}, {call: print(f(4)), output: not prime}]",
    );
    dir.write("p/r.py", "def f(n): return 'prime' if n < 4 else 'not prime'");
    dir.write("p/empty.py", "");
    assert!(verify(&dir, "").reports.1.to_string().contains("also passes test"));
    assert_eq!(assert_repeats(&dir, "", 0), 0);

    // A call that fails even with the correct programs is no longer the fault of `empty.py`.
    dir.write("p/r.py", "def g(): pass");
    let incremental = verify(&dir, "--incremental").reports;
    assert_eq!(column(&incremental.1["problems"][0]["solutions"], "verdict"), "JE JE");
    assert_eq!(incremental, verify(&dir, "").reports);
}

#[test]
fn a_package_derives_its_time_limit_and_its_scores_from_reused_runs() {
    let dir = TestDir::with_problem("type: scoring\nlimits: {time_resolution: 10}");
    dir.write_icpc_tests(&["secret/1 1 2", "secret/2 3 4"]);
    dir.write("p/data/secret/testdata.yaml", "grading: custom");
    dir.write("p/graders/g.sh", "#!/bin/sh\necho AC 5");
    dir.write("p/submissions/accepted/a.sh", SUM_SH);
    assert_eq!(verify(&dir, "").performed, 2 + 1);
    assert_repeats(&dir, "", 0);
    dir.write_icpc_tests(&["secret/2 5 6"]);
    assert_repeats(&dir, "", 1);
    dir.edit("p/graders/g.sh", "5", "7");
    assert_repeats(&dir, "", 1);
}

#[test]
fn damaged_records_are_not_used() {
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.clear(),
        |bytes| {
            let verdict = bytes.windows(3).position(|window| window == b"\x02AC").unwrap();
            bytes[verdict + 1..verdict + 3].copy_from_slice(b"WA");
        },
    ];
    let dir = verified_problem();
    for damage in damages {
        let mut files = WalkDir::new(dir.sibling_path("cache/results")).into_iter().flatten();
        let records = files.find(|file| file.file_name() == "records").unwrap();
        let mut bytes = fs::read(records.path()).unwrap();
        damage(&mut bytes);
        fs::write(records.path(), bytes).unwrap();
        assert_eq!(assert_repeats(&dir, "", ALL_RUNS), 0);
    }
}

#[test]
fn several_processes_can_verify_one_problem_at_once() {
    let dir = verified_problem();
    dir.edit("p/wrong.sh", "exit", "echo 0; exit");
    let flags = ["--incremental", "--incremental --time 3", "", "--incremental --time 4"];
    let processes = flags.map(|flags| {
        dir.ojudge_command(&format!("verify p {flags}")).stdout(Stdio::null()).spawn().unwrap()
    });
    for mut process in processes {
        assert!(process.wait().unwrap().success());
    }
    assert_eq!(verify(&dir, "--incremental").reports, verify(&dir, "").reports);
}
