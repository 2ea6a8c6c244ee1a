//! Builds a program and runs it once, for the `exec` command. Nothing checks its output.

use crate::judge::{
    Job, PrepareOptions, RelayedRun, UserStreams, prepare, run_relayed, select_and_compile,
};
use crate::model::{Compilation, DebugFinding, Limits, ProgramSpec, Result, Verdict};
use crate::problem::Problem;

pub struct Executed {
    /// The name of the submission, as the user knows it.
    pub submission: String,
    pub compilation: Compilation,
    pub limits: Limits,
    /// The name of the sandbox level.
    pub sandbox: &'static str,
    /// It is `None` after a compile error.
    pub run: Option<RelayedRun>,
}

impl Executed {
    pub fn finding(&self) -> Option<&DebugFinding> {
        self.run.as_ref()?.finding.as_ref()
    }

    /// Returns how the program failed, if it did. It is never `AC`.
    pub fn verdict(&self) -> Option<Verdict> {
        match &self.run {
            Some(run) => run.failure.as_ref().map(|failure| failure.verdict),
            None => Some(Verdict::CompileError),
        }
    }
}

/// `problem` has no tests, and gives only the limits, the named files and the rules for building.
/// `open_streams` is called once the program has been built.
pub fn exec<'a>(
    job: &Job,
    problem: Problem,
    submission: &ProgramSpec,
    open_streams: impl FnOnce() -> Result<UserStreams<'a>>,
) -> Result<Executed> {
    let prepared = prepare(job, problem, &PrepareOptions::default())?;
    let problem = prepared.definition();
    let compiled = select_and_compile(job, &prepared, submission)?;
    let compilation = compiled.build.compilation;
    let mut limits = problem.limits_for_language(compilation.language.as_deref(), problem.limits);
    let mut run = None;
    if let Some(program) = &compiled.build.program {
        limits = program.relaxed_limits(limits);
        run = Some(run_relayed(job, problem, program, open_streams()?)?);
    }
    Ok(Executed {
        submission: compiled.name,
        limits,
        compilation,
        sandbox: job.sandbox_level()?.name(),
        run,
    })
}
