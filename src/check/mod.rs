//! The built-in checkers, which compare a program's output with the answer.
//!
//! Checking has two steps. The first runs while the program is still writing, and only finds the
//! offset of the first difference. The second runs only if there is a difference: it reads the
//! saved output again, to work out a line number, a message and a diff. A correct output therefore
//! pays for none of that work. The checkers in `lenient/` are different: they only read the saved output.

mod comparison;
mod diff;
mod difference;
mod excerpt;
mod explain;
mod fingerprint;
mod float;
mod lenient;
mod normalize;
mod position;
mod side;
mod stream;
mod tokens;
mod tolerance;
mod unordered;

pub use comparison::Comparison;
pub use excerpt::{expanded_ends, expanded_head, head_excerpt, quoted, tail_excerpt};
pub use lenient::{AnswerIndex, ForbiddenTexts, LenientAnswer, LenientChecker};
pub use tolerance::Tolerance;

#[cfg(test)]
mod tests;
