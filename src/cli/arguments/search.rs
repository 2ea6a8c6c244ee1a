//! The flags of `stress` and `harden`. The doc comments in this file are the text of `--help`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::common::Overrides;
use super::values::{parse_count, parse_seed};
use crate::model::units::parse_duration;

#[derive(Args)]
pub struct StressArguments {
    /// A problem, unless --reference or --interactor is given, and then the submission
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// A command to judge, such as: python3 sol.py
    #[arg(last = true)]
    pub command: Vec<OsString>,
    /// The submission's language, when its extension does not tell
    #[arg(long, value_name = "ID", conflicts_with = "command")]
    pub language: Option<String>,
    /// Build with sanitizers, library assertions and LOCAL, and relax the limits
    #[arg(long)]
    pub debug: bool,
    #[command(flatten)]
    pub inputs: InputFlags,
    /// The program that the submission talks to: a source file, or '{program: FILE, protocol: icpc}'
    #[arg(long, value_name = "FILE")]
    pub interactor: Option<String>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub runs: Option<usize>,
    /// Stop after this long [default: 10s, without --runs]
    #[arg(long = "for", value_name = "DURATION", value_parser = parse_duration)]
    pub duration: Option<Duration>,
    /// Repeat an earlier search
    #[arg(long, value_name = "N", value_parser = parse_seed)]
    pub seed: Option<u64>,
    /// Put the failing input in regressions/, which makes it a test
    #[arg(long)]
    pub save: bool,
    /// Try only inputs that may be in this group, and make the saved one count in it
    #[arg(long, value_name = "NAME", requires = "save")]
    pub group: Option<String>,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct HardenArguments {
    /// A path or an id
    pub problem: PathBuf,
    /// Sources, folders of them or downloads, in place of the problem's own solutions
    #[arg(value_name = "SUBMISSION")]
    pub submissions: Vec<PathBuf>,
    #[command(flatten)]
    pub inputs: InputFlags,
    /// Stop after about this long
    #[arg(long = "for", value_name = "DURATION", value_parser = parse_duration, default_value = "60s")]
    pub duration: Duration,
    /// Make the same mutants and inputs as an earlier search
    #[arg(long, value_name = "N", value_parser = parse_seed)]
    pub seed: Option<u64>,
    /// Put the fewest inputs that close all the holes in regressions/, which makes them tests
    #[arg(long)]
    pub save: bool,
    /// Try only inputs that may be in this group, and make the saved ones count in it
    #[arg(long, value_name = "NAME", requires = "save")]
    pub group: Option<String>,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct InputFlags {
    /// The shape of an input, such as 'n:1..50; a[n]:1..1e9', or @FILE
    #[arg(long, value_name = "FORMAT")]
    pub input_format: Option<String>,
    /// A program that prints an input, and its arguments, such as 'gen.py {seed}'
    #[arg(long, value_name = "COMMAND")]
    pub generator: Option<String>,
}
