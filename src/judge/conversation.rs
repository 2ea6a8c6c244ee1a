//! Joins a solution and an interactor, so that the outcome does not depend on who exits first.
//!
//! The judge keeps both reading ends open, so neither program is ever killed by a broken pipe. It
//! also keeps the writing end of the solution's output. So when the solution fails, the interactor
//! sees no end of input: it reads what was written, and either gives its word on that or waits for
//! more. If it waits, the solution's failure stands.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::sync::{Arc, Mutex, PoisonError};

use super::runner::{Call, Execution, Runner};
use crate::model::{Context, Result, printable, truncated};
use crate::sandbox::{Limit, Session};

const TRANSCRIPT_LINES: usize = 8;
const LINE_BYTES: usize = 240;

/// The last lines that each side wrote, in order.
#[derive(Clone, Default)]
pub struct Transcript(Arc<Mutex<VecDeque<Said>>>);

struct Said {
    speaker: &'static str,
    line: Vec<u8>,
    is_whole: bool,
}

impl Transcript {
    fn note(&self, speaker: &'static str, bytes: &[u8]) {
        let mut lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let goes_on =
                lines.back().is_some_and(|last| last.speaker == speaker && !last.is_whole);
            let mut line = goes_on
                .then(|| lines.pop_back())
                .flatten()
                .map(|last| last.line)
                .unwrap_or_default();
            line.extend(piece.iter().take(LINE_BYTES - line.len()));
            lines.push_back(Said { speaker, line, is_whole: piece.ends_with(b"\n") });
            if lines.len() > TRANSCRIPT_LINES {
                lines.pop_front();
            }
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let show = |said: &Said| {
            let remark = if said.is_whole { "" } else { "  (no line end)" };
            format!(
                "{:>10}: {}{remark}",
                said.speaker,
                truncated(&printable(said.line.trim_ascii_end()), 56)
            )
        };
        self.0.lock().unwrap_or_else(PoisonError::into_inner).iter().map(show).collect()
    }
}

/// A plain pipe, or with a transcript, two with a thread between them that ends when they close.
fn channel(
    speaker: &'static str,
    transcript: Option<&Transcript>,
) -> io::Result<(PipeReader, PipeWriter)> {
    let (mut spoken, writer) = io::pipe()?;
    let Some(transcript) = transcript.cloned() else { return Ok((spoken, writer)) };
    let (reader, mut heard) = io::pipe()?;
    std::thread::Builder::new().spawn(move || {
        let mut buffer = [0; 1 << 14];
        while let Ok(length @ 1..) = spoken.read(&mut buffer) {
            transcript.note(speaker, &buffer[..length]);
            if heard.write_all(&buffer[..length]).is_err() {
                break;
            }
        }
    })?;
    Ok((reader, writer))
}

/// Waits for the end of `session`'s run, and throws away what it writes to `unheard`, whose reader
/// has gone.
fn outlast(session: &Session, mut unheard: &PipeReader) -> Result<()> {
    let mut buffer = [0; 1 << 14];
    while !session.wait(Some(unheard.as_fd()))? && !matches!(unheard.read(&mut buffer), Ok(0)) {}
    Ok(())
}

/// Gives the solution's run, with the interactor's run as its reading. The calls are in that
/// order too. `rejects` says whether an interactor that ended first has settled the test.
pub fn converse(
    solution: &mut Runner,
    interactor: &mut Runner,
    [own_call, call]: [&Call; 2],
    transcript: Option<&Transcript>,
    rejects: impl Fn(&Execution) -> Result<bool>,
) -> Result<Execution<Execution>> {
    solution.fairly(|solution, crowded| {
        let piping = || "cannot create a pipe";
        let (queries, query_writer) = channel("solution", transcript).or_system_error(piping)?;
        let (replies, reply_writer) = channel("interactor", transcript).or_system_error(piping)?;
        let (mut ours, request, folder) = interactor.prepare(call, crowded)?;
        let (mut theirs, their_request, _) = solution.prepare(own_call, crowded)?;
        ours.start(request, queries.as_fd(), reply_writer.as_fd())?;
        drop(reply_writer);
        theirs.start(their_request, replies.as_fd(), query_writer.as_fd())?;

        let mut hear = |ours: Session, folder| -> Result<Execution> {
            let measured = ours.measurements()?;
            Ok(Execution { folder, ..interactor.conclude(ours, call, measured, ()) })
        };
        if ours.wait(Some(theirs.as_fd()))? {
            let word = hear(ours, folder)?;
            if rejects(&word)? {
                theirs.stop(Limit::NotNeeded)
            } else {
                outlast(&theirs, &queries)
            }?;
            let measured = theirs.measurements()?;
            return Ok(solution.conclude(theirs, own_call, measured, word));
        }
        let measured = theirs.measurements()?;
        let run = solution.conclude(theirs, own_call, measured, ());
        let held_back = run.failure.is_some().then_some(query_writer);
        if held_back.is_some() {
            ours.stop_when_idle()?;
        }
        outlast(&ours, &replies)?;
        Ok(run.with_reading(hear(ours, folder)?))
    })
}
