//! What the judge and a helper say to each other.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use super::{Bound, Launch, Level, Measurements, Request};

/// The judge's first message. It has no reply of its own, so the judge need not wait for one: a
/// helper that cannot set itself up answers the first order with `Failed`.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub level: Level,
    pub launch: Launch,
    /// Where scratch folders go.
    pub temporary_folder: OsString,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Asks for an empty scratch folder, which the next run will find as the judge leaves it.
    Scratch,
    /// Comes with the descriptors of stdin and stdout.
    Run(Request),
    /// Ends the run, if it is still going.
    Stop(Bound),
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Scratch(OsString),
    Finished(Measurements),
    /// The program could not be executed, for this `errno`.
    NotStarted(i32),
    /// The helper failed, not the program.
    Failed(String),
}
