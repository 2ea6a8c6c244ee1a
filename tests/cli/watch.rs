//! `ojudge run --watch`, mostly in a real terminal.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::symlink;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::*;

const END_OF_RUN: &str = "watching for changes";

/// Returns a folder with `a.sh`, which adds two numbers, and three tests beside it.
fn contest_folder() -> TestDir {
    let dir = TestDir::new();
    dir.write("a.sh", SUM_SH);
    for number in 1..=3 {
        dir.write(&format!("tests/{number}.in"), format!("{number} 10\n"));
        dir.write(&format!("tests/{number}.out"), format!("{}\n", number + 10));
    }
    dir
}

fn printing(text: &str) -> String {
    format!("#!/bin/sh\necho {text}\n")
}

/// Waits for the next run that is not cancelled, and asserts that its report has `text`.
#[track_caller]
fn assert_next_run(terminal: &mut Terminal, text: &str) -> String {
    let shown = terminal.read_until(END_OF_RUN);
    let last_run = shown.rsplit("==== run").next().unwrap();
    assert!(last_run.contains(text), "no {text:?} in\n{shown}");
    shown
}

/// Saves as most editors do, by writing another file and renaming it.
fn rename_over(dir: &TestDir, name: &str, content: &str) {
    dir.write(&format!("{name}.tmp"), content);
    fs::rename(dir.path(&format!("{name}.tmp")), dir.path(name)).unwrap();
}

fn descendants(root: Pid) -> Vec<Pid> {
    let names = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.file_name());
    let all = names.filter_map(|name| Pid::from_raw(name.to_str()?.parse().ok()?));
    let ancestors = |pid| std::iter::successors(parent_of(pid), |&parent| parent_of(parent));
    all.filter(|&pid| ancestors(pid).any(|ancestor| ancestor == root)).collect()
}

fn is_alive(process: Pid) -> bool {
    let status = fs::read_to_string(format!("/proc/{}/status", process.as_raw_nonzero()));
    status.is_ok_and(|status| !status.contains("State:\tZ"))
}

#[test]
fn each_way_of_saving_starts_a_run() {
    needs!("setsid");
    let dir = contest_folder();
    let mut terminal = Terminal::start(&dir, "run a.sh --watch");
    assert_next_run(&mut terminal, "3 of 3 tests passed");

    rename_over(&dir, "a.sh", &printing("renamed"));
    assert!(assert_next_run(&mut terminal, "got `renamed`").contains("a.sh changed"));

    dir.write("a.sh", printing("truncated"));
    assert_next_run(&mut terminal, "got `truncated`");

    fs::rename(dir.path("a.sh"), dir.path("a.sh~")).unwrap();
    dir.write("a.sh", printing("created"));
    assert_next_run(&mut terminal, "got `created`");

    fs::remove_file(dir.path("a.sh")).unwrap();
    assert_next_run(&mut terminal, "cannot open a.sh");

    dir.write("elsewhere/real.sh", printing("linked"));
    symlink("elsewhere/real.sh", dir.path("a.sh")).unwrap();
    assert_next_run(&mut terminal, "got `linked`");
    rename_over(&dir, "elsewhere/real.sh", SUM_SH);
    assert_next_run(&mut terminal, "3 of 3 tests passed");

    terminal.press_ctrl_c();
    assert_eq!(terminal.wait_for_exit().code(), Some(130));
}

#[test]
fn a_save_cancels_the_run_and_the_next_waits_for_the_whole_file() {
    needs!("setsid");
    let dir = contest_folder();
    let marker = unique_sleep_time();
    dir.write("a.sh", format!("#!/bin/sh\nsleep {marker} &\nwhile :; do :; done\n"));
    let mut terminal = Terminal::start(&dir, "run tests a.sh --watch --time 100s -j1");
    wait_until("the endless loop starts", || count_processes(&marker) == 1);

    let mut file = File::create(dir.path("a.sh")).unwrap();
    file.write_all(b"#!/bin/sh\nread a b\n").unwrap();
    terminal.read_until("cancelled");
    assert_eq!(count_processes(&marker), 0);
    file.write_all(b"echo $((a + b))\n").unwrap();
    drop(file);
    assert_next_run(&mut terminal, "3 of 3 tests passed");
}

#[test]
fn changed_and_new_tests_start_a_run_and_other_files_do_not() {
    needs!("setsid");
    let dir = contest_folder();
    let mut terminal = Terminal::start(&dir, "run a.sh --watch --html a.html --junit tests/a.xml");
    assert_next_run(&mut terminal, "3 of 3 tests passed");

    for name in [".a.sh.swp", "a.sh~", "#a.sh#", "4913", "b.sh", "tests/.1.in.swp", "tests/1.in~"] {
        dir.write(name, "other");
    }
    // This makes it load the tests again, and only the new one may count as a change.
    dir.write("new/1.in", "5 5\n");
    dir.write("new/1.out", "10\n");
    fs::rename(dir.path("new"), dir.path("tests/new")).unwrap();
    let shown = assert_next_run(&mut terminal, "4 of 4 tests passed");
    assert!(shown.contains("==== run 2: tests/new/1.in changed"), "{shown}");

    dir.write("tests/new/1.out", "11\n");
    assert_next_run(&mut terminal, "WA test tests/new/1");
    assert!(dir.read("a.html").contains("tests/new/1"));

    rename_over(&dir, "problem.yaml", "tests: [");
    assert_next_run(&mut terminal, "problem.yaml");
    dir.write("problem.yaml", SUM_PROBLEM);
    assert_next_run(&mut terminal, "1 of 1 test passed");
}

#[cfg(confinable)]
#[test]
fn a_header_of_the_library_starts_a_run() {
    needs!("setsid", "gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write_files("..", &["first/readme: ", "second/readme: "]);
    dir.write("a.c", c_program("#include <n.h>", "printf(\"%d\", N);"));
    let mut terminal = Terminal::start(&dir, "run p a.c --watch --flags '-I../first -I../second'");
    assert_next_run(&mut terminal, "n.h: No such file");
    rename_over(&dir, "../second/n.h", "#define N 4");
    assert_next_run(&mut terminal, "got `4`");
    rename_over(&dir, "../second/n.h", "#define N 5");
    assert_next_run(&mut terminal, "got `5`");
    rename_over(&dir, "../first/n.h", "#define N 3");
    assert_next_run(&mut terminal, "1 of 1 test passed");
}

#[test]
fn a_header_starts_a_run_even_if_it_was_missing() {
    needs!("setsid", "gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let main =
        "#include <stdio.h>\n#include \"lib/first.h\"\nint main() { printf(\"%d\", SUM); }\n";
    dir.write("a.c", main);
    let mut terminal = Terminal::start(&dir, "run p a.c --watch");
    assert_next_run(&mut terminal, "CE compile error");

    dir.write("new/first.h", "#define NAME \"second.h\"\n#include NAME\n");
    fs::rename(dir.path("new"), dir.path("lib")).unwrap();
    assert_next_run(&mut terminal, "second.h");
    rename_over(&dir, "second.h", "#define SUM 4\n");
    assert_next_run(&mut terminal, "got `4`");
    dir.write("second.h", "#define SUM 3\n");
    assert_next_run(&mut terminal, "AC accepted");
}

#[test]
fn an_interactor_starts_a_run_even_if_it_was_missing() {
    needs!("setsid");
    let dir = contest_folder();
    dir.write("jury/readme", "");
    let mut terminal = Terminal::start(&dir, "run a.sh --watch --interactor jury/talk.sh");
    assert_next_run(&mut terminal, "cannot open jury/talk.sh");
    let expecting = |sum| format!("#!/bin/sh\necho 1 2\nread sum\n[ $sum = {sum} ] || exit 1\n");
    rename_over(&dir, "jury/talk.sh", &expecting(4));
    assert_next_run(&mut terminal, "the interactor rejected it");
    rename_over(&dir, "jury/talk.sh", &expecting(3));
    assert_next_run(&mut terminal, "3 of 3 tests passed");
}

#[test]
fn the_test_that_failed_last_runs_first_and_the_verdict_stays_the_same() {
    needs!("setsid");
    let dir = contest_folder();
    dir.write("a.sh", faulty_sum("3) a=0;;"));
    let mut terminal = Terminal::start(&dir, "run a.sh --watch --fail-fast --time 100s -j1");
    assert_next_run(&mut terminal, "WA test tests/3");

    // With one job, the third test can only be reported if it runs before the first.
    let marker = unique_sleep_time();
    dir.write("a.sh", faulty_sum(&format!("1) while :; do sleep {marker}; done;; 3) a=50;;")));
    let shown = terminal.read_until("the other tests are still running");
    assert!(shown.contains("WA test tests/3") && shown.contains("got `60`"), "{shown}");

    dir.write("a.sh", faulty_sum("1) exit 1;; 3) a=0;;"));
    assert_next_run(&mut terminal, "RTE run-time error: 0 of 3 tests passed, 2 skipped");
    dir.ojudge("run a.sh --fail-fast")
        .assert_exit(1)
        .assert_prints("0 of 3 tests passed, 2 skipped");
}

#[test]
fn no_way_of_ending_leaves_a_process_behind() {
    needs!("setsid");
    let ways: [fn(&mut Terminal); 4] = [
        Terminal::press_ctrl_c,
        Terminal::close,
        |terminal| kill_process(terminal.pid(), Signal::TERM).unwrap(),
        |terminal| kill_process(terminal.pid(), Signal::HUP).unwrap(),
    ];
    for end in ways {
        let dir = contest_folder();
        let marker = unique_sleep_time();
        dir.write("a.sh", format!("#!/bin/sh\nsleep {marker}\n"));
        let mut terminal = Terminal::start(&dir, "run a.sh --watch --time 100s -j1");
        wait_until("the program starts", || count_processes(&marker) == 1);
        let started = descendants(terminal.pid());
        assert!(started.len() >= 2);
        end(&mut terminal);
        assert_eq!(terminal.wait_for_exit().code(), Some(130));
        wait_until("its processes end", || !started.iter().copied().any(is_alive));
    }
}

#[test]
fn threads_and_descriptors_do_not_grow_with_the_runs() {
    needs!("setsid");
    let dir = contest_folder();
    let mut terminal = Terminal::start(&dir, "run a.sh --watch");
    assert_next_run(&mut terminal, "AC accepted");
    let pid = terminal.pid().as_raw_nonzero();
    let count = |kind: &str| fs::read_dir(format!("/proc/{pid}/{kind}")).unwrap().count();
    let (threads, descriptors) = (count("task"), count("fd"));
    for number in 0..20 {
        rename_over(&dir, "a.sh", &printing(&format!("x{number}")));
        terminal.read_until(&format!("got `x{number}`"));
    }
    wait_until("it is as idle as before", || {
        count("task") <= threads
            && count("fd") <= descriptors
            && descendants(terminal.pid()).is_empty()
    });
}

#[test]
fn a_precompilation_is_done_after_the_first_verdict() {
    needs!("setsid");
    let dir = contest_folder();
    let language = "{extensions: [sh], tools: [sh], compile: ['{tool}', -n, '{main}'], \
        run: ['{tool}', '{build}/{main}'], \
        prepare: {at_use: 9, files: {}, command: ['{tool}', -c, 'echo > prepared']}}";
    dir.write_languages_yaml(&format!("format: 1\nlanguages: {{shell: {language}}}"));
    let mut terminal = Terminal::start(&dir, "run a.sh --watch");
    assert_next_run(&mut terminal, "(shell; ");
    wait_until("the work is done", || dir.count_cached_files("prepared") == 1);

    dir.edit("config/ojudge/languages.yaml", "shell:", "other:");
    assert_next_run(&mut terminal, "(other; ");
}

#[test]
fn json_gives_a_line_for_each_run_and_stdin_is_read_once() {
    let dir = contest_folder();
    dir.write("right.sh", SUM_SH);
    let mut process = dir
        .ojudge_command("run a.sh --watch --json --input - --reference right.sh")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    process.stdin.take().unwrap().write_all(b"20 22\n").unwrap();
    let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
    let mut next_report =
        || serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap();
    assert_verdict(&next_report(), "AC");
    rename_over(&dir, "a.sh", &printing("41"));
    assert!(text(&next_report()["tests"][0]["message"]).contains("expected `42`"));

    // Nobody reads the results any more, so it ends.
    drop(lines);
    wait_until("ojudge ends", || process.try_wait().unwrap().is_some());
    assert_eq!(process.wait().unwrap().code(), Some(130));
}

#[test]
fn a_mistake_in_the_command_ends_it_at_once() {
    let dir = contest_folder();
    dir.ojudge("run b.sh --watch").assert_exit(2).assert_prints("cannot open b.sh");
    dir.ojudge("run tests --watch").assert_exit(2).assert_prints("the submission is missing");
    dir.ojudge("run nothing a.sh --watch").assert_exit(2).assert_prints("neither a path nor");
}

#[test]
fn a_debug_build_is_made_again_when_a_header_under_local_is_saved() {
    needs!("setsid", "gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("debug.h", "int divisor = 0;");
    dir.write(
        "a.c",
        c_program("#ifdef LOCAL\n#include \"debug.h\"\n#endif", "printf(\"%d\", 3 / divisor);"),
    );
    let mut terminal = Terminal::start(&dir, "run p a.c --watch --debug");
    assert_next_run(&mut terminal, "division-by-zero at a.c:");
    rename_over(&dir, "debug.h", "int divisor = 1;");
    assert_next_run(&mut terminal, "1 of 1 test passed");
}
