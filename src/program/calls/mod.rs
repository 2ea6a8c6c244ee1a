//! Builds a submission for function tests, which run the problem's calls in place of its `main`.
//!
//! A *launcher* is added to the submission. It reads from `CALL_FILE` which call to make, makes it,
//! and reports there that the call has reached its end. `launchers/` has one for each language.
//!
//! Python is given its call when it runs. In C, C++ and Java the calls have to be compiled, and a
//! program can read whatever was compiled with it. So the calls that contestants may see go into one
//! program, and the hidden ones into a second. Only the first build's messages are shown.

mod batches;
mod build;
mod c;
mod c_names;
mod definitions;
mod harness;
mod java;
mod java_types;
mod messages;
mod python;
mod tokens;

pub use build::{Calls, build_with_calls, launchers_digest};
pub use definitions::defines_a_name_in;
pub use python::LAUNCHER_FOLDER;
