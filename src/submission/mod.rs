//! Decides which program a submission's files make. This module reads those files and does nothing
//! else: it runs no compiler and writes nothing.
//!
//! `select` is the one function that chooses, for every command. It is given the files and some
//! hints, and returns the best candidates with the reasons why the others lost. `select_from_spec`
//! reads the files at a path and then calls it. `lay_out` turns a chosen program into the tree of
//! files that the compiler sees.

mod cargo;
mod encoding;
mod file;
mod headers;
mod java;
mod layout;
mod modules;
pub mod names;
mod outline;
mod program;
mod ranking;
mod read;
mod related;
mod select;
mod selection;
mod single_file;
mod source_file;
mod source_set;
#[cfg(test)]
mod tests;
#[cfg(feature = "server")]
mod uploaded;

pub use file::{FileOrigin, SubmittedFile};
pub use headers::{directives, included_name};
pub use layout::{SourceTree, is_build_script, lay_out};
pub use program::{ProgramFile, Relevance, SelectedProgram, SourceSet};
#[cfg(feature = "server")]
pub use ranking::RankValues;
pub use read::{generator_digest, is_build_folder, select_from_spec};
pub use select::{Hints, select};
pub use selection::{Candidate, Choice, ChoiceBasis, FileStatus, MainFile, Selection};
pub use single_file::with_headers;
pub use source_file::MAX_SOURCES;
pub use source_set::MAX_PROGRAM_BYTES;
#[cfg(feature = "server")]
pub use {read::files_of_folder, uploaded::select_from_files};
