//! The binary, driven as a user drives it.

mod bad_input;
mod bundled;
mod commands;
mod display;
mod docs;
mod generate;
#[cfg(confinable)]
mod guards;
#[cfg(confinable)]
mod hosts;
#[cfg(confinable)]
mod languages;
#[cfg(confinable)]
mod limits;
mod problem_files;
mod processes;
mod programs;
mod support;
mod verdicts;
mod verify;
