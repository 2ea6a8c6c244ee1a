//! A contestant is not blamed for what is done to their program from outside while it runs.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

/// Judges `script` as `a.sh`, with the word `SLEEP` in it replaced by a long sleep. Once that
/// sleep has begun, `interfere` is called with the id of the sleeping process.
fn judge_with_interference(
    host: Host,
    script: &str,
    interfere: impl Fn(&TestDir, Pid),
) -> UncheckedOutput {
    let user = TestUser::current(&format!("limits: {{wall: 60s}}\n{SUM_PROBLEM}"));
    let seconds = unique_sleep_time();
    let script = script.replace("SLEEP", &format!("sleep {seconds}"));
    user.dir.write("a.sh", format!("#!/bin/sh\n{script}"));
    let mut command = user.ojudge_command(host, "run p a.sh");
    let judge = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("the program sleeps", || count_processes(&seconds) == 1);
    interfere(&user.dir, processes_with_argument(&seconds)[0]);
    judge.wait_with_output().unwrap().into()
}

#[test]
fn a_sigkill_from_outside_is_a_judge_error() {
    needs_both_levels!();
    for host in BOTH_LEVELS {
        for script in ["exec SLEEP", "SLEEP; exit 1", "kill -URG $$; exec SLEEP"] {
            judge_with_interference(host, script, |_, pid| {
                kill_process(pid, Signal::KILL).unwrap()
            })
            .assert_exit(3)
            .assert_prints("killed from outside");
        }
    }
}

#[test]
fn a_sigkill_that_the_program_causes_itself_is_a_runtime_error() {
    needs_both_levels!();
    let by_timer =
        "timer_t t; timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = SIGKILL}, &t);
            timer_settime(t, 0, &(struct itimerspec){{0, 0}, {0, 1}}, 0); pause();";
    let by_cpu_limit = "setrlimit(RLIMIT_CPU, &(struct rlimit){0, 0}); for (;;);";
    for host in BOTH_LEVELS {
        let user = TestUser::current(SUM_PROBLEM);
        for body in ["raise(SIGKILL);", "kill(0, SIGKILL);", by_timer, by_cpu_limit] {
            user.dir.write("a.c", c_program("", body));
            let report = user.ojudge(host, "run p a.c --json").run_report();
            assert_verdict_and_message(&report, "RTE", "SIGKILL");
        }
    }
}

#[test]
fn a_program_that_is_removed_while_it_runs_is_a_judge_error() {
    let output = judge_with_interference(NO_SANDBOX, "SLEEP; exit 1", |dir, pid| {
        std::fs::remove_file(dir.path("a.sh")).unwrap();
        kill_process(pid, Signal::TERM).unwrap();
    });
    output.assert_exit(3).assert_prints("was removed while");
}
