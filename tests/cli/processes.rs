//! Nothing outlives its test.
#![cfg(target_os = "linux")]

use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

#[test]
fn a_wrappers_children_die_with_it_even_in_a_session_of_their_own() {
    let desk = Desk::with_problem(&format!("limits: {{time: 1s, wall: 300ms}}\n{SUM}"));
    let seconds = unique_sleep();
    assert_verdict(&desk.judge_sh(&format!("setsid sleep {seconds} & sleep {seconds}")), "TLE");
    desk.ojudge(&format!("run p --time 9 -- sh -c '(sleep {seconds} &); echo 3'")).exits(0);
    assert_eq!((processes_marked(&seconds), desk.temporary_files()), (0, 0));
}

#[test]
fn children_are_charged_to_the_program() {
    needs!("gcc");
    let desk = Desk::with_problem(&format!(
        "limits: {{time: 300ms, wall: 30s, memory: 100, processes: 8}}\n{SUM}"
    ));
    let spinners = "for (int i = 0; i < 3; i++) if (!fork()) { while (clock() < CLOCKS_PER_SEC / 5); return 0; } while (wait(0) > 0); puts(\"3\");";
    assert_verdict(&desk.judge_c(spinners), "TLE");
    desk.edit("p/problem.yaml", "300ms", "5s");
    assert_verdict(&desk.judge_c(&format!("fork(); fork(); {} sleep(10);", touch(40))), "MLE");
    let sharing = format!(
        "{} if (!fork()) return usleep(100000); wait(0); if (!vfork()) _exit(usleep(100000)); puts(\"3\");",
        touch(70)
    );
    assert_verdict(&desk.judge_c(&sharing), "AC");
}

#[test]
fn no_test_finds_the_files_of_another() {
    let desk = Desk::with_problem("tests: [{input: a, output: ''}, {input: b, output: ''}]");
    desk.ojudge("run p -j1 -- sh -c 'ls -A; mkdir -p deep/er; echo >left; mkdir -m 0 locked; :'")
        .exits(0);
    assert_eq!(desk.temporary_files(), 0);
}

fn four_sleepers(desk: &Desk, seconds: &str) -> Child {
    desk.write(
        "p/problem.yaml",
        format!("limits: {{time: 30s}}\ntests: [{}]", "{input: a, output: b},".repeat(8)),
    );
    let mut command = desk.command(&format!("run p -j4 -- sh -c 'echo >file; sleep {seconds}; :'"));
    let judge = command.stderr(Stdio::null()).spawn().unwrap();
    wait_until("four tests run", || processes_marked(seconds) == 4);
    judge
}

#[test]
fn an_interrupt_leaves_nothing_behind() {
    for signal in [Signal::INT, Signal::TERM] {
        let (desk, seconds) = (Desk::new(), unique_sleep());
        let mut judge = four_sleepers(&desk, &seconds);
        kill_process(Pid::from_child(&judge), signal).unwrap();
        assert_eq!(judge.wait().unwrap().code(), Some(130));
        assert_eq!((processes_marked(&seconds), desk.temporary_files()), (0, 0));
    }
}

#[test]
fn killing_the_judge_outright_leaves_nothing_behind() {
    let (desk, seconds) = (Desk::new(), unique_sleep());
    let mut judge = four_sleepers(&desk, &seconds);
    judge.kill().unwrap();
    judge.wait().unwrap();
    wait_until("all is gone", || processes_marked(&seconds) + desk.temporary_files() == 0);
}

#[test]
fn the_default_is_one_job_for_each_core_that_may_be_used() {
    needs!("taskset");
    let desk = Desk::with_problem(
        "limits: {time: 1s, wall: 20s}\ntests: [{input: a, output: b}, {input: a, output: b}]",
    );
    // Only a run beside other jobs is let past the limit.
    let mut pinned = desk.spawnable("taskset");
    pinned.args([
        "-c",
        "0",
        BINARY,
        "run",
        "p",
        "--json",
        "--fail-fast",
        "--",
        "sh",
        "-c",
        "while :; do :; done",
    ]);
    let report = Ran::from(pinned.output().unwrap()).json();
    assert!(report["tests"][0]["cpu_ms"].as_f64() < Some(1200.0), "{report}");
}
