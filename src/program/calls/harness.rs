//! What differs between the languages whose calls are compiled.

use std::fmt::{self, Display};

use crate::language::Language;
use crate::submission::SourceTree;

/// The name of a call's function or class is this and a number, and so is the name of its file.
pub const CALL_PREFIX: &str = "ojudge_call_";

#[derive(Clone, Copy)]
pub struct NumberedCall<'a> {
    pub number: usize,
    pub statements: &'a str,
}

/// Shows the name that the call has in the generated code.
impl Display for NumberedCall<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{CALL_PREFIX}{}", self.number)
    }
}

/// Adds calls and a launcher to the sources of one submission.
pub trait Harness {
    /// Returns what to compile to get a program that can make `calls`. They must all be in the same
    /// group.
    fn with_calls(&self, calls: &[NumberedCall]) -> (Language, SourceTree);

    /// Returns a number that is the same for calls which can be compiled together.
    fn group(&self, call: NumberedCall) -> usize;

    /// To be called when `call` did not compile, with the details of each error in it. Returns
    /// whether there is another way to add it, which `with_calls` then takes.
    fn try_another_way(&mut self, call: NumberedCall, errors: &[&str]) -> bool;
}
