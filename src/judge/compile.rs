//! Builds programs. Every build goes through this file, and holds a slot of the scheduler.

use std::fmt::Display;
use std::path::PathBuf;

use super::calls::calls_for;
use super::job::Job;
use crate::language::Language;
use crate::model::{Digest, Error, ProgramSpec, Result};
use crate::problem::Problem;
use crate::program::{
    Build, BuildContext, PostponedWork, Program, Recipe, build_with_calls, with_hook_in_source,
};
use crate::submission::names::ProblemNames;
use crate::submission::{
    Choice, ChoiceBasis, SelectedProgram, Selection, SourceSet, select_from_spec,
};

/// A submission whose program has been selected and built. The build may be a compile error.
pub struct CompiledSubmission {
    /// What reports call the submission.
    pub name: String,
    /// The content digest of the program. It is `None` for an executable or a command.
    pub digest: Option<Digest>,
    /// Which of the selection's best candidates was built.
    pub choice: Choice,
    /// What was built. Without it, the results are not recorded.
    pub selected: Option<SelectedProgram>,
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
        Ok(Self { name: name.into(), digest, choice, selected: Some(selected.clone()), build })
    }
}

/// Builds a program, or finds its build in the cache. Neither the compiler nor the program can
/// read the folders `unreadable`.
pub fn compile_program(
    job: &Job,
    selected: &SelectedProgram,
    unreadable: &[PathBuf],
) -> Result<Build> {
    let _slot = job.engine.scheduler.take_slot(&job.cancellation)?;
    job.engine.builder.build(selected, build_context(job, unreadable))
}

/// Builds a program that is to run on the tests of `problem`, with their calls if they have any.
pub fn compile_for_tests(
    job: &Job,
    selected: &SelectedProgram,
    problem: &Problem,
    unreadable: &[PathBuf],
) -> Result<Build> {
    if !problem.build_rules.has_calls {
        return compile_program(job, selected, unreadable);
    }
    let SelectedProgram::Sources(sources) = selected else {
        let log = "this problem's tests call functions of the program, so it must be given as source code\n";
        return Ok(Build::failed(None, log.into()));
    };
    let (style, calls) = match calls_for(problem, &sources.language, job.languages()?) {
        Ok(found) => found,
        Err(reason) => return Ok(Build::failed(Some(&sources.language.id), reason + "\n")),
    };
    let _slot = job.engine.scheduler.take_slot(&job.cancellation)?;
    build_with_calls(&job.engine.builder, sources, style, &calls, build_context(job, unreadable))
}

/// Returns a program of one source with every header that its compiler asks for.
#[cfg(feature = "server")]
pub fn with_requested_headers(
    job: &Job,
    sources: SourceSet,
    unreadable: &[PathBuf],
) -> Result<SourceSet> {
    let _slot = job.engine.scheduler.take_slot(&job.cancellation)?;
    job.engine.builder.with_requested_headers(sources, build_context(job, unreadable))
}

/// Returns how the sources are built, or else the start of the compiler's messages.
pub fn find_recipe(
    job: &Job,
    sources: &SourceSet,
    unreadable: &[PathBuf],
) -> Result<Result<Recipe, String>> {
    let _slot = job.engine.scheduler.take_slot(&job.cancellation)?;
    job.engine.builder.find_recipe(sources, build_context(job, unreadable))
}

/// Builds the hello-world program of a language. It also returns the path of the tool.
pub fn compile_hello(job: &Job, language: &Language) -> Result<(PathBuf, Build)> {
    let _slot = job.engine.scheduler.take_slot(&job.cancellation)?;
    job.engine.builder.build_hello(language, build_context(job, &[]))
}

/// Does a precompilation that a build has postponed, unless it has been done since.
pub fn precompile(job: &Job, work: &PostponedWork) -> Result<()> {
    let _slot = job.engine.scheduler.take_slot(&job.cancellation)?;
    job.engine.builder.precompile(work, build_context(job, &[]))
}

pub(super) fn build_context<'a>(job: &'a Job, unreadable: &'a [PathBuf]) -> BuildContext<'a> {
    BuildContext {
        sandbox: &*job.engine.sandbox,
        cancellation: &job.cancellation,
        events: &job.events,
        unreadable,
        library: None,
        expects_many_builds: job.expects_many_builds,
        notes: job.build_notes.as_deref(),
    }
}

/// Selects one of the problem's own programs, such as its checker. There are no samples to try it
/// on, so a tie is an error.
pub(super) fn select_jury_program(
    job: &Job,
    spec: &ProgramSpec,
    problem: &ProblemNames,
) -> Result<Selection> {
    let selection = select_from_spec(spec, problem, job.languages()?)?;
    match selection.basis_of_ranks(0, 1) {
        ChoiceBasis::Alphabetical => Err(cannot_choose(spec, &selection, 0)),
        _ => Ok(selection),
    }
}

/// Returns the error for a folder in which the candidate at `index` is tied with the next one.
pub(super) fn cannot_choose(name: &dyn Display, selection: &Selection, index: usize) -> Error {
    let first = &selection.best[index].main.name;
    let second = &selection.best[index + 1].main.name;
    Error::invalid(format!("cannot tell whether {first} or {second} starts the program in {name}"))
        .help("name that file `main`, with its extension")
}

/// Selects and builds one of the problem's own programs. `role` names it in messages. A compile
/// error is the problem's fault.
pub fn compile_jury_program(
    job: &Job,
    role: &str,
    spec: &ProgramSpec,
    problem: &ProblemNames,
    unreadable: &[PathBuf],
) -> Result<(SelectedProgram, Program)> {
    let compile = |selected: &SelectedProgram| compile_program(job, selected, unreadable);
    compile_jury_program_with(job, role, spec, problem, &compile)
}

/// Like `compile_jury_program`, with `compile` as the step that builds the selected program.
pub(super) fn compile_jury_program_with(
    job: &Job,
    role: &str,
    spec: &ProgramSpec,
    problem: &ProblemNames,
    compile: &dyn Fn(&SelectedProgram) -> Result<Build>,
) -> Result<(SelectedProgram, Program)> {
    let selected = match spec {
        // The table of languages is not loaded for this, so a mistake in it does not matter here.
        ProgramSpec::Builtin(id) => SelectedProgram::Builtin(id),
        _ => select_jury_program(job, spec, problem)?.best[0].program()?.clone(),
    };
    job.engine
        .builder
        .require_toolchain(&selected)
        .map_err(|error| error.about(format!("the {role} {spec}")))?;
    for with_hook in with_hook_in_source(&selected) {
        if let Some(program) = compile(&with_hook)?.program {
            return Ok((selected, program));
        }
    }
    let build = compile(&selected)?;
    match build.program {
        Some(program) => Ok((selected, program)),
        None => {
            let log = build.compilation.log_excerpt();
            Err(Error::fault(format!("the {role} {spec} does not compile:\n{log}")))
        }
    }
}
