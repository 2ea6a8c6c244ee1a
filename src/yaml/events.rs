//! Gets events from the YAML parser, and works around the inputs on which that library panics.

use std::cell::Cell;
use std::io::{Chain, Read};
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use libyaml_safer::{Event, Parser};

use super::file::YamlFile;
use super::messages;
use crate::model::Result;

pub struct EventReader<'a> {
    file: &'a YamlFile,
    parser: Parser<Chain<&'a [u8], &'a [u8]>>,
    /// The offset at which the last event ended.
    offset: usize,
}

impl<'a> EventReader<'a> {
    pub fn new(file: &'a YamlFile) -> Self {
        // The library panics if the text ends in the middle of a line of a `|` or `>` block.
        let last_line_feed: &[u8] = if file.text.ends_with('\n') { b"" } else { b"\n" };
        let mut parser = Parser::new();
        parser.set_input(file.text.as_bytes().chain(last_line_feed));
        Self { file, parser, offset: 0 }
    }

    pub fn next_event(&mut self) -> Result<Event> {
        // The library also panics on a tag that is followed by a comma, as in `[!a, b]`.
        let Some(parsed) = catch_panic_silently(|| self.parser.parse()) else {
            return Err(self
                .file
                .invalid(self.offset..self.offset + 1, "invalid YAML: what follows cannot be read")
                .help("text that starts with `!` or another special character goes in quotes"));
        };
        let event = parsed.map_err(|error| messages::from_syntax_error(self.file, &error))?;
        self.offset = self.span_of(&event).end;
        Ok(event)
    }

    /// Returns the bytes of the file that an event came from, without any added line feed.
    pub fn span_of(&self, event: &Event) -> Range<usize> {
        let within_file = |index: u64| (index as usize).min(self.file.text.len());
        within_file(event.start_mark.index)..within_file(event.end_mark.index)
    }
}

/// Returns `None` if `work` panics, and keeps the message of that panic from being printed.
fn catch_panic_silently<T>(work: impl FnOnce() -> T) -> Option<T> {
    thread_local!(static IS_SILENT: Cell<bool> = const { Cell::new(false) });
    static REPLACE_HOOK: Once = Once::new();
    REPLACE_HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_SILENT.get() {
                print(panic);
            }
        }));
    });
    IS_SILENT.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_SILENT.set(false);
    result.ok()
}
