//! Builds programs. Every build goes through this file, and holds a slot of the scheduler.

use std::path::PathBuf;

use super::job::Job;
use crate::language::Language;
use crate::model::{Digest, Error, Result, Source};
use crate::program::{Build, BuildContext, Program};
use crate::submission::names::ProblemNames;
use crate::submission::{Choice, SelectedProgram, Selection, select_from_source};

/// A submission whose program has been selected and built. The build may be a compile error.
pub struct CompiledSubmission {
    /// What reports call the submission.
    pub name: String,
    /// The content digest of the program. It is `None` for an executable or a command.
    pub digest: Option<Digest>,
    /// Which of the selection's best candidates was built.
    pub choice: Choice,
    pub build: Build,
}

impl CompiledSubmission {
    pub(super) fn new(
        name: &str,
        selected: &SelectedProgram,
        choice: Choice,
        build: Build,
    ) -> Result<Self> {
        // An executable can be large, and nothing needs its digest, so it is not read.
        let digest = if selected.files().is_empty() { None } else { Some(selected.digest()?) };
        Ok(Self { name: name.into(), digest, choice, build })
    }
}

/// Builds a program, or finds its build in the cache. Neither the compiler nor the program can
/// read the folders `hidden`.
pub fn compile_program(job: &Job, selected: &SelectedProgram, hidden: &[PathBuf]) -> Result<Build> {
    let _slot = job.engine.scheduler.take_slot(&job.cancellation)?;
    job.engine.builder.build(selected, build_context(job, hidden))
}

/// Builds the hello-world program of a language. It also returns the path of the tool.
pub fn compile_hello(job: &Job, language: &Language) -> Result<(PathBuf, Build)> {
    let _slot = job.engine.scheduler.take_slot(&job.cancellation)?;
    job.engine.builder.build_hello(language, build_context(job, &[]))
}

fn build_context<'a>(job: &'a Job, hidden: &'a [PathBuf]) -> BuildContext<'a> {
    BuildContext {
        sandbox: &*job.engine.sandbox,
        cancellation: &job.cancellation,
        events: &job.events,
        hidden,
        expects_many_builds: job.expects_many_builds,
    }
}

/// Selects one of the problem's own programs, such as its checker. There are no samples to try it
/// on, so a tie is an error.
pub(super) fn select_jury_program(
    job: &Job,
    source: &Source,
    problem: &ProblemNames,
) -> Result<Selection> {
    let selection = select_from_source(source, problem, job.languages()?)?;
    match selection.best.len() {
        1 => Ok(selection),
        _ => Err(cannot_choose(source, &selection)),
    }
}

/// Returns the error for a folder in which several programs are tied.
pub(super) fn cannot_choose(source: &Source, selection: &Selection) -> Error {
    let first = &selection.best[0].main.name;
    let second = &selection.best[1].main.name;
    Error::invalid(format!(
        "cannot tell whether {first} or {second} starts the program in {source}"
    ))
    .help("name that file `main`, with its extension")
}

/// Selects and builds one of the problem's own programs. `role` names it in messages. A compile
/// error is the problem's fault.
pub fn compile_jury_program(
    job: &Job,
    role: &str,
    source: &Source,
    problem: &ProblemNames,
    hidden: &[PathBuf],
) -> Result<(SelectedProgram, Program)> {
    let selected = match source {
        // The table of languages is not loaded for this, so a mistake in it does not matter here.
        Source::Builtin(id) => SelectedProgram::Builtin(id),
        _ => select_jury_program(job, source, problem)?.best[0].program()?.clone(),
    };
    job.engine
        .builder
        .require_toolchain(&selected)
        .map_err(|error| error.about(format!("the {role} {source}")))?;
    let build = compile_program(job, &selected, hidden)?;
    match build.program {
        Some(program) => Ok((selected, program)),
        None => {
            let log = build.compilation.log_excerpt();
            Err(Error::fault(format!("the {role} {source} does not compile:\n{log}")))
        }
    }
}
