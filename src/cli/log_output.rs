//! Writes the log to stderr without letting a reader that has stalled stop the server.

use std::io::{self, Write};

use parking_lot::Mutex;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// How long a line waits for room in a full pipe, unless the line before it was dropped.
const LONGEST_WAIT: Timespec = Timespec { tv_sec: 1, tv_nsec: 0 };

/// How many lines have been dropped since the last one that was written.
static DROPPED_LINES: Mutex<u64> = Mutex::new(0);

/// Each write must be one whole line.
pub struct LogOutput;

impl Write for LogOutput {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut dropped = DROPPED_LINES.lock();
        let mut stderr = io::stderr();
        let wait = if *dropped == 0 { LONGEST_WAIT } else { Timespec::default() };
        if poll(&mut [PollFd::new(&stderr, PollFlags::OUT)], Some(&wait)) == Ok(0) {
            *dropped += 1;
            return Ok(line.len());
        }
        if *dropped > 0 {
            let message = "lines were dropped, because the log was not being read";
            let notice =
                serde_json::json!({"level": "WARN", "message": message, "lines": *dropped});
            *dropped = 0;
            stderr.write_all(format!("{notice}\n").as_bytes())?;
        }
        stderr.write_all(line).map(|()| line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
