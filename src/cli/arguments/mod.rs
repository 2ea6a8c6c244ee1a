//! The commands. The doc comments in this file are the text of `--help`.

pub mod common;
pub mod exec;
pub mod export;
pub mod grade;
pub mod listen;
pub mod problem_sets;
pub mod run;
pub mod search;
pub mod serve;
mod values;

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use common::Common;
use exec::ExecArguments;
use export::{AutogradeArguments, ExportArguments};
use grade::GradeArguments;
use listen::ListenArguments;
use problem_sets::{GenerateArguments, VerifyArguments};
use run::{CheckArguments, RunArguments, SolveArguments};
use search::{HardenArguments, StressArguments};
use serve::{BackupArguments, ServeArguments, SubmitArguments, WorkerArguments};

const AFTER_HELP: &str = "\
PROBLEM is a folder, a YAML file, an ICPC or Polygon package, a folder of tests, a zip of
any of these, or an id such as `maze`; `ojudge list` shows the ids.

Exit codes: 0 accepted, verified or graded, 1 rejected, 2 bad usage or an invalid problem,
3 the judge failed, 130 interrupted.";

/// An online-judge grader and test harness
#[derive(Parser)]
#[command(name = "ojudge", version, after_help = AFTER_HELP)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

// With `defer`, only the flags of the command that is used are set up, which makes starting faster.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Judge a source file or folder, an executable or a command
    #[command(override_usage = "ojudge run [OPTIONS] [PROBLEM] <SUBMISSION>
       ojudge run [OPTIONS] <PROBLEM> -- <COMMAND>...")]
    Run(RunArguments),
    /// Run a program under limits on any input, and show its output, time and memory
    #[command(override_usage = "ojudge exec [OPTIONS] <SUBMISSION | -- COMMAND...>")]
    Exec(ExecArguments),
    /// Have the server at OJUDGE_SERVER judge a source file or folder, with the token in OJUDGE_TOKEN
    Submit(SubmitArguments),
    /// Receive problems and contests from the browser extension Competitive Companion
    Listen(ListenArguments),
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
