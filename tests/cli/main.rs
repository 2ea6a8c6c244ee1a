//! The binary, driven as a user drives it.

mod bad_input;
mod blame;
mod bundled;
mod checkers;
mod commands;
mod conformance;
mod display;
mod docs;
mod generate;
mod generators;
mod grade;
mod grade_intake;
mod grade_programs;
mod grade_resuming;
#[cfg(confinable)]
mod guards;
#[cfg(confinable)]
mod hosts;
mod icpc;
mod icpc_labels;
mod icpc_scoring;
mod interaction;
#[cfg(confinable)]
mod languages;
#[cfg(confinable)]
mod limits;
mod loose;
mod pages;
mod polygon;
mod problem_files;
mod processes;
mod programs;
mod reports;
mod scoring;
mod setting_up;
mod stress;
mod support;
mod verdicts;
mod verify;
mod zips;
