//! Checks whether file descriptors are ready.

use std::os::fd::{BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// Waits until one of `descriptors` can be read, `timeout` has passed or a signal arrives. Returns
/// whether each descriptor can be read. An entry that is `None` is never readable.
pub fn wait_until_readable<const COUNT: usize>(
    descriptors: [Option<BorrowedFd>; COUNT],
    timeout: Duration,
) -> [bool; COUNT] {
    let mut polled: Vec<PollFd> =
        descriptors.iter().flatten().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
    _ = poll(&mut polled, Timespec::try_from(timeout).ok().as_ref());
    // `polled` has one result for each descriptor that is present, in the same order.
    let mut results = polled.iter();
    let mut readable = [false; COUNT];
    for (index, descriptor) in descriptors.iter().enumerate() {
        if descriptor.is_some() {
            readable[index] = results.next().is_some_and(|result| !result.revents().is_empty());
        }
    }
    readable
}

/// Returns whether a write to `pipe` would block.
pub fn is_pipe_full(pipe: &OwnedFd) -> bool {
    let no_wait = Timespec::default();
    let ready_count = poll(&mut [PollFd::new(pipe, PollFlags::OUT)], Some(&no_wait));
    ready_count == Ok(0)
}
