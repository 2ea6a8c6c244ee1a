//! Arguments and exit codes. This is the only code that prints or exits.

mod arguments;
mod commands;
mod console;
mod environment;
mod grade;
mod internal;
mod run;
mod stress;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

use crate::model::{Error, Verdict};
use crate::report::json;
use arguments::Arguments;
use console::Console;

/// Scripts depend on these. Over several problems, the highest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Success = 0,
    Rejected = 1,
    Invalid = 2,
    JudgeFailed = 3,
    Cancelled = 130,
}

impl Exit {
    fn unless(rejected: bool) -> Self {
        if rejected { Self::Rejected } else { Self::Success }
    }
}

impl From<&Error> for Exit {
    fn from(error: &Error) -> Self {
        match error {
            Error::Invalid(_) => Self::Invalid,
            Error::Fault(_) => Self::JudgeFailed,
            Error::Cancelled => Self::Cancelled,
        }
    }
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Success,
            Verdict::JudgeError => Self::JudgeFailed,
            _ => Self::Rejected,
        }
    }
}

pub fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().collect();
    if let Some(code) = internal::dispatch(&words) {
        return code;
    }
    let arguments = match Arguments::try_parse_from(&words) {
        Ok(arguments) => arguments,
        Err(usage) => {
            let wants_json =
                words.iter().take_while(|word| *word != "--").any(|word| word == "--json");
            if wants_json && usage.use_stderr() {
                _ = Console::new(true).document(json::error(
                    usage.to_string().trim_start_matches("error: ").trim_end(),
                ));
            }
            usage.exit()
        }
    };
    let console = Console::new(arguments.common.json);
    let exit = commands::dispatch(arguments, &console).unwrap_or_else(|error| {
        console.error(&error);
        if console.json {
            _ = console.document(json::error(&error.to_string()));
        }
        Exit::from(&error)
    });
    ExitCode::from(exit as u8)
}
