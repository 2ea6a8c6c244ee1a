//! The checkers `contains`, `numbers` and `regex`, which let an output have text of its own such as
//! prompts, and the search for a test's `forbidden` texts.
//!
//! They read the saved output after the program has ended, so they never slow the program down.

mod answer;
mod contains;
mod forbidden;
mod index;
mod item;
mod number;
mod numbers;
mod pattern;
mod rows;
mod scanner;
mod terms;
mod word;

pub use answer::{LenientAnswer, LenientChecker};
pub use forbidden::ForbiddenTexts;
pub use index::AnswerIndex;

#[cfg(test)]
mod tests;
