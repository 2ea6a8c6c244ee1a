//! Reads what the checks of a debug build have caught.
//!
//! A run has a finding only if AddressSanitizer has left a log in the scratch folder, so nothing
//! that a program prints can make one. The other checks print a message on stderr and abort. The log
//! then has the stack trace, and the end of stderr says why.

mod abort_message;
mod sanitizer_log;

use std::fmt::Write;

use crate::model::units::KIB;
use crate::model::{DebugFinding, SourceLine, printable_lines, truncated};
use crate::program::{BuildContext, Program, SANITIZER_LOG, Symbols};
use crate::sandbox::{CapturedStream, ScratchFolder};
use abort_message::AbortMessage;
use sanitizer_log::{RawFrame, SanitizerLog};

const MAX_LOG_BYTES: u64 = 256 * KIB;
const MAX_CALLS: usize = 4;
const MAX_DESCRIPTION_WIDTH: usize = 200;
/// AddressSanitizer prints this on stderr when it gets a signal, even if it has a log.
pub const SIGNAL_NOTICE: &[u8] = b"AddressSanitizer:DEADLYSIGNAL\n";

/// Returns the finding of a run of `program` in `folder`, if it has one. The parts of `stderr` that
/// would only hide the program's own last lines are moved into the finding's report.
pub fn take_finding(
    program: &Program,
    folder: &ScratchFolder,
    stderr: &mut CapturedStream,
    context: BuildContext,
) -> Option<DebugFinding> {
    let symbols = program.symbols()?;
    let texts = read_logs(folder);
    let log = texts.iter().find_map(|text| SanitizerLog::parse(text))?;
    // A terminal puts a carriage return before each line feed.
    if stderr.tail.ends_with(b"\r\n") {
        stderr.edit(|text| text.iter().copied().filter(|&byte| byte != b'\r').collect());
    }
    remove_end(stderr, SIGNAL_NOTICE);

    let mut message = None;
    if log.is_abort() {
        message = AbortMessage::at_end_of(&String::from_utf8_lossy(&stderr.text()));
    }
    // Clang writes the message of UndefinedBehaviorSanitizer to the log.
    let message =
        message.or_else(|| log.lines.iter().find_map(|line| AbortMessage::at_end_of(line)));
    let (kind, mut description) = match &message {
        Some(message) => (message.kind.to_owned(), message.description.clone()),
        None => log.kind_and_description(),
    };
    if let Some(message) = message.as_ref().filter(|message| message.is_long()) {
        remove_end(stderr, message.text.as_bytes());
    }

    let frames = log.lines.iter().filter_map(|line| RawFrame::parse(line));
    let own_frames = frames.filter(|frame| symbols.is_executable(frame.module));
    if let Err(error) = symbols.look_up(own_frames.map(|frame| frame.offset).collect(), context) {
        description += &format!(" (there is no stack trace: {error})");
    }
    let mut calls = own_lines(&log.first_trace(), symbols);
    if calls.is_empty()
        && let Some((file, number)) = message.as_ref().and_then(|message| message.place.as_ref())
    {
        calls.extend(symbols.own_line(file.as_ref(), *number));
    }
    let first_own_line = |heading| own_lines(&log.trace_after(heading), symbols).into_iter().next();
    let report =
        message.map(|message| message.text).unwrap_or_default() + &with_names(&log, symbols);
    Some(DebugFinding {
        kind,
        description: truncated(
            printable_lines(description.as_bytes()).trim(),
            MAX_DESCRIPTION_WIDTH,
        ),
        calls,
        freed_at: first_own_line("freed by thread"),
        allocated_at: first_own_line("allocated by thread"),
        report: printable_lines(&program.with_own_names(report.as_bytes(), None)),
    })
}

/// Each process of the program may have written a log.
fn read_logs(folder: &ScratchFolder) -> Vec<String> {
    let mut names = folder.list("./");
    names.retain(|name| name.trim_start_matches("./").starts_with(SANITIZER_LOG));
    names.sort();
    let read = |name: &String| folder.read(name).ok()??.head(MAX_LOG_BYTES).ok();
    names.iter().filter_map(read).map(|bytes| String::from_utf8_lossy(&bytes).into()).collect()
}

fn remove_end(stderr: &mut CapturedStream, end: &[u8]) {
    if stderr.tail.ends_with(end) {
        stderr.edit(|text| text.strip_suffix(end).unwrap_or(text).to_vec());
    }
}

/// Returns the first lines of a stack trace that are the user's own. Recursion repeats lines, and
/// each is given only once.
fn own_lines(trace: &[RawFrame], symbols: &Symbols) -> Vec<SourceLine> {
    let own_frames = trace.iter().filter(|frame| symbols.is_executable(frame.module));
    let frames = own_frames.flat_map(|frame| symbols.frames_at(frame.offset));
    let mut lines = Vec::new();
    for line in frames.filter_map(|frame| frame.own_line) {
        if lines.len() < MAX_CALLS && !lines.contains(&line) {
            lines.push(line);
        }
    }
    lines
}

/// Returns the text of the log, with functions and lines in place of addresses.
fn with_names(log: &SanitizerLog, symbols: &Symbols) -> String {
    let mut text = String::new();
    for line in &log.lines {
        let Some(RawFrame { number, module, offset }) = RawFrame::parse(line) else {
            _ = writeln!(text, "{line}");
            continue;
        };
        let frames =
            if symbols.is_executable(module) { symbols.frames_at(offset) } else { Vec::new() };
        if frames.is_empty() {
            let file_name = module.rsplit('/').next().unwrap_or(module);
            _ = writeln!(text, "    #{number} ({file_name}+{offset:#x})");
        }
        for frame in frames {
            _ = writeln!(text, "    #{number} in {} {}", frame.function, frame.place);
        }
    }
    text
}
