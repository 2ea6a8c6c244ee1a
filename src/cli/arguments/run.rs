//! The flags of the commands that judge one program or one output. The doc comments in this file are the text of `--help`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Args;

use super::common::{Overrides, Reports, TestFlags};

#[derive(Args)]
pub struct RunArguments {
    /// A path or an id. Without it, the tests are taken from beside the submission's file
    #[arg(value_name = "PROBLEM")]
    pub first: PathBuf,
    /// A source file, a folder of them, or an executable
    #[arg(value_name = "SUBMISSION", conflicts_with = "command")]
    second: Option<PathBuf>,
    #[arg(hide = true)]
    pub surplus: Vec<OsString>,
    /// A command to judge, such as: python3 sol.py
    #[arg(last = true)]
    pub command: Vec<OsString>,
    /// The submission's language, when its extension does not tell
    #[arg(long, value_name = "ID", conflicts_with = "command")]
    pub language: Option<String>,
    /// Run on this input alone (`-` for stdin), with the answer from the reference
    #[arg(long, value_name = "FILE", conflicts_with_all = ["patterns", "samples"])]
    pub input: Option<PathBuf>,
    /// The program that the submission talks to: a source file, or '{program: FILE, protocol: icpc}'
    #[arg(long, value_name = "FILE")]
    pub interactor: Option<String>,
    /// Take every answer from the reference, and show both times
    #[arg(long)]
    pub live: bool,
    /// Run again whenever the source, its headers or the tests are saved
    #[arg(long)]
    pub watch: bool,
    /// Build with sanitizers, library assertions and LOCAL, and relax the limits
    #[arg(long)]
    pub debug: bool,
    /// Stop at the first failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Show every test with its stderr and its conversation, every failure, and all that the compiler said
    #[arg(short, long)]
    pub verbose: bool,
    #[command(flatten)]
    pub reports: Reports,
    #[command(flatten)]
    pub tests: TestFlags,
    #[command(flatten)]
    pub overrides: Overrides,
}

impl RunArguments {
    /// Returns `None` if only a submission is named.
    pub fn problem(&self) -> Option<&Path> {
        (self.second.is_some() || !self.command.is_empty()).then_some(&self.first)
    }

    /// Returns `None` if the submission is a command.
    pub fn submission(&self) -> Option<&Path> {
        if self.problem().is_some() { self.second.as_deref() } else { Some(&self.first) }
    }
}

#[derive(Args)]
pub struct SolveArguments {
    /// A path or an id
    pub problem: PathBuf,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct CheckArguments {
    /// A path or an id
    pub problem: PathBuf,
    /// The input that the output is for
    #[arg(long, value_name = "FILE")]
    pub input: PathBuf,
    /// The output to judge (`-` for stdin)
    #[arg(long, value_name = "FILE")]
    pub output: PathBuf,
    /// [default: the answer of the test with this input, else the reference's]
    #[arg(long, value_name = "FILE")]
    pub answer: Option<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
}
