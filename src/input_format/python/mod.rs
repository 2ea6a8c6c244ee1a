//! Translates a declaration into a validator in Python, for packages that are used without ojudge.
//!
//! The program is `runtime.py`, followed by one function that has a few lines for each statement.

mod expression;
mod program;
#[cfg(test)]
mod tests;

pub use program::validator;
