//! The limits hold at both sandbox levels, for root and for an ordinary user, however a program
//! strains them.

use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

const LOW_TIME_LIMIT: &str = "time: 100ms, wall: 20s, processes: 50";
const LOW_MEMORY_LIMIT: &str = "time: 5s, memory: 32";
const LOW_OUTPUT_LIMIT: &str = "time: 5s, output: 2MiB";

/// Asserts the verdict of a C program that runs `body` and then prints the right answer, at both
/// levels and as both users. As a control, the program must pass with no sandbox and ample limits.
#[track_caller]
fn assert_verdict_under(limits: &str, globals: &str, body: &str, verdict: &str) {
    for user in TestUser::root_and_ordinary(&format!("limits: {{{limits}}}\n{SUM_PROBLEM}")) {
        user.dir.write("a.c", c_program(globals, &format!("{body}\nputs(\"3\");")));
        for host in BOTH_LEVELS {
            assert_verdict(&user.ojudge(host, "run p a.c --json").run_report(), verdict);
        }
        user.dir.write("p/problem.yaml", format!("limits: {{time: 5s}}\n{SUM_PROBLEM}"));
        user.ojudge(NO_SANDBOX, "run p a.c").assert_exit(0);
    }
}

/// A C function that returns once its thread has used the given milliseconds of CPU time.
const SPIN: &str = "void *spin(void *ms) { struct timespec t; do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t); while (t.tv_nsec < (long)ms * 1000000); return 0; }";

#[test]
fn the_time_of_all_threads_counts() {
    needs_both_levels!();
    let body = "pthread_t t[3]; for (int i = 0; i < 3; i++) pthread_create(t + i, 0, spin, (void *)60); for (int i = 0; i < 3; i++) pthread_join(t[i], 0);";
    assert_verdict_under(LOW_TIME_LIMIT, SPIN, body, "TLE");
}

#[test]
fn the_time_of_children_that_nobody_waits_for_counts() {
    needs_both_levels!();
    let body = "signal(SIGCHLD, SIG_IGN); for (int i = 0; i < 100; i++) { if (!fork()) _exit(!spin((void *)2)); wait(0); }";
    assert_verdict_under(LOW_TIME_LIMIT, SPIN, body, "TLE");
}

#[test]
fn heap_memory_counts() {
    needs_both_levels!();
    assert_verdict_under(LOW_MEMORY_LIMIT, "", &use_memory(100), "MLE");
}

#[test]
fn shared_memory_counts_after_it_is_dropped_from_the_resident_set() {
    needs_both_levels!();
    let body = "for (int i = 0; i < 10; i++) { char *p = mmap(0, 10 << 20, 3, MAP_SHARED | MAP_ANONYMOUS, -1, 0); memset(p, 1, 10 << 20); madvise(p, 10 << 20, MADV_DONTNEED); }";
    assert_verdict_under(LOW_MEMORY_LIMIT, "", body, "MLE");
}

#[test]
fn memory_counts_after_the_main_thread_has_exited() {
    needs_both_levels!();
    let worker = format!(
        "void *work(void *unused) {{ usleep(20000); {} puts(\"3\"); exit(0); }}",
        use_memory(100)
    );
    let body = "pthread_t t; pthread_create(&t, 0, work, 0); pthread_exit(0);";
    assert_verdict_under(LOW_MEMORY_LIMIT, &worker, body, "MLE");
}

#[test]
fn memory_cannot_be_hidden_in_a_memfd() {
    needs_both_levels!();
    let body = "if (ftruncate(memfd_create(\"m\", 0), 1)) return 1;";
    assert_verdict_under(LOW_MEMORY_LIMIT, "", body, "RTE");
}

#[test]
fn blank_output_counts_towards_the_output_limit() {
    needs_both_levels!();
    let body = "for (int i = 0; i < 4 << 20; i++) putchar(' ');";
    assert_verdict_under(LOW_OUTPUT_LIMIT, "", body, "OLE");
}

const ONE_MIB_BLOCK: &str = "static char block[1 << 20];";

#[test]
fn scratch_files_count_whether_they_are_one_or_many_or_have_no_name() {
    needs_both_levels!();
    for open in [
        "open(\"one\", O_WRONLY | O_CREAT | O_APPEND, 0600)",
        "mkstemp(strdup(\"manyXXXXXX\"))",
        "open(\".\", O_TMPFILE | O_WRONLY, 0600)",
    ] {
        let body = format!(
            "for (int i = 0; i < 8; i++) write({open}, block, sizeof block); usleep(200000);"
        );
        assert_verdict_under(LOW_OUTPUT_LIMIT, ONE_MIB_BLOCK, &body, "OLE");
    }
}

#[test]
fn empty_scratch_files_count() {
    needs_both_levels!();
    let body = "for (int i = 0; i < 2000; i++) close(mkstemp(strdup(\"emptyXXXXXX\")));";
    assert_verdict_under(LOW_OUTPUT_LIMIT, "", body, "OLE");
}

#[test]
fn a_scratch_file_within_the_limit_is_allowed() {
    needs_both_levels!();
    let body = "write(creat(\"within\", 0600), block, sizeof block);";
    assert_verdict_under(LOW_OUTPUT_LIMIT, ONE_MIB_BLOCK, body, "AC");
}

#[test]
fn a_large_crash_leaves_no_core_and_the_next_test_runs() {
    needs_both_levels!();
    let user = TestUser::current("tests: [{input: crash, output: 3}, {input: fine, output: 3}]");
    // A core dump of this size would exceed the limit on scratch files.
    let body =
        format!("if (getchar() == 'c') {{ {} raise(SIGSEGV); }} puts(\"3\");", use_memory(200));
    user.dir.write("a.c", c_program("", &body));
    for host in BOTH_LEVELS {
        let script = format!(
            "ulimit -c unlimited; exec '{BINARY}' run p a.c --json -j1 --sandbox {}",
            host.level
        );
        assert_eq!(column(&user.shell(&script).run_report()["tests"], "verdict"), "RTE AC");
    }
}

/// Returns a C program that tries 300 times to start a sleeping thread or process, with the C
/// expression `start`, and prints how often that succeeded.
fn program_that_starts_sleepers(start: &str) -> String {
    let body = format!(
        "int got = 0; pthread_t t; for (int i = 0; i < 300; i++) got += {start}; printf(\"%d\\n\", got);"
    );
    c_program(
        "void *rest(void *unused) { sleep(30); _exit(0); }\nint child() { int pid = fork(); if (!pid) rest(0); return pid > 0; }",
        &body,
    )
}

#[test]
fn excess_threads_and_processes_fail_to_start() {
    needs_both_levels!();
    let starts_threads = program_that_starts_sleepers("!pthread_create(&t, 0, rest, 0)");
    let starts_children = program_that_starts_sleepers("child()");
    for user in TestUser::root_and_ordinary(SUM_PROBLEM) {
        user.dir.write("threads.c", &starts_threads);
        user.dir.write("children.c", &starts_children);
        user.dir.compile_c("children", &starts_children, &[]);
        for (submission, process_limit, allowed) in [
            ("threads.c", "", 255),
            ("children.c", "", 0),
            ("children", "", 63),
            ("children.c", "processes: 32", 31),
            ("children", "processes: 1", 0),
        ] {
            for (host, count) in [(NAMESPACES, allowed), (LANDLOCK, allowed), (NO_SANDBOX, 300)] {
                let limits = format!("limits: {{time: 10s, memory: 1GiB, {process_limit}}}");
                let tests = format!(
                    "tests: [{{input: a, output: {count}}}, {{input: b, output: {count}}}]"
                );
                user.dir.write("p/problem.yaml", format!("{limits}\n{tests}"));
                user.ojudge(host, &format!("run p {submission} -j1")).assert_exit(0);
            }
        }
    }
}

#[test]
fn without_tracing_excess_processes_end_the_program() {
    needs_both_levels!();
    let user = TestUser::current(&format!("limits: {{processes: 4}}\n{SUM_PROBLEM}"));
    user.dir.write("a.c", c_program("", "for (int i = 0; i < 10 && fork(); i++); sleep(30);"));
    for host in [NAMESPACES_WITHOUT_PTRACE, LANDLOCK_WITHOUT_PTRACE] {
        let report = user.ojudge(host, "run p a.c --json").run_report();
        assert_verdict_and_message(&report, "RTE", "more than 4 processes");
    }
}

#[test]
fn a_command_may_use_pipelines_and_signal_its_own_children() {
    needs_both_levels!();
    let user = TestUser::current("limits: {time: 20s}\ntests: [{input: x, output: 3}]");
    let script = "set -e; for i in $(seq 100); do echo x | cat | cat >/dev/null; done\nsleep 30 & kill $!; timeout 0.05 sleep 30 || echo 3";
    user.dir.write("a.sh", script);
    for host in BOTH_LEVELS {
        user.ojudge(host, "run p -- sh a.sh").assert_exit(0);
    }
}

const LEAVE_OR_STAY: &str =
    "limits: {time: 30s}\ntests: [{input: leave, output: 3}, {input: stay, output: 3}]";

/// Returns a script for `LEAVE_OR_STAY` that starts a sleep in the background, in a session of its
/// own if it can. It leaves that process behind in the first test, and waits for it in the second.
fn script_with_a_background_sleep(seconds: &str) -> String {
    format!(
        "read what; (setsid sleep {seconds} || sleep {seconds}) & sleep 0.1; [ $what = leave ] || wait; echo 3"
    )
}

#[test]
fn no_process_outlives_its_test() {
    needs_both_levels!();
    for user in TestUser::root_and_ordinary(LEAVE_OR_STAY) {
        for host in SANDBOXED_HOSTS {
            let seconds = unique_sleep_time();
            user.dir.write("a.sh", script_with_a_background_sleep(&seconds));
            user.ojudge(host, "run p --test 1 -- sh a.sh").assert_exit(0);
            assert_eq!(count_processes(&seconds), 0, "{host:?}");
        }
    }
}

#[test]
fn no_process_or_temporary_file_outlives_a_judge_that_is_killed() {
    needs_both_levels!();
    for user in TestUser::root_and_ordinary(LEAVE_OR_STAY) {
        for host in SANDBOXED_HOSTS {
            let seconds = unique_sleep_time();
            user.dir.write("a.sh", script_with_a_background_sleep(&seconds));
            let mut command = user.ojudge_command(host, "run p --test 2 -- sh a.sh");
            let mut judge = command.stderr(Stdio::null()).spawn().unwrap();
            wait_until("the sleeper starts", || count_processes(&seconds) > 0);
            judge.kill().unwrap();
            judge.wait().unwrap();
            wait_until("all is gone", || {
                count_processes(&seconds) == 0 && user.dir.count_temporary_files() == 0
            });
        }
    }
}

#[test]
fn reported_memory_does_not_include_the_judges_or_an_earlier_tests() {
    needs_both_levels!();
    // These tests are not run, but reading so much YAML makes the judge large.
    let filler = "  - {input: small, output: 3, sample: false}\n".repeat(60_000);
    let small = "  - {input: small, output: 3, sample: true}\n".repeat(100);
    let user = TestUser::current(&format!(
        "tests:\n{small}  - {{input: big, output: 3, sample: true}}\n{small}{filler}"
    ));
    let body = format!("if (getchar() == 'b') {} puts(\"3\");", use_memory(200));
    user.dir.write("a.c", c_program("", &body));
    for host in [NAMESPACES, LANDLOCK, NO_SANDBOX] {
        let report = user.ojudge(host, "run p a.c --samples --json -j1").assert_exit(0).json();
        let mut mib: Vec<f64> = list(&report["tests"])
            .iter()
            .map(|test| number(&test["memory_kib"]) / 1024.0)
            .collect();
        let big_test_mib = mib.remove(100);
        assert!((200.0..203.0).contains(&big_test_mib), "{host:?}: {big_test_mib}");
        assert!(mib.iter().all(|&small_test_mib| small_test_mib < 5.0), "{host:?}: {mib:?}");
        assert!((mib[0] - mib[199]).abs() < 1.0, "{host:?}: {mib:?}");
    }
}

#[test]
fn a_program_is_not_charged_for_the_time_that_the_judge_is_stopped() {
    let dir = TestDir::with_problem(
        "limits: {time: 1s, wall: 2s}\ntests: [{input: x, output_file: answer}]",
    );
    dir.write("p/answer", "y\n".repeat(2_000_000));
    // This sleep is still unique, but lasts only about 0.6 s.
    let seconds = unique_sleep_time().replacen("40.", "0.6", 1);
    let mut command =
        dir.ojudge_command(&format!("run p -- sh -c 'sleep {seconds}; yes | head -n 2000000'"));
    let mut judge = command.stdout(Stdio::null()).spawn().unwrap();
    wait_until("the program starts", || count_processes(&seconds) > 0);
    kill_process(Pid::from_child(&judge), Signal::STOP).unwrap();
    std::thread::sleep(Duration::from_millis(2500));
    kill_process(Pid::from_child(&judge), Signal::CONT).unwrap();
    assert!(judge.wait().unwrap().success());
}

#[test]
fn a_pause_of_the_judge_and_its_program_is_not_wall_time_but_the_limit_still_holds() {
    let dir = TestDir::with_problem("limits: {time: 1s, wall: 3s}\ntests: [{input: x, output: 3}]");
    for (is_woken, exit_code) in [(true, 0), (false, 1)] {
        let seconds = unique_sleep_time();
        dir.write("a.sh", format!("#!/bin/sh\nsleep {seconds}; echo 3\n"));
        let mut judge = dir.ojudge_command("run p a.sh").stdout(Stdio::null()).spawn().unwrap();
        wait_until("the program starts", || count_processes(&seconds) > 0);
        let paused = PausedTree::new(Pid::from_child(&judge));
        std::thread::sleep(Duration::from_millis(if is_woken { 3500 } else { 500 }));
        drop(paused);
        if is_woken {
            std::thread::sleep(Duration::from_millis(100));
            for sleep in processes_with_argument(&seconds) {
                kill_process(sleep, Signal::TERM).unwrap();
            }
        }
        assert_eq!(judge.wait().unwrap().code(), Some(exit_code));
    }
}

/// `OJUDGE_SOAK=10000` makes this a soak test with that many runs.
#[test]
fn many_mixed_runs_get_their_verdicts_and_leak_nothing() {
    needs_both_levels!();
    let run_count: usize = std::env::var("OJUDGE_SOAK").map_or(120, |runs| runs.parse().unwrap());
    let inputs_and_verdicts = [
        ("accept", "AC"),
        ("crash", "RTE"),
        ("hang", "TLE"),
        ("output", "OLE"),
        ("fork", "AC"),
        ("write", "AC"),
        ("memory", "MLE"),
        ("accept", "AC"),
    ];
    let mut tests = String::new();
    let mut verdicts = Vec::new();
    for (input, verdict) in inputs_and_verdicts.into_iter().cycle().take(run_count) {
        tests += &format!("  - {{input: {input}, output: 3}}\n");
        verdicts.push(verdict);
    }
    let user = TestUser::current(&format!(
        "limits: {{time: 100ms, wall: 10s, memory: 8, output: 64KiB, processes: 8}}\ntests:\n{tests}"
    ));
    let body = format!(
        r#"switch (getchar()) {{
           case 'c': abort();
           case 'h': for (;;);
           case 'o': for (;;) puts("flood");
           case 'm': {} break;
           case 'w': if (open("file", O_CREAT | O_EXCL, 0600) < 0) return 1; break;
           case 'f': for (int i = 0; i < 20; i++) if (!fork()) return setsid(), pause();
           }}
           puts("3");"#,
        use_memory(12)
    );
    user.dir.compile_c("program", &c_program("", &body), &["-static"]);
    let marker = unique_sleep_time();
    let read_mounts = || std::fs::read_to_string("/proc/self/mountinfo").unwrap();
    let mounts_before = read_mounts();
    for host in BOTH_LEVELS {
        // With so few descriptors, the judge would fail if it leaked one in each run.
        let script = format!(
            "ulimit -n 64; exec '{BINARY}' run p --json -j2 --sandbox {} -- ./program {marker}",
            host.level
        );
        let report = user.shell(&script).run_report();
        let results = list(&report["tests"]);
        assert_eq!(results.len(), run_count);
        for (result, verdict) in results.iter().zip(&verdicts) {
            assert_eq!(result["verdict"], *verdict, "{result}");
        }
        assert_eq!(count_processes(&marker), 0);
        assert_eq!(user.dir.count_temporary_files(), 0);
        assert_eq!(read_mounts(), mounts_before);
    }
}

#[test]
fn static_data_that_no_machine_could_hold_exceeds_the_memory_limit() {
    needs!("gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.compile_c(
        "a",
        "char big[1L << 43]; int main() { for (volatile char *p = big;; p += 4096) *p = 1; }",
        &["-mcmodel=large", "-fno-pic", "-no-pie"],
    );
    assert_verdict(&dir.ojudge("run p a --json").run_report(), "MLE");
}

#[test]
fn the_stack_may_use_the_memory_limit_and_no_more() {
    needs!("gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let dive = "int dive(int depth) { volatile char frame[1024]; frame[0] = 0; return depth ? dive(depth - 1) + frame[0] : 3; }";
    assert_verdict(&dir.judge("a.c", &c_program(dive, "printf(\"%d\", dive(100000));")), "AC");
    assert_verdict(&dir.judge("a.c", &c_program(dive, "printf(\"%d\", dive(-1));")), "MLE");
}

#[test]
fn a_program_may_raise_its_own_stack_limit() {
    needs!("gcc");
    let body =
        "if (setrlimit(RLIMIT_STACK, &(struct rlimit){1 << 30, 1 << 30})) return 1; puts(\"3\");";
    assert_verdict(&TestDir::with_problem(SUM_PROBLEM).judge_c(body), "AC");
}

#[test]
fn parallel_programs_do_not_share_a_limit_on_threads() {
    needs_both_levels!();
    let body = "pthread_t t[200]; for (int i = 0; i < 200; i++) if (pthread_create(t + i, 0, rest, 0)) return 1; usleep(200000); puts(\"3\");";
    let tests = "{input: x, output: 3},".repeat(8);
    for user in TestUser::root_and_ordinary(&format!("limits: {{time: 10s}}\ntests: [{tests}]")) {
        user.dir.write("a.c", c_program("void *rest(void *unused) { pause(); }", body));
        for host in BOTH_LEVELS {
            user.ojudge(host, "run p a.c -j8").assert_exit(0);
        }
    }
}
