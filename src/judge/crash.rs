//! Reads in stderr the crashes that an exit code does not show.

use crate::model::{printable_lines, truncated};
use crate::sandbox::CapturedStream;

const TRACEBACK: &str = "Traceback (most recent call last):";
const THREAD_EXCEPTION: &str = "Exception in thread ";
/// How runtimes announce that a program crashed or could not start. They then exit with 1 or 2,
/// which to testlib would mean a wrong answer.
const SIGNS: [&str; 7] = [
    TRACEBACK,
    THREAD_EXCEPTION,
    "goroutine ",
    "Node.js v",
    "SUMMARY: ",
    "Error: Main method ",
    "Error: Could not find or load main class",
];

fn find_line(stderr: &CapturedStream, holds: impl Fn(&str) -> bool) -> Option<String> {
    let text = printable_lines(&[&stderr.tail[..], b"\n", &stderr.head].concat());
    text.lines().find(|line| holds(line)).map(|line| truncated(line, 132))
}

pub fn is_shown(stderr: &CapturedStream) -> bool {
    let is_sign = |line: &str| {
        // A shell starts its complaint with the path of the script.
        let is_shells = line.starts_with('/') && line.to_lowercase().contains(": syntax error");
        is_shells || SIGNS.iter().any(|sign| line.starts_with(sign)) || line.ends_with(TRACEBACK)
    };
    find_line(stderr, is_sign).is_some()
}

pub const IN_A_THREAD: &str = "a thread of it crashed";

/// Programs often do their work in a thread, for its stack, and carry on when that crashes.
pub fn in_a_thread(stderr: &CapturedStream) -> bool {
    // A panic of the main thread ends the program, unless it was caught on purpose.
    let is_panic = |line: &str| {
        line.starts_with("thread '")
            && !line.starts_with("thread 'main'")
            && line.contains(" panicked at ")
    };
    find_line(stderr, |line| line.starts_with(THREAD_EXCEPTION) || is_panic(line)).is_some()
}

/// Some runtimes name the cause of a crash first, and then push it out of sight with a long trace.
pub fn stated_cause(stderr: &CapturedStream) -> Option<String> {
    let signs = ["SUMMARY: ", THREAD_EXCEPTION, "panic: ", "fatal error: "];
    find_line(stderr, |line| signs.iter().any(|sign| line.starts_with(sign)))
}
