//! The surroundings of one build.

use std::path::PathBuf;
use std::sync::Arc;

use super::library::Library;
use super::notes::BuildNotes;
use crate::model::{Cancellation, EventSink};
use crate::sandbox::Sandbox;

/// What a build needs from the job that asked for it.
#[derive(Clone, Copy)]
pub struct BuildContext<'a> {
    pub sandbox: &'a dyn Sandbox,
    pub cancellation: &'a Cancellation,
    pub events: &'a EventSink,
    /// Folders that neither the compiler nor the program may read, even if they are inside a
    /// toolchain's folder.
    pub unreadable: &'a [PathBuf],
    /// The library of the program that is being built. The builder sets it.
    pub library: Option<&'a Arc<Library>>,
    /// Whether the job has so many programs to build that precompiling pays from the first one.
    pub expects_many_builds: bool,
    /// If it is set, builds record their headers there, and leave any precompiling for later.
    pub notes: Option<&'a BuildNotes>,
}
