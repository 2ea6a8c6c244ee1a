//! Exports a problem as an ICPC problem package, which needs no ojudge.
//!
//! `steps.rs` has the steps. `layout/` turns the scoring into folders of tests, `programs/` makes the
//! validators, `statement/` writes the statement, and `submissions/` tries the package out with the
//! solutions and labels them.

mod credits;
mod data;
mod includes;
mod layout;
mod metadata;
mod programs;
mod refusals;
mod samples;
mod source_package;
mod statement;
mod steps;
mod submissions;
mod version;
mod yaml;

pub use steps::export;
pub use version::Version;
