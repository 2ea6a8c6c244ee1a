//! Turns submissions into standings. Everything here is a pure function, and docs/scoring.md states
//! the rules.
//!
//! `score_contestant` gives one contestant's `Performance`, which depends on nobody else, and `rank`
//! puts the performances in order.

mod cell;
mod groups;
mod input;
mod performance;
#[cfg(test)]
mod tests;

pub use cell::Cell;
pub use groups::{BestGroups, GroupScores};
pub use input::{Judged, Rules, Submission};
pub use performance::{Performance, listing_key, rank, score_contestant};
