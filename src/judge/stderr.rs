//! Everything that the judge concludes from the text on a program's stderr.
//!
//! A contestant can print any text, and a checker may quote it. So nothing here makes a `JE` or an
//! `AC`: it adds hints, and tells a crash from a lack of memory. `program/crash_hooks.rs` finds out
//! whether a jury program has crashed.

use std::time::Duration;

use crate::language::Language;
use crate::model::units::{MIB, show_size};
use crate::model::{printable_lines, truncated};
use crate::sandbox::CapturedStream;

const PYTHON_TRACEBACK: &str = "Traceback (most recent call last):";
/// Both Java and Python start their report of an uncaught exception in a thread with this.
const THREAD_EXCEPTION: &str = "Exception in thread ";

/// Returns the first line that satisfies `is_wanted`, looking at the end of the stream first.
fn find_line(stderr: &CapturedStream, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
    let text = printable_lines(&[&stderr.tail[..], b"\n", &stderr.head].concat());
    text.lines().find(|line| is_wanted(line)).map(|line| truncated(line, 132))
}

fn starts_with_any(line: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| line.starts_with(start))
}

/// Returns whether the stream seems to hold a runtime's report of a crash.
pub fn shows_crash(stderr: &CapturedStream) -> bool {
    let starts = [THREAD_EXCEPTION, "goroutine ", "Node.js v", "SUMMARY: "];
    let is_report = |line: &str| starts_with_any(line, &starts) || line.ends_with(PYTHON_TRACEBACK);
    find_line(stderr, is_report).is_some()
}

/// Returns whether the runtime of any of `languages` has reported a failed allocation.
pub fn reports_out_of_memory(stderr: &CapturedStream, languages: &[&Language]) -> bool {
    let messages = || languages.iter().flat_map(|language| &language.out_of_memory);
    let is_report = |line: &[u8]| messages().any(|message| line.starts_with(message.as_bytes()));
    [&stderr.head, &stderr.tail].iter().any(|part| part.split(|&byte| byte == b'\n').any(is_report))
}

/// Returns the line that names the cause of a crash. Some runtimes print it first and follow it
/// with a long trace, so it would not be among the last lines that a report shows.
pub fn crash_cause(stderr: &CapturedStream) -> Option<String> {
    let starts = [
        "SUMMARY: ",
        THREAD_EXCEPTION,
        "panic: ",
        "fatal error: ",
        "Fatal error: ",
        "[ERROR] FATAL UNHANDLED EXCEPTION: ",
        "Runtime error ",
    ];
    find_line(stderr, |line| starts_with_any(line, &starts))
}

/// Returns whether a program complained that a file does not exist.
pub fn mentions_missing_file(stderr: &CapturedStream) -> bool {
    find_line(stderr, |line| line.to_lowercase().contains("no such file")).is_some()
}

/// Returns advice for a program that complained of a missing module or file.
pub fn advice(stderr: &CapturedStream) -> Option<&'static str> {
    let mentions_any = |texts: &[&str]| {
        texts.iter().any(|text| memchr::memmem::find(&stderr.tail, text.as_bytes()).is_some())
    };
    let file_errors = [
        "No such file or directory",
        "no such file or directory",
        "Permission denied",
        ": not found",
        "Read-only file system",
    ];
    if mentions_any(&["ModuleNotFoundError", "Cannot find module"]) {
        Some("if the module is its own, give the program as a folder")
    } else if mentions_any(&["RecursionError"]) {
        Some("Python limits recursion in packages, and from 3.12 on through functools.cache")
    } else if mentions_any(&file_errors) && mentions_any(&[".in'", ".in ", ".in\""]) {
        Some("if it is meant to read its input from a file, use --io")
    } else if mentions_any(&file_errors) {
        Some(
            "a program has only its own files and the test's, and may write only in its working folder",
        )
    } else {
        None
    }
}

/// Returns advice for a program that crashed because it found no more input.
pub fn end_of_input_advice(stderr: &CapturedStream) -> Option<&'static str> {
    let mentions = |text: &str| find_line(stderr, |line| line.contains(text)).is_some();
    if mentions("EOFError") && mentions("input(") {
        Some(
            "it asked for more input than the test has; \
             if it ends with a line such as `input(\"Press Enter to exit\")`, remove that",
        )
    } else if mentions("java.util.NoSuchElementException") && mentions("java.util.Scanner.") {
        Some(
            "it found no more input; if it makes `new Scanner(System.in)` more than once, \
             the first takes all the input, so make only one",
        )
    } else {
        None
    }
}

/// Returns whether a program seems to have crashed because its input had ended.
pub fn shows_end_of_input(stderr: &CapturedStream) -> bool {
    let is_report = |line: &str| {
        line.starts_with("EOFError")
            || line.ends_with("invalid literal for int() with base 10: ''")
            || line.contains("java.util.NoSuchElementException")
    };
    find_line(stderr, is_report).is_some()
}

/// Returns whether a program wrote so fast that its idle time went to waiting for stderr to be read.
pub fn is_flood(stderr: &CapturedStream, wall: Duration) -> bool {
    stderr.length >= MIB && stderr.length as f64 > (4 * MIB) as f64 * wall.as_secs_f64()
}

/// Returns text to append to the message of a timeout, if writing to stderr may have caused it.
pub fn volume_remark(stderr: &CapturedStream) -> String {
    if stderr.length < MIB {
        return String::new();
    }
    format!("; it wrote {} to stderr, which takes time", show_size(stderr.length))
}
