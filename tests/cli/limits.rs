//! The limits hold at both levels, for root and for an ordinary user, however a program strains them.

use std::process::Stdio;

use crate::hosts::*;
use crate::support::*;

/// Judges a C program at both levels as both users. As a control, it must pass with no sandbox
/// under `loose` limits.
#[track_caller]
fn assert_stopped(limits: &str, loose: &str, globals: &str, body: &str, verdict: &str) {
    for seat in Seat::each(&format!("limits: {{{limits}}}\n{SUM}")) {
        seat.write("a.c", c_program(globals, &format!("{body}\nputs(\"3\");")));
        for host in BOTH_LEVELS {
            assert_verdict(&seat.on(host, "run p a.c --json").json(), verdict);
        }
        seat.write("p/problem.yaml", format!("limits: {{{loose}}}\n{SUM}"));
        seat.on(NO_SANDBOX, "run p a.c").exits(0);
    }
}

#[test]
fn time_counts_threads_and_children_that_nobody_waits_for() {
    needs_both_levels!();
    let (tight, loose) = ("time: 100ms, wall: 20s, processes: 50", "time: 5s");
    let spin = "void *spin(void *ms) { struct timespec t; do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t); while (t.tv_nsec < (long)ms * 1000000); return 0; }";
    let threads = "pthread_t t[3]; for (int i = 0; i < 3; i++) pthread_create(t + i, 0, spin, (void *)60); for (int i = 0; i < 3; i++) pthread_join(t[i], 0);";
    assert_stopped(tight, loose, spin, threads, "TLE");
    let unwaited = "signal(SIGCHLD, SIG_IGN); for (int i = 0; i < 100; i++) { if (!fork()) _exit(!spin((void *)2)); wait(0); }";
    assert_stopped(tight, loose, spin, unwaited, "TLE");
}

#[test]
fn memory_counts_however_it_is_held() {
    needs_both_levels!();
    let (tight, loose) = ("time: 5s, memory: 32", "time: 5s");
    assert_stopped(tight, loose, "", &touch(100), "MLE");
    let hidden = "for (int i = 0; i < 10; i++) { char *p = mmap(0, 10 << 20, 3, MAP_SHARED | MAP_ANONYMOUS, -1, 0); memset(p, 1, 10 << 20); madvise(p, 10 << 20, MADV_DONTNEED); }";
    assert_stopped(tight, loose, "", hidden, "MLE");
    let worker = format!(
        "void *work(void *unused) {{ usleep(20000); {} puts(\"3\"); exit(0); }}",
        touch(100)
    );
    assert_stopped(
        tight,
        loose,
        &worker,
        "pthread_t t; pthread_create(&t, 0, work, 0); pthread_exit(0);",
        "MLE",
    );
    assert_stopped(tight, loose, "", "if (ftruncate(memfd_create(\"m\", 0), 1)) return 1;", "RTE");
}

#[test]
fn output_and_scratch_space_are_bounded() {
    needs_both_levels!();
    let (tight, loose) = ("time: 5s, output: 2MiB", "time: 5s");
    let block = "static char block[1 << 20];";
    assert_stopped(tight, loose, "", "for (int i = 0; i < 4 << 20; i++) putchar(' ');", "OLE");
    for open in [
        "open(\"one\", O_WRONLY | O_CREAT | O_APPEND, 0600)",
        "mkstemp(strdup(\"manyXXXXXX\"))",
        "open(\".\", O_TMPFILE | O_WRONLY, 0600)",
    ] {
        let body = format!(
            "for (int i = 0; i < 8; i++) write({open}, block, sizeof block); usleep(200000);"
        );
        assert_stopped(tight, loose, block, &body, "OLE");
    }
    assert_stopped(
        tight,
        loose,
        "",
        "for (int i = 0; i < 2000; i++) close(mkstemp(strdup(\"emptyXXXXXX\")));",
        "OLE",
    );
    assert_stopped(
        tight,
        loose,
        block,
        "write(creat(\"within\", 0600), block, sizeof block);",
        "AC",
    );
}

#[test]
fn a_large_crash_leaves_no_core_and_the_next_test_runs() {
    needs_both_levels!();
    let seat = Seat::own("tests: [{input: crash, output: 3}, {input: fine, output: 3}]");
    seat.write(
        "a.c",
        c_program(
            "",
            &format!("if (getchar() == 'c') {{ {} raise(SIGSEGV); }} puts(\"3\");", touch(200)),
        ),
    );
    for host in BOTH_LEVELS {
        // A core of this size would pass the limit on scratch files.
        let script = format!(
            "ulimit -c unlimited; exec '{BINARY}' run p a.c --json -j1 --sandbox {}",
            host.level
        );
        let report = Ran::from(seat.spawnable("sh").args(["-c", &script]).output().unwrap()).json();
        assert_eq!(column(&report["tests"], "verdict"), "RTE AC");
    }
}

/// Starts as many sleepers as it can, up to 300, and prints how many it got.
fn starter(start: &str) -> String {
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
    for seat in Seat::each(SUM) {
        seat.write("threads.c", starter("!pthread_create(&t, 0, rest, 0)"))
            .write("children.c", starter("child()"));
        seat.compile("children", &starter("child()"), &[]);
        for (submission, processes, allowed) in [
            ("threads.c", "", 255),
            ("children.c", "", 0),
            ("children", "", 63),
            ("children.c", "processes: 32", 31),
            ("children", "processes: 1", 0),
        ] {
            for (host, count) in
                [(BOTH_LEVELS[0], allowed), (BOTH_LEVELS[1], allowed), (NO_SANDBOX, 300)]
            {
                let tests = format!(
                    "tests: [{{input: a, output: {count}}}, {{input: b, output: {count}}}]"
                );
                seat.write(
                    "p/problem.yaml",
                    format!("limits: {{time: 10s, memory: 1GiB, {processes}}}\n{tests}"),
                );
                seat.on(host, &format!("run p {submission} -j1")).exits(0);
            }
        }
    }
}

#[test]
fn without_tracing_excess_processes_end_the_program() {
    needs_both_levels!();
    let seat = Seat::own(&format!("limits: {{processes: 4}}\n{SUM}"));
    seat.write("a.c", c_program("", "for (int i = 0; i < 10 && fork(); i++); sleep(30);"));
    for host in &REDUCED[..2] {
        assert_fails(&seat.on(*host, "run p a.c --json").json(), "RTE", "more than 4 processes");
    }
}

#[test]
fn wrappers_may_use_pipelines_and_signal_their_own_children() {
    needs_both_levels!();
    let seat = Seat::own("limits: {time: 20s}\ntests: [{input: x, output: 3}]");
    let script = "set -e; for i in $(seq 100); do echo x | cat | cat >/dev/null; done\nsleep 30 & kill $!; timeout 0.05 sleep 30 || echo 3";
    seat.write("a.sh", script);
    for host in BOTH_LEVELS {
        seat.on(host, "run p -- sh a.sh").exits(0);
    }
}

#[test]
fn nothing_outlives_its_test_or_the_judge() {
    needs_both_levels!();
    for seat in Seat::each(
        "limits: {time: 30s}\ntests: [{input: leave, output: 3}, {input: stay, output: 3}]",
    ) {
        for host in BOTH_LEVELS.into_iter().chain(REDUCED) {
            let seconds = unique_sleep();
            seat.write("a.sh", format!("read what; (setsid sleep {seconds} || sleep {seconds}) & sleep 0.1; [ $what = leave ] || wait; echo 3"));
            seat.on(host, "run p --test 1 -- sh a.sh").exits(0);
            assert_eq!(processes_marked(&seconds), 0, "{host:?}");

            let mut judge = seat
                .command_on(host, "run p --test 2 -- sh a.sh")
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            wait_until("the sleeper starts", || processes_marked(&seconds) > 0);
            judge.kill().unwrap();
            judge.wait().unwrap();
            wait_until("all is gone", || processes_marked(&seconds) + seat.temporary_files() == 0);
        }
    }
}

#[test]
fn memory_is_the_programs_own_whatever_came_before() {
    needs_both_levels!();
    // Reading this much YAML makes the judge large.
    let filler = "  - {input: small, output: 3, sample: false}\n".repeat(60_000);
    let small = "  - {input: small, output: 3, sample: true}\n".repeat(100);
    let seat = Seat::own(&format!(
        "tests:\n{small}  - {{input: big, output: 3, sample: true}}\n{small}{filler}"
    ));
    seat.write("a.c", c_program("", &format!("if (getchar() == 'b') {} puts(\"3\");", touch(200))));
    for host in BOTH_LEVELS.into_iter().chain([NO_SANDBOX]) {
        let report = seat.on(host, "run p a.c --samples --json -j1").exits(0).json();
        let mut kib: Vec<u64> = report["tests"]
            .as_array()
            .unwrap()
            .iter()
            .map(|test| test["memory_kib"].as_u64().unwrap())
            .collect();
        assert!((200 * 1024..203 * 1024).contains(&kib.remove(100)));
        assert!(
            kib.iter().all(|&small| small < 5 * 1024) && kib[0].abs_diff(kib[199]) < 1024,
            "{host:?}: {kib:?}"
        );
    }
}

#[test]
fn a_slow_judge_is_not_the_programs_fault() {
    use rustix::process::{Pid, Signal, kill_process};

    let desk = Desk::with_problem(
        "limits: {time: 1s, wall: 2s}\ntests: [{input: x, output_file: answer}]",
    );
    let seconds = unique_sleep().replacen("40.", "0.6", 1);
    desk.write("p/answer", "y\n".repeat(2_000_000));
    let mut command =
        desk.command(&format!("run p -- sh -c 'sleep {seconds}; yes | head -n 2000000'"));
    let mut judge = command.stdout(Stdio::null()).spawn().unwrap();
    wait_until("the program starts", || processes_marked(&seconds) > 0);
    kill_process(Pid::from_child(&judge), Signal::STOP).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(2500));
    kill_process(Pid::from_child(&judge), Signal::CONT).unwrap();
    assert!(judge.wait().unwrap().success());
}

/// `OJUDGE_SOAK=10000` makes this the long run.
#[test]
fn mixed_runs_get_their_verdicts_and_leave_nothing() {
    needs_both_levels!();
    let runs: usize = std::env::var("OJUDGE_SOAK").map_or(120, |runs| runs.parse().unwrap());
    let kinds = [
        ("accept", "AC"),
        ("crash", "RTE"),
        ("hang", "TLE"),
        ("output", "OLE"),
        ("fork", "AC"),
        ("write", "AC"),
        ("memory", "MLE"),
        ("accept", "AC"),
    ];
    let kinds = || kinds.iter().cycle().take(runs);
    let tests: String =
        kinds().map(|(kind, _)| format!("  - {{input: {kind}, output: 3}}\n")).collect();
    let seat = Seat::own(&format!(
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
        touch(12)
    );
    seat.compile("program", &c_program("", &body), &["-static"]);
    let (marker, mounts) =
        (unique_sleep(), || std::fs::read_to_string("/proc/self/mountinfo").unwrap());
    let before = mounts();
    for host in BOTH_LEVELS {
        // So few descriptors that a leak of one a run would show.
        let script = format!(
            "ulimit -n 64; exec '{BINARY}' run p --json -j2 --sandbox {} -- ./program {marker}",
            host.level
        );
        let report = Ran::from(seat.spawnable("sh").args(["-c", &script]).output().unwrap()).json();
        let verdicts = column(&report["tests"], "verdict");
        let wrong = verdicts.split(' ').zip(kinds()).position(|(got, (_, wanted))| got != *wanted);
        assert_eq!(
            (wrong.map(|index| &report["tests"][index]), verdicts.split(' ').count()),
            (None, runs)
        );
        assert_eq!(
            (processes_marked(&marker), seat.temporary_files(), mounts()),
            (0, 0, before.clone())
        );
    }
}

#[test]
fn static_data_that_no_machine_could_hold_is_out_of_memory() {
    needs!("gcc");
    let desk = Desk::with_problem(SUM);
    desk.compile(
        "a",
        "char big[1L << 43]; int main() { for (volatile char *p = big;; p += 4096) *p = 1; }",
        &["-mcmodel=large", "-fno-pic", "-no-pie"],
    );
    assert_verdict(&desk.ojudge("run p a --json").json(), "MLE");
}
