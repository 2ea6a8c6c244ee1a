//! Finds the processes that a test started, and waits for things to happen to them.
//!
//! Tests run in parallel, so each one marks its own processes with a unique argument.

use std::fs;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

/// Returns a number of seconds, a little over 40, that no other test uses. As the argument of
/// `sleep`, it marks that process.
pub fn unique_sleep_time() -> String {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    format!("40.{}{:05}", std::process::id(), NEXT.fetch_add(1, Ordering::Relaxed))
}

/// Returns the processes that have `argument` on their command line.
pub fn processes_with_argument(argument: &str) -> Vec<Pid> {
    let mut found = Vec::new();
    for entry in fs::read_dir("/proc").unwrap().flatten() {
        let Ok(pid) = entry.file_name().to_string_lossy().parse() else { continue };
        // The process may have ended since the folder was listed.
        let Ok(command_line) = fs::read(entry.path().join("cmdline")) else { continue };
        if String::from_utf8_lossy(&command_line).split('\0').any(|word| word == argument) {
            found.push(Pid::from_raw(pid).unwrap());
        }
    }
    found
}

/// Returns how many processes have `argument` on their command line.
pub fn count_processes(argument: &str) -> usize {
    processes_with_argument(argument).len()
}

pub fn parent_of(process: Pid) -> Option<Pid> {
    let status = fs::read_to_string(format!("/proc/{}/status", process.as_raw_nonzero())).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("PPid:"))?;
    Pid::from_raw(line.trim().parse().ok()?)
}

/// A process and all its descendants, which are stopped, as by `docker pause`, until this is dropped.
pub struct PausedTree(Vec<Pid>);

impl PausedTree {
    pub fn new(root: Pid) -> Self {
        let (mut stopped, mut found) = (Vec::new(), vec![root]);
        while !found.is_empty() {
            found.iter().for_each(|&pid| _ = kill_process(pid, Signal::STOP));
            stopped.append(&mut found);
            let names = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.file_name());
            let all = names.filter_map(|name| Pid::from_raw(name.to_str()?.parse().ok()?));
            let is_child = |pid| parent_of(pid).is_some_and(|parent| stopped.contains(&parent));
            found.extend(all.filter(|&pid| !stopped.contains(&pid) && is_child(pid)));
        }
        Self(stopped)
    }
}

impl Drop for PausedTree {
    fn drop(&mut self) {
        self.0.iter().rev().for_each(|&pid| _ = kill_process(pid, Signal::CONT));
    }
}

/// Waits until `condition` is true. The deadline only keeps a failing test from hanging, and is
/// not meant as a measurement.
#[track_caller]
pub fn wait_until(description: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(
            started.elapsed() < Duration::from_secs(120),
            "gave up waiting until {description}"
        );
        std::thread::sleep(Duration::from_millis(25));
    }
}
