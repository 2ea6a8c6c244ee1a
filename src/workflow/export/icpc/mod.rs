//! Exports a problem as an ICPC problem package, which needs no ojudge.

mod version;

pub use version::Version;
