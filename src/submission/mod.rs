//! Decides which program a submission's files make. This module reads those files and does nothing
//! else: it runs no compiler and writes nothing.
//!
//! `select` is the one function that chooses, for every command. It is given the files and some
//! hints, and returns the best candidates with the reasons why the others lost. `select_from_source`
//! reads the files at a path and then calls it. `lay_out` turns a chosen program into the tree of
//! files that the compiler sees.

mod file;
mod headers;
mod java;
mod layout;
pub mod names;
mod outline;
mod program;
mod ranking;
mod read;
mod related;
mod select;
mod selection;
mod source_file;
mod source_set;
#[cfg(test)]
mod tests;

pub use file::{FileOrigin, SubmittedFile};
pub use headers::{directives, included_name};
pub use layout::{SourceTree, is_build_script, lay_out};
pub use program::{Need, ProgramFile, SelectedProgram, SourceSet};
pub use read::{generator_digest, is_build_folder, select_from_source};
pub use select::{Hints, select};
pub use selection::{Choice, FileStatus, Selection, TieBreak};
pub use source_file::MAX_SOURCES;
