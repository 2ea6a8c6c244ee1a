//! The commands and their flags. The doc comments in this file are the text of `--help`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use encoding_rs::Encoding;

use super::serve_arguments::ServeArguments;
use crate::model::units::{parse_duration, parse_size};
use crate::problem::TestFilter;
use crate::sandbox::SandboxLevel;
use crate::workflow::export::gradescope::VISIBILITIES;
use crate::workflow::grade::parse_layout;

const AFTER_HELP: &str = "\
PROBLEM is a folder, a YAML file, an ICPC or Polygon package, a folder of tests, a zip of
any of these, or an id such as `maze`; `ojudge list` shows the ids.

Exit codes: 0 accepted, verified or graded, 1 rejected, 2 bad usage or an invalid problem,
3 the judge failed, 130 interrupted.";

fn parse_seed(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "expected a whole number from 0 up, with at most 19 digits")
}

fn parse_count(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&count| count > 0).ok_or("it must be a whole number, and at least 1")
}

/// `dispatch` refuses 0 for every command but `serve`.
fn parse_slots(text: &str) -> Result<usize, &'static str> {
    if text == "0" { Ok(0) } else { parse_count(text) }
}

fn parse_encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    match Encoding::for_label(label.as_bytes()) {
        Some(encoding) if encoding.is_ascii_compatible() => Ok(encoding),
        Some(_) => Err("it cannot be named here; UTF-16 is recognised by its byte order mark"),
        None => {
            Err("no encoding has this name; examples are gbk, big5, shift_jis and windows-1251")
        }
    }
}

fn parse_io_name(name: &str) -> Result<String, &'static str> {
    if name.is_empty() || name.contains('/') || name.ends_with(".in") || name.ends_with(".out") {
        return Err("give a name without a folder or an extension, such as `sum` for sum.in");
    }
    Ok(name.into())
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

// With `defer`, only the flags of the command that is used are set up, which makes starting faster.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Judge a source file or folder, an executable or a command
    Run(RunArguments),
    /// Have the server at OJUDGE_SERVER judge a source file or folder, with the token in OJUDGE_TOKEN
    Submit(SubmitArguments),
    /// Write expected outputs with the reference
    Generate(GenerateArguments),
    /// Regression-test references, tests and labelled solutions
    Verify(VerifyArguments),
    /// Run the reference on standard input
    Solve(SolveArguments),
    /// Judge one output file
    Check(CheckArguments),
    /// Search for an input on which a submission fails, and shrink it
    #[command(override_usage = "ojudge stress [OPTIONS] [PROBLEM] <SUBMISSION | -- COMMAND...>")]
    Stress(StressArguments),
    /// Search for wrong programs that pass every test, and for the inputs that catch them
    Harden(HardenArguments),
    /// Grade a class or a contest, into a gradebook and reports
    Grade(GradeArguments),
    /// Write a problem as an ICPC package, plain tests, samples for students or an autograder
    Export(ExportArguments),
    /// Grade one submission inside an exported Gradescope autograder
    #[command(hide = true)]
    Autograde(AutogradeArguments),
    /// Run contests and practice problems, in the browser and over HTTP; with -j 0, all judging is left to workers
    Serve(ServeArguments),
    /// Judge what a server has queued, on another machine
    Worker(WorkerArguments),
    /// Copy a server's SQLite database, even while the server runs
    Backup(BackupArguments),
    /// Write a small working problem to start from
    Init {
        /// The folder to write it in
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Compared by tokens, with a checker program, with an interactor, or an exercise for beginners
        #[arg(long, default_value = "plain", value_parser = ["plain", "checker", "interactive", "exercise"])]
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
        /// Also write a page with the rendered statement, its images and the samples
        #[arg(long, value_name = "FILE")]
        html: Option<PathBuf>,
    },
    /// Try each sandbox level and each language, and say how to fix what fails
    Doctor,
}

#[derive(Args)]
pub struct WorkerArguments {
    /// The server's PostgreSQL database, without a password [default: $OJUDGE_DATABASE]
    #[arg(long, value_name = "URL")]
    pub database: Option<String>,
}

#[derive(Args)]
pub struct RunArguments {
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
pub struct SubmitArguments {
    /// The id of one of the server's problems
    pub problem: String,
    /// A source file, or a folder of them
    pub submission: PathBuf,
    /// The contest to submit in
    #[arg(long, value_name = "ID")]
    pub contest: Option<String>,
    /// The submission's language, when its extension does not tell
    #[arg(long, value_name = "ID")]
    pub language: Option<String>,
    /// Only the samples
    #[arg(long)]
    pub samples: bool,
    /// Show every test, and all that the compiler said
    #[arg(short, long)]
    pub verbose: bool,
}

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

#[derive(Args)]
pub struct StressArguments {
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
    /// The shape of an input, such as 'n:1..50; a[n]:1..1e9', or @FILE
    #[arg(long, value_name = "FORMAT")]
    pub input_format: Option<String>,
    /// A program that prints an input, and its arguments, such as 'gen.py {seed}'
    #[arg(long, value_name = "COMMAND")]
    pub generator: Option<String>,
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

#[derive(Args)]
pub struct BackupArguments {
    /// The server's data folder
    #[arg(long, value_name = "DIR", default_value = "ojudge-data")]
    pub data: PathBuf,
    /// The file to write, or to replace
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// It is only accepted so that the error can point to pg_dump
    #[arg(long, hide = true)]
    pub database: Option<Option<String>>,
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
