//! Interactive and multi-pass problems. No verdict may depend on a race.

use crate::support::*;

/// Says the secret, and accepts its double. Every line that is `?` gets a reply first.
const INTERACTOR: &str = r#"
    char word[20];
    int secret;
    fscanf(fopen(argv[1], "r"), "%d", &secret);
    setbuf(stdout, 0);
    printf("%d\n", secret);
    while (scanf("%19s", word) == 1) {
        if (word[0] != '?') return usleep(PAUSE), atoi(word) == 2 * secret ? 42 : 43;
        puts("yes");
    }
    return 43;
"#;

fn problem(tests: usize, limits: &str, pause_us: u32) -> Desk {
    let tests = "{input: 21},".repeat(tests);
    let desk = Desk::with_problem(&format!(
        "limits: {{{limits}}}\ninteractor: {{program: i.c, protocol: icpc}}\ntests: [{tests}]"
    ));
    desk.write("p/i.c", c_program(&format!("#define PAUSE {pause_us}"), INTERACTOR));
    desk
}

/// Eight jobs make the load.
#[track_caller]
fn assert_always(verdict: &str, limits: &str, body: &str) {
    needs!("gcc");
    let desk = problem(200, limits, 0);
    desk.write("a.c", c_program("", &format!("setbuf(stdout, 0); {body}")));
    let report = desk.ojudge("run p a.c --json -j8").json();
    assert_eq!(column(&report["tests"], "verdict"), [verdict; 200].join(" "));
}

#[test]
fn the_interactor_may_speak_first() {
    assert_always("AC", "", r#"int n; scanf("%d", &n); printf("%d\n", 2 * n);"#);
}

#[test]
fn a_rejection_beats_a_crash_at_the_end_of_input() {
    assert_always("WA", "", r#"puts("0"); while (getchar() != EOF); abort();"#);
}

#[test]
fn a_rejection_beats_a_spin() {
    assert_always("WA", "", r#"puts("0"); for (;;);"#);
}

#[test]
fn a_rejection_beats_a_broken_pipe() {
    assert_always("WA", "", r#"for (;;) puts("0");"#);
}

#[test]
fn a_rejection_beats_an_immediate_failure() {
    assert_always("WA", "", r#"puts("0"); return 1;"#);
}

#[test]
fn a_crash_beats_a_rejection_for_the_end_of_input() {
    assert_always("RTE", "", r#"puts("?"); return 1;"#);
}

#[test]
fn a_crash_beats_an_acceptance() {
    assert_always("RTE", "", r#"puts("42"); return 1;"#);
}

#[test]
fn leaving_early_is_a_wrong_answer() {
    assert_always("WA", "", "return 0;");
}

#[test]
fn endless_queries_are_too_slow() {
    assert_always(
        "TLE",
        "time: 20ms, wall: 100ms",
        r#"for (;;) puts("? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ?");"#,
    );
}

#[test]
fn a_slow_rejection_still_beats_the_crash() {
    needs!("gcc");
    assert_verdict(&problem(1, "", 300_000).judge_sh("echo 0; exit 1"), "WA");
}

#[test]
fn a_deadlock_suggests_a_flush_and_a_failure_shows_the_conversation() {
    needs!("gcc");
    let desk = problem(1, "time: 1s, wall: 500ms", 0);
    assert_fails(&desk.judge_c(r#"puts("?"); while (getchar() != EOF);"#), "TLE", "flush");
    let ran = desk.ojudge("run p -- sh -c 'read n; echo ?; read reply; echo 41'").exits(1);
    ran.says("from a replay")
        .says("interactor: 21\n    solution: ?\n  interactor: yes\n    solution: 41\n");
}

fn scripted(keys: &str, interactor: &str) -> Desk {
    let desk = Desk::with_problem(keys);
    desk.write("p/i.sh", format!("#!/bin/sh\n{interactor}"));
    desk
}

#[test]
fn a_broken_interactor_is_a_judge_error_whatever_the_solution_does() {
    let desk = scripted(
        "interactor: {program: i.sh, protocol: icpc}\ntests: [{input: x}]",
        "read word; exit 0",
    );
    assert_fails(&desk.judge_sh("echo a; sleep 60"), "JE", "expects exit code 42");
    assert_verdict(&desk.judge_sh("echo a; exit 1"), "JE");
    desk.ojudge("solve p").exits(2);
}

#[test]
fn a_testlib_interactor_hands_its_result_to_the_checker() {
    let keys = "interactor: {program: i.sh, protocol: testlib}\ntests: [{input: 1 2, output: 3}]";
    let desk = scripted(keys, "cat $1; read sum || exit 1; echo $sum >$2");
    assert_verdict(&desk.judge("a.sh", SUM_SH), "AC");
    assert_fails(&desk.judge_sh("echo 4"), "WA", "expected `3`, got `4`");
    assert_verdict(&scripted(keys, "exit 0").judge_sh("true"), "WA");
    desk.edit("p/problem.yaml", ", output: 3}]", "}]\nreference: r.sh");
    desk.write("p/r.sh", SUM_SH).ojudge("generate p").exits(0).says("1 added");
    assert_verdict(&desk.judge_sh("echo 4"), "WA");
    desk.ojudge("verify p").exits(0);
}

#[test]
fn each_pass_starts_the_solution_afresh_on_what_the_last_one_left() {
    let icpc = r#"cat $1; read reply
        if [ -e $3kept ]; then [ "$reply" = 3 ] && exit 42 || exit 43; fi
        echo >$3kept; echo $reply >$3nextpass.in; exit 42"#;
    let testlib =
        r#"cat $1; read reply; [ $(cat $1) = 1 -o "$reply" = 3 ] || exit 1; echo $reply >$2"#;
    for (protocol, interactor) in [("icpc", icpc), ("testlib", testlib)] {
        let desk = scripted(
            &format!(
                "interactor: {{program: i.sh, protocol: {protocol}, passes: 2}}\ntests: [{{input: 1}}]"
            ),
            interactor,
        );
        assert_verdict(
            &desk.judge_sh("[ -e note ] && exit 1; echo >note; read n; echo $((n + 1))"),
            "AC",
        );
        assert_fails(&desk.judge_sh("echo 2"), "WA", "pass 2");
    }
    let endless = scripted(
        "interactor: {program: i.sh, protocol: icpc, passes: 2}\ntests: [{input: 1}]",
        "echo >$3nextpass.in; exit 42",
    );
    assert_fails(&endless.judge_sh("true"), "JE", "another pass");
}

#[test]
fn partial_credit_in_one_pass_does_not_skip_the_next() {
    let interactor = r#"read word; [ $(cat $1) = 1 ] || exit $word
        echo 2 >$3nextpass.in; echo 0.5 >$3score.txt; exit 42"#;
    let desk = scripted(
        "interactor: {program: i.sh, protocol: icpc, passes: 2}\ntests: [{input: 1}]",
        interactor,
    );
    assert_verdict(&desk.judge_sh("echo 43"), "WA");
    assert_eq!(desk.judge_sh("echo 42")["score"], 50);
}
