//! Receives problems from the browser extension Competitive Companion, and writes a folder for each.
//!
//! The extension posts each problem as JSON to `http://localhost:PORT/`, on every port of a fixed
//! list. It waits up to half a second for the replies, ignores what they say, and then sends the
//! next problem of the contest. So the terminal is the only place where the user learns of a failure.

mod admission;
mod connections;
mod folder_name;
mod http;
mod inbox;
mod ports;
mod problem_file;
mod receiver;
mod task;
mod templates;

pub use inbox::{Inbox, Received};
pub use ports::{Listeners, is_default_port};
pub use receiver::{Notice, receive_problems};
pub use templates::Templates;
