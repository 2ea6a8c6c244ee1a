//! Prints results to stdout, and errors, warnings and progress to stderr.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use serde_json::Value;

use super::progress::Progress;
use crate::model::{Context, Data, Error, Event, Result};
use crate::report::{json, terminal};

pub struct Console {
    /// Whether the user asked for JSON. If so, stdout gets one document and nothing else.
    pub json: bool,
    has_printed_document: AtomicBool,
    shows_progress: bool,
    progress: Mutex<Progress>,
    /// The text of every warning that has been printed.
    warnings: Mutex<Vec<String>>,
}

impl Console {
    pub fn new(json: bool) -> Self {
        let shows_progress = io::stderr().is_terminal();
        Self {
            json,
            has_printed_document: false.into(),
            shows_progress,
            progress: Mutex::default(),
            warnings: Mutex::default(),
        }
    }

    /// Adds the field `warnings` to the body of a JSON document.
    pub fn with_warnings(&self, mut body: Value) -> Value {
        body["warnings"] = self.warnings.lock().clone().into();
        body
    }

    /// Prints a result as text or as JSON, whichever the user asked for.
    pub fn report(
        &self,
        text: impl FnOnce() -> String,
        document: impl FnOnce() -> Value,
    ) -> Result<()> {
        if self.json { self.document(document()) } else { self.text(&text()) }
    }

    /// Prints text for people. Under `--json` it prints nothing.
    pub fn text(&self, text: &str) -> Result<()> {
        self.progress.lock().clear();
        self.text_above_progress(text)
    }

    /// Like `text`, but the progress bar stays, because the work is not finished.
    pub fn text_above_progress(&self, text: &str) -> Result<()> {
        if self.json {
            return Ok(());
        }
        let print = || anstream::stdout().write_all(text.as_bytes());
        ignore_broken_pipe(self.progress.lock().suspend(print))
    }

    /// Prints the command's JSON document. A second one, as after a late Ctrl-C, is dropped.
    pub fn document(&self, body: Value) -> Result<()> {
        if self.has_printed_document.swap(true, Ordering::SeqCst) {
            return Ok(());
        }
        self.bytes(&json::document(body).into_bytes().into())
    }

    /// Allows one more JSON document, with warnings of its own. `run --watch` prints one for each run.
    pub fn start_next_document(&self) {
        self.warnings.lock().clear();
        self.has_printed_document.store(false, Ordering::SeqCst);
    }

    pub fn bytes(&self, data: &Data) -> Result<()> {
        self.progress.lock().clear();
        let mut stdout = io::stdout().lock();
        ignore_broken_pipe(data.copy_to(&mut stdout).and_then(|()| stdout.flush()))
    }

    /// Prints a result for people on stderr, because stdout belongs to the user's program.
    pub fn text_on_stderr(&self, text: &str) {
        self.clear_progress();
        self.print_to_stderr(text);
    }

    pub fn clear_progress(&self) {
        self.progress.lock().clear();
    }

    pub fn error(&self, error: &Error) {
        self.progress.lock().clear();
        self.error_above_progress(error);
    }

    /// Like `error`, but the progress bar stays, because the work is not finished.
    pub fn error_above_progress(&self, error: &Error) {
        self.print_to_stderr(&terminal::error(error));
    }

    pub fn observe(&self, event: Event) {
        match event {
            Event::Note { message } => self.print_to_stderr(&terminal::note(&message)),
            Event::Warning { diagnostic } => {
                self.warnings.lock().push(diagnostic.to_string());
                self.print_to_stderr(&terminal::warning(&diagnostic));
            }
            _ if self.shows_progress => self.progress.lock().observe(&event),
            _ => {}
        }
    }

    fn print_to_stderr(&self, text: &str) {
        self.progress.lock().suspend(|| _ = anstream::stderr().write_all(text.as_bytes()));
    }
}

/// A reader such as `head` closes the pipe when it has seen enough, and that is not an error.
fn ignore_broken_pipe(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.or_system_error(|| "cannot write to stdout"),
    }
}
