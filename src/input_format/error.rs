//! The error for a declaration that cannot be parsed, evaluated or satisfied.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct FormatError {
    pub message: String,
    /// The bytes of the declaration's text that caused the error.
    pub span: Range<usize>,
}

impl FormatError {
    pub(super) fn new(message: impl Into<String>, span: Range<usize>) -> Self {
        Self { message: message.into(), span }
    }
}
