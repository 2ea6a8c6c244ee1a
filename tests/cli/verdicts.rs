//! Each verdict, from a real program.

use crate::support::*;

fn limited(limits: &str) -> Desk {
    Desk::with_problem(&format!("limits: {{{limits}}}\n{SUM}"))
}

#[test]
fn right_and_wrong_answers_set_the_exit_code() {
    let desk = Desk::with_problem(SUM);
    desk.write("right.sh", SUM_SH).ojudge("run p right.sh").exits(0).says("AC accepted");
    desk.ojudge("run p -- echo 4").exits(1).says("expected `3`, got `4`");
}

#[test]
fn the_report_has_every_promised_field() {
    let report = Desk::with_problem(SUM).judge("a.sh", SUM_SH);
    let keys = |object: &serde_json::Value| {
        object.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        keys(&report),
        "format problem submission language verdict score max_score time_limit_ms sandbox grader_fault compile_log groups tests saved_output"
    );
    let test = &report["tests"][0];
    assert_eq!(keys(test), "name verdict score cpu_ms wall_ms memory_kib exit_code signal message");
    assert_eq!([&report["score"], &test["score"], &test["exit_code"]], [100, 1, 0]);
}

#[test]
fn spinning_and_sleeping_are_both_too_slow() {
    assert_fails(
        &limited("time: 100ms, wall: 30s").judge_sh("while :; do :; done"),
        "TLE",
        "the limit is 100 ms",
    );
    let sleeper = limited("time: 100ms, wall: 300ms").judge_sh("sleep 60");
    assert_fails(&sleeper, "TLE", "wall limit of 300 ms, after");
    assert!(sleeper["tests"][0]["cpu_ms"].as_f64() < Some(100.0));
}

#[test]
fn the_wall_limit_follows_a_raised_time_limit() {
    for limits in ["time: 50ms", "time: 50ms, wall: 100ms"] {
        limited(limits).ojudge("run p --time 15s -- sh -c 'sleep 1.3; echo 3'").exits(0);
    }
}

#[test]
fn memory_is_what_was_touched() {
    needs!("gcc");
    let desk = limited("memory: 64");
    assert_fails(&desk.judge_c(&touch(200)), "MLE", "the limit is 64 MiB");
    let untouched =
        format!("static volatile char big[600 << 20]; big[argc] = 1; {} puts(\"3\");", touch(30));
    assert_verdict(&desk.judge_c(&untouched), "AC");
    let global = "static volatile char big[800 << 20]; for (long i = 0; i < sizeof big; i += 4096) big[i] = 1;";
    assert_verdict(&desk.judge_c(global), "MLE");
}

#[test]
fn a_crash_names_its_signal_and_shows_the_end_of_stderr() {
    needs!("gcc");
    let desk = limited("memory: 64");
    let report = desk
        .judge_c(r#"for (int i = 1; i <= 9000; i++) fprintf(stderr, "step %d\n", i); abort();"#);
    assert_fails(&report, "RTE", "SIGABRT");
    assert_eq!(report["tests"][0]["signal"], 6);
    assert!(!desk.ojudge("run p a.c").exits(1).says("step 9000").stdout.contains("step 1\n"));
    assert_fails(&desk.judge_c("puts(\"3\"); return 137;"), "RTE", "exited with code 137");
    assert_fails(&desk.judge_c("*(volatile int *)0 = 1;"), "RTE", "SIGSEGV");
}

#[test]
fn endless_output_is_stopped() {
    let desk = limited("output: 1MiB, time: 20s");
    assert_fails(&desk.judge_sh("yes"), "OLE", "1 MiB");
    assert_fails(&desk.judge_sh("echo 3; yes ''"), "OLE", "1 MiB");
    let exact = limited("output: 2 bytes");
    assert_verdict(&exact.judge_sh("echo 3"), "AC");
    assert_verdict(&exact.judge_sh("echo '3 '"), "OLE");
}

#[test]
fn a_compile_error_shows_the_compiler_and_skips_the_tests() {
    let desk = Desk::with_problem(SUM);
    let report = desk.judge("a.rs", "fn main() { misspelt(); }");
    assert_verdict(&report, "CE");
    assert!(report["compile_log"].as_str().unwrap().contains("misspelt"));
    assert_eq!((&report["score"], column(&report["tests"], "verdict")), (&0.into(), "SKIP".into()));
    assert!(report["tests"][0]["cpu_ms"].is_null());
    desk.ojudge("run p a.rs").exits(1).says("misspelt");
}

#[test]
fn a_failing_reference_is_a_judge_error_that_outranks_the_rest() {
    let desk = Desk::with_problem("reference: builtin:all-queens\ntests: [{input: 1}, {input: 9}]");
    let report = desk.ojudge("run p --json -- echo wrong").exits(3).json();
    assert_eq!(column(&report["tests"], "verdict"), "WA JE");
    assert_verdict(&report, "JE");
    assert!(report["score"].is_null());
}

#[test]
fn the_first_failure_in_declared_order_decides_at_any_number_of_jobs() {
    let tests = "tests: [{input: ok, output: ok}, {input: late, output: ok}, {input: crash, output: ok}, {input: ok, output: ok}]";
    let desk = Desk::with_problem(tests);
    desk.write(
        "a.sh",
        "#!/bin/sh\nread x; case $x in late) sleep 0.2;; crash) exit 1;; esac; echo $x",
    );
    for jobs in [1, 4] {
        let all = desk.ojudge(&format!("run p a.sh --json -j{jobs}")).json();
        assert_eq!(
            (column(&all["tests"], "verdict"), &all["score"]),
            ("AC WA RTE AC".into(), &50.into())
        );
        assert_verdict(&all, "WA");
        let fast = desk.ojudge(&format!("run p a.sh --json --fail-fast -j{jobs}")).json();
        assert_eq!(column(&fast["tests"], "verdict"), "AC WA SKIP SKIP");
        assert!(fast["score"].is_null());
    }
}

#[test]
fn unread_input_large_output_and_stderr_do_no_harm() {
    let desk = Desk::with_problem(
        "tests: [{input_file: big, output: 3}, {input_file: big, output_file: big}]",
    );
    desk.write("p/big", "123456789\n".repeat(1_000_000));
    desk.ojudge("run p --test 1 -- echo 3").exits(0);
    desk.ojudge("run p --test 2 -- sh -c 'head -c 1000000 /dev/zero >&2; cat'").exits(0);
}

#[test]
fn an_empty_answer_accepts_only_an_empty_output() {
    let desk = Desk::with_problem("checker: exact\ntests: [{input: '', output_file: empty}]");
    desk.write("p/empty", "").ojudge("run p -- cat").exits(0);
    desk.ojudge("run p -- echo 0").exits(1);
    desk.ojudge("check p --input p/empty --output p/empty").exits(0);
}

#[test]
fn a_borderline_timeout_beside_other_jobs_runs_again_alone() {
    needs!("gcc");
    let desk = Desk::with_problem(
        "limits: {time: 1s, wall: 30s}\ntests: [{input: slow, output: 3}, {input: '', output: 3}]",
    );
    // The mock is slow only the first time, which it can tell by a file that no sandbox would allow.
    let body = format!(
        r#"if (getchar() == 's' && open({:?}, O_CREAT | O_EXCL, 0600) >= 0) while (clock() < CLOCKS_PER_SEC * 1.08);
           puts("3");"#,
        desk.path("tried")
    );
    desk.write("a.c", c_program("", &body));
    let report = desk.ojudge("run p a.c --json -j2 --sandbox none").exits(0).json();
    let test = &report["tests"][0];
    assert!(
        test["first_try_cpu_ms"].as_f64() > Some(1000.0) && test["cpu_ms"].as_f64() < Some(1000.0),
        "{test}"
    );
}
