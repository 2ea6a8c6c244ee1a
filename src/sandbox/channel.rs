//! Sends and receives messages over a Unix socket. A message can carry open file descriptors.
//!
//! Each message is sent as a frame: the length of its body, and then the body, which is encoded
//! with `postcard`. The descriptors are attached to the first bytes of the frame.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

const LENGTH_BYTES: usize = size_of::<u32>();
/// The space for the descriptors of one message, which has at most three: the standard streams.
const ANCILLARY_BYTES: usize = rustix::cmsg_space!(ScmRights(3));

/// One end of the socket between the judge and a helper.
pub struct Channel(pub UnixStream);

impl Channel {
    /// Sends `message`, and gives the receiver its own copies of `descriptors`.
    pub fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd]) -> io::Result<()> {
        // The body is encoded after a placeholder for its length, which is then filled in.
        let mut frame =
            postcard::to_extend(message, vec![0; LENGTH_BYTES]).map_err(io::Error::other)?;
        let length = (frame.len() - LENGTH_BYTES) as u32;
        frame[..LENGTH_BYTES].copy_from_slice(&length.to_ne_bytes());

        let mut space = [MaybeUninit::uninit(); ANCILLARY_BYTES];
        let mut ancillary = SendAncillaryBuffer::new(&mut space);
        if !descriptors.is_empty() {
            ancillary.push(SendAncillaryMessage::ScmRights(descriptors));
        }
        let sent = retry_on_intr(|| {
            sendmsg(&self.0, &[IoSlice::new(&frame)], &mut ancillary, SendFlags::empty())
        })?;
        // A long frame may not fit in one call. The descriptors went with the first part.
        (&self.0).write_all(&frame[sent..])
    }

    /// Waits for the next message, and returns it with its descriptors. Returns `None` if the
    /// other process has closed its end of the socket.
    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<Option<(T, Vec<OwnedFd>)>> {
        let mut length = [0; LENGTH_BYTES];
        let mut space = [MaybeUninit::uninit(); ANCILLARY_BYTES];
        let mut ancillary = RecvAncillaryBuffer::new(&mut space);
        let received = retry_on_intr(|| {
            let buffers = &mut [IoSliceMut::new(&mut length)];
            recvmsg(&self.0, buffers, &mut ancillary, RecvFlags::WAITALL)
        });
        match received {
            Ok(received) if received.bytes == LENGTH_BYTES => {}
            Ok(_) | Err(rustix::io::Errno::CONNRESET) => return Ok(None),
            Err(error) => return Err(error.into()),
        }

        let mut descriptors = Vec::new();
        for message in ancillary.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                descriptors.extend(rights);
            }
        }
        // Programs that this process starts must not inherit the descriptors.
        for descriptor in &descriptors {
            fcntl_setfd(descriptor, FdFlags::CLOEXEC)?;
        }

        let mut body = vec![0; u32::from_ne_bytes(length) as usize];
        (&self.0).read_exact(&mut body)?;
        let message = postcard::from_bytes(&body).map_err(io::Error::other)?;
        Ok(Some((message, descriptors)))
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
