//! The flags that several commands share. The doc comments in this file are the text of `--help`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use encoding_rs::Encoding;

use super::values::{parse_encoding, parse_io_name, parse_slots};
use crate::model::units::{parse_duration, parse_size};
use crate::problem::TestFilter;
use crate::sandbox::SandboxLevel;

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Common {
    /// Print one JSON document, and nothing else, on stdout
    #[arg(long, global = true)]
    pub json: bool,
    /// Parallel runs [default: the physical cores available]
    #[arg(short = 'j', long = "jobs", global = true, value_name = "N", value_parser = parse_slots)]
    pub slots: Option<usize>,
    /// How programs are isolated; `auto` takes the strongest level that works, and never `none`
    #[arg(
        long,
        global = true,
        value_name = "LEVEL",
        env = "OJUDGE_SANDBOX",
        default_value = "auto",
        ignore_case = true
    )]
    pub sandbox: SandboxChoice,
    /// Where ids are looked up [default: ./problems]
    #[arg(long = "problems", id = "problems_folder", global = true, value_name = "DIR")]
    pub problems_folder: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SandboxChoice {
    #[value(alias = "")]
    Auto,
    Namespaces,
    Landlock,
    None,
}

impl SandboxChoice {
    pub fn level(self) -> Option<SandboxLevel> {
        match self {
            Self::Auto => None,
            Self::Namespaces => Some(SandboxLevel::Namespaces),
            Self::Landlock => Some(SandboxLevel::Landlock),
            Self::None => Some(SandboxLevel::None),
        }
    }
}

#[derive(Args)]
pub struct Reports {
    /// Also write a page with the results
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also write JUnit XML, for CI systems
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Choosing tests")]
pub struct TestFlags {
    /// Only the tests whose names match; may be repeated
    #[arg(long = "test", value_name = "GLOB")]
    patterns: Vec<String>,
    /// Only the samples
    #[arg(long)]
    samples: bool,
}

impl TestFlags {
    pub fn filter(&self) -> TestFilter {
        TestFilter { patterns: self.patterns.clone(), samples_only: self.samples }
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Overriding the problem")]
pub struct Overrides {
    /// The CPU time limit, such as 1.5s
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    pub time: Option<Duration>,
    /// The memory limit, such as 256MiB
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory: Option<u64>,
    /// tokens, lines, exact, unordered-lines, float, contains, numbers, regex, '{kind: float, abs: 1e-4}', or '{program: c.cpp, protocol: testlib}'
    #[arg(long, value_name = "KIND")]
    pub checker: Option<String>,
    /// The program that gives the answers
    #[arg(long, value_name = "FILE")]
    pub reference: Option<PathBuf>,
    /// The program reads NAME.in and writes NAME.out
    #[arg(long, value_name = "NAME", value_parser = parse_io_name)]
    pub io: Option<String>,
    /// More compiler flags, such as '-std=gnu++17 -DLOCAL'
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    pub flags: Option<String>,
    /// The encoding of sources and zip entry names that are not UTF-8, such as gbk
    #[arg(long, value_name = "LABEL", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
}
