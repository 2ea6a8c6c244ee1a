//! Exports a problem as an autograder for Gradescope, and grades a submission inside one.
//!
//! Gradescope unpacks the zip in `/autograder/source`, and runs `setup.sh` once. For each submission
//! it runs `run_autograder`, which starts the ojudge binary of the zip with the hidden command
//! `autograde`. The zip has the problem's own files, so it is judged exactly as it is here.

mod autograde;
mod binary;
mod export;
mod manifest;
mod problem_files;
mod scripts;
mod toolchains;

pub use autograde::autograde;
pub use export::{Request, export};
pub use manifest::{Manifest, VISIBILITIES, VISIBLE};
