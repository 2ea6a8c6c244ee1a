//! The programs of an exported package. They judge as ojudge does, and they need no ojudge.
//!
//! The format's default validator, or a program of the problem, is used as it is if that gives the
//! same results. Otherwise the package gets the scripts in `python/`, which hold the built-in
//! checkers and translate between the protocols. A change to `check` or to `judge::protocol` must
//! be made there too, and the tests compare the two.

mod arguments;
mod commands;
mod comparison;
mod folder;
mod input;
mod layout_only;
mod output;
mod plain;
mod portable;
mod source;
#[cfg(test)]
mod tests;
mod wrapper;

pub use arguments::Credit;
pub use input::{InputArguments, InputValidators};
pub use output::OutputValidator;
