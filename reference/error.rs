//! The reasons why a built-in solver can fail.

use std::{fmt, io};

#[derive(Debug)]
pub enum SolveError {
    /// The input is malformed, or is outside the problem's constraints.
    Input(String),
    Io(io::Error),
}

impl fmt::Display for SolveError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Input(reason) => write!(formatter, "invalid input: {reason}"),
            Self::Io(error) => error.fmt(formatter),
        }
    }
}

impl From<io::Error> for SolveError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}
