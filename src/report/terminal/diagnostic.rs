//! Errors, warnings and notes.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::model::{Diagnostic, Error, Location, printable, printable_lines, truncated};

/// Characters of the source line that are shown on either side of the fault.
const REACH: usize = 70;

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

/// The printable text before, at and after the fault.
fn source_line(location: &Location) -> [String; 3] {
    let (text, span) = (&location.line_text, &location.span);
    let reversed = |text: &str| text.chars().rev().collect::<String>();
    let before = reversed(&truncated(&reversed(&text[..span.start]), REACH));
    [before, truncated(&text[span.clone()], REACH), truncated(&text[span.end..], REACH)]
        .map(printable)
}

fn render(level: Level, diagnostic: &Diagnostic) -> String {
    let message = printable_lines(truncated(&diagnostic.message, 4000).as_bytes());
    let mut group = Group::with_title(level.primary_title(message.trim_end()));
    if let Some(location) = &diagnostic.location {
        let [before, fault, after] = source_line(location);
        let mark = AnnotationKind::Primary.span(before.len()..before.len() + fault.len());
        let path = printable(location.file.as_os_str().as_encoded_bytes());
        let snippet = Snippet::source([before, fault, after].concat()).line_start(location.line);
        group = group.element(snippet.path(path).annotation(mark));
    }
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(printable(help)));
    }
    Renderer::styled().render(&[group]) + "\n"
}
