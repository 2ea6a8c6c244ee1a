//! The reasons why a built-in solver can fail.

use std::io;

#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    /// The input is malformed, or is outside the problem's constraints.
    #[error("invalid input: {0}")]
    Input(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}
