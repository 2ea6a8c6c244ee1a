//! The flags of `exec`. The doc comments in this file are the text of `--help`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use encoding_rs::Encoding;

use super::common::Overrides;
use super::values::{parse_encoding, parse_io_name};
use crate::model::units::{parse_duration, parse_size};

#[derive(Args)]
pub struct ExecArguments {
    /// A source file, a folder of them, or an executable
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    pub submission: Option<PathBuf>,
    #[arg(hide = true)]
    pub surplus: Vec<OsString>,
    /// A command to run, such as: python3 gen.py 5
    #[arg(last = true)]
    pub command: Vec<OsString>,
    /// The program's input [default: standard input, which may be the terminal]
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// The submission's language, when its extension does not tell
    #[arg(long, value_name = "ID", conflicts_with = "command")]
    pub language: Option<String>,
    /// Build with sanitizers, library assertions and LOCAL, and relax the limits
    #[arg(long)]
    pub debug: bool,
    /// The CPU time limit [default: that of the problem beside the source, or 2s]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    time: Option<Duration>,
    /// The memory limit [default: that of the problem beside the source, or 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    /// The program reads NAME.in and writes NAME.out, which is then printed
    #[arg(long, value_name = "NAME", value_parser = parse_io_name)]
    io: Option<String>,
    /// More compiler flags, such as '-std=gnu++17 -DLOCAL'
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Option<String>,
    /// The encoding of sources that are not UTF-8, such as gbk
    #[arg(long, value_name = "LABEL", value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,
}

impl ExecArguments {
    pub fn overrides(&self) -> Overrides {
        Overrides {
            time: self.time,
            memory: self.memory,
            io: self.io.clone(),
            flags: self.flags.clone(),
            encoding: self.encoding,
            ..Overrides::default()
        }
    }
}
