//! Each verdict, from a real program.

use crate::support::*;

fn problem_with_limits(limits: &str) -> TestDir {
    TestDir::with_problem(&format!("limits: {{{limits}}}\n{SUM_PROBLEM}"))
}

#[test]
fn a_right_answer_exits_with_0() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("right.sh", SUM_SH);
    dir.ojudge("run p right.sh").assert_exit(0).assert_prints("AC accepted");
}

#[test]
fn a_wrong_answer_exits_with_1_and_shows_the_difference() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.ojudge("run p -- echo 4").assert_exit(1).assert_prints("expected `3`, got `4`");
}

#[test]
fn the_json_report_has_every_documented_field() {
    let report = TestDir::with_problem(SUM_PROBLEM).judge("a.sh", SUM_SH);
    assert_eq!(
        field_names(&report).join(" "),
        "format problem submission language verdict score max_score time_limit_ms sandbox grader_fault compile_log groups tests saved_output warnings"
    );
    assert_eq!(report["score"], 100);
    let test = &report["tests"][0];
    assert_eq!(
        field_names(test).join(" "),
        "name verdict score cpu_ms wall_ms memory_kib exit_code signal message"
    );
    assert_eq!(test["score"], 1);
    assert_eq!(test["exit_code"], 0);
}

#[test]
fn an_endless_loop_is_stopped_at_the_time_limit() {
    let report = problem_with_limits("time: 100ms, wall: 30s").judge_sh("while :; do :; done");
    assert_verdict_and_message(&report, "TLE", "the limit is 100 ms");
}

#[test]
fn a_sleeping_program_is_stopped_at_the_wall_limit() {
    let report = problem_with_limits("time: 100ms, wall: 300ms").judge_sh("sleep 60");
    assert_verdict_and_message(&report, "TLE", "wall limit of 300 ms, after");
    assert!(number(&report["tests"][0]["cpu_ms"]) < 100.0, "{report:#}");
}

#[test]
fn the_wall_limit_follows_a_raised_time_limit() {
    for limits in ["time: 50ms", "time: 50ms, wall: 100ms"] {
        let dir = problem_with_limits(limits);
        dir.ojudge("run p --time 15s -- sh -c 'sleep 1.3; echo 3'").assert_exit(0);
    }
}

#[test]
fn too_much_heap_memory_exceeds_the_memory_limit() {
    needs!("gcc");
    let report = problem_with_limits("memory: 64").judge_c(&use_memory(200));
    assert_verdict_and_message(&report, "MLE", "the limit is 64 MiB");
}

#[test]
fn a_large_static_array_counts_only_as_far_as_it_is_used() {
    needs!("gcc");
    let dir = problem_with_limits("memory: 64");
    let uses_one_byte = format!(
        "static volatile char big[600 << 20]; big[argc] = 1; {} puts(\"3\");",
        use_memory(30)
    );
    assert_verdict(&dir.judge_c(&uses_one_byte), "AC");
    let uses_all = "static volatile char big[800 << 20]; for (long i = 0; i < sizeof big; i += 4096) big[i] = 1;";
    assert_verdict(&dir.judge_c(uses_all), "MLE");
}

#[test]
fn an_abort_names_its_signal_and_shows_only_the_end_of_stderr() {
    needs!("gcc");
    let dir = problem_with_limits("memory: 64");
    let body = r#"for (int i = 1; i <= 9000; i++) fprintf(stderr, "step %d\n", i); abort();"#;
    let report = dir.judge_c(body);
    assert_verdict_and_message(&report, "RTE", "SIGABRT");
    assert_eq!(report["tests"][0]["signal"], 6);
    dir.ojudge("run p a.c")
        .assert_exit(1)
        .assert_prints("step 9000")
        .assert_stdout_lacks("step 1\n");
}

#[test]
fn an_exit_code_above_128_is_not_taken_for_a_signal() {
    needs!("gcc");
    let report = problem_with_limits("memory: 64").judge_c("puts(\"3\"); return 137;");
    assert_verdict_and_message(&report, "RTE", "exited with code 137");
}

#[test]
fn a_segmentation_fault_is_a_runtime_error() {
    needs!("gcc");
    let report = problem_with_limits("memory: 64").judge_c("*(volatile int *)0 = 1;");
    assert_verdict_and_message(&report, "RTE", "SIGSEGV");
}

#[test]
fn endless_output_is_stopped() {
    let dir = problem_with_limits("output: 1MiB, time: 20s");
    assert_verdict_and_message(&dir.judge_sh("yes"), "OLE", "1 MiB");
    assert_verdict_and_message(&dir.judge_sh("echo 3; yes ''"), "OLE", "1 MiB");
}

#[test]
fn the_output_limit_is_exact_to_the_byte() {
    let dir = problem_with_limits("output: 2 bytes");
    assert_verdict(&dir.judge_sh("echo 3"), "AC");
    assert_verdict(&dir.judge_sh("echo '3 '"), "OLE");
}

#[test]
fn a_compile_error_shows_the_compilers_message_and_skips_the_tests() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let report = dir.judge("a.rs", "fn main() { misspelt(); }");
    assert_verdict(&report, "CE");
    assert!(text(&report["compile_log"]).contains("misspelt"));
    assert_eq!(report["score"], 0);
    assert_eq!(column(&report["tests"], "verdict"), "SKIP");
    assert_null(&report["tests"][0], "cpu_ms");
    dir.ojudge("run p a.rs").assert_exit(1).assert_prints("misspelt");
}

#[test]
fn a_failing_reference_is_a_judge_error_that_outranks_an_earlier_failure() {
    let dir =
        TestDir::with_problem("reference: builtin:all-queens\ntests: [{input: 1}, {input: 9}]");
    let report = dir.ojudge("run p --json -- echo wrong").assert_exit(3).json();
    assert_eq!(column(&report["tests"], "verdict"), "WA JE");
    assert_verdict(&report, "JE");
    assert_null(&report, "score");
}

/// Returns a folder with two tests of 10 MB. The first has the answer 3, and the second's answer
/// equals its input.
fn problem_with_large_inputs() -> TestDir {
    let dir = TestDir::with_problem(
        "tests: [{input_file: big, output: 3}, {input_file: big, output_file: big}]",
    );
    dir.write("p/big", "123456789\n".repeat(1_000_000));
    dir
}

#[test]
fn a_program_need_not_read_its_input() {
    problem_with_large_inputs().ojudge("run p --test 1 -- echo 3").assert_exit(0);
}

#[test]
fn much_output_on_stdout_and_stderr_does_not_block_a_program() {
    problem_with_large_inputs()
        .ojudge("run p --test 2 -- sh -c 'head -c 1000000 /dev/zero >&2; cat'")
        .assert_exit(0);
}

#[test]
fn an_empty_answer_accepts_only_an_empty_output() {
    let dir = TestDir::with_problem("checker: exact\ntests: [{input: '', output_file: empty}]");
    dir.write("p/empty", "");
    dir.ojudge("run p -- cat").assert_exit(0);
    dir.ojudge("run p -- echo 0").assert_exit(1);
    dir.ojudge("check p --input p/empty --output p/empty").assert_exit(0);
}

#[test]
fn an_executable_that_the_kernel_refuses_is_a_runtime_error_unless_hello_world_is_refused_too() {
    needs!("gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let source = r#"__asm__(".section .interp,\"a\"\n.ascii \"x\"\n.text"); int main() {}"#;
    let report = dir.judge("a.c", source);
    assert_verdict_and_message(&report, "RTE", "a file that cannot be executed");
    assert!(report["tests"][0]["exit_code"].is_null(), "{report:#}");

    dir.write("class/ada.c", source);
    dir.ojudge("grade p --submissions class --out out").assert_exit(0);
    let mut results = dir.snapshot("out").into_iter();
    assert!(results.any(|(_, file)| String::from_utf8_lossy(&file).contains("cannot be executed")));

    dir.write("b.c", "int main() {}");
    let broken = dir.ojudge("run p b.c --flags=-Wl,--dynamic-linker=/nope");
    broken.assert_exit(3).assert_prints("even a hello-world program in C does not run");
}
