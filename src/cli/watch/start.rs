//! Checks the command, and starts the threads that last as long as it does.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use rustix::event::{PollFd, PollFlags, poll};

use super::message::Message;
use super::session::Session;
use crate::cli::app::App;
use crate::cli::arguments::run::RunArguments;
use crate::cli::debug::warn_if_command;
use crate::cli::exit::Exit;
use crate::cli::interrupt::cancel_on_interrupt;
use crate::cli::run::{named_submission, require_reports_elsewhere};
use crate::cli::run_problem::require_one_submission;
use crate::judge::{Job, precompile};
use crate::model::{Cancellation, Context, Error, EventSink, Result};
use crate::problem::ProblemFinder;
use crate::program::PostponedWork;

/// It returns only with an error, which is `Error::Cancelled` if the user has ended it.
pub fn watch(app: &App, arguments: &RunArguments) -> Result<Exit> {
    app.start_helper_early();
    // No save can correct these mistakes in the command.
    require_one_submission(app, arguments)?;
    if let Some(name) = arguments.problem().filter(|name| !name.exists()) {
        let silent: EventSink = Arc::new(|_| {});
        ProblemFinder { events: &silent, ..app.finder() }.find_one(name)?;
    }
    warn_if_command(app, &named_submission(arguments)?, arguments.debug);
    require_reports_elsewhere(arguments)?;

    let stop = cancel_on_interrupt(app.console.clone())?;
    let (sender, messages) = mpsc::channel();
    let (postponed_sender, postponed) = mpsc::channel();
    let stop_sender = sender.clone();
    let cannot_start = || "cannot start a thread";
    thread::scope(|scope| {
        let work = || {
            let wait = || {
                wait_for_stop_or_closed_stdout(&stop);
                _ = stop_sender.send(Message::Stop);
            };
            thread::Builder::new().spawn_scoped(scope, wait).or_system_error(cannot_start)?;
            thread::Builder::new()
                .spawn_scoped(scope, || do_postponed_work(postponed))
                .or_system_error(cannot_start)?;
            Session::new(app, arguments, stop.clone(), sender, postponed_sender).run(&messages)
        };
        let outcome = work();
        stop.cancel();
        outcome
    })?;
    Err(Error::Cancelled)
}

/// A closed terminal does not always send SIGHUP, and a closed pipe never does. Nobody could see
/// the results then, so either sets `stop`.
fn wait_for_stop_or_closed_stdout(stop: &Cancellation) {
    let stdout = io::stdout();
    while stop.check().is_ok() {
        let mut waits =
            [PollFd::new(stop, PollFlags::IN), PollFd::new(&stdout, PollFlags::empty())];
        _ = poll(&mut waits, None);
        let state = waits[1].revents();
        if state.intersects(PollFlags::HUP | PollFlags::ERR) {
            stop.cancel();
        } else if !state.is_empty() {
            // This system cannot poll a terminal.
            stop.wait();
        }
    }
}

/// Precompiles between runs. A save does not cancel that, so it is done only once.
fn do_postponed_work(queue: Receiver<(Job, PostponedWork)>) {
    for (job, work) in queue {
        // Builds work without it, and they report whatever is wrong with the compiler.
        _ = precompile(&job, &work);
    }
}
