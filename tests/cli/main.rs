//! End-to-end tests, which run the `ojudge` binary as a user does.
//!
//! Each test works in a temporary folder of its own; see `support::TestDir`. The modules that are
//! marked `confinable` need the sandbox, which only some platforms have.

mod arguments;
#[cfg(confinable)]
mod authors_toolchain;
mod bad_input;
mod blame;
mod build_cache;
mod builds;
mod bundled;
mod calls;
mod checkers;
mod choosing;
mod commands;
mod compatibility;
mod conformance;
#[cfg(confinable)]
mod debug;
mod display;
mod docs;
#[cfg(confinable)]
mod exec;
#[cfg(confinable)]
mod exec_terminal;
mod exercises;
#[cfg(confinable)]
mod export;
mod generate;
mod generator_modules;
mod generators;
mod grade;
mod group_conditions;
#[cfg(confinable)]
mod guards;
mod harden;
#[cfg(confinable)]
mod headers;
#[cfg(confinable)]
mod hosts;
mod icpc;
mod interaction;
mod interactor_flag;
#[cfg(confinable)]
mod interference;
#[cfg(confinable)]
mod languages;
#[cfg(target_os = "linux")]
mod large_inputs;
#[cfg(confinable)]
mod library;
#[cfg(confinable)]
mod limits;
mod listen;
mod loose;
#[cfg(confinable)]
mod machine_faults;
mod pages;
mod polygon;
mod problem_files;
#[cfg(target_os = "linux")]
mod processes;
mod redrawing;
mod reports;
mod run_settings;
mod scoring;
#[cfg(confinable)]
mod secondary_languages;
#[cfg(confinable)]
mod secrets;
#[cfg(all(feature = "server", confinable))]
mod server;
mod setting_up;
#[cfg(confinable)]
mod source_folders;
mod statement_page;
mod stress;
mod support;
mod tests_beside;
#[cfg(confinable)]
mod toolchains;
mod verbose;
mod verdicts;
mod verify;
mod verify_groups;
mod verify_incremental;
#[cfg(target_os = "linux")]
mod watch;
mod zips;
