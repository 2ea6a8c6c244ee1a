//! Takes each request through its checks to a folder, and tells the caller what came of it.

use std::net::TcpStream;

use parking_lot::Mutex;

use super::admission::admit;
use super::connections::serve_connections;
use super::http::{BAD_REQUEST, Connection, FORBIDDEN, OK, Refusal, SERVER_ERROR};
use super::inbox::{Inbox, Received};
use super::ports::Listeners;
use super::task::Task;
use crate::model::{Cancellation, Error, Result, printable, truncated};

/// What came of one request.
pub enum Notice {
    Received(Received),
    /// The request may have come from a web page, for this reason.
    Forbidden(String),
    /// The request was allowed, but no problem could be read from it, for this reason.
    Unreadable(String),
    /// The request held a problem, which could not be written.
    Failed(Error),
}

/// Writes the problems that arrive into `inbox`, until `cancellation` is set. A problem that is
/// being written by then is finished first. The calls of `notify` do not overlap.
pub fn receive_problems(
    listeners: &Listeners,
    inbox: Inbox,
    cancellation: &Cancellation,
    notify: impl Fn(Notice) + Sync,
) -> Result<()> {
    let inbox = Mutex::new(inbox);
    serve_connections(&listeners.sockets, cancellation, |stream| answer(stream, &inbox, &notify))
}

fn answer(stream: &TcpStream, inbox: &Mutex<Inbox>, notify: &impl Fn(Notice)) {
    let mut connection = Connection::new(stream);
    let Some(task) = read_task(&mut connection).transpose() else { return };
    let mut inbox = inbox.lock();
    let (status, text, notice) = match task.map(|task| inbox.store(&task)) {
        Ok(Ok(received)) => (OK, "received".to_owned(), Notice::Received(received)),
        Ok(Err(error)) => (SERVER_ERROR, error.to_string(), Notice::Failed(error)),
        Err(Refusal { status, reason }) => {
            let text = format!("ojudge refused the request: {reason}");
            match status {
                FORBIDDEN => (status, text, Notice::Forbidden(reason)),
                _ => (status, text, Notice::Unreadable(reason)),
            }
        }
    };
    notify(notice);
    drop(inbox);
    connection.reply(status, &text);
}

fn read_task(connection: &mut Connection) -> Result<Option<Task>, Refusal> {
    let Some(head) = connection.read_head()? else { return Ok(None) };
    admit(&head)?;
    let body = connection.read_body(&head)?;
    Task::parse(&body).map(Some).map_err(|reason| {
        let reason = printable(truncated(&reason, 200));
        Refusal::new(BAD_REQUEST, format!("it is not a problem: {reason}"))
    })
}
