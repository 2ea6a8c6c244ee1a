//! Everything that the judge concludes from the text on a program's stderr.

use crate::language::Language;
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

/// Returns whether a runtime has reported that the program crashed or could not start. Runtimes
/// then exit with code 1 or 2, which from a testlib checker would otherwise mean a wrong answer.
pub fn shows_crash(stderr: &CapturedStream) -> bool {
    let starts = [
        PYTHON_TRACEBACK,
        THREAD_EXCEPTION,
        "goroutine ",
        "Node.js v",
        "SUMMARY: ",
        "Error: Main method ",
        "Error: Could not find or load main class",
    ];
    let is_crash_report = |line: &str| {
        // A shell starts its message with the path of the script.
        let is_shell_error =
            line.starts_with('/') && line.to_lowercase().contains(": syntax error");
        is_shell_error || starts_with_any(line, &starts) || line.ends_with(PYTHON_TRACEBACK)
    };
    find_line(stderr, is_crash_report).is_some()
}

/// Returns whether a thread of the program crashed. Programs often do their work in a second thread
/// to get a larger stack, and still exit with code 0 when that thread crashes.
pub fn shows_thread_crash(stderr: &CapturedStream) -> bool {
    // A panic in Rust's main thread ends the program, unless the program catches it on purpose.
    let is_rust_panic = |line: &str| {
        line.starts_with("thread '")
            && !line.starts_with("thread 'main'")
            && line.contains(" panicked at ")
    };
    find_line(stderr, |line| line.starts_with(THREAD_EXCEPTION) || is_rust_panic(line)).is_some()
}

/// Returns whether a validator stopped because of a bug of its own. A validator may reject an input
/// with a failed assertion or a parse error, but never with one of these exceptions.
pub fn shows_programming_error(stderr: &CapturedStream) -> bool {
    let exceptions = [
        "NameError",
        "TypeError",
        "AttributeError",
        "ImportError",
        "ModuleNotFoundError",
        "ReferenceError",
    ];
    printable_lines(&stderr.tail).lines().any(|line| starts_with_any(line, &exceptions))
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
    let starts = ["SUMMARY: ", THREAD_EXCEPTION, "panic: ", "fatal error: "];
    find_line(stderr, |line| starts_with_any(line, &starts))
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
    } else if mentions_any(&file_errors) {
        Some("a program has only its own files, and an empty scratch folder to write in")
    } else {
        None
    }
}
