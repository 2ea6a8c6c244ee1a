//! Runs a program on one input, for the Judge0 API. A run belongs to no problem.

pub mod archive;
mod build;
mod comparison;
mod execute;
mod recent_builds;
mod report;
mod task;
mod version;

pub use build::takes_compiler_options;
pub use execute::run;
pub use recent_builds::RecentBuilds;
pub use report::{RunReport, RunStatus};
pub use task::{Bytes, RunProgram, RunTask, TaskLimits};
pub use version::toolchain_version;
