//! `ojudge run SUBMISSION`, which finds the tests beside the source.

use crate::support::*;

/// Writes `files`, and returns their folder. Every source adds two numbers, and every test asks for
/// that.
fn folder_with(files: &str) -> TestDir {
    let dir = TestDir::new();
    for name in files.split_whitespace() {
        let is_answer = ["out", "ans", "expected"].iter().any(|word| name.contains(word));
        let content = match name.rsplit('.').next() {
            Some("sh") => SUM_SH,
            Some("yaml") => "tests: [{name: from-yaml, input: 1 2, output: 3}]",
            _ if is_answer => "3\n",
            _ => "1 2\n",
        };
        dir.write(name, content);
    }
    dir
}

/// Returns the names of the tests on which `source` is accepted.
#[track_caller]
fn tests_of(dir: &TestDir, source: &str) -> String {
    let report = dir.ojudge(&format!("run {source} --json")).assert_exit(0).json();
    column(&report["tests"], "name")
}

#[test]
fn the_tests_are_found_in_each_usual_layout() {
    for (files, tests) in [
        ("a.sh problem.yaml 1.in 1.out", "from-yaml"),
        ("a.sh A.yaml", "from-yaml"),
        ("a.sh a/problem.yaml", "from-yaml"),
        ("main.sh test.sh test/sample-1.in test/sample-1.out", "test/sample-1"),
        ("a.sh tests/big/1.in tests/big/1.ans other/2.in other/2.out", "tests/big/1"),
        ("a.sh 10.in 10.out 2.in 2.ans", "2 10"),
        ("a.sh in1 out1 in2 out2", "in1 in2"),
        ("a.sh input.txt output.txt", "input"),
        ("a.sh in/1.txt out/1.txt", "in/1"),
        ("a.sh t1.in t1.out", "t1"),
        ("sol.sh brute.sh cowgym.in cowgym.out", "cowgym"),
        ("p/solutions/a.sh p/tests/1.in p/tests/1.out", "tests/1"),
        ("p/submissions/accepted/a.sh p/problem.yaml", "from-yaml"),
    ] {
        let source = files.split(' ').next().unwrap();
        assert_eq!(tests_of(&folder_with(files), source), tests, "{files}");
    }
}

#[test]
fn each_source_of_a_contest_gets_only_its_own_tests() {
    let dir = folder_with(
        "a.sh a_slow.sh B.sh c1.sh c2.sh d.sh a.in a.out a1.in a1.out a-2.in a-2.out ab.in ab.out \
         b/1.in b/1.out tests/b_2.in tests/b_2.out c1.in c1.out c2-1.in c2-1.out c10.in c10.out \
         input_d1.txt output_d1.txt 1.in 1.out",
    );
    assert_eq!(tests_of(&dir, "a.sh"), "a-2 a a1");
    assert_eq!(tests_of(&dir, "a_slow.sh"), "a-2 a a1");
    assert_eq!(tests_of(&dir, "B.sh"), "b/1 tests/b_2");
    assert_eq!(tests_of(&dir, "c1.sh"), "c1");
    assert_eq!(tests_of(&dir, "c2.sh"), "c2-1");
    assert_eq!(tests_of(&dir, "d.sh"), "input_d1");
    dir.ojudge("run d.sh").assert_exit(0).assert_prints("left out 1 test, such as 1.in");
}

#[test]
fn the_tests_that_stress_saved_are_taken_whatever_their_digests() {
    let saved = "regressions/a1234567.in regressions/a1234567.out \
        regressions/b7654321.in regressions/b7654321.out";
    for test in ["1", "a1"] {
        let dir = folder_with(&format!("a.sh {test}.in {test}.out {saved}"));
        let expected = format!("{test} regressions/a1234567 regressions/b7654321");
        assert_eq!(tests_of(&dir, "a.sh"), expected);
    }
    let dir = folder_with(&format!("a.sh a1.in a1.out b1.in b1.out {saved}"));
    dir.ojudge("run a.sh").assert_exit(0).assert_prints("left out 2 tests, such as regressions/");
}

#[test]
fn full_marks_despite_a_failed_regression_are_explained() {
    let dir = folder_with("a.sh 1.in 1.out regressions/1.in");
    dir.write("regressions/1.out", "4\n");
    let output = dir.ojudge("run a.sh").assert_exit(1);
    output.assert_prints("score 100/100 (what failed carries no points)");
}

#[test]
fn tests_that_the_problem_file_does_not_list_get_a_warning() {
    let dir = folder_with("a.sh problem.yaml 2.in 2.out regressions/1.in regressions/1.out");
    dir.ojudge("run a.sh").assert_exit(0).assert_prints("left out 1 test, such as 2.in");
    dir.write("problem.yaml", "tests: [{files: '*.in'}]");
    assert!(!dir.ojudge("run a.sh").assert_exit(0).stderr.contains("warning"));
}

#[test]
fn a_doubt_about_tests_that_name_no_source_gets_a_warning() {
    let dir = folder_with("main.sh gen.sh tests/1.in tests/1.out tests/gen1.in tests/gen1.out");
    dir.ojudge("run main.sh").assert_exit(0).assert_prints("left out 1 test, such as tests/gen1");

    let dir = folder_with("a.sh a2.sh brute.sh test/1.in test/1.out");
    assert!(!dir.ojudge("run a.sh").assert_exit(0).stderr.contains("warning"));
    dir.write("b.sh", SUM_SH);
    dir.ojudge("run a.sh").assert_exit(0).assert_prints("for this source or for `b`");
}

#[test]
fn a_source_without_tests_of_its_own_is_refused() {
    for files in [
        "a.sh",
        "a.sh b1.in b1.out",
        "a.sh b.yaml b/1.in b/1.out a2/1.in a2/1.out",
        "sum.sh gcd.sh gcd.in gcd.out max.in max.out",
        "main.sh a1.in a1.out b1.in b1.out",
        "p/a.sh 1.in 1.out problem.yaml",
    ] {
        let source = files.split(' ').next().unwrap();
        let output = folder_with(files).ojudge(&format!("run {source}")).assert_exit(2);
        output
            .assert_prints("looked in ")
            .assert_prints(&format!("`ojudge run PROBLEM {source}`"))
            .assert_prints(&format!("`ojudge exec {source}`"));
    }
}

#[test]
fn it_says_which_tests_it_took_and_which_have_no_answer() {
    let dir = folder_with("a.sh tests/1.in tests/1.out tests/2.in");
    dir.ojudge("run a.sh")
        .assert_exit(0)
        .assert_prints("took 1 test from ./: tests/1")
        .assert_prints("left out 1 input without an answer: tests/2");
    assert_eq!(tests_of(&dir, "a.sh --reference a.sh"), "tests/1 tests/2");
}

#[test]
fn a_programs_own_files_are_not_taken_for_answers() {
    let dir = folder_with("a.sh a.in");
    dir.write("a.out", "\x7fELF");
    dir.ojudge("run a.sh").assert_exit(2).assert_prints("found no answer for the inputs of a.sh");

    let dir = folder_with("a.sh input.txt expected.txt");
    dir.write("output.txt", "what the program printed earlier");
    assert_eq!(tests_of(&dir, "a.sh"), "input");
}

#[test]
fn the_tests_and_limits_of_cph_are_read() {
    let dir = folder_with("a.sh b.sh");
    let file = |source: &str, answer: &str| {
        let tests = serde_json::json!([
            {"id": 1, "input": "", "output": ""},
            {"id": 2, "input": "1 2\r\n", "output": answer},
        ]);
        serde_json::json!({"timeLimit": 1500, "memoryLimit": 64, "tests": tests, "srcPath": source})
            .to_string()
    };
    dir.write(".cph/.a.sh_0a.prob", file("C:\\a.sh", "3"));
    dir.ojudge("run a.sh").assert_exit(0).assert_prints("1.5 s, 64 MiB");
    dir.ojudge("run b.sh").assert_exit(2);

    dir.write(".cph/a.sh_0a.prob", file("a.sh", "4"));
    dir.ojudge("run a.sh").assert_exit(1).assert_prints("from .cph/a.sh_0a.prob");

    dir.write(".cph/.a.sh_1b.prob", file("D:\\a.sh", "3"));
    dir.ojudge("run a.sh").assert_exit(2).assert_prints("in both");
    dir.write(".cph/.a.sh_1b.prob", file(dir.path("a.sh").to_str().unwrap(), "3"));
    assert_eq!(tests_of(&dir, "a.sh"), "2");

    dir.write(".cph/b.sh_2c.prob", "{\"tests\": 1}");
    dir.ojudge("run b.sh").assert_exit(2).assert_prints("b.sh_2c.prob: invalid type");
}

#[test]
fn an_interactive_problem_of_cph_is_judged_only_with_an_interactor() {
    let dir = folder_with("a.sh");
    let file = r#"{"interactive": true, "tests": [{"input": "1 2", "output": "? 1"}]}"#;
    dir.write(".cph/.a.sh_0a.prob", file);
    dir.ojudge("run a.sh").assert_exit(2).assert_prints("has no interactor");
    dir.write("judge.sh", "#!/bin/sh\necho 1 2\nread sum\n[ $sum = 3 ] || exit 1\n");
    assert_eq!(tests_of(&dir, "a.sh --interactor judge.sh"), "1");
}

#[test]
fn an_own_input_needs_no_tests() {
    let dir = folder_with("a.sh mine");
    assert_eq!(tests_of(&dir, "a.sh --input mine --reference a.sh"), "mine");
}

#[test]
fn a_problem_without_a_submission_is_an_error() {
    let dir = folder_with("p/problem.yaml p/a.sh");
    for problem in ["p", "p/problem.yaml", "maze"] {
        let output = dir.ojudge(&format!("run {problem}")).assert_exit(2);
        output.assert_prints("the submission is missing");
    }
    dir.ojudge("run b.cpp").assert_exit(2).assert_prints("cannot open b.cpp");
}
