//! Checker programs, in each protocol.

use crate::support::*;

/// Returns a folder whose problem has the given checker, and one test that is worth 10 points.
fn problem_with_checker(protocol: &str, file: &str, source: &str) -> TestDir {
    let tests = "groups: [{name: g, points: 10, scoring: sum}]\ntests: [{input: IN, output: ANSWER, group: g}]";
    let yaml = format!("checker: {{program: {file}, protocol: {protocol}}}\n{tests}");
    let dir = TestDir::with_problem(&yaml);
    dir.write(&format!("p/{file}"), source);
    dir
}

/// Judges a program that prints `OUT`, once for each case. A case has the checker's shell script,
/// and then the verdict, the score and a part of the message that must result.
#[track_caller]
fn assert_checker_results(protocol: &str, cases: &[(&str, &str, Option<f64>, &str)]) {
    for &(script, verdict, score, message) in cases {
        let dir = problem_with_checker(protocol, "c.sh", &format!("#!/bin/sh\n{script}"));
        let report = dir.ojudge("run p --json -- echo OUT").run_report();
        assert_verdict_and_message(&report, verdict, message);
        match score {
            Some(score) => assert_eq!(number(&report["score"]), score, "{script}"),
            None => assert_null(&report, "score"),
        }
    }
}

#[test]
fn a_testlib_checker_answers_by_its_exit_code_and_stderr() {
    assert_checker_results(
        "testlib",
        &[
            (r#"[ "$(cat "$@" | xargs)" = "IN OUT ANSWER" ]"#, "AC", Some(10.0), ""),
            ("echo wrong answer 1st differs >&2; exit 1", "WA", Some(0.0), "1st differs"),
            ("exit 2", "WA", Some(0.0), "no reason"),
            ("echo points 0.5 half >&2; exit 7", "PA", Some(5.0), "half"),
            ("echo points 1 >&2; exit 7", "AC", Some(10.0), ""),
            ("echo points 50 >&2; exit 7", "JE", None, "a fraction from 0 to 1"),
            ("echo points nan >&2; exit 7", "JE", None, "`nan`"),
            ("echo 'partially correct (0)' >&2", "WA", Some(0.0), ""),
            ("echo 'partially correct (1)' >&2; exit 1", "JE", None, "_pc"),
            ("echo FAIL jury is wrong >&2; exit 3", "JE", None, "jury is wrong"),
            ("exit 42", "JE", None, "the testlib protocol expects"),
            ("kill -SEGV $$", "JE", None, "SIGSEGV"),
        ],
    );
}

#[test]
fn what_a_testlib_checker_logs_before_its_result_changes_nothing() {
    assert_checker_results(
        "testlib",
        &[
            ("printf 'read 4\\npartially correct (0) no' >&2", "WA", Some(0.0), ""),
            ("printf 'ok so far... partially correct (0) no' >&2", "WA", Some(0.0), ""),
            ("seq 5000 >&2; echo 'partially correct (0)' >&2", "WA", Some(0.0), ""),
            ("printf 'read 4\\npartially correct (2)' >&2; exit 2", "JE", None, "_pc"),
            ("printf 'points 1 so far\\npoints 0.2' >&2; exit 7", "PA", Some(2.0), ""),
            ("printf 'points 0 so far\\npoints 0.2' >&2; exit 7", "PA", Some(2.0), ""),
            ("seq 5000 >&2; printf 'done. points 0.2' >&2; exit 7", "PA", Some(2.0), ""),
            ("printf '0.2\\nthe end' >&2; exit 7", "PA", Some(2.0), ""),
            ("printf 'the end\\n1' >&2; exit 7", "JE", None, "score"),
        ],
    );
}

#[test]
fn an_output_that_a_testlib_checker_quotes_neither_raises_the_score_nor_blames_the_judge() {
    for (result, code, output, verdict, score) in [
        ("points 0.2", 7, "points 1", "PA", 2),
        ("points 0.2", 7, "points 99", "PA", 2),
        ("partially correct (0)", 0, "ok", "WA", 0),
        ("no", 1, "partially correct (1)", "WA", 0),
    ] {
        let script = format!("#!/bin/sh\n(cat $2; echo '{result}'; cat $2) >&2; exit {code}");
        let dir = problem_with_checker("testlib", "c.sh", &script);
        let report = dir.judge_sh(&format!("echo '{output}'"));
        assert_verdict(&report, verdict);
        assert_eq!(report["score"], score, "{output}");
    }
}

/// Stands in for `testlib.h`. Like that, it writes a report if it is given the arguments for one.
const MOCK_TESTLIB: &str = r#"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
FILE *report;
void registerTestlibCmd(int argc, char **argv) {
    if (argc != 6 || strcmp(argv[5], "-appes")) exit(3);
    report = fopen(argv[4], "w");
}
/* `attributes` has the outcome, and any pctype or points. */
void quit(const char *attributes, int code) {
    fprintf(report, "<?xml version=\"1.0\"?><result %s>1 &lt; 2</result>\n", attributes);
    fputs("partially correct (0)\npoints 0.9\nSee file to check exit message\n", stderr);
    exit(code);
}
"#;

#[test]
fn a_checker_that_is_built_with_testlib_is_judged_by_its_report_and_not_its_stderr() {
    needs!("gcc");
    let checker = r#"#include "testlib.h"
        int main(int argc, char **argv) {
            registerTestlibCmd(argc, argv);
            char attributes[99];
            int code;
            fscanf(fopen(argv[2], "r"), "%d %[^\n]", &code, attributes);
            quit(attributes, code);
        }"#;
    let dir = problem_with_checker("testlib", "c.c", checker);
    dir.write("p/testlib.h", MOCK_TESTLIB);
    for (reply, verdict, message) in [
        (r#"0 outcome = "accepted""#, "AC", ""),
        (r#"1 outcome = "wrong-answer""#, "WA", "wrong answer 1 < 2"),
        (r#"0 outcome = "partially-correct" pctype = "0""#, "WA", "partially correct (0) 1 < 2"),
        (r#"1 outcome = "partially-correct" pctype = "1""#, "JE", "_pc"),
        (r#"7 outcome = "points" points = "1""#, "AC", ""),
        (r#"3 outcome = "fail""#, "JE", "it said: FAIL 1 < 2"),
    ] {
        let report = dir.judge_sh(&format!("echo '{reply}'"));
        assert_verdict(&report, verdict);
        assert!(text(&report["tests"][0]["message"]).contains(message), "{report}");
    }
}

#[test]
fn a_checker_may_change_its_folder() {
    for (protocol, script) in [
        ("testlib", r#"cat "$1" "$2" "$3""#),
        ("cms", r#"cat "$1" "$2" "$3" >&2 && echo 1"#),
        ("icpc", r#"cat "$1" "$2" >"$3judgemessage.txt" && exit 42"#),
    ] {
        let mut dir = problem_with_checker(protocol, "c.sh", &format!("#!/bin/sh\ncd /; {script}"));
        // The paths are only absolute if they have no space, and those of a `TestDir` do.
        let temporary = tempfile::tempdir().unwrap();
        dir.set_env("TMPDIR", temporary.path());
        dir.ojudge("run p -- true").assert_exit(0);
        dir.ojudge("run p --sandbox none -- true").assert_exit(0);
    }
}

#[test]
fn a_checker_that_asks_for_a_pass_that_the_problem_lacks_is_a_judge_error() {
    assert_checker_results("icpc", &[(": >$3nextpass.in; exit 42", "JE", None, "another pass")]);
}

#[test]
fn an_icpc_checker_answers_by_its_exit_code_and_feedback_files() {
    assert_checker_results(
        "icpc",
        &[
            (
                r#"[ "$(cat $1 $2 - | xargs)" = "IN ANSWER OUT" ] && [ -z "$(ls $3)" ] && exit 42"#,
                "AC",
                Some(10.0),
                "",
            ),
            ("echo too low >$3judgemessage.txt; exit 43", "WA", Some(0.0), "too low"),
            ("echo 0.5 >$3score.txt; exit 42", "PA", Some(5.0), "0.5"),
            ("echo 0.25 >$3score_multiplier.txt; exit 42", "PA", Some(2.5), "0.25"),
            ("echo 5 >$3score.txt; exit 42", "JE", None, "`5`"),
            ("echo 0.5 >$3score.txt; exit 43", "JE", None, "rejected"),
            ("exit 0", "JE", None, "the icpc protocol expects exit code 42"),
        ],
    );
}

#[test]
fn a_cms_checker_answers_by_a_score_on_stdout() {
    assert_checker_results(
        "cms",
        &[
            (r#"[ "$(cat "$@" | xargs)" = "IN ANSWER OUT" ] && echo 1.0"#, "AC", Some(10.0), ""),
            ("echo 0; echo translate:wrong >&2", "WA", Some(0.0), "not correct"),
            ("echo 0.5; echo nearly >&2", "PA", Some(5.0), "nearly"),
            ("echo yes", "JE", None, "the cms protocol expects"),
            ("", "JE", None, "score"),
            ("echo 1; exit 1", "JE", None, "exited with code 1"),
        ],
    );
}

#[test]
fn an_uncaught_exception_in_a_checker_is_a_judge_error() {
    needs!("python3");
    let checker = "import sys; sys.stderr.write('checking... '); int('x')";
    let dir = problem_with_checker("testlib", "c.py", checker);
    assert_verdict_and_message(&dir.judge_sh("echo 1"), "JE", "ValueError");
}

#[test]
fn a_checker_that_hangs_is_a_judge_error() {
    let dir = problem_with_checker("testlib", "c.sh", "#!/bin/sh\nsleep 100");
    assert_verdict_and_message(&dir.judge_sh("echo 1"), "JE", "wall limit");
}

#[test]
fn a_checker_compiles_once_all_its_headers_are_in_the_problems_folder() {
    needs!("gcc");
    let checker = "#include <near.h>\n#include \"../far.h\"\nint main() { return NEAR - FAR; }";
    let dir = problem_with_checker("testlib", "tools/c.c", checker);
    dir.write("p/tools/near.h", "#define NEAR 1");
    dir.ojudge("run p -- true")
        .assert_exit(3)
        .assert_prints("the checker")
        .assert_prints("does not compile");

    dir.write("p/far.h", "#define FAR 1");
    dir.ojudge("run p -- true").assert_exit(0);
    dir.write("empty", "");
    dir.ojudge("check p --input empty --output empty --answer empty").assert_exit(0);
}

#[test]
fn a_failed_run_never_reaches_the_checker() {
    let dir = problem_with_checker("icpc", "c.sh", "#!/bin/sh\nexit 42");
    assert_verdict(&dir.judge_sh("exit 1"), "RTE");
}

#[test]
fn an_output_that_a_checker_program_rejects_is_shown() {
    let dir = TestDir::with_problem(&format!(
        "{SUM_PROBLEM}\nchecker: {{program: c.sh, protocol: testlib}}"
    ));
    dir.write("p/c.sh", "echo no >&2; exit 1");
    dir.write("a.sh", "echo 111 222");
    dir.ojudge("run p a.sh").assert_exit(1).assert_prints("got  1  | 111 222");
}
