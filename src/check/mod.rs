//! The built-in checkers, which compare a program's output with the answer.
//!
//! Checking has two steps. The first runs while the program is still writing, and only finds the
//! offset of the first difference. The second runs only if there is a difference: it reads the
//! saved output again, to work out a line number, a message and a diff. A correct output therefore
//! pays for none of that work.

mod comparison;
mod diff;
mod difference;
mod excerpt;
mod explain;
mod float;
mod position;
mod side;
mod stream;
mod tokens;
mod tolerance;
mod unordered;

pub use comparison::Comparison;
pub use excerpt::{head_excerpt, tail_excerpt};
pub use tolerance::Tolerance;

#[cfg(test)]
mod tests;
