//! An online-judge grader and test harness. docs/architecture.md is the guide to this code.
//!
//! Each module uses only the modules that are listed before it here, and tests/architecture.rs
//! checks that.

#[path = "../reference/mod.rs"]
mod reference;

mod model;

mod storage;

mod yaml;

mod sandbox;

mod check;

mod input_format;

mod problem;

#[cfg(feature = "server")]
mod contest;

mod language;

mod mutation;

mod submission;

mod program;

mod judge;

mod workflow;

mod report;

#[cfg(feature = "server")]
mod queue;

#[cfg(feature = "server")]
mod server;

mod cli;

#[cfg(test)]
mod fuzz;

fn main() -> std::process::ExitCode {
    cli::main()
}
