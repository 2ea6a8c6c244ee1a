//! What the judge and a helper say to each other.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use super::{LaunchSpec, Level, Limit, Measurements, Protections, RunRequest};

/// The judge's first message. The helper answers `Ready` or `Failed`.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub level: Level,
    pub launch: LaunchSpec,
    /// Where scratch folders go.
    pub temporary_folder: OsString,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Asks for an empty scratch folder, which the next run will find as the judge leaves it.
    Scratch,
    /// Comes with the descriptors of stdin and stdout.
    Run(RunRequest),
    /// Ends the run, if it is still going.
    Stop(Limit),
    /// The same, once the program only waits for input.
    StopWhenIdle,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ready(Protections),
    /// The path as the program sees it. It comes with a descriptor of the folder.
    Scratch(OsString),
    Finished(Measurements),
    /// The program could not be executed, for this `errno`.
    NotStarted(i32),
    /// The helper failed, not the program.
    Failed(String),
}
