//! The standings of each contest, kept in memory and brought up to date from the database.
//!
//! `cache` decides when to ask the database, `read` asks it, and `contest_data` keeps the answers and
//! scores again only the contestants whose submissions have changed. `snapshot` has the result.

mod cache;
mod contest_data;
mod progress;
mod read;
mod snapshot;

pub use cache::StandingsCache;
pub use progress::own_progress;
pub use snapshot::{Column, Row, Standings};
