//! Before a contestant is blamed for a crash or a compile error, these checks make sure that a
//! program which is known to be correct does not fail in the same way.

use std::sync::Arc;

use super::compile::{compile_hello, compile_program};
use super::job::Job;
use super::jury_programs::{as_solution, problem_names};
use super::prepared::PreparedProblem;
use super::runner::{RunInput, Runner};
use super::verdict::Author;
use crate::language::Language;
use crate::model::{Error, Limits, Result, Source, Verdict};
use crate::program::{Build, Program};
use crate::submission::{Need, ProgramFile, SelectedProgram, SourceSet, select_from_source};

/// To be called when `program` has crashed under `limits`. It fails if the program's files are
/// gone, or if its interpreter or virtual machine crashes on a hello-world program too.
pub fn require_working_runtime(job: &Job, program: &Program, limits: Limits) -> Result<()> {
    program.require_files()?;
    let Some(language) = program.runtime().filter(|language| !language.hello.is_empty()) else {
        return Ok(());
    };
    if job.engine.working_runtimes.lock().contains(&language.id) {
        return Ok(());
    }
    let (tool, build) = compile_hello(job, job.languages()?.named(&language.id)?)?;
    if let Some(hello) = &build.program {
        let run = Runner::new(job, hello, limits, Author::Jury).run(&RunInput::default())?;
        if let Some(failure) = run.failure().filter(|found| found.verdict == Verdict::RuntimeError)
        {
            let message = format!(
                "{} cannot run even a hello-world program: {}{}",
                tool.display(),
                failure.message,
                run.quote_stderr()
            );
            return Err(Error::system(message).help("see `ojudge doctor`, and `ulimit -v`"));
        }
    }
    job.engine.working_runtimes.lock().insert(language.id.clone());
    Ok(())
}

/// If `build` is a compile error, the files that the problem includes may be the cause. This fails
/// if none of the problem's own correct programs in that language compiles with them either.
pub fn require_working_includes(job: &Job, problem: &PreparedProblem, build: &Build) -> Result<()> {
    let (Some(id), None) = (&build.compilation.language, &build.program) else { return Ok(()) };
    let language = job.languages()?.named(id)?;
    if language.lookup(&problem.definition().build_rules.included).is_none() {
        return Ok(());
    }
    let mut first_failure = None;
    for (name, program) in correct_programs(job, problem, language)? {
        let build = compile_program(job, &program, problem.hidden_folders())?;
        if build.program.is_some() {
            return Ok(());
        }
        first_failure.get_or_insert((name, build.compilation.log_excerpt()));
    }
    match first_failure {
        Some((name, log)) => Err(Error::fault(format!(
            "with the files that the problem adds, even a correct {} program ({name}) does not compile:\n{log}",
            language.name
        ))),
        None => Ok(()),
    }
}

/// Returns programs in `language` that must compile with the problem's included files, each with a
/// name for messages.
fn correct_programs(
    job: &Job,
    problem: &PreparedProblem,
    language: &Language,
) -> Result<Vec<(String, SelectedProgram)>> {
    let definition = problem.definition();
    // Compiling an interpreted language only checks the syntax, so any valid program will do.
    if language.is_interpreted()
        && !language.hello.is_empty()
        && definition.build_rules.languages.is_none()
    {
        let content = language.hello.as_bytes().into();
        let hello = SourceSet {
            language: language.clone(),
            is_language_explicit: true,
            files: vec![ProgramFile { name: "hello".into(), content, need: Need::Certain }],
            is_single_file: true,
            rules: definition.build_rules.clone(),
            ..SourceSet::default()
        };
        return Ok(vec![("a hello-world".into(), SelectedProgram::Sources(Arc::new(hello)))]);
    }
    let solutions = definition.solutions.iter().filter(|solution| solution.is_correct());
    let mut programs = Vec::new();
    for source in definition.reference.iter().chain(solutions.map(|solution| &solution.source)) {
        let Source::Files(named) = source else { continue };
        let source = as_solution(definition, source);
        if let Ok(selection) =
            select_from_source(&source, &problem_names(definition), job.languages()?)
            && let Ok(program @ SelectedProgram::Sources(sources)) = selection.best[0].program()
            && language.is_source(&sources.files[0].name)
        {
            let name = named.path.file_name().unwrap_or_default().to_string_lossy();
            programs.push((name.into_owned(), program.clone()));
        }
    }
    Ok(programs)
}
