//! Finds what to run in a function test, and decides who is to blame if its call does not work.

use std::sync::Arc;

use super::calls::statements_for;
use super::compile::compile_for_tests;
use super::job::Job;
use super::jury_runners::JuryRunners;
use super::prepared::PreparedProblem;
use super::runner::Runner;
use super::sanity_checks::own_correct_programs;
use super::single_test::run_for_output;
use super::verdict::{Author, CALL_IS_INVALID};
use crate::check::{expanded_head, head_excerpt};
use crate::language::Language;
use crate::model::{Context, Data, Excerpt, FailureDetails, Judgement, Result, Verdict};
use crate::problem::{Test, TestCase};
use crate::program::{MisfitKind, Program};

const CALL_DOES_NOT_COMPILE: &str = "the call does not compile with this program";
const MAX_CALL_LINES_SHOWN: usize = 12;

/// Why a program cannot be started on a test.
pub struct CannotRun {
    pub message: String,
    /// Whether the cause is in the test or in the judge, as far as can be told without a correct program.
    pub is_fault_of_judge: bool,
}

/// Returns the statements that `program` runs in a test, if it is a function test.
pub fn statements_in<'a>(case: TestCase<'a>, program: &Program) -> Option<&'a str> {
    statements_for(case.settings.call.as_ref()?, program.language_definition()?)
}

/// Returns which of the programs that were built from a submission is to run in a test. Without
/// function tests, that is `program` itself.
pub fn program_for<'a>(program: &'a Program, case: TestCase) -> Result<&'a Program, CannotRun> {
    let statements = statements_in(case, program);
    let has_call = case.settings.call.is_some();
    let found = if has_call && statements.is_none() { None } else { program.for_test(statements) };
    let (message, is_fault_of_judge) = match found {
        Some(Ok(program)) => return Ok(program),
        Some(Err(misfit)) if !has_call => (
            format!("this test runs the whole program, which does not build: {}", misfit.cause),
            false,
        ),
        Some(Err(misfit)) => {
            let (what, is_fault_of_judge) = match misfit.kind {
                MisfitKind::Definition => (CALL_DOES_NOT_COMPILE, false),
                MisfitKind::Syntax => (CALL_IS_INVALID, true),
                MisfitKind::Launcher => {
                    ("the code that makes the calls clashes with this program", true)
                }
            };
            (format!("{what}: {}", misfit.cause), is_fault_of_judge)
        }
        None if has_call => {
            let language =
                program.language_definition().map_or("this program", |found| &found.name);
            (format!("the test has no call for {language}"), true)
        }
        None => ("the problem has only function tests, and this input has no call".into(), true),
    };
    Err(CannotRun { message, is_fault_of_judge })
}

/// Returns the judgement for a test on which a submission cannot be started, or has crashed.
///
/// If the problem has correct programs in the submission's language, they decide: a call on which
/// they all fail is a judge error, and any other failure is the submission's.
pub fn assign_blame(
    job: &Job,
    problem: &PreparedProblem,
    program: &Program,
    test: &Test,
    failure: Judgement,
) -> Result<Judgement> {
    let has_call = statements_in(test.case()?, program).is_some();
    let Some(language) = program.language_definition().filter(|_| has_call) else {
        return Ok(failure);
    };
    let correct = correct_programs(job, problem, language)?;
    if correct.is_empty() {
        return Ok(failure);
    }
    let key = (language.id.clone(), test.given_digest()?);
    let known = problem.resources.call_trials.lock().failures.get(&key).cloned();
    let common_failure = match known {
        Some(known) => known,
        None => common_failure(job, problem, &correct, test.case()?)?,
    };
    problem.resources.call_trials.lock().failures.insert(key, common_failure.clone());
    Ok(match common_failure {
        Some(message) => Judgement::new(Verdict::JudgeError, message),
        // The call is sound, so it is something in the submission that makes it look otherwise.
        None if failure.message.starts_with(CALL_IS_INVALID) => {
            let message = failure.message.replace(CALL_IS_INVALID, CALL_DOES_NOT_COMPILE);
            Judgement::new(Verdict::RuntimeError, message)
        }
        None => failure,
    })
}

/// Returns the problem's correct programs that `language` can build, and that compile.
fn correct_programs(
    job: &Job,
    problem: &PreparedProblem,
    language: &Language,
) -> Result<Arc<[(String, Program)]>> {
    let trials = &problem.resources.call_trials;
    if let Some(programs) = trials.lock().programs.get(&language.id) {
        return Ok(programs.clone());
    }
    let mut programs = Vec::new();
    for (name, selected) in own_correct_programs(job, problem, language)? {
        if job.engine.builder.require_toolchain(&selected).is_ok() {
            let unreadable = problem.unreadable_folders();
            let build = compile_for_tests(job, &selected, problem.definition(), unreadable)?;
            programs.extend(build.program.map(|program| (name, program)));
        }
    }
    Ok(trials.lock().programs.entry(language.id.clone()).or_insert(programs.into()).clone())
}

/// If the call fails with each of the `correct` programs, returns a message that says how.
fn common_failure(
    job: &Job,
    problem: &PreparedProblem,
    correct: &[(String, Program)],
    case: TestCase,
) -> Result<Option<String>> {
    let definition = problem.definition();
    let mut first_failure = None;
    for (name, program) in correct {
        let cause = match program_for(program, case) {
            Err(cannot_run) => cannot_run.message,
            Ok(program) => {
                let limits = definition.limits_for_language(program.language(), definition.limits);
                let mut runner = Runner::new(job, program, limits, Author::Contestant);
                let mut jury = JuryRunners::new(job, problem);
                let run = run_for_output(&mut jury, &mut runner, &definition.io, case, None)?.run;
                match run.failure().filter(|failure| failure.verdict == Verdict::RuntimeError) {
                    Some(failure) => failure.message + &run.quote_stderr(),
                    None => return Ok(None),
                }
            }
        };
        first_failure.get_or_insert(format!("the test's call fails even with {name}: {cause}"));
    }
    Ok(first_failure)
}

/// If a test has a call, puts it where a report shows the input.
pub fn show_call(details: &mut FailureDetails, statements: Option<&str>) -> Result<()> {
    let Some(statements) = statements else { return Ok(()) };
    details.input = with_call(statements, std::mem::take(&mut details.input))?;
    if let Some(data) = details.data.as_mut().filter(|data| data.input.size() == 0) {
        data.input = statements.into();
        data.input_path = None;
    }
    Ok(())
}

/// Returns the excerpt of a call, followed by `input`, which is that of the standard input.
fn with_call(statements: &str, input: Excerpt) -> Result<Excerpt> {
    const INPUT_HEADING: &str = "(with this input:)";
    let call = Data::from(statements.trim_end());
    let cannot_read = || "cannot read a call";
    let mut shown = head_excerpt(&call, MAX_CALL_LINES_SHOWN).or_system_error(cannot_read)?;
    let mut expanded = expanded_head(&call).or_system_error(cannot_read)?;
    if !input.lines.is_empty() {
        let whole_input = input.expanded.unwrap_or_else(|| input.lines.join("\n"));
        expanded = format!("{}\n{INPUT_HEADING}\n{whole_input}", expanded.trim_end());
        if shown.complete {
            shown.lines.push(INPUT_HEADING.into());
            shown.lines.extend(input.lines);
            shown.complete = input.complete;
        }
    }
    shown.expanded = shown.is_cut().then_some(expanded);
    Ok(shown)
}
