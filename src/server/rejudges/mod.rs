//! Rejudges, which judge submissions again and keep the new results aside until they are applied.
//!
//! A request only records what is wanted (`store`). The work is then done in short transactions
//! (`steps`), by the request itself or by any server's background task.

mod actions;
mod comparison;
mod steps;
mod store;

pub use actions::{NewRejudge, apply, cancel, find, start};
pub use comparison::{Change, Counts, KeptBecause, ShortResult, changes, counts};
pub use steps::advance_in_background;
pub use store::{Rejudge, RejudgeState, count_undecided, list};
