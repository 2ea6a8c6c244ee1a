//! Restricts a declaration by the `where` of a group.
//!
//! `parse.rs` gives each part of the condition to the last field that it uses, which is all that
//! validating needs. For drawing and shrinking, `tighten.rs` moves what it can into the bounds, and
//! `search.rs` finds the values that meet the rest.

mod bounds;
mod parse;
mod search;
#[cfg(test)]
mod tests;
mod tighten;

pub use bounds::GroupBounds;
pub use parse::{add_condition, offset_of_next_condition};
pub use search::ValueSearch;
pub use tighten::tighten;
