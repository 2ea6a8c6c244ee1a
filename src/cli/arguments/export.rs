//! The flags of `export` and `autograde`. The doc comments in this file are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::common::Overrides;
use crate::workflow::export::gradescope::VISIBILITIES;

#[derive(Args)]
pub struct ExportArguments {
    /// A path or an id
    pub problem: PathBuf,
    /// What to write
    #[arg(long, value_name = "KIND")]
    pub to: ExportKind,
    /// A new folder, or a zip if it ends in .zip
    #[arg(long, value_name = "PATH")]
    pub out: PathBuf,
    /// For student: also hand out the checker, the interactor and the included files
    #[arg(long)]
    pub with_jury_files: bool,
    /// For gradescope: the languages that students may use, separated by commas [default: c,cpp,java,python]
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    pub languages: Vec<String>,
    /// For gradescope: when students see the hidden tests' results and their score [default: visible]
    #[arg(long, value_name = "WHEN", value_parser = VISIBILITIES)]
    pub visibility: Option<String>,
    /// For gradescope: a static ojudge binary [default: this one]
    #[arg(long, value_name = "FILE")]
    pub binary: Option<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ExportKind {
    /// The problem with only its samples
    Student,
    /// An autograder, with all the tests
    Gradescope,
    /// An ICPC problem package of version 2025-09
    Icpc,
    /// An ICPC problem package of the legacy version
    IcpcLegacy,
    /// The tests as plain files, NAME.in and NAME.ans
    Tests,
}

#[derive(Args)]
pub struct AutogradeArguments {
    /// The folder that holds source/, submission/ and results/
    pub root: PathBuf,
    #[command(flatten)]
    pub overrides: Overrides,
}
