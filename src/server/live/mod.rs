//! Finds out when what someone sees of a contest has changed.
//!
//! While anyone watches a contest, one task takes a `Snapshot` of it every second. Each event stream
//! works out its viewer's `Stamps` from that, so a stream makes no queries of its own.

mod results;
mod snapshot;
mod stamps;
mod watched;

pub use snapshot::Snapshot;
pub use stamps::{SnapshotView, Stamps};
pub use watched::{Watch, WatchedContest, WatchedContests};
