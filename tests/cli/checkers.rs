//! Checker programs, in each protocol.

use crate::support::*;

fn with_checker(protocol: &str, file: &str, source: &str) -> Desk {
    let tests = "groups: [{name: g, points: 10, scoring: sum}]\ntests: [{input: IN, output: ANSWER, group: g}]";
    let desk =
        Desk::with_problem(&format!("checker: {{program: {file}, protocol: {protocol}}}\n{tests}"));
    desk.write(&format!("p/{file}"), source);
    desk
}

#[track_caller]
fn assert_means(protocol: &str, cases: &[(&str, &str, Option<f64>, &str)]) {
    for &(script, verdict, score, message) in cases {
        let ran = with_checker(protocol, "c.sh", &format!("#!/bin/sh\n{script}"))
            .ojudge("run p --json -- echo OUT");
        let report = ran.json();
        assert_fails(&report, verdict, message);
        assert_eq!(report["score"].as_f64(), score, "{script}");
        ran.exits(
            ["AC", "PA WA", "", "JE"]
                .iter()
                .position(|verdicts| verdicts.contains(verdict))
                .unwrap() as i32,
        );
    }
}

#[test]
fn testlib() {
    assert_means(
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
fn icpc() {
    assert_means(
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
fn cms() {
    assert_means(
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
fn an_uncaught_exception_is_not_a_wrong_answer() {
    needs!("python3");
    assert_fails(
        &with_checker("testlib", "c.py", "import sys; sys.stderr.write('checking... '); int('x')")
            .judge_sh("echo 1"),
        "JE",
        "ValueError",
    );
}

#[test]
fn a_checker_that_hangs_is_a_judge_error() {
    assert_fails(
        &with_checker("testlib", "c.sh", "#!/bin/sh\nsleep 100").judge_sh("echo 1"),
        "JE",
        "wall limit",
    );
}

#[test]
fn a_checker_finds_its_headers_and_must_compile() {
    needs!("gcc");
    let desk = with_checker(
        "testlib",
        "tools/c.c",
        "#include <near.h>\n#include \"../far.h\"\nint main() { return NEAR - FAR; }",
    );
    desk.write("p/tools/near.h", "#define NEAR 1")
        .ojudge("run p -- true")
        .exits(3)
        .says("the checker")
        .says("does not compile");
    desk.write("p/far.h", "#define FAR 1").ojudge("run p -- true").exits(0);
    desk.write("empty", "").ojudge("check p --input empty --output empty --answer empty").exits(0);
}

#[test]
fn a_failed_run_never_reaches_the_checker() {
    assert_verdict(&with_checker("icpc", "c.sh", "#!/bin/sh\nexit 42").judge_sh("exit 1"), "RTE");
}
