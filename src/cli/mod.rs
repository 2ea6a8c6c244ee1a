//! The command line. This is the only module that prints anything or chooses an exit code.

mod app;
mod arguments;
#[cfg(feature = "server")]
mod backup;
mod console;
#[cfg(feature = "server")]
mod data_folder;
mod debug;
mod dispatch;
mod exec;
mod exec_output;
mod exec_problem;
mod exit;
mod export;
mod grade;
mod grade_backend;
mod grade_pages;
mod grade_problems;
mod harden;
mod inspect;
mod interactor;
mod internal;
mod interrupt;
mod library;
mod listen;
#[cfg(feature = "server")]
mod log_output;
mod new_inputs;
mod one_input;
mod overrides;
mod problem_sets;
mod progress;
mod run;
mod run_problem;
#[cfg(feature = "server")]
mod serve;
#[cfg(feature = "server")]
mod serve_greeting;
#[cfg(feature = "server")]
mod serve_guide;
#[cfg(feature = "server")]
mod service;
mod stress;
#[cfg(feature = "server")]
mod submit;
mod user_files;
mod watch;
#[cfg(feature = "server")]
mod worker;

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;

use crate::report::json;
use arguments::Arguments;
use console::Console;
use exit::Exit;

pub fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().collect();
    if let Some(code) = internal::dispatch(&words) {
        return code;
    }
    crate::sandbox::raise_soft_limits();
    let arguments = match Arguments::try_parse_from(&words) {
        Ok(arguments) => arguments,
        Err(usage) => exit_with_usage(&usage, &words),
    };
    let console = Arc::new(Console::new(arguments.common.json));
    let exit = dispatch::dispatch(arguments, console.clone()).unwrap_or_else(|error| {
        console.error(&error);
        if console.json {
            _ = console.document(json::error(&error.to_string()));
        }
        Exit::from(&error)
    });
    ExitCode::from(exit as u8)
}

/// Prints the help or a usage error, and exits. A script that asked for JSON gets the error as JSON
/// too, although the arguments could not be parsed.
fn exit_with_usage(usage: &clap::Error, words: &[OsString]) -> ! {
    let wants_json = words.iter().take_while(|word| *word != "--").any(|word| word == "--json");
    if wants_json && usage.use_stderr() {
        let message = usage.to_string();
        _ = Console::new(true)
            .document(json::error(message.trim_start_matches("error: ").trim_end()));
    }
    usage.exit()
}
