//! Gets problems from a server's folders to workers that have only the database.
//!
//! A *version* is a prepared problem, written out as a `Manifest` that names every file by its
//! digest. A server (`load.rs`) reads its paths (`path_contents.rs`), prepares and stores each
//! problem that is new (`store.rs`, `describe.rs`), and offers the problems and their contests
//! (`offer.rs`). A worker fetches a version into its cache (`cache.rs`, `fetch.rs`), and turns the
//! manifest back into a `Problem` (`rebuild.rs`). No loader runs on a worker, so a version means the
//! same whatever its format, its flags and the release that loaded it.

mod cache;
mod contest_changes;
mod describe;
mod fetch;
pub mod last_load;
mod load;
mod load_one;
mod load_report;
mod manifest;
mod offer;
mod offer_contests;
mod offered;
mod path_contents;
mod paths;
mod program_files;
mod rebuild;
mod shared_problems;
mod source_digest;
mod statements;
mod store;
mod stored_rules;

pub use crate::workflow::public::{Sample, Summary};
pub use cache::{ProblemCache, require_intact};
pub use load::{LoadOptions, load, load_at_start};
pub use load_report::{LoadReport, LoadStatus};
pub use offered::{
    OfferedProblem, Revision, count_tests, find_details, find_offered, find_public, find_revision,
    find_summary_of_version, list_of_contest, list_offered,
};
pub use paths::ProblemPaths;
pub use statements::StoredStatement;
pub use store::store_version;
