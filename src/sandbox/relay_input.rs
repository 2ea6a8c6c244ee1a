//! The stdin of a relayed run, and the pipes and terminals that a relayed program gets.
//!
//! The program never gets one of the user's own files. It could reopen that file for writing, or go
//! on reading the user's terminal. So it gets a copy, a pipe or a new terminal, and we pass the bytes on.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::sync::Arc;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr};

use super::stdin::private_copy;
use crate::model::Data;

/// Ctrl-D. It makes a terminal hand over an unfinished line, and an empty one is the end of the input.
const END_OF_FILE: u8 = 4;
/// A terminal drops what does not fit in a line, which on macOS holds 1024 bytes.
const MAX_TYPED_BYTES: usize = 1000;

/// Where the input of a relayed run comes from.
#[derive(Clone)]
pub enum RelayedInput {
    /// All of it is known before the program starts.
    Whole(Data),
    /// A pipe or the like, which may still be being written.
    Stream(Arc<File>),
    /// The user's terminal. It is left alone until the program waits for input, so a program that
    /// reads nothing takes nothing that was typed for the shell.
    Terminal(Arc<File>),
}

/// Passes an input on to a program, as it arrives.
pub(super) struct Feeder {
    source: Arc<File>,
    target: File,
    is_target_a_terminal: bool,
}

impl RelayedInput {
    /// Returns the program's stdin, and what feeds it unless it is a file.
    pub(super) fn open(&self, as_terminal: bool) -> io::Result<(OwnedFd, Option<Feeder>)> {
        let source = match self {
            Self::Whole(data) => return Ok((private_copy(data)?.into(), None)),
            Self::Stream(source) | Self::Terminal(source) => source.clone(),
        };
        let (target, stdin) = if as_terminal {
            new_terminal()?
        } else {
            let (reader, writer) = io::pipe()?;
            (OwnedFd::from(writer).into(), reader.into())
        };
        Ok((stdin, Some(Feeder { source, target, is_target_a_terminal: as_terminal })))
    }
}

impl Feeder {
    /// Starts a thread that copies the input. Nobody waits for it, as the input may never end.
    pub fn start(self) -> io::Result<()> {
        // A write fails once the program has ended, and a failed read is the end of the input.
        std::thread::Builder::new().spawn(move || _ = self.feed())?;
        Ok(())
    }

    fn feed(mut self) -> io::Result<()> {
        let mut buffer = vec![0; if self.is_target_a_terminal { MAX_TYPED_BYTES } else { 1 << 16 }];
        while let Some(bytes) = read_some(&self.source, &mut buffer) {
            self.target.write_all(bytes)?;
            if self.is_target_a_terminal && !bytes.ends_with(b"\n") {
                self.target.write_all(&[END_OF_FILE])?;
            }
        }
        if !self.is_target_a_terminal {
            return Ok(());
        }
        // A terminal reports the end only once for each Ctrl-D. This blocks when its queue is full.
        loop {
            self.target.write_all(&[END_OF_FILE; 64])?;
        }
    }
}

/// Waits for the next bytes, even if another program has made `source` non-blocking.
fn read_some<'a>(mut source: &File, buffer: &'a mut [u8]) -> Option<&'a [u8]> {
    loop {
        match source.read(buffer) {
            Ok(length) => return (length > 0).then_some(&buffer[..length]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                _ = poll(&mut [PollFd::new(source, PollFlags::IN)], None);
            }
            Err(_) => return None,
        }
    }
}

/// Returns our end and the program's end of a new pseudo-terminal. It echoes nothing and changes no
/// byte, because the user's own terminal does the editing.
pub(super) fn new_terminal() -> io::Result<(File, OwnedFd)> {
    let ours = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    fcntl_setfd(&ours, FdFlags::CLOEXEC)?;
    grantpt(&ours)?;
    unlockpt(&ours)?;
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let theirs = rustix::fs::open(ptsname(&ours, [])?.as_c_str(), flags, Mode::empty())?;
    let mut settings = tcgetattr(&theirs)?;
    settings.make_raw();
    // Only a terminal that works by lines can report the end of the input.
    settings.local_modes |= LocalModes::ICANON;
    settings.special_codes[SpecialCodeIndex::VEOF] = END_OF_FILE;
    settings.special_codes[SpecialCodeIndex::VERASE] = libc::_POSIX_VDISABLE;
    settings.special_codes[SpecialCodeIndex::VKILL] = libc::_POSIX_VDISABLE;
    tcsetattr(&theirs, OptionalActions::Now, &settings)?;
    Ok((ours.into(), theirs))
}
