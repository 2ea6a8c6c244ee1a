//! Finds the tests of a source that was named without a problem. docs/commands.md has the rules.

mod cph;
mod loose_files;
mod ownership;
mod search;

pub use search::{TestsBeside, describe_tests, find_beside, leave_out_unanswered_tests};
