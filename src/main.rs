//! An online-judge grader and test harness. Each module uses only those listed before it.

#[path = "../reference/mod.rs"]
mod reference;

mod model;

mod storage;

mod yaml;

mod sandbox;

mod check;

mod input_format;

mod problem;

mod program;

mod judge;

mod workflow;

mod report;

mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
