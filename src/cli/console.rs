//! Results go to stdout; diagnostics and progress go to stderr.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;

use crate::model::{Context, Data, Error, Event, Result, printable};
use crate::report::{json, terminal};

pub struct Console {
    pub json: bool,
    shows_progress: bool,
    bar: Mutex<Option<ProgressBar>>,
}

/// A reader that has gone, as `head` does, is no failure of ours.
fn written(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.or_system_error(|| "cannot write to stdout"),
    }
}

impl Console {
    pub fn new(json: bool) -> Self {
        Self { json, shows_progress: io::stderr().is_terminal(), bar: Mutex::default() }
    }

    /// Prints a result in whichever form was asked for.
    pub fn report(
        &self,
        text: impl FnOnce() -> String,
        document: impl FnOnce() -> Value,
    ) -> Result<()> {
        if self.json { self.document(document()) } else { self.text(&text()) }
    }

    /// Prints part of a result for people, and nothing under `--json`.
    pub fn text(&self, text: &str) -> Result<()> {
        self.clear_progress();
        if self.json { Ok(()) } else { written(anstream::stdout().write_all(text.as_bytes())) }
    }

    pub fn document(&self, body: Value) -> Result<()> {
        self.bytes(&json::document(body).into_bytes().into())
    }

    pub fn bytes(&self, data: &Data) -> Result<()> {
        self.clear_progress();
        let mut stdout = io::stdout().lock();
        written(data.copy_to(&mut stdout).and_then(|()| stdout.flush()))
    }

    pub fn error(&self, error: &Error) {
        self.clear_progress();
        self.diagnose(&terminal::error(error));
    }

    pub fn observe(&self, event: Event) {
        match event {
            Event::Note(message) => self.diagnose(&terminal::note(&message)),
            Event::Warning(diagnostic) => self.diagnose(&terminal::warning(&diagnostic)),
            _ if !self.shows_progress => {}
            Event::Activity(title) => {
                let is_unfinished =
                    |bar: &ProgressBar| bar.length().is_some_and(|steps| bar.position() < steps);
                if !self.bar().as_ref().is_some_and(is_unfinished) {
                    self.begin(ProgressBar::no_length(), "{msg} {spinner}", &title);
                }
            }
            Event::Stage { title, steps } => {
                let template = "{msg} [{bar:30}] {pos}/{len}, {eta} left";
                self.begin(ProgressBar::new(steps as u64), template, &title);
            }
            Event::Step => self.bar().iter().for_each(|bar| bar.inc(1)),
        }
    }

    fn begin(&self, bar: ProgressBar, template: &str, title: &str) {
        self.clear_progress();
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style.progress_chars("=> "));
        }
        bar.set_message(printable(title));
        bar.enable_steady_tick(Duration::from_millis(120));
        *self.bar() = Some(bar);
    }

    fn diagnose(&self, text: &str) {
        let print = || _ = anstream::stderr().write_all(text.as_bytes());
        self.bar().as_ref().map_or_else(print, |bar| bar.suspend(print));
    }

    fn clear_progress(&self) {
        self.bar().take().inspect(|bar| bar.finish_and_clear());
    }

    fn bar(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
