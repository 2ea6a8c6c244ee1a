//! Makes Ctrl-C end any command promptly.
//!
//! The first signal cancels the job, which then stops its programs and removes its temporary files.
//! Some work does not look at the cancellation, such as hashing or sorting, so the process exits
//! anyway after a short time. That is as safe as being killed: files are replaced atomically, and
//! each helper process cleans up when it finds that the judge has gone.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::console::Console;
use super::exit::Exit;
use crate::model::{Cancellation, Context, Error, Result};
use crate::report::json;

/// How long a cancelled command may take to end by itself.
const TIME_TO_STOP: Duration = Duration::from_millis(600);
/// How long it may then take to say that it was interrupted.
const TIME_TO_REPORT: Duration = Duration::from_millis(100);

/// Returns a cancellation that is set by Ctrl-C, and by the other signals that ask a process to end.
/// A second Ctrl-C ends the process at once.
pub fn cancel_on_interrupt(console: Arc<Console>) -> Result<Cancellation> {
    let cancellation = Cancellation::new()?;
    let cannot_catch = || "cannot catch signals";
    cancellation
        .exit_on_repeated_signal(SIGINT, Exit::Interrupted as i32)
        .or_system_error(cannot_catch)?;
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        cancellation.cancel_on_signal(signal).or_system_error(cannot_catch)?;
    }
    let watched = cancellation.clone();
    // If the system has no thread to give, the command still ends, though it may take longer.
    _ = thread::Builder::new().spawn(move || {
        watched.wait();
        thread::sleep(TIME_TO_STOP);
        report_and_exit(console);
    });
    Ok(cancellation)
}

fn report_and_exit(console: Arc<Console>) -> ! {
    // Printing can block, as on a full pipe, so it is left to a thread that need not finish.
    let (finished_tx, finished_rx) = mpsc::channel();
    _ = thread::Builder::new().spawn(move || {
        console.error(&Error::Cancelled);
        if console.json {
            _ = console.document(json::error(&Error::Cancelled.to_string()));
        }
        _ = finished_tx.send(());
    });
    _ = finished_rx.recv_timeout(TIME_TO_REPORT);
    signal_hook::low_level::exit(Exit::Interrupted as i32)
}
