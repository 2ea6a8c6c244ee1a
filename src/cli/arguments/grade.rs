//! The flags of `grade`. The doc comments in this file are the text of `--help`.

use std::path::PathBuf;

use clap::Args;

use super::common::Overrides;
use crate::workflow::grade::parse_layout;

#[derive(Args)]
pub struct GradeArguments {
    /// Paths or ids
    #[arg(value_name = "PROBLEM", required_unless_present = "config")]
    pub problems: Vec<PathBuf>,
    /// A YAML file with the problems, the download, the roster, late rules, matches and overrides; flags win over it
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// What was handed in: files, folders, or a download from a learning platform
    #[arg(long, value_name = "DIR_OR_ZIP", required_unless_present = "config")]
    pub submissions: Option<PathBuf>,
    /// auto (the default), moodle, canvas, blackboard, brightspace, vpl, gradescope, ojudge, by-student, by-problem, or a pattern such as '{student}_hw_{problem}.*'
    #[arg(long, value_name = "LAYOUT", value_parser = parse_layout)]
    pub layout: Option<String>,
    /// A Moodle grading worksheet, a Canvas gradebook export, or a CSV table with an `id` or a `name` column; upload.csv is that with the totals filled in
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// Where the gradebook, the reports and the stored results go
    #[arg(long, value_name = "DIR", required_unless_present_any = ["dry_run", "config"])]
    pub out: Option<PathBuf>,
    /// Show who is matched to what, and run nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Ignore stored results
    #[arg(long)]
    pub rejudge: bool,
    /// Have the workers of this PostgreSQL database do the judging; without a URL, $OJUDGE_DATABASE
    #[arg(long, value_name = "URL")]
    pub database: Option<Option<String>>,
    /// The language of every source that it can build, such as pypy
    #[arg(long, value_name = "ID")]
    pub language: Option<String>,
    #[command(flatten)]
    pub overrides: Overrides,
}
