//! Finds the processes that a test started, and waits for things to happen to them.
//!
//! Tests run in parallel, so each one marks its own processes with a unique argument.

use std::fs;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use rustix::process::Pid;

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

/// Waits until `condition` is true. The deadline only keeps a failing test from hanging, and is
/// not meant as a measurement.
#[track_caller]
pub fn wait_until(description: &str, condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(20), "gave up waiting until {description}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
