//! A relayed run, in which the judge passes on a program's input and output while the program runs.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};

use super::helper_process::{Connection, unexpected_reply};
use super::measurements::{CapturedStream, Measurements, StopReason};
use super::messages::{Order, Reply};
use super::relay_input::{Feeder, RelayedInput, new_terminal};
use super::request::RunRequest;
use crate::model::{Context, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum OutputStream {
    Stdout,
    Stderr,
}

/// A function that takes what a program has written. If it fails with `BrokenPipe`, nobody wants the
/// rest, and the program is stopped.
pub type OutputSink<'a> = &'a mut dyn FnMut(OutputStream, &[u8]) -> io::Result<()>;

pub struct Relay<'a> {
    pub input: &'a RelayedInput,
    /// Whether the program's stdin is a terminal of its own, and not a pipe.
    pub has_terminal_stdin: bool,
    /// The same for its stdout.
    pub has_terminal_stdout: bool,
    /// If the request merges the two streams, it gets all the bytes as `Stderr`.
    pub sink: OutputSink<'a>,
}

/// Our end of one of the program's outputs.
struct Output {
    stream: OutputStream,
    /// It does not block.
    reader: File,
    /// We keep the program's end open too, so the output never ends before the helper's reply comes.
    writer: OwnedFd,
}

impl Output {
    fn open(stream: OutputStream, as_terminal: bool) -> io::Result<Self> {
        let (reader, writer) = if as_terminal {
            new_terminal()?
        } else {
            let (reader, writer) = io::pipe()?;
            (OwnedFd::from(reader).into(), writer.into())
        };
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok(Self { stream, reader, writer })
    }
}

/// Runs the program once. The limit on output applies to stdout and stderr together.
pub(super) fn run(
    connection: &Connection,
    request: RunRequest,
    relay: Relay,
) -> Result<Measurements> {
    let cannot_open = || "cannot create a pipe or a terminal for the program";
    let (stdin, mut feeder) =
        relay.input.open(relay.has_terminal_stdin).or_system_error(cannot_open)?;
    let first = if request.merge_stderr { OutputStream::Stderr } else { OutputStream::Stdout };
    let mut outputs =
        vec![Output::open(first, relay.has_terminal_stdout).or_system_error(cannot_open)?];
    if !request.merge_stderr {
        outputs.push(Output::open(OutputStream::Stderr, false).or_system_error(cannot_open)?);
    }
    let mut copier = Copier {
        connection,
        sink: relay.sink,
        buffer: vec![0; 1 << 16],
        room: request.limits.output,
        stop_reason: None,
        stderr: CapturedStream::default(),
    };

    let stderr = &outputs[outputs.len() - 1];
    let streams = [stdin.as_fd(), outputs[0].writer.as_fd(), stderr.writer.as_fd()];
    connection.send(&Order::Run(RunRequest { is_relayed: true, ..request }), &streams)?;
    let mut start_feeding =
        || feeder.take().map_or(Ok(()), Feeder::start).or_system_error(|| "cannot start a thread");
    if !matches!(relay.input, RelayedInput::Terminal(_)) {
        start_feeding()?;
    }
    let readers: Vec<_> = outputs.iter().map(|output| output.reader.as_fd()).collect();
    let mut measurements = loop {
        let has_reply = connection.wait_for_any(&readers)?;
        copier.copy_some(&outputs)?;
        if has_reply {
            match connection.receive()? {
                (Reply::AwaitsInput, _) => start_feeding()?,
                (Reply::Finished(measurements), _) => break measurements,
                _ => return Err(unexpected_reply()),
            }
        }
    };
    while copier.stop_reason.is_none() && copier.copy_some(&outputs)? {}
    if copier.stop_reason == Some(StopReason::Output) {
        measurements.overflowed = copier.stop_reason;
    }
    Ok(Measurements { stderr: copier.stderr, ..measurements })
}

/// Copies the program's outputs to the sink.
struct Copier<'a, 'b> {
    connection: &'a Connection,
    sink: OutputSink<'b>,
    buffer: Vec<u8>,
    /// How many more bytes the limit allows.
    room: u64,
    /// Why we have asked for the program to be stopped. From then on, its output is dropped.
    stop_reason: Option<StopReason>,
    stderr: CapturedStream,
}

impl Copier<'_, '_> {
    /// Reads from each output once, and returns whether that gave any bytes.
    fn copy_some(&mut self, outputs: &[Output]) -> Result<bool> {
        let mut has_read = false;
        for output in outputs {
            let length = match (&output.reader).read(&mut self.buffer) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => 0,
                read => read.or_system_error(|| "cannot read the program's output")?,
            };
            has_read |= length > 0;
            if length > 0 && self.stop_reason.is_none() {
                self.pass_on(output.stream, length)?;
            }
        }
        Ok(has_read)
    }

    /// Passes on as many of the first `length` bytes of the buffer as the limit allows.
    fn pass_on(&mut self, stream: OutputStream, length: usize) -> Result<()> {
        let bytes = &self.buffer[..self.room.min(length as u64) as usize];
        self.room -= bytes.len() as u64;
        if stream == OutputStream::Stderr {
            self.stderr.push(bytes);
        }
        let reason = match (self.sink)(stream, bytes) {
            Ok(()) if bytes.len() == length => return Ok(()),
            Ok(()) => StopReason::Output,
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => StopReason::AlreadyDecided,
            Err(error) => {
                return Err(error).or_system_error(|| "cannot write the program's output");
            }
        };
        self.stop_reason = Some(reason);
        self.connection.send(&Order::Stop(reason), &[])
    }
}
