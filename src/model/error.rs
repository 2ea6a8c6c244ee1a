//! The reasons why a command could not do its work. A rejected submission is a result, never an
//! error.

use std::fmt::{self, Display};
use std::io;

use serde::Serialize;

use super::location::{Location, Span};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug)]
pub enum Error {
    /// The user's input is wrong: bad usage, or an invalid problem. The exit code is 2.
    Invalid(Box<Diagnostic>),
    /// One of the problem's own programs failed, such as its checker or its reference solution.
    /// Trying again would give the same result. The exit code is 3.
    Fault(Box<Diagnostic>),
    /// The machine failed or lacks something: a full disk, a killed process or a missing
    /// toolchain. Trying again, later or on another machine, could help. The exit code is 3.
    System(Box<Diagnostic>),
    /// The job was cancelled, as by Ctrl-C. The exit code is 130.
    Cancelled,
}

/// A message for a person: what failed, where, and what to try.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Diagnostic {
    pub message: String,
    pub location: Option<Location>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }
}

impl Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Location { file, line, .. }) = &self.location {
            write!(out, "{}:{line}: ", file.display())?;
        }
        out.write_str(&self.message)?;
        if let Some(help) = &self.help {
            write!(out, "; {help}")?;
        }
        Ok(())
    }
}

impl Error {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(Diagnostic::new(message).into())
    }

    pub fn fault(message: impl Into<String>) -> Self {
        Self::Fault(Diagnostic::new(message).into())
    }

    pub fn system(message: impl Into<String>) -> Self {
        Self::System(Diagnostic::new(message).into())
    }

    /// Returns whether the same request could succeed if it were made again.
    pub fn is_retryable(&self) -> bool {
        matches!(self, Self::System(_))
    }

    /// Returns the message, which every error has except a cancellation.
    pub fn diagnostic(&self) -> Option<&Diagnostic> {
        match self {
            Self::Invalid(diagnostic) | Self::Fault(diagnostic) | Self::System(diagnostic) => {
                Some(diagnostic)
            }
            Self::Cancelled => None,
        }
    }

    /// Adds advice on what to try.
    pub fn help(self, help: impl Into<String>) -> Self {
        self.edit(|diagnostic| diagnostic.help = Some(help.into()))
    }

    /// Makes the error point at `location`, unless it points somewhere already.
    pub fn at(self, location: Location) -> Self {
        self.edit(|diagnostic| {
            diagnostic.location.get_or_insert(location);
        })
    }

    /// Makes the error point at `span`, if that is in a file.
    pub fn at_span(self, span: &Span) -> Self {
        match span.location() {
            Some(location) => self.at(location),
            None => self,
        }
    }

    /// Puts `subject` and a colon in front of the message.
    pub fn about(self, subject: impl Display) -> Self {
        self.edit(|diagnostic| diagnostic.message = format!("{subject}: {}", diagnostic.message))
    }

    /// Adds "did you mean" advice if one of `candidates` is like `typed`, or else the advice
    /// `fallback`.
    pub fn suggest<'a>(
        self,
        typed: &str,
        candidates: impl IntoIterator<Item = &'a str>,
        fallback: impl Into<String>,
    ) -> Self {
        match most_similar(typed, candidates) {
            Some(candidate) => self.help(format!("did you mean `{candidate}`?")),
            None => self.help(fallback),
        }
    }

    fn edit(mut self, change: impl FnOnce(&mut Diagnostic)) -> Self {
        if let Self::Invalid(diagnostic) | Self::Fault(diagnostic) | Self::System(diagnostic) =
            &mut self
        {
            change(diagnostic);
        }
        self
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.diagnostic() {
            Some(diagnostic) => diagnostic.fmt(out),
            None => out.write_str("interrupted"),
        }
    }
}

impl std::error::Error for Error {}

/// Returns the candidate that is most like `typed`, unless all of them are quite different.
fn most_similar<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(100).collect();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&typed, &candidate.to_lowercase()), candidate))
        .filter(|(similarity, _)| *similarity > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// Turns an I/O error into an `Error` whose message starts with what could not be done.
pub trait Context<T> {
    /// For a failure that the user's input caused, such as a path that does not exist.
    fn or_invalid<S: Display>(self, what_failed: impl FnOnce() -> S) -> Result<T>;
    /// For a failure of the machine, such as a full disk.
    fn or_system_error<S: Display>(self, what_failed: impl FnOnce() -> S) -> Result<T>;
}

impl<T, E: Into<io::Error>> Context<T> for Result<T, E> {
    fn or_invalid<S: Display>(self, what_failed: impl FnOnce() -> S) -> Result<T> {
        self.map_err(|error| from_io_error(error.into(), what_failed, Error::invalid))
    }

    fn or_system_error<S: Display>(self, what_failed: impl FnOnce() -> S) -> Result<T> {
        self.map_err(|error| from_io_error(error.into(), what_failed, Error::system))
    }
}

/// An implementation of `io::Read` can only return one of our errors by wrapping it in an
/// `io::Error`. Such an error is unwrapped here, so that it keeps its kind and its message.
fn from_io_error<S: Display>(
    error: io::Error,
    what_failed: impl FnOnce() -> S,
    make_error: fn(String) -> Error,
) -> Error {
    match error.downcast::<Error>() {
        Ok(ours) => ours,
        Err(other) => make_error(format!("{}: {other}", what_failed())),
    }
}
