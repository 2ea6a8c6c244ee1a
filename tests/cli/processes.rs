//! A program's children are charged to it, and no process or file outlives its test.

use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

#[test]
fn children_die_with_the_program_even_if_they_detach_from_it() {
    let dir = TestDir::with_problem(&format!("limits: {{time: 1s, wall: 300ms}}\n{SUM_PROBLEM}"));
    let seconds = unique_sleep_time();
    assert_verdict(&dir.judge_sh(&format!("setsid sleep {seconds} & sleep {seconds}")), "TLE");
    dir.ojudge(&format!("run p --time 9 -- sh -c '(sleep {seconds} &); echo 3'")).assert_exit(0);
    assert_eq!(count_processes(&seconds), 0);
    assert_eq!(dir.count_temporary_files(), 0);
}

/// Returns a folder whose problem allows 8 processes, 100 MiB and the given CPU time.
fn problem_that_allows_children(time: &str) -> TestDir {
    TestDir::with_problem(&format!(
        "limits: {{time: {time}, wall: 30s, memory: 100, processes: 8}}\n{SUM_PROBLEM}"
    ))
}

#[test]
fn the_time_of_children_is_charged_to_the_program() {
    needs!("gcc");
    let body = "for (int i = 0; i < 3; i++) if (!fork()) { while (clock() < CLOCKS_PER_SEC / 5); return 0; } while (wait(0) > 0); puts(\"3\");";
    assert_verdict(&problem_that_allows_children("300ms").judge_c(body), "TLE");
}

#[test]
fn the_memory_of_children_is_charged_to_the_program() {
    needs!("gcc");
    let body = format!("fork(); fork(); {} sleep(10);", use_memory(40));
    assert_verdict(&problem_that_allows_children("5s").judge_c(&body), "MLE");
}

#[test]
fn memory_that_a_child_shares_with_its_parent_is_charged_once() {
    needs!("gcc");
    let body = format!(
        "{} if (!fork()) return usleep(100000); wait(0); if (!vfork()) _exit(usleep(100000)); puts(\"3\");",
        use_memory(70)
    );
    assert_verdict(&problem_that_allows_children("5s").judge_c(&body), "AC");
}

#[test]
fn no_test_finds_the_files_of_another() {
    let dir = TestDir::with_problem("tests: [{input: a, output: ''}, {input: b, output: ''}]");
    dir.ojudge("run p -j1 -- sh -c 'ls -A; mkdir -p deep/er; echo >left; mkdir -m 0 locked; :'")
        .assert_exit(0);
    assert_eq!(dir.count_temporary_files(), 0);
}

/// Starts a judge with four jobs, and returns once each is running a program that has written a
/// file and sleeps for `seconds`.
fn start_four_sleepers(dir: &TestDir, seconds: &str) -> Child {
    let tests = "{input: a, output: b},".repeat(8);
    dir.write("p/problem.yaml", format!("limits: {{time: 30s}}\ntests: [{tests}]"));
    let mut command =
        dir.ojudge_command(&format!("run p -j4 -- sh -c 'echo >file; sleep {seconds}; :'"));
    let judge = command.stderr(Stdio::null()).spawn().unwrap();
    wait_until("four tests run", || count_processes(seconds) == 4);
    judge
}

#[test]
fn an_interrupted_judge_leaves_nothing_behind() {
    for signal in [Signal::INT, Signal::TERM] {
        let dir = TestDir::new();
        let seconds = unique_sleep_time();
        let mut judge = start_four_sleepers(&dir, &seconds);
        kill_process(Pid::from_child(&judge), signal).unwrap();
        assert_eq!(judge.wait().unwrap().code(), Some(130));
        assert_eq!(count_processes(&seconds), 0);
        assert_eq!(dir.count_temporary_files(), 0);
    }
}

#[test]
fn a_killed_judge_leaves_nothing_behind() {
    let dir = TestDir::new();
    let seconds = unique_sleep_time();
    let mut judge = start_four_sleepers(&dir, &seconds);
    judge.kill().unwrap();
    judge.wait().unwrap();
    wait_until("all is gone", || {
        count_processes(&seconds) == 0 && dir.count_temporary_files() == 0
    });
}

#[test]
fn a_judge_that_may_use_only_one_core_runs_one_job() {
    needs!("taskset");
    let dir = TestDir::with_problem(
        "limits: {time: 1s, wall: 20s}\ntests: [{input: a, output: b}, {input: a, output: b}]",
    );
    let script =
        format!("taskset -c 0 '{BINARY}' run p --json --fail-fast -- sh -c 'while :; do :; done'");
    let report = dir.shell(&script).run_report();
    assert_verdict(&report, "TLE");
    // Beside other jobs, the program would be allowed to run on to 1.2 times the limit.
    assert!(number(&report["tests"][0]["cpu_ms"]) < 1200.0, "{report}");
}
