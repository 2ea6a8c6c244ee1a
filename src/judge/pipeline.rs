//! Takes a submission from its files to its result. `judge` does all the steps. Clients that need
//! to do something between the steps, such as `grade`, call them one by one.

use serde::Serialize;

use super::compile::{CompiledSubmission, cannot_choose};
use super::job::Job;
use super::jury_programs::{Role, as_solution, problem_names};
use super::prepared::PreparedProblem;
use super::problem_keys::problem_digest;
use super::run_tests::{JudgeOptions, judge_compiled};
use super::sanity_checks::require_working_includes;
use super::tie_break::compile_best_candidate;
use crate::model::{Diagnostic, Digest, Event, Result, Source, SubmissionResult};
use crate::problem::Solution;
use crate::submission::names::ProblemNames;
use crate::submission::{Selection, TieBreak, select_from_source};

/// Selects, compiles, runs and scores the submission that `source` names.
pub fn judge(
    job: &Job,
    problem: &PreparedProblem,
    source: &Source,
    options: JudgeOptions,
) -> Result<SubmissionResult> {
    if options.live {
        problem.definition().require_reference("to run beside the submission")?;
        problem.require_programs(|role| role == Role::Reference)?;
    }
    problem.require_ready_to_judge()?;
    let compiled = compile_source(job, problem, source)?;
    judge_compiled(job, problem, &compiled, options)
}

/// Selects and compiles a contestant's submission, and says so if there was a choice to make. If
/// neither the ranking rules nor the samples can choose, it fails, because the user can.
pub fn compile_source(
    job: &Job,
    problem: &PreparedProblem,
    source: &Source,
) -> Result<CompiledSubmission> {
    let selection = select_solution(job, problem, source)?;
    let compiled = compile_submission(job, problem, &source.to_string(), &selection)?;
    require_decided(source, &selection, &compiled)?;
    if let Some(explanation) = selection.explain(compiled.choice) {
        let main = &selection.best[compiled.choice.index].main.name;
        let message = format!("in {source}, {main} was {explanation}");
        job.emit(match compiled.choice.tie_break {
            TieBreak::FirstToPassSamples => Event::warning(Diagnostic::new(message)),
            _ => Event::note(message),
        });
    }
    Ok(compiled)
}

/// Compiles the best candidate of a contestant's submission. `selection` must have at least one.
pub fn compile_submission(
    job: &Job,
    problem: &PreparedProblem,
    name: &str,
    selection: &Selection,
) -> Result<CompiledSubmission> {
    let compiled = compile_best_candidate(job, problem, name, selection)?;
    require_working_includes(job, problem, &compiled.build)?;
    Ok(compiled)
}

/// Selects and compiles one of the problem's own solutions. A compile error is simply its result,
/// even if the problem's included files are the cause.
pub fn compile_solution(
    job: &Job,
    problem: &PreparedProblem,
    solution: &Solution,
) -> Result<CompiledSubmission> {
    let selection = select_solution(job, problem, &solution.source)?;
    let compiled = compile_best_candidate(job, problem, &solution.file, &selection)?;
    require_decided(&solution.source, &selection, &compiled)?;
    Ok(compiled)
}

/// Selects the program that `source` names, under the problem's rules for submissions.
pub(super) fn select_solution(
    job: &Job,
    problem: &PreparedProblem,
    source: &Source,
) -> Result<Selection> {
    let definition = problem.definition();
    let source = as_solution(definition, source);
    select_from_source(&source, &problem_names(definition), job.languages()?)
}

fn require_decided(
    source: &Source,
    selection: &Selection,
    compiled: &CompiledSubmission,
) -> Result<()> {
    if selection.best.len() > 1 && compiled.choice.tie_break == TieBreak::Alphabetical {
        return Err(cannot_choose(source, selection));
    }
    Ok(())
}

/// Fails if this machine lacks the toolchain for `source`. Anything else that is wrong with it is
/// left to be reported when it is compiled.
pub fn require_toolchain(job: &Job, source: &Source) -> Result<()> {
    let Ok(selection) = select_from_source(source, &ProblemNames::default(), job.languages()?)
    else {
        return Ok(());
    };
    match selection.best[0].program() {
        Ok(program) => job.engine.builder.require_toolchain(program),
        Err(_) => Ok(()),
    }
}

/// Returns a digest of everything that decides which program `compile_submission` builds from
/// `selection` on this machine. It compiles nothing.
pub fn submission_fingerprint(
    job: &Job,
    problem: &PreparedProblem,
    selection: &Selection,
) -> Result<Digest> {
    #[derive(Serialize)]
    struct SubmissionKey {
        candidates: Vec<Digest>,
        /// A tie is broken on the samples, so then the choice depends on the problem too.
        problem: Option<Digest>,
    }
    let mut key = SubmissionKey { candidates: Vec::new(), problem: None };
    for candidate in &selection.best {
        key.candidates.push(job.engine.builder.fingerprint(candidate.program()?)?);
    }
    if selection.best.len() > 1 && problem.tests().iter().any(|test| test.sample) {
        key.problem = Some(problem_digest(problem)?);
    }
    Ok(Digest::of_key(&key))
}
