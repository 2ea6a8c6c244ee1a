//! Runs a submission and an interactor together, so that the verdict does not depend on which of them
//! exits first.
//!
//! The judge keeps the reading ends of both pipes open, so neither program is ever killed by a
//! broken pipe. It also keeps the writing end of the submission's output open. So when the submission
//! crashes, the interactor sees no end of input. It reads what the submission wrote, and then either
//! gives a verdict on that or waits for more. If it waits, the crash is the verdict.
//! The judge closes that end after a clean exit, or once the submission has closed its own end and
//! is waiting for input.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::sync::Arc;

use parking_lot::Mutex;

use super::retries::starved_in_interaction;
use super::runner::{Attempt, FinishedRun, RunInput, Runner};
use crate::model::{Context, Result, printable, truncated};
use crate::sandbox::PipedRun;

const TRANSCRIPT_LINES: usize = 100;
const MAX_LINE_BYTES: usize = 240;
/// A transcript that is to be published keeps this many lines, and this many bytes of each.
const PUBLISHED_LINES: usize = 5000;
const PUBLISHED_LINE_BYTES: usize = 10_000;
const SOLUTION: &str = "solution";

#[derive(Clone, Copy)]
pub struct Interaction<'a> {
    pub submission_input: &'a RunInput,
    pub interactor_input: &'a RunInput,
    /// If this is set, what the programs write is recorded in it.
    pub transcript: Option<&'a Transcript>,
    /// Given the run of an interactor that ended first, returns whether it has decided the test, so
    /// that the submission can be stopped.
    pub has_rejected: &'a dyn Fn(&FinishedRun) -> Result<bool>,
}

/// Returns the run of the submission and the run of the interactor. The two share one slot.
pub fn interact(
    submission: &mut Runner,
    interactor: &mut Runner,
    interaction: Interaction,
) -> Result<(FinishedRun, FinishedRun)> {
    let (submission_run, mut interactor_run) =
        submission.run_with_retries(|submission, attempt| {
            interact_once(submission, interactor, interaction, attempt)
        })?;
    interactor.check_for_syntax_error(&mut interactor_run)?;
    Ok((submission_run, interactor_run))
}

fn interact_once(
    submission: &mut Runner,
    interactor: &mut Runner,
    interaction: Interaction,
    attempt: Attempt,
) -> Result<(FinishedRun, FinishedRun)> {
    let Interaction { submission_input, interactor_input, transcript, has_rejected } = interaction;
    let (queries, query_writer) = pipe_from(SOLUTION, transcript)?;
    let (replies, reply_writer) = pipe_from("interactor", transcript)?;
    let interactor_attempt = Attempt { heap: interactor.limits().memory, ..attempt };
    let mut interactor_setup = interactor.set_up(interactor_input, interactor_attempt)?;
    let mut submission_setup = submission.set_up(submission_input, attempt)?;
    let running_interactor = interactor_setup.start_piped(queries.as_fd(), reply_writer.as_fd())?;
    // The submission must see the end of its input as soon as the interactor has exited.
    drop(reply_writer);
    let running_submission = submission_setup.start_piped(replies.as_fd(), query_writer.as_fd())?;
    running_submission.report_when_closed(query_writer.as_fd())?;
    let mut query_writer = Some(query_writer);

    let measured = loop {
        let interactor_ended_first =
            running_interactor.wait_for_end_or(running_submission.as_fd())?;
        if interactor_ended_first {
            let measured = running_interactor.finish()?;
            let interactor_run = interactor.finish(interactor_setup, measured);
            if has_rejected(&interactor_run)? {
                running_submission.stop()?;
            } else {
                discard_output_until_end(&running_submission, &queries)?;
            }
            let measured = running_submission.finish()?;
            return Ok((submission.finish(submission_setup, measured), interactor_run));
        }
        match running_submission.wait_for_end_or_close()? {
            Some(measured) => break measured,
            None => query_writer = None,
        }
    };
    let mut submission_run = submission.finish(submission_setup, measured);
    if submission_run.failure().is_some() {
        running_interactor.stop_when_idle()?;
    } else {
        drop(query_writer);
    }
    discard_output_until_end(&running_interactor, &replies)?;
    let measured = running_interactor.finish()?;
    let of_submission = &mut submission_run.facts.measured;
    of_submission.starved = starved_in_interaction(of_submission, &measured);
    Ok((submission_run, interactor.finish(interactor_setup, measured)))
}

/// Waits for `program` to end. The other program has exited, so we read and discard whatever this
/// one still writes to `pipe`, or it could block for ever.
fn discard_output_until_end(program: &PipedRun, mut pipe: &PipeReader) -> Result<()> {
    let mut buffer = [0; 1 << 14];
    while !program.wait_for_end_or(pipe.as_fd())? {
        if let Ok(0) = pipe.read(&mut buffer) {
            break;
        }
    }
    Ok(())
}

/// Returns a pipe for what `speaker` writes. With a transcript it is really two pipes, with a thread
/// between them that records what it copies. The thread ends when the pipes are closed.
fn pipe_from(
    speaker: &'static str,
    transcript: Option<&Transcript>,
) -> Result<(PipeReader, PipeWriter)> {
    let create = || -> io::Result<(PipeReader, PipeWriter)> {
        let (mut from_speaker, writer) = io::pipe()?;
        let Some(transcript) = transcript.cloned() else { return Ok((from_speaker, writer)) };
        let (reader, mut to_listener) = io::pipe()?;
        std::thread::Builder::new().spawn(move || {
            let mut buffer = [0; 1 << 14];
            while let Ok(length @ 1..) = from_speaker.read(&mut buffer) {
                transcript.record(speaker, &buffer[..length]);
                if to_listener.write_all(&buffer[..length]).is_err() {
                    break;
                }
            }
        })?;
        Ok((reader, writer))
    };
    create().or_system_error(|| "cannot create a pipe")
}

/// The last lines that the two programs wrote, in order. Clones share the lines.
#[derive(Clone, Default)]
pub struct Transcript {
    lines: Arc<Mutex<VecDeque<TranscriptLine>>>,
    is_for_publishing: bool,
}

struct TranscriptLine {
    speaker: &'static str,
    text: Vec<u8>,
    has_line_end: bool,
}

impl Transcript {
    /// Returns a transcript that has room for the whole interaction of a sample.
    pub fn for_publishing() -> Self {
        Self { is_for_publishing: true, ..Self::default() }
    }

    fn record(&self, speaker: &'static str, bytes: &[u8]) {
        let (max_lines, max_line_bytes) = if self.is_for_publishing {
            (PUBLISHED_LINES, PUBLISHED_LINE_BYTES)
        } else {
            (TRANSCRIPT_LINES, MAX_LINE_BYTES)
        };
        let mut lines = self.lines.lock();
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let continues_last_line =
                lines.back().is_some_and(|last| last.speaker == speaker && !last.has_line_end);
            if !continues_last_line {
                lines.push_back(TranscriptLine { speaker, text: Vec::new(), has_line_end: false });
            }
            if let Some(line) = lines.back_mut() {
                line.text.extend(piece.iter().take(max_line_bytes - line.text.len()));
                line.has_line_end = piece.ends_with(b"\n");
            }
            // One more line is kept than is shown, to tell that the start is missing.
            if lines.len() > max_lines + 1 {
                lines.pop_front();
            }
        }
    }

    /// Returns the lines in the form of an ICPC `.interaction` file, unless there was no room for all.
    pub fn as_interaction(&self) -> Option<Vec<u8>> {
        let lines = self.lines.lock();
        let mut text = Vec::new();
        for line in lines.iter() {
            text.push(if line.speaker == SOLUTION { b'>' } else { b'<' });
            text.extend(line.text.trim_ascii_end());
            text.push(b'\n');
        }
        let is_cut = lines.iter().any(|line| line.text.len() == PUBLISHED_LINE_BYTES);
        (lines.len() <= PUBLISHED_LINES && !is_cut).then_some(text)
    }

    /// Returns the printable lines. The first is an ellipsis if earlier ones are left out.
    pub fn lines(&self) -> Vec<String> {
        let show = |line: &TranscriptLine| {
            let text = truncated(&printable(line.text.trim_ascii_end()), 56);
            let remark = if line.has_line_end { "" } else { "  (no line end)" };
            format!("{:>10}: {text}{remark}", line.speaker)
        };
        let mut lines: Vec<String> = self.lines.lock().iter().map(show).collect();
        if lines.len() > TRANSCRIPT_LINES {
            lines[0] = "…".into();
        }
        lines
    }
}
