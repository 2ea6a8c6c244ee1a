//! The commands and their flags. The doc comments in this file are the text of `--help`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::model::units::{parse_duration, parse_size};
use crate::problem::TestFilter;
use crate::sandbox::Level;

const AFTER_HELP: &str = "\
PROBLEM is a folder, a YAML file, an ICPC or Polygon package, a folder of tests, a zip of
any of these, or an id such as `maze`; `ojudge list` shows the ids.

Exit codes: 0 accepted, verified or graded, 1 rejected, 2 bad usage or an invalid problem,
3 the judge failed, 130 interrupted.";

fn parse_count(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&count| count > 0).ok_or("it must be a whole number, and at least 1")
}

/// An online-judge grader and test harness
#[derive(Parser)]
#[command(name = "ojudge", version, after_help = AFTER_HELP)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Common {
    /// Print one JSON document, and nothing else, on stdout
    #[arg(long, global = true)]
    pub json: bool,
    /// Parallel runs [default: the physical cores available]
    #[arg(short, long, global = true, value_name = "N", value_parser = parse_count)]
    pub jobs: Option<usize>,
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
    pub fn level(self) -> Option<Level> {
        match self {
            Self::Auto => None,
            Self::Namespaces => Some(Level::Namespaces),
            Self::Landlock => Some(Level::Landlock),
            Self::None => Some(Level::None),
        }
    }
}

// With `defer`, only the flags of the command that is used are set up, which makes starting faster.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Judge a source file or folder, an executable or a command
    Run(Run),
    /// Write expected outputs with the reference
    Generate(Generate),
    /// Regression-test references, tests and labelled solutions
    Verify(Verify),
    /// Run the reference on standard input
    Solve(Solve),
    /// Judge one output file
    Check(Check),
    /// Search for an input on which a submission fails, and shrink it
    #[command(override_usage = "ojudge stress [OPTIONS] [PROBLEM] <SUBMISSION | -- COMMAND...>")]
    Stress(Stress),
    /// Grade a class or a contest, into a gradebook and reports
    Grade(Grade),
    /// Write a small working problem to start from
    Init {
        /// The folder to write it in
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Compared by tokens, with a checker program, or with an interactor
        #[arg(long, default_value = "plain", value_parser = ["plain", "checker", "interactive"])]
        kind: String,
    },
    /// Print a JSON Schema of problem.yaml, for editors
    Schema,
    /// Print a script that completes commands and flags in a shell
    Completions { shell: clap_complete::Shell },
    /// List the problems
    List,
    /// Show a problem's statement, limits and samples
    Show {
        /// A path or an id
        problem: PathBuf,
    },
    /// Try each sandbox level and each language, and say how to fix what fails
    Doctor,
}

#[derive(Args)]
pub struct Run {
    /// A path or an id
    pub problem: PathBuf,
    /// A source file, a folder of them, or an executable
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    pub submission: Option<PathBuf>,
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
    /// Take every answer from the reference, and show both times
    #[arg(long)]
    pub live: bool,
    /// Stop at the first failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Show every test, and all that the compiler said
    #[arg(short, long)]
    pub verbose: bool,
    #[command(flatten)]
    pub reports: Reports,
    #[command(flatten)]
    pub tests: TestFlags,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct Generate {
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
pub struct Verify {
    /// [default: the current folder if it is a problem, else all under --problems]
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<PathBuf>,
    /// Stop each solution once its label is decided
    #[arg(long)]
    pub fail_fast: bool,
    #[command(flatten)]
    pub reports: Reports,
    #[command(flatten)]
    pub tests: TestFlags,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct Stress {
    /// A problem, unless --reference is given, and then the submission
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// A command to judge, such as: python3 sol.py
    #[arg(last = true)]
    pub command: Vec<OsString>,
    /// The submission's language, when its extension does not tell
    #[arg(long, value_name = "ID", conflicts_with = "command")]
    pub language: Option<String>,
    /// The shape of an input, such as 'n:1..50; a[n]:1..1e9', or @FILE
    #[arg(long, value_name = "FORMAT")]
    pub input_format: Option<String>,
    /// A program that prints an input, and its arguments, such as 'gen.py {seed}'
    #[arg(long, value_name = "COMMAND")]
    pub generator: Option<String>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub runs: Option<usize>,
    /// Stop after this long [default: 10s, without --runs]
    #[arg(long = "for", value_name = "DURATION", value_parser = parse_duration)]
    pub duration: Option<Duration>,
    /// Repeat an earlier search
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Put the failing input in regressions/, which makes it a test
    #[arg(long)]
    pub save: bool,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct Grade {
    /// Paths or ids
    #[arg(value_name = "PROBLEM", required = true)]
    pub problems: Vec<PathBuf>,
    /// What was handed in: files, folders, or a download from Moodle or Canvas
    #[arg(long, value_name = "DIR_OR_ZIP")]
    pub submissions: PathBuf,
    /// Where the gradebook, the reports and the stored results go
    #[arg(long, value_name = "DIR", required_unless_present = "dry_run")]
    pub out: Option<PathBuf>,
    /// Show who is matched to what, and run nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Ignore stored results
    #[arg(long)]
    pub rejudge: bool,
    /// The language of every source that it can build, such as pypy
    #[arg(long, value_name = "ID")]
    pub language: Option<String>,
    #[command(flatten)]
    pub overrides: Overrides,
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
pub struct Solve {
    /// A path or an id
    pub problem: PathBuf,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct Check {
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
    /// tokens, lines, exact, unordered-lines, float, '{kind: float, abs: 1e-4}', or '{program: c.cpp, protocol: testlib}'
    #[arg(long, value_name = "KIND")]
    pub checker: Option<String>,
    /// The program that gives the answers
    #[arg(long, value_name = "FILE")]
    pub reference: Option<PathBuf>,
}
