//! Passes on what the program of `exec` writes, or keeps it for the JSON document.

use std::io::{self, IsTerminal, Read};
use std::os::fd::{AsFd, BorrowedFd};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;

use crate::model::Data;
use crate::report::terminal::LiveOutput;
use crate::sandbox::OutputStream;

/// Returns whether ojudge's stdout and stderr are the same terminal, pipe or file.
pub fn has_one_destination() -> bool {
    let identity =
        |stream: BorrowedFd| rustix::fs::fstat(stream).map(|file| (file.st_dev, file.st_ino));
    identity(io::stdout().as_fd()).is_ok_and(|stdout| identity(io::stderr().as_fd()) == Ok(stdout))
}

pub struct ProgramOutput {
    stdout: Destination,
    stderr: Destination,
    /// Whether ojudge's own report would start in the middle of a line.
    is_inside_line: bool,
    has_one_destination: bool,
}

enum Destination {
    Memory(Vec<u8>),
    Terminal(LiveOutput),
    FileOrPipe,
}

impl ProgramOutput {
    /// With `is_kept`, nothing is printed, and `finish` returns the bytes.
    pub fn new(is_kept: bool) -> Self {
        let destination = |is_terminal| match (is_kept, is_terminal) {
            (true, _) => Destination::Memory(Vec::new()),
            (false, true) => Destination::Terminal(LiveOutput::default()),
            (false, false) => Destination::FileOrPipe,
        };
        Self {
            stdout: destination(io::stdout().is_terminal()),
            stderr: destination(io::stderr().is_terminal()),
            is_inside_line: false,
            has_one_destination: has_one_destination(),
        }
    }

    pub fn write(&mut self, stream: OutputStream, bytes: &[u8]) -> io::Result<()> {
        let destination = match stream {
            OutputStream::Stdout => &mut self.stdout,
            OutputStream::Stderr => &mut self.stderr,
        };
        match destination {
            Destination::Memory(kept) => {
                kept.extend_from_slice(bytes);
                return Ok(());
            }
            Destination::Terminal(filter) => print(stream, filter.push(bytes).as_bytes())?,
            Destination::FileOrPipe => print(stream, bytes)?,
        }
        if !bytes.is_empty() && (stream == OutputStream::Stderr || self.has_one_destination) {
            self.is_inside_line = !bytes.ends_with(b"\n");
        }
        Ok(())
    }

    /// Writes all of `data`, or as much as a reader such as `head` wants.
    pub fn write_data(&mut self, stream: OutputStream, data: &Data) -> io::Result<()> {
        let mut reader = data.open()?;
        let mut buffer = vec![0; 1 << 16];
        while let length @ 1.. = reader.read(&mut buffer)? {
            match self.write(stream, &buffer[..length]) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
                written => written?,
            }
        }
        Ok(())
    }

    /// Ends any unfinished line on stderr. Returns what was kept of stdout and of stderr.
    pub fn finish(self) -> (Vec<u8>, Vec<u8>) {
        let finish = |stream, destination| match destination {
            Destination::Memory(kept) => kept,
            Destination::Terminal(filter) => {
                _ = print(stream, filter.finish().as_bytes());
                Vec::new()
            }
            Destination::FileOrPipe => Vec::new(),
        };
        let stdout = finish(OutputStream::Stdout, self.stdout);
        let stderr = finish(OutputStream::Stderr, self.stderr);
        if self.is_inside_line {
            _ = print(OutputStream::Stderr, b"\n");
        }
        (stdout, stderr)
    }
}

/// Writes without a buffer. It waits for room even if another program has made the stream non-blocking.
fn print(stream: OutputStream, mut bytes: &[u8]) -> io::Result<()> {
    let target = match stream {
        OutputStream::Stdout => rustix::stdio::stdout(),
        OutputStream::Stderr => rustix::stdio::stderr(),
    };
    while !bytes.is_empty() {
        match rustix::io::write(target, bytes) {
            Ok(length) => bytes = &bytes[length..],
            Err(Errno::INTR) => {}
            Err(Errno::AGAIN) => _ = poll(&mut [PollFd::new(&target, PollFlags::OUT)], None),
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}
