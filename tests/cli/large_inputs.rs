//! Large files and problems take little memory, and Ctrl-C is heard while they are worked on.

use std::fs::{self, File};
use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

/// Runs ojudge, which must succeed, and returns the peak memory of its own process in MiB.
fn peak_mib(dir: &TestDir, arguments: &str) -> u64 {
    let mut judge = dir.ojudge_command(arguments).stdout(Stdio::null()).spawn().unwrap();
    let mut peak_kib = None;
    while judge.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", judge.id())).unwrap();
        if let Some(value) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
            peak_kib = Some(value.trim_end_matches("kB").trim().parse::<u64>().unwrap());
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    assert!(judge.wait().unwrap().success());
    peak_kib.unwrap() / 1024
}

#[test]
fn a_million_unordered_lines_are_checked_in_little_memory() {
    let dir =
        TestDir::with_problem("checker: unordered-lines\ntests: [{input: '', output_file: a}]");
    dir.write("p/a", (1..=1_000_000).rev().map(|line| format!("{line}\n")).collect::<String>());
    assert!(peak_mib(&dir, "run p -- seq 1000000") < 32);
}

#[test]
fn a_million_values_of_each_kind_are_validated_in_little_memory() {
    let dir = TestDir::with_problem(
        "input_format: 'n:1..1e6; a[n]:1..n distinct; s[n]:{a}; repeat n: x:1..1'\nreference: r.sh\ntests: [{input_file: in}]",
    );
    dir.write("p/r.sh", "#!/bin/sh\necho 1");
    let array: Vec<String> = (1..=1_000_000).rev().map(|value| value.to_string()).collect();
    let (word, lines) = ("a".repeat(1_000_000), "1\n".repeat(1_000_000));
    dir.write("p/in", format!("1000000\n{}\n{word}\n{lines}", array.join(" ")));
    assert!(peak_mib(&dir, "generate p") < 32);
}

#[test]
fn twenty_thousand_groups_can_each_need_the_next() {
    let groups: String = (0..20_000)
        .map(|at| format!("- {{name: g{at}, points: 1, needs: g{}}}\n", at + 1))
        .collect();
    let names: String = (0..20_000).map(|at| format!("g{at},")).collect();
    let dir = TestDir::with_problem(&format!(
        "groups:\n{groups}- name: g20000\ntests:\n- {{input: 1, output: 1, group: [{names}]}}\n- {{input: 2, output: 2, group: g20000}}"
    ));
    assert_eq!(dir.ojudge("run p --json -- cat").run_report()["score"], 20_000);
    assert_eq!(dir.ojudge("run p --json -- echo 1").run_report()["score"], 0);
}

#[test]
fn a_package_with_too_many_groups_is_refused() {
    let dir = TestDir::with_problem("type: scoring");
    let tests: Vec<String> = (0..2001).map(|group| format!("secret/{group}/a 1 2")).collect();
    dir.write_icpc_tests(&tests.iter().map(String::as_str).collect::<Vec<_>>());
    dir.ojudge("show p").assert_exit(2).assert_prints("at most 2000 groups");
}

/// Starts a comparison that would take minutes, and returns once it has opened the answer. The
/// answer is a sparse file, which takes no room on the disk.
fn start_endless_comparison(dir: &TestDir) -> Child {
    dir.write("p/problem.yaml", "checker: unordered-lines\ntests: [{input: '', output_file: a}]");
    File::create(dir.path("p/a")).unwrap().set_len(256 << 30).unwrap();
    let mut command = dir.ojudge_command("run p --json -- true");
    let judge = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("megabytes have been read", || {
        let counters = fs::read_to_string(format!("/proc/{}/io", judge.id())).unwrap();
        let read = counters.lines().find_map(|line| line.strip_prefix("rchar: ")).unwrap();
        read.parse::<u64>().unwrap() > 4 << 20
    });
    judge
}

#[test]
fn ctrl_c_ends_a_long_comparison() {
    let dir = TestDir::new();
    let judge = start_endless_comparison(&dir);
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    wait_until("the judge has ended", || has_ended(&judge));
    let output = UncheckedOutput::from(judge.wait_with_output().unwrap()).assert_exit(130);
    assert_eq!(output.json_error()["error"], "interrupted");
    wait_until("its files are gone", || dir.count_temporary_files() == 0);
}

#[test]
fn a_second_ctrl_c_does_not_wait_for_anything() {
    let dir = TestDir::new();
    let judge = start_endless_comparison(&dir);
    // Two signals count as one if the second comes before the first is handled.
    wait_until("the judge has ended", || {
        kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
        has_ended(&judge)
    });
    let output = UncheckedOutput::from(judge.wait_with_output().unwrap()).assert_exit(130);
    assert_eq!((&*output.stdout, &*output.stderr), ("", ""));
}

/// Returns whether a child that has not been waited for is a zombie.
fn has_ended(child: &Child) -> bool {
    fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap().contains("State:\tZ")
}
