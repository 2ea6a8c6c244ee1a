//! Before a contestant is blamed for a failure, these checks make sure that the machine did not cause
//! it, and that a program which is known to be correct does not fail in the same way.

use std::sync::Arc;

use super::calls::calls_for;
use super::compile::{compile_for_tests, compile_hello};
use super::job::Job;
use super::jury_programs::{Role, problem_names, with_submission_rules};
use super::jury_runners::JuryRunners;
use super::prepared::PreparedProblem;
use super::runner::{RunInput, Runner};
use super::single_test::{TestRun, run_and_check};
use super::verdict::{Author, RunFacts};
use crate::language::Language;
use crate::model::{BuildMode, BuildRules, Error, Limits, ProgramSpec, Result, Verdict};
use crate::problem::TestCase;
use crate::program::{Build, Program};
use crate::sandbox::LimitKind;
use crate::submission::{ProgramFile, Relevance, SelectedProgram, SourceSet, select_from_spec};

/// Returns `test_run` as it is, unless it has failed and the machine may be the cause.
///
/// If the machine has limits that are low enough to matter, the test is run again and watched. The
/// result is a judge error if the kernel is seen to enforce one of them. This fails if the program's
/// files are gone or damaged.
pub fn rule_out_machine(
    jury: &mut JuryRunners,
    runner: &mut Runner,
    case: TestCase,
    mut test_run: TestRun,
) -> Result<TestRun> {
    if matches!(test_run.verdict(), Verdict::Accepted | Verdict::JudgeError) {
        return Ok(test_run);
    }
    runner.program().require_files()?;
    let RunFacts { limits, measured, .. } = &test_run.run.facts;
    let mut suspects = runner.suspect_limits(limits)?;
    // A stack that is too small can only cause a crash.
    suspects.retain(|limit| limit.kind != LimitKind::Stack || measured.crashed());
    let interactor_lacks_tmp =
        jury.definition().interactor.is_some() && jury.runner(Role::Interactor)?.lacks_tmp()?;
    // No limit of the machine makes a program use more memory.
    if (suspects.is_empty() && !interactor_lacks_tmp) || measured.memory > limits.memory {
        return Ok(test_run);
    }
    let mut watched = None;
    if measured.is_traced {
        runner.watch_machine_limits(true);
        let second_run = run_and_check(jury, runner, case);
        runner.watch_machine_limits(false);
        let second_run = second_run?;
        // A disk that was full may have room again. Under any other limit, a second run that passes
        // would only be a second chance for a program that is sometimes wrong.
        let may_have_eased = suspects
            .iter()
            .any(|limit| matches!(limit.kind, LimitKind::DiskSpace | LimitKind::Processes));
        let verdict = second_run.verdict();
        if verdict == Verdict::JudgeError || (verdict == Verdict::Accepted && may_have_eased) {
            return Ok(second_run);
        }
        watched = Some(second_run.run.facts.measured);
    }
    test_run.run.facts.measured.hit_limit =
        measured.limit_to_blame(watched.as_ref(), &suspects, limits);
    Ok(test_run)
}

/// To be called when `program` has crashed under `limits`. It fails if its interpreter or virtual
/// machine crashes on a hello-world program too.
pub fn require_working_runtime(job: &Job, program: &Program, limits: Limits) -> Result<()> {
    if let Some(language) = program.debug_language().filter(|_| program.symbols().is_some()) {
        return require_working_sanitizers(job, language);
    }
    let Some(language) = program.runtime().filter(|language| !language.hello.is_empty()) else {
        return Ok(());
    };
    if job.engine.working_runtimes.lock().contains(&language.id) {
        return Ok(());
    }
    let (tool, build) = compile_hello(job, job.languages()?.named(&language.id)?)?;
    if let Some(hello) = &build.program {
        let run = Runner::new(job, hello, limits, Author::Contestant).run(&RunInput::default())?;
        if let Some(failure) = run.failure().filter(|found| found.verdict == Verdict::RuntimeError)
        {
            let message = format!(
                "{} cannot run even a hello-world program: {}{}",
                tool.display(),
                failure.message,
                run.quote_stderr()
            );
            return Err(Error::system(message).help("see `ojudge doctor`"));
        }
    }
    job.engine.working_runtimes.lock().insert(language.id.clone());
    Ok(())
}

/// Fails if a debug build of a hello-world program crashes, as it does if the sanitizers cannot start.
fn require_working_sanitizers(job: &Job, language: &Language) -> Result<()> {
    let key = format!("{} with sanitizers", language.id);
    if language.hello.is_empty() || job.engine.working_runtimes.lock().contains(&key) {
        return Ok(());
    }
    // The program's own flags may not suit another program, as those of a function test do not.
    let rules = BuildRules { mode: BuildMode::Debug, ..BuildRules::default() };
    let language = &job.languages()?.named(&language.id)?.with_rules(&rules);
    if let Some(hello) = &compile_hello(job, language)?.1.program {
        let mut runner = Runner::new(job, hello, Limits::default(), Author::Contestant);
        let run = runner.run(&RunInput::default())?;
        if let Some(failure) = run.failure().filter(|found| found.verdict == Verdict::RuntimeError)
        {
            let message = format!(
                "with --debug, even a hello-world program in {} does not run: {}{}",
                language.name,
                failure.message,
                run.quote_stderr()
            );
            let help = "the sanitizers need libasan and libubsan, and no limit from `ulimit -v`";
            return Err(Error::system(message).help(help));
        }
    }
    job.engine.working_runtimes.lock().insert(key);
    Ok(())
}

/// If `build` is a compile error, the files that the problem includes may be the cause. This fails
/// if none of the problem's own correct programs in that language compiles with them either.
pub fn require_included_files_compile(
    job: &Job,
    problem: &PreparedProblem,
    build: &Build,
) -> Result<()> {
    let (Some(id), None) = (&build.compilation.language, &build.program) else { return Ok(()) };
    let language = job.languages()?.named(id)?;
    let definition = problem.definition();
    let is_refused = definition.build_rules.has_calls
        && calls_for(definition, language, job.languages()?).is_err();
    if is_refused || language.lookup(&definition.build_rules.included).is_none() {
        return Ok(());
    }
    let mut first_failure = None;
    for (name, program) in correct_programs(job, problem, language)? {
        let build = compile_for_tests(job, &program, definition, problem.unreadable_folders())?;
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
            files: vec![ProgramFile {
                name: "hello".into(),
                content,
                relevance: Relevance::Certain,
            }],
            rules: definition.build_rules.clone(),
            ..SourceSet::default()
        };
        return Ok(vec![("a hello-world".into(), SelectedProgram::Sources(Arc::new(hello)))]);
    }
    own_correct_programs(job, problem, language)
}

/// Returns the problem's reference and correct solutions that `language` can build, each with its name.
pub(super) fn own_correct_programs(
    job: &Job,
    problem: &PreparedProblem,
    language: &Language,
) -> Result<Vec<(String, SelectedProgram)>> {
    let definition = problem.definition();
    let solutions = definition.solutions.iter().filter(|solution| solution.is_correct());
    let mut programs = Vec::new();
    for source in definition.reference.iter().chain(solutions.map(|solution| &solution.source)) {
        let ProgramSpec::Files(named) = source else { continue };
        let source = with_submission_rules(definition, source);
        if let Ok(selection) =
            select_from_spec(&source, &problem_names(definition), job.languages()?)
            && let Ok(program @ SelectedProgram::Sources(sources)) = selection.best[0].program()
            && language.is_source(&sources.files[0].name)
        {
            let name = named.path.file_name().unwrap_or_default().to_string_lossy();
            programs.push((name.into_owned(), program.clone()));
        }
    }
    Ok(programs)
}
