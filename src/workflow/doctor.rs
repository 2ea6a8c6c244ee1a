//! Finds out what works on this machine, by running a program at each sandbox level and in each
//! language.

use std::path::PathBuf;
use std::sync::Arc;

use crate::judge::{
    Author, Engine, EngineSettings, Job, RunInput, Runner, compile_hello, compile_program,
};
use crate::language::Language;
use crate::model::{Context, Error, Limits, Result, Stage, printable};
use crate::program::{Build, find_on_path};
use crate::sandbox::{HelperSandbox, Protections, SandboxLevel};
use crate::submission::SelectedProgram;

pub struct Diagnosis {
    pub levels: Vec<(SandboxLevel, Result<Protections>)>,
    /// The level that the other commands would use, or `None` if that does not work.
    pub chosen: Option<SandboxLevel>,
    /// For each language id, the path of its tool or the reason why it does not work.
    pub languages: Vec<(String, Result<PathBuf>)>,
    /// The id and the usual tool of those among them that are simply not installed.
    pub absent: Vec<(String, String)>,
    pub cache: Result<PathBuf>,
}

impl Diagnosis {
    /// Returns whether the chosen level and the cache work. Missing languages do not count, because
    /// hardly anyone has them all.
    pub fn is_ok(&self) -> bool {
        let mut levels = self.levels.iter();
        self.cache.is_ok()
            && levels.any(|(level, outcome)| Some(*level) == self.chosen && outcome.is_ok())
    }
}

pub fn diagnose(job: &Job) -> Result<Diagnosis> {
    let levels = [SandboxLevel::Namespaces, SandboxLevel::Landlock, SandboxLevel::None];
    let levels = levels.map(|level| (level, try_level(job, level))).into();
    let chosen = job.sandbox_level().ok();
    let mut languages = job.languages()?.all();
    languages.retain(|language| !language.hello.is_empty());
    if chosen.is_none() {
        languages.clear();
    }
    let absent = languages.iter().filter(|language| is_absent(language));
    let absent = absent.map(|language| (language.id.clone(), language.tools[0].clone())).collect();
    let try_one =
        |(): &mut (), language: &&Language| Ok((language.id.clone(), try_language(job, language)));
    let languages = job.run_stage(Stage::TryingLanguages, &languages, || (), try_one)?;
    let cache = job.cache().root().map(PathBuf::from);
    Ok(Diagnosis { levels, chosen, languages, absent, cache })
}

/// A tool that is named by its path was expected to be there, so its absence is a failure.
fn is_absent(language: &Language) -> bool {
    language.tools.iter().all(|tool| !tool.contains('/') && find_on_path(tool.as_ref()).is_none())
}

/// Runs a built-in solver at `level`, on an engine of its own.
fn try_level(job: &Job, level: SandboxLevel) -> Result<Protections> {
    let protections = HelperSandbox::try_level(level, job.cancellation())
        .map_err(|error| error.help(level.remedy()))?;
    let engine = Engine::new(EngineSettings {
        sandbox: Box::new(HelperSandbox::new(Some(level), None)),
        cache: job.cache().clone(),
        slots: Some(1),
        languages: None,
    });
    let job = Job::new(engine, job.cancellation().clone(), Arc::new(|_| {}));
    try_sandbox(&job)?;
    Ok(protections)
}

/// Fails unless the job's sandbox can run a built-in solver.
pub fn try_sandbox(job: &Job) -> Result<()> {
    let solver = compile_program(job, &SelectedProgram::Builtin("all-queens"), &[])?;
    // Two queens do not fit on a board of two by two.
    expect_output(job, &solver, "2", "none")
}

fn try_language(job: &Job, language: &Language) -> Result<PathBuf> {
    let (tool, build) = compile_hello(job, language)?;
    expect_output(job, &build, "", "hello").map_err(|error| {
        error.about(tool.display()).help(
            "if it needs files outside its own folder, list them under `reads` in languages.yaml",
        )
    })?;
    Ok(tool)
}

fn expect_output(job: &Job, build: &Build, input: &str, expected: &str) -> Result<()> {
    let Some(program) = &build.program else {
        return Err(Error::system("the trial program does not compile"));
    };
    let mut runner = Runner::new(job, program, Limits::default(), Author::Jury);
    let run = runner.run(&RunInput::with_stdin(&input.into()))?;
    if let Some(failure) = run.failure() {
        let cause = format!("{}{}", failure.message, run.quote_stderr());
        return Err(Error::system(format!("the trial program failed: {cause}")));
    }
    let output = run.output.head(200).or_system_error(|| "cannot read the output")?;
    if output.trim_ascii() != expected.as_bytes() {
        return Err(Error::system(format!("the trial program printed `{}`", printable(output))));
    }
    Ok(())
}
