//! The command line. This is the only module that prints anything or chooses an exit code.

mod app;
mod arguments;
mod console;
mod dispatch;
mod exit;
mod grade;
mod inspect;
mod internal;
mod one_input;
mod overrides;
mod problem_sets;
mod progress;
mod run;
mod stress;
mod user_files;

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
