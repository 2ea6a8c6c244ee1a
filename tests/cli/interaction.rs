//! Interactive and multi-pass problems. No verdict may depend on a race.

use crate::support::*;

/// The `main` of an interactor that prints the test's number, and accepts twice that number as the
/// answer. Before that, it replies `yes` to each `?`. It sleeps for `PAUSE` microseconds between
/// reading the answer and exiting.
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

/// Returns a folder whose problem uses `INTERACTOR`, with 42 as the answer to every test.
fn doubling_problem(test_count: usize, limits: &str, pause_us: u32) -> TestDir {
    let tests = "{input: 21},".repeat(test_count);
    let dir = TestDir::with_problem(&format!(
        "limits: {{{limits}}}\ninteractor: {{program: i.c, protocol: icpc}}\ntests: [{tests}]"
    ));
    dir.write("p/i.c", c_program(&format!("#define PAUSE {pause_us}"), INTERACTOR));
    dir
}

/// Asserts that a C program gets `verdict` in each of many runs. Eight jobs load the machine, which
/// varies the order in which the two programs act.
#[track_caller]
fn assert_always_gets(verdict: &str, limits: &str, body: &str) {
    needs!("gcc");
    // A run that exceeds its limit takes much longer, because it is repeated alone.
    let runs = if verdict == "TLE" { 24 } else { 200 };
    let dir = doubling_problem(runs, limits, 0);
    dir.write("a.c", c_program("", &format!("setbuf(stdout, 0); {body}")));
    let report = dir.ojudge("run p a.c --json -j8").run_report();
    assert_eq!(column(&report["tests"], "verdict"), vec![verdict; runs].join(" "));
}

#[test]
fn the_interactor_may_speak_first() {
    assert_always_gets("AC", "", r#"int n; scanf("%d", &n); printf("%d\n", 2 * n);"#);
}

#[test]
fn a_rejection_outranks_a_crash_at_the_end_of_input() {
    assert_always_gets("WA", "", r#"puts("0"); while (getchar() != EOF); abort();"#);
}

#[test]
fn a_rejection_outranks_an_endless_loop() {
    assert_always_gets("WA", "", r#"puts("0"); for (;;);"#);
}

#[test]
fn a_rejection_outranks_a_broken_pipe() {
    assert_always_gets("WA", "", r#"for (;;) puts("0");"#);
}

#[test]
fn a_rejection_outranks_an_immediate_failure() {
    assert_always_gets("WA", "", r#"puts("0"); return 1;"#);
}

#[test]
fn a_crash_outranks_a_rejection_for_the_end_of_input() {
    assert_always_gets("RTE", "", r#"puts("?"); return 1;"#);
}

#[test]
fn a_crash_outranks_an_acceptance() {
    assert_always_gets("RTE", "", r#"puts("42"); return 1;"#);
}

#[test]
fn exiting_early_is_a_wrong_answer() {
    assert_always_gets("WA", "", "return 0;");
}

#[test]
fn endless_queries_exceed_the_time_limit() {
    assert_always_gets(
        "TLE",
        "time: 20ms, wall: 100ms",
        r#"for (;;) puts("? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ?");"#,
    );
}

#[test]
fn a_slow_rejection_still_outranks_the_crash() {
    needs!("gcc");
    assert_verdict(&doubling_problem(1, "", 300_000).judge_sh("echo 0; exit 1"), "WA");
}

#[test]
fn a_deadlock_exceeds_the_time_limit_and_suggests_a_flush() {
    needs!("gcc");
    let dir = doubling_problem(1, "time: 1s, wall: 500ms", 0);
    let report = dir.judge_c(r#"puts("?"); while (getchar() != EOF);"#);
    assert_verdict_and_message(&report, "TLE", "flush");
}

#[test]
fn a_failure_shows_what_the_two_programs_said() {
    needs!("gcc");
    doubling_problem(1, "time: 1s, wall: 500ms", 0)
        .ojudge("run p -- sh -c 'read n; echo ?; read reply; echo 41'")
        .assert_exit(1)
        .assert_prints("from a replay")
        .assert_prints("interactor: 21\n    solution: ?\n  interactor: yes\n    solution: 41\n");
}

/// Returns a folder with the problem `yaml`, and with the shell script `interactor` in `i.sh`.
fn problem_with_interactor(yaml: &str, interactor: &str) -> TestDir {
    let dir = TestDir::with_problem(yaml);
    dir.write("p/i.sh", format!("#!/bin/sh\n{interactor}"));
    dir
}

const ICPC_PROBLEM: &str = "interactor: {program: i.sh, protocol: icpc}\ntests: [{input: x}]";

#[test]
fn a_broken_interactor_is_a_judge_error_whatever_the_solution_does() {
    let dir = problem_with_interactor(ICPC_PROBLEM, "read word; exit 0");
    assert_verdict_and_message(&dir.judge_sh("echo a; sleep 60"), "JE", "expects exit code 42");
    assert_verdict(&dir.judge_sh("echo a; exit 1"), "JE");
}

#[test]
fn the_interactor_sees_the_end_of_an_output_that_is_closed_early() {
    let dir = problem_with_interactor(ICPC_PROBLEM, "[ $(cat) = 3 ] && exit 42; exit 43");
    assert_verdict(&dir.judge_sh("echo 3; exec >&-; read line; exit 0"), "AC");
    assert_verdict(&dir.judge_sh("echo 4; exec >&-; read line; exit 0"), "WA");
    assert_verdict(&dir.judge_sh("exec 3>&1 >&-; sleep 0.1; echo 3 >&3"), "AC");
    assert_verdict(&dir.judge_sh("exec >&-; sleep 0.1; exit 1"), "RTE");
    dir.ojudge("run p -- sh -c 'echo 4; exec >&-; read line'")
        .assert_exit(1)
        .assert_prints("solution: 4");
}

#[test]
fn solve_refuses_an_interactive_problem() {
    problem_with_interactor(ICPC_PROBLEM, "read word; exit 0").ojudge("solve p").assert_exit(2);
}

const TESTLIB_PROBLEM: &str =
    "interactor: {program: i.sh, protocol: testlib}\ntests: [{input: 1 2, output: 3}]";

/// A testlib interactor that sends the input, and writes the reply to its output file.
const RELAYING_INTERACTOR: &str = "cat $1; read sum || exit 1; echo $sum >$2";

#[test]
fn the_checker_judges_what_a_testlib_interactor_wrote() {
    let dir = problem_with_interactor(TESTLIB_PROBLEM, RELAYING_INTERACTOR);
    assert_verdict(&dir.judge("a.sh", SUM_SH), "AC");
    assert_verdict_and_message(&dir.judge_sh("echo 4"), "WA", "expected `3`, got `4`");
}

#[test]
fn a_testlib_interactor_that_writes_nothing_gives_a_wrong_answer() {
    assert_verdict(&problem_with_interactor(TESTLIB_PROBLEM, "exit 0").judge_sh("true"), "WA");
}

#[test]
fn generate_stores_what_a_testlib_interactor_wrote_for_the_reference() {
    let dir = problem_with_interactor(TESTLIB_PROBLEM, RELAYING_INTERACTOR);
    dir.edit("p/problem.yaml", ", output: 3}]", "}]\nreference: r.sh");
    dir.write("p/r.sh", SUM_SH);
    dir.ojudge("generate p").assert_exit(0).assert_prints("1 added");
    assert_verdict(&dir.judge_sh("echo 4"), "WA");
    dir.ojudge("verify p").assert_exit(0);
}

fn problem_with_two_passes(protocol: &str, interactor: &str) -> TestDir {
    let yaml = format!(
        "interactor: {{program: i.sh, protocol: {protocol}, passes: 2}}\ntests: [{{input: 1}}]"
    );
    problem_with_interactor(&yaml, interactor)
}

#[test]
fn each_pass_starts_the_solution_afresh_on_the_result_of_the_pass_before() {
    let icpc = r#"cat $1; read reply
        if [ -e $3kept ]; then [ "$reply" = 3 ] && exit 42 || exit 43; fi
        echo >$3kept; echo $reply >$3nextpass.in; exit 42"#;
    let testlib =
        r#"cat $1; read reply; [ $(cat $1) = 1 -o "$reply" = 3 ] || exit 1; echo $reply >$2"#;
    for (protocol, interactor) in [("icpc", icpc), ("testlib", testlib)] {
        let dir = problem_with_two_passes(protocol, interactor);
        let adds_one = "[ -e note ] && exit 1; echo >note; read n; echo $((n + 1))";
        assert_verdict(&dir.judge_sh(adds_one), "AC");
        assert_verdict_and_message(&dir.judge_sh("echo 2"), "WA", "pass 2");
    }
}

#[test]
fn an_interactor_that_asks_for_too_many_passes_is_a_judge_error() {
    let dir = problem_with_two_passes("icpc", "echo >$3nextpass.in; exit 42");
    assert_verdict_and_message(&dir.judge_sh("true"), "JE", "another pass");
}

#[test]
fn partial_credit_in_one_pass_does_not_skip_the_next() {
    let interactor = r#"read word; [ $(cat $1) = 1 ] || exit $word
        echo 2 >$3nextpass.in; echo 0.5 >$3score.txt; exit 42"#;
    let dir = problem_with_two_passes("icpc", interactor);
    assert_verdict(&dir.judge_sh("echo 43"), "WA");
    assert_eq!(dir.judge_sh("echo 42")["score"], 50);
}
