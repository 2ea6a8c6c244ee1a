//! Accepts connections, and gives each a thread so that one which stalls delays no other.

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Weak};
use std::thread;

use rustix::event::{PollFd, PollFlags, poll};

use crate::model::{Cancellation, Context, Result};

/// When one more arrives, the oldest is closed. The extension needs only one at a time.
const MAX_CONNECTIONS: usize = 64;

/// Calls `handle` for each connection until `cancellation` is set, and then waits for those calls.
pub fn serve_connections(
    sockets: &[TcpListener],
    cancellation: &Cancellation,
    handle: impl Fn(&TcpStream) + Sync,
) -> Result<()> {
    let handle = &handle;
    thread::scope(|scope| {
        let mut open = OpenConnections::default();
        while cancellation.check().is_ok() {
            wait_for_connection(sockets, cancellation);
            for socket in sockets {
                let Some(stream) = accept(socket)? else { continue };
                let stream = open.add(stream);
                thread::Builder::new()
                    .spawn_scoped(scope, move || handle(&stream))
                    .or_system_error(|| "cannot start a thread")?;
            }
        }
        Ok(())
    })
}

fn wait_for_connection(sockets: &[TcpListener], cancellation: &Cancellation) {
    let mut watched = vec![PollFd::new(cancellation, PollFlags::IN)];
    watched.extend(sockets.iter().map(|socket| PollFd::new(socket, PollFlags::IN)));
    // A signal interrupts the wait, and the caller then looks at the cancellation.
    _ = poll(&mut watched, None);
}

fn accept(socket: &TcpListener) -> Result<Option<TcpStream>> {
    let is_harmless = |kind| matches!(kind, ErrorKind::WouldBlock | ErrorKind::ConnectionAborted);
    match socket.accept() {
        // On some systems, a connection inherits the mode of the listening socket.
        Ok((stream, _)) => Ok(stream.set_nonblocking(false).is_ok().then_some(stream)),
        Err(error) if is_harmless(error.kind()) => Ok(None),
        Err(error) => Err(error).or_system_error(|| "cannot accept a connection"),
    }
}

/// The connections, from the oldest to the newest. Dropping this shuts them down, which wakes the
/// threads that are waiting to read from them.
#[derive(Default)]
struct OpenConnections(VecDeque<Weak<TcpStream>>);

impl OpenConnections {
    fn add(&mut self, stream: TcpStream) -> Arc<TcpStream> {
        self.0.retain(|stream| stream.strong_count() > 0);
        if self.0.len() >= MAX_CONNECTIONS {
            self.close_oldest();
        }
        let stream = Arc::new(stream);
        self.0.push_back(Arc::downgrade(&stream));
        stream
    }

    fn close_oldest(&mut self) {
        if let Some(stream) = self.0.pop_front().and_then(|stream| stream.upgrade()) {
            _ = stream.shutdown(Shutdown::Both);
        }
    }
}

impl Drop for OpenConnections {
    fn drop(&mut self) {
        while !self.0.is_empty() {
            self.close_oldest();
        }
    }
}
