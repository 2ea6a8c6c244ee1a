//! Exports a problem as an ICPC problem package, which needs no ojudge.

pub mod programs;
mod version;

pub use version::Version;
