//! Records what a submission and an interactor write to each other.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::Arc;
use std::thread::JoinHandle;

use parking_lot::Mutex;

use crate::model::{Context, Result, printable, truncated};

const TRANSCRIPT_LINES: usize = 100;
const MAX_LINE_BYTES: usize = 240;
/// A transcript that is to be published keeps this many lines, and this many bytes of each.
const PUBLISHED_LINES: usize = 5000;
const PUBLISHED_LINE_BYTES: usize = 10_000;
/// The text of a whole transcript stops growing at this size.
const MAX_WHOLE_BYTES: usize = 16 << 20;
const NO_LINE_END: &str = "  (no line end)";
pub const SOLUTION: &str = "solution";

/// Returns a pipe for what `speaker` writes. With a transcript it is really two pipes, with a thread
/// between them that records what it copies. The thread ends when the pipes are closed.
pub fn pipe_from(
    speaker: &'static str,
    transcript: Option<&Transcript>,
) -> Result<(PipeReader, PipeWriter)> {
    let create = || -> io::Result<(PipeReader, PipeWriter)> {
        let (mut from_speaker, writer) = io::pipe()?;
        let Some(transcript) = transcript.cloned() else { return Ok((from_speaker, writer)) };
        let (reader, mut to_listener) = io::pipe()?;
        let (is_whole, copiers) = (transcript.is_whole, transcript.copiers.clone());
        let copier = std::thread::Builder::new().spawn(move || {
            let mut buffer = [0; 1 << 14];
            while let Ok(length @ 1..) = from_speaker.read(&mut buffer) {
                transcript.record(speaker, &buffer[..length]);
                if to_listener.write_all(&buffer[..length]).is_err() && !is_whole {
                    break;
                }
            }
        })?;
        if is_whole {
            copiers.lock().push(copier);
        }
        Ok((reader, writer))
    };
    create().or_system_error(|| "cannot create a pipe")
}

/// The last lines that the two programs wrote, in order. Clones share the lines.
#[derive(Clone, Default)]
pub struct Transcript {
    recorded: Arc<Mutex<Recorded>>,
    is_for_publishing: bool,
    /// Whether the whole text is kept too.
    is_whole: bool,
    /// The threads that are recording the whole text.
    copiers: Arc<Mutex<Vec<JoinHandle<()>>>>,
}

#[derive(Clone, Default)]
pub struct Recorded {
    lines: VecDeque<TranscriptLine>,
    /// Each line has its speaker in front, as in `Transcript::lines`.
    whole_text: Vec<u8>,
}

#[derive(Clone)]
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

    /// Returns a transcript that also keeps the `whole_text`.
    pub fn whole() -> Self {
        Self { is_whole: true, ..Self::default() }
    }

    pub fn recorded(&self) -> Recorded {
        self.recorded.lock().clone()
    }

    /// Forgets all that has been written since `earlier` was taken.
    pub fn go_back_to(&self, earlier: Recorded) {
        *self.recorded.lock() = earlier;
    }

    /// Waits until the whole text has all that is left in the pipes, which must have been closed.
    pub fn wait_until_recorded(&self) {
        for copier in std::mem::take(&mut *self.copiers.lock()) {
            _ = copier.join();
        }
    }

    /// Returns whether so many lines were exchanged that recording them may have taken a while.
    pub fn is_long(&self) -> bool {
        self.recorded.lock().lines.len() > TRANSCRIPT_LINES
    }

    pub fn whole_text(&self) -> Vec<u8> {
        let mut text = self.recorded.lock().whole_text.clone();
        if text.len() >= MAX_WHOLE_BYTES {
            text.extend(b"\n[ojudge left out the rest]\n");
        }
        end_line(&mut text);
        text
    }

    fn record(&self, speaker: &'static str, bytes: &[u8]) {
        let (max_lines, max_line_bytes) = if self.is_for_publishing {
            (PUBLISHED_LINES, PUBLISHED_LINE_BYTES)
        } else {
            (TRANSCRIPT_LINES, MAX_LINE_BYTES)
        };
        let Recorded { lines, whole_text } = &mut *self.recorded.lock();
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let continues_last_line =
                lines.back().is_some_and(|last| last.speaker == speaker && !last.has_line_end);
            if self.is_whole && whole_text.len() < MAX_WHOLE_BYTES {
                if !continues_last_line {
                    end_line(whole_text);
                    whole_text.extend(format!("{speaker:>10}: ").bytes());
                }
                whole_text.extend(piece);
            }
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
        let lines = &self.recorded.lock().lines;
        let mut text = Vec::new();
        for line in lines {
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
            let remark = if line.has_line_end { "" } else { NO_LINE_END };
            format!("{:>10}: {text}{remark}", line.speaker)
        };
        let mut lines: Vec<String> = self.recorded.lock().lines.iter().map(show).collect();
        if lines.len() > TRANSCRIPT_LINES {
            lines[0] = "…".into();
        }
        lines
    }
}

/// If the last line of `text` is unfinished, says so and ends it.
fn end_line(text: &mut Vec<u8>) {
    if text.last().is_some_and(|&byte| byte != b'\n') {
        text.extend(NO_LINE_END.bytes());
        text.push(b'\n');
    }
}
