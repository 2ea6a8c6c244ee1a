//! The flags of `generate` and `verify`. The doc comments in this file are the text of `--help`.

use std::path::PathBuf;

use clap::Args;

use super::common::{Overrides, Reports, TestFlags};

#[derive(Args)]
pub struct GenerateArguments {
    /// [default: the current folder if it is a problem, else all under --problems]
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<PathBuf>,
    /// Write nothing, and fail if an answer is missing or out of date
    #[arg(long)]
    pub check: bool,
    #[command(flatten)]
    pub tests: TestFlags,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct VerifyArguments {
    /// [default: the current folder if it is a problem, else all under --problems]
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<PathBuf>,
    /// Stop each solution once its label is decided
    #[arg(long)]
    pub fail_fast: bool,
    /// Reuse the results of unchanged solutions and tests
    #[arg(long)]
    pub incremental: bool,
    #[command(flatten)]
    pub reports: Reports,
    #[command(flatten)]
    pub tests: TestFlags,
    #[command(flatten)]
    pub overrides: Overrides,
}
