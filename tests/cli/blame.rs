//! A fault of the setter's or of the machine's is not charged to a contestant.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::hosts::*;
use crate::support::*;

const CRASHES_IN_A_THREAD: &str =
    "import threading\nthreading.Thread(target=lambda: 1 / 0).start()\n";

#[test]
fn a_crash_in_a_thread_fails_the_setters_programs_only() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("p/a.py", CRASHES_IN_A_THREAD);
    for problem in [
        format!("{SUM}\nchecker: {{program: a.py, protocol: testlib}}"),
        "tests: [{input: 1}]\nreference: a.py".into(),
        "tests: [{generate: a.py, output: 3}]".into(),
    ] {
        desk.write("p/problem.yaml", problem)
            .ojudge("run p -- true")
            .exits(3)
            .says("a thread of it crashed");
    }
    for (code, protocol) in [(42, "icpc"), (43, "icpc"), (4, "testlib")] {
        let wait = "[t.join() for t in threading.enumerate()[1:]]";
        desk.write("p/b.py", format!("{CRASHES_IN_A_THREAD}{wait}\nexit({code})"));
        desk.write(
            "p/problem.yaml",
            format!("{SUM}\nchecker: {{program: b.py, protocol: {protocol}}}"),
        );
        desk.ojudge("run p -- true").exits(3).says("a thread of it crashed");
    }
    desk.write("p/problem.yaml", SUM);
    assert_verdict(&desk.judge("a.py", &format!("{CRASHES_IN_A_THREAD}print(3)")), "AC");
    desk.ojudge("run p p/a.py").exits(1).says("Exception in thread");
}

#[test]
fn a_checker_that_cannot_start_rejects_nothing() {
    needs!("javac");
    let desk = Desk::new();
    desk.write("p/c.sh", "then")
        .write("p/C.java", "class C { public void main(int x) {} void main() {} }");
    for checker in ["c.sh", "C.java"] {
        desk.write(
            "p/problem.yaml",
            format!("{SUM}\nchecker: {{program: {checker}, protocol: testlib}}"),
        );
        // A newer Java starts the class, which then accepts.
        assert_ne!(desk.ojudge("run p --json -- echo 3").json()["verdict"], "WA", "{checker}");
    }
}

#[test]
fn a_checker_may_catch_its_own_panic() {
    let desk = Desk::with_problem(&format!("{SUM}\nchecker: {{program: c.rs, protocol: testlib}}"));
    let body = "std::process::exit(std::panic::catch_unwind(|| panic!()).map_or(4, |()| 0))";
    desk.write("p/c.rs", format!("fn main() {{ {body} }}"));
    assert_verdict(&desk.ojudge("run p --json -- echo 1 2").json(), "WA");
}

#[test]
fn a_broken_included_file_is_no_compile_error() {
    needs!("gcc", "python3");
    let desk = Desk::with_problem(&format!(
        "{SUM}\nreference: r.c\ninclude: {{c: [grader.c], python: [grader.py]}}"
    ));
    desk.lay_out("p", &["r.c: int f() { return 3; }", "grader.c: oops", "grader.py: ("]);
    desk.lay_out("in", &["a.c: int f() { return 3; }", "b.py: n = 3"]);
    for file in ["a.c", "b.py"] {
        desk.ojudge(&format!("run p in/{file}")).exits(3).says("even a correct");
    }
    desk.ojudge("grade p --submissions in --out out").exits(3);
    assert_eq!(desk.gradebook()[1..], ["a,,JE,", "b,,JE,"]);
    desk.lay_out(
        "p",
        &["grader.c: int f(); int main() { return f(); }", "grader.py: import solution"],
    );
    assert_verdict(&desk.judge("a.c", "int g() { return 3; }"), "CE");
    assert_verdict(&desk.judge("a.py", "("), "CE");
}

#[test]
fn a_runtime_that_cannot_start_is_no_runtime_error() {
    needs!("python3");
    let mut desk = Desk::with_problem(SUM);
    desk.write("a.py", "print(3)");
    desk.write(
        "config/ojudge/languages.yaml",
        "languages: {python: {environment: {PYTHONHASHSEED: oops}}}",
    );
    desk.ojudge("run p a.py").exits(3).says("cannot run even a hello-world");
    desk.set("OJUDGE_CACHE", desk.outside("a:b"));
    desk.ojudge("run p a.py").exits(3).says("has a colon");
}

/// Judges `a.sh`, which sleeps, and calls `meddle` with the process that does.
fn meddled_with(host: Host, then: &str, meddle: impl Fn(&Desk, Pid)) -> Ran {
    let (seat, marker) = (Seat::own(&format!("limits: {{wall: 60s}}\n{SUM}")), unique_sleep());
    seat.write("a.sh", format!("#!/bin/sh\n{}", then.replace("SLEEP", &format!("sleep {marker}"))));
    let judge =
        seat.command_on(host, "run p a.sh").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    wait_until("the program sleeps", || processes_marked(&marker) == 1);
    meddle(&seat, marked_processes(&marker)[0]);
    judge.unwrap().wait_with_output().unwrap().into()
}

#[test]
fn a_kill_from_outside_is_no_runtime_error() {
    needs_both_levels!();
    for host in BOTH_LEVELS {
        for script in ["exec SLEEP", "SLEEP; exit 1", "kill -URG $$; exec SLEEP"] {
            let ran = meddled_with(host, script, |_, pid| kill_process(pid, Signal::KILL).unwrap());
            ran.exits(3).says("killed from outside");
        }
        let seat = Seat::own(SUM);
        let timer = "timer_t t; timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = SIGKILL}, &t);
            timer_settime(t, 0, &(struct itimerspec){{0, 0}, {0, 1}}, 0); pause();";
        let limit = "setrlimit(RLIMIT_CPU, &(struct rlimit){0, 0}); for (;;);";
        for own in ["raise(SIGKILL);", "kill(0, SIGKILL);", timer, limit] {
            seat.write("a.c", c_program("", own));
            assert_fails(&seat.on(host, "run p a.c --json").json(), "RTE", "SIGKILL");
        }
    }
}

#[test]
fn a_program_that_is_removed_meanwhile_is_no_runtime_error() {
    let ran = meddled_with(NO_SANDBOX, "SLEEP; exit 1", |desk, pid| {
        std::fs::remove_file(desk.path("a.sh")).unwrap();
        kill_process(pid, Signal::TERM).unwrap();
    });
    ran.exits(3).says("was removed while");
}
