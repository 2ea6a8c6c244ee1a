//! Why a command could not do its work. A rejected submission is a result, never an error.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// Bad usage or an invalid problem.
    #[error("{0}")]
    Invalid(Box<Diagnostic>),
    /// The judge failed: sandbox, toolchain, checker or reference.
    #[error("{0}")]
    Fault(Box<Diagnostic>),
    #[error("interrupted")]
    Cancelled,
}

/// What failed, where, and what to try.
#[derive(Clone, Debug, Default)]
pub struct Diagnostic {
    pub message: String,
    pub location: Option<Location>,
    pub help: Option<String>,
}

/// A place in a file that a person wrote.
#[derive(Clone, Debug)]
pub struct Location {
    pub file: PathBuf,
    /// Counted from 1.
    pub line: usize,
    pub line_text: String,
    /// Byte offsets into `line_text`.
    pub span: Range<usize>,
}

impl Location {
    /// The part of the byte range `span` of `text` that lies on its first line.
    pub fn within(file: impl Into<PathBuf>, text: &str, span: Range<usize>) -> Self {
        let boundary = |offset: usize| {
            (0..=offset.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
        };
        // A fault at the very end is shown on the last line that has something on it.
        let start = boundary(span.start.min(text.trim_end().len()));
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
        Self {
            file: file.into(),
            line: memchr::memchr_iter(b'\n', &text.as_bytes()[..start]).count() + 1,
            line_text: text[line_start..line_end].to_owned(),
            span: start - line_start..boundary(span.end.clamp(start, line_end)) - line_start,
        }
    }
}

/// Where something was declared, if in a file. It is cheap to keep until an error needs it.
#[derive(Clone, Debug, Default)]
pub struct Span(Option<(Arc<Path>, Arc<str>, Range<usize>)>);

impl Span {
    pub fn new(file: Arc<Path>, text: Arc<str>, span: Range<usize>) -> Self {
        Self(Some((file, text, span)))
    }

    /// The place of the bytes `span` of `value`, which is the text that was declared here.
    pub fn narrow(&self, value: &str, span: Range<usize>) -> Self {
        let narrowed = self.0.as_ref().and_then(|(file, text, whole)| {
            // The file has the value's lines in order, but with indentation of its own.
            let (mut in_file, mut in_value) = (whole.start, 0);
            for line in value.split('\n') {
                in_file += text[in_file..].find(line)?;
                if span.start <= in_value + line.len() {
                    let start = in_file + span.start - in_value;
                    return Some((file.clone(), text.clone(), start..start + span.len()));
                }
                (in_file, in_value) = (in_file + line.len(), in_value + line.len() + 1);
            }
            None
        });
        Self(narrowed.or_else(|| self.0.clone()))
    }

    /// Makes `error` point here.
    pub fn mark(&self, error: Error) -> Error {
        match &self.0 {
            Some((file, text, span)) => error.at(Location::within(&**file, text, span.clone())),
            None => error,
        }
    }
}

impl Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Location { file, line, .. }) = &self.location {
            write!(out, "{}:{line}: ", file.display())?;
        }
        out.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(out, "; {help}"))
    }
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }
}

impl Error {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(Diagnostic::new(message).into())
    }

    pub fn fault(message: impl Into<String>) -> Self {
        Self::Fault(Diagnostic::new(message).into())
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        self.amend(|diagnostic| diagnostic.help = Some(help.into()))
    }

    /// Points at `location`, unless the error has a more exact place already.
    pub fn at(self, location: Location) -> Self {
        self.amend(|diagnostic| _ = diagnostic.location.get_or_insert(location))
    }

    /// Says first what was being done, or to what.
    pub fn about(self, subject: impl Display) -> Self {
        self.amend(|diagnostic| diagnostic.message = format!("{subject}: {}", diagnostic.message))
    }

    /// Suggests the candidate that `typed` probably meant, or else says `fallback`.
    pub fn suggest<'a>(
        self,
        typed: &str,
        candidates: impl IntoIterator<Item = &'a str>,
        fallback: impl Into<String>,
    ) -> Self {
        match nearest(typed, candidates) {
            Some(candidate) => self.help(format!("did you mean `{candidate}`?")),
            None => self.help(fallback),
        }
    }

    fn amend(mut self, change: impl FnOnce(&mut Diagnostic)) -> Self {
        if let Self::Invalid(diagnostic) | Self::Fault(diagnostic) = &mut self {
            change(diagnostic);
        }
        self
    }
}

/// The candidate most like `typed`, if any is like it.
fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(100).collect();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&typed, &candidate.to_lowercase()), candidate))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// Turns a low-level failure into an error that says what was being done.
pub trait Context<T> {
    fn or_invalid<S: Display>(self, doing: impl FnOnce() -> S) -> Result<T>;
    fn or_system_error<S: Display>(self, doing: impl FnOnce() -> S) -> Result<T>;
}

impl<T, E: Into<std::io::Error>> Context<T> for Result<T, E> {
    fn or_invalid<S: Display>(self, doing: impl FnOnce() -> S) -> Result<T> {
        self.map_err(|error| wrap(error.into(), doing, Error::invalid))
    }

    fn or_system_error<S: Display>(self, doing: impl FnOnce() -> S) -> Result<T> {
        self.map_err(|error| wrap(error.into(), doing, Error::fault))
    }
}

/// An `Error` that crossed an `io::Read` comes out as it went in.
fn wrap<S: Display>(
    error: std::io::Error,
    doing: impl FnOnce() -> S,
    kind: fn(String) -> Error,
) -> Error {
    error.downcast().unwrap_or_else(|error| kind(format!("{}: {error}", doing())))
}
