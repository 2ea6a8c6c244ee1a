//! Shows errors, warnings and notes as a compiler does, with the line of the file that they are
//! about.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::model::{
    Diagnostic, Error, Location, printable, printable_lines, printable_path, truncated,
};

/// At most this many characters are shown of the marked text, and of the text on each side of it.
const MAX_PIECE_WIDTH: usize = 70;
const MAX_MESSAGE_CHARACTERS: usize = 4000;

pub fn error(error: &Error) -> String {
    let without_details = Diagnostic::new(error.to_string());
    render(Level::ERROR, error.diagnostic().unwrap_or(&without_details))
}

pub fn warning(diagnostic: &Diagnostic) -> String {
    render(Level::WARNING, diagnostic)
}

pub fn note(message: &str) -> String {
    render(Level::NOTE, &Diagnostic::new(message))
}

fn render(level: Level, diagnostic: &Diagnostic) -> String {
    let message =
        printable_lines(truncated(&diagnostic.message, MAX_MESSAGE_CHARACTERS).as_bytes());
    let mut group = Group::with_title(level.primary_title(message.trim_end()));
    if let Some(location) = &diagnostic.location {
        let MarkedLine { before, marked, after } = MarkedLine::new(location);
        let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
        let snippet = Snippet::source([before, marked, after].concat()).line_start(location.line);
        group = group.element(snippet.path(printable_path(&location.file)).annotation(mark));
    }
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(printable(help)));
    }
    Renderer::styled().render(&[group]) + "\n"
}

/// A line of a file, split around the text that a diagnostic points at. Each piece is printable.
struct MarkedLine {
    before: String,
    marked: String,
    after: String,
}

impl MarkedLine {
    fn new(location: &Location) -> Self {
        let text = &location.line_text;
        let span = &location.span;
        Self {
            before: printable(truncated_at_start(&text[..span.start], MAX_PIECE_WIDTH)),
            marked: printable(truncated(&text[span.clone()], MAX_PIECE_WIDTH)),
            after: printable(truncated(&text[span.end..], MAX_PIECE_WIDTH)),
        }
    }
}

/// Like `truncated`, but keeps the end of the text.
fn truncated_at_start(text: &str, width: usize) -> String {
    let reversed: String = text.chars().rev().collect();
    truncated(&reversed, width).chars().rev().collect()
}
