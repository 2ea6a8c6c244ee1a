//! Takes a submission from its files to its result. `judge` does all the steps. Clients that need
//! to do something between the steps, such as `grade`, call them one by one.

use std::fmt::Display;

use serde::Serialize;

use super::calls::calls_digest;
use super::choose::{compile_best_candidate, with_only_samples};
use super::compile::{CompiledSubmission, cannot_choose};
use super::debug_notice::announce_debug_build;
use super::job::Job;
use super::jury_programs::{Role, problem_names, with_submission_rules};
use super::prepared::PreparedProblem;
use super::problem_keys::problem_digest;
use super::sanity_checks::require_included_files_compile;
use super::submission_run::{JudgeOptions, judge_compiled};
use crate::model::{
    BuildMode, BuildRules, Diagnostic, Digest, Error, Event, ProgramSpec, Result, SubmissionResult,
};
use crate::problem::Solution;
use crate::submission::names::ProblemNames;
use crate::submission::{Candidate, ChoiceBasis, Selection, select_from_spec};

/// Selects, compiles, runs and scores the submission that `spec` names.
pub fn judge(
    job: &Job,
    problem: &PreparedProblem,
    spec: &ProgramSpec,
    options: JudgeOptions,
) -> Result<SubmissionResult> {
    if options.answers_from_reference {
        problem.definition().require_reference("to run beside the submission")?;
        problem.require_programs(|role| role == Role::Reference)?;
    }
    problem.require_ready_to_judge()?;
    let compiled = select_and_compile(job, problem, spec)?;
    judge_compiled(job, problem, &compiled, options)
}

/// Selects and compiles a contestant's submission, and says so if there was a choice to make. If
/// neither the ranking rules nor the samples can choose, it fails, because the user can.
pub fn select_and_compile(
    job: &Job,
    problem: &PreparedProblem,
    spec: &ProgramSpec,
) -> Result<CompiledSubmission> {
    let selection = select_submission(job, problem, spec)?;
    let compiled = compile_selection(job, problem, &spec.to_string(), &selection)?;
    require_decided(spec, &selection, &compiled)?;
    warn_of_unused_flags(job, problem, &compiled)?;
    if let (ProgramSpec::Files(files), Some(program)) = (spec, &compiled.build.program)
        && files.rules.mode == BuildMode::Debug
    {
        let definition = problem.definition();
        let usual = definition.limits_for_language(program.language(), definition.limits);
        announce_debug_build(job, &compiled.name, program, usual);
    }
    if let Some(note) = &compiled.build.note {
        job.emit(Event::note(format!("{spec}: {note}")));
    }
    if let Some(explanation) = selection.explain(compiled.choice) {
        let main = &selection.best[compiled.choice.index].main.name;
        let message = format!("in {spec}, {main} was {explanation}");
        job.emit(match selection.doubt(compiled.choice) {
            Some(_) => Event::warning(Diagnostic::new(message)),
            None => Event::note(message),
        });
    }
    Ok(compiled)
}

fn warn_of_unused_flags(
    job: &Job,
    problem: &PreparedProblem,
    compiled: &CompiledSubmission,
) -> Result<()> {
    if !problem.definition().build_rules.flags.contains_key(BuildRules::ANY_LANGUAGE) {
        return Ok(());
    }
    let takes_flags = match &compiled.build.compilation.language {
        Some(id) => job.languages()?.named(id)?.takes_flags(),
        None => false,
    };
    if !takes_flags {
        let message = format!("--flags has no effect on {}, which is not compiled", compiled.name);
        job.emit(Event::warning(Diagnostic::new(message)));
    }
    Ok(())
}

/// Compiles the best candidate of a contestant's submission. `selection` must have at least one.
pub fn compile_selection(
    job: &Job,
    problem: &PreparedProblem,
    name: &str,
    selection: &Selection,
) -> Result<CompiledSubmission> {
    let compiled = compile_best_candidate(job, problem, name, selection)?;
    require_included_files_compile(job, problem, &compiled.build)?;
    Ok(compiled)
}

/// Selects and compiles one of the problem's own solutions. A compile error is simply its result,
/// even if the problem's included files are the cause.
pub fn compile_jury_solution(
    job: &Job,
    problem: &PreparedProblem,
    solution: &Solution,
) -> Result<CompiledSubmission> {
    let selection = select_submission(job, problem, &solution.source)?;
    let compiled = compile_best_candidate(job, problem, &solution.file, &selection)?;
    require_decided(&solution.source, &selection, &compiled)?;
    Ok(compiled)
}

/// Selects the program that `spec` names, under the problem's rules for submissions.
pub fn select_submission(
    job: &Job,
    problem: &PreparedProblem,
    spec: &ProgramSpec,
) -> Result<Selection> {
    let definition = problem.definition();
    let spec = with_submission_rules(definition, spec);
    select_from_spec(&spec, &problem_names(definition), job.languages()?)
}

/// Fails if only the alphabet chose the program of the submission that messages call `name`.
pub fn require_decided(
    name: &dyn Display,
    selection: &Selection,
    compiled: &CompiledSubmission,
) -> Result<()> {
    if compiled.choice.basis == ChoiceBasis::Alphabetical {
        return Err(cannot_choose(name, selection, compiled.choice.index));
    }
    Ok(())
}

/// Fails if this machine lacks the toolchain for `spec`. Anything else that is wrong with it is
/// left to be reported when it is compiled.
pub fn require_toolchain(job: &Job, spec: &ProgramSpec) -> Result<()> {
    let Ok(selection) = select_from_spec(spec, &ProblemNames::default(), job.languages()?) else {
        return Ok(());
    };
    match selection.best[0].program() {
        Ok(program) => job.engine.builder.require_toolchain(program),
        Err(_) => Ok(()),
    }
}

pub struct SubmissionFingerprint {
    pub digest: Digest,
    /// It is set if no candidate can be handed to a compiler, and their author is the cause.
    pub refusal: Option<String>,
}

/// Returns a digest of everything that decides which program `compile_selection` builds from
/// `selection` on this machine, or why it builds none. It compiles nothing.
pub fn submission_fingerprint(
    job: &Job,
    problem: &PreparedProblem,
    selection: &Selection,
) -> Result<SubmissionFingerprint> {
    #[derive(Serialize)]
    struct SubmissionKey {
        ojudge_version: &'static str,
        is_isolated: bool,
        /// The fingerprint of each candidate, or the reason why it cannot be built.
        candidates: Vec<Result<Digest, String>>,
        allowed_languages: Option<Vec<String>>,
        /// Several candidates are compared on the samples, so then the choice depends on those too.
        problem: Option<Digest>,
        /// The calls of function tests are built into the program.
        #[serde(skip_serializing_if = "Option::is_none")]
        calls: Option<Digest>,
    }
    let fingerprint_of = |candidate: &Candidate| {
        candidate.program().and_then(|program| job.engine.builder.fingerprint(program))
    };
    let fingerprints: Vec<Result<Digest>> = selection.best.iter().map(fingerprint_of).collect();
    let mut refusal = None;
    if fingerprints.iter().all(Result::is_err) {
        for error in fingerprints.iter().filter_map(|result| result.as_ref().err()) {
            let Error::Invalid(cause) = error else { return Err(error.clone()) };
            refusal.get_or_insert_with(|| cause.message.clone());
        }
    }
    let with_error_text = |result: Result<Digest>| result.map_err(|error| error.to_string());
    let mut key = SubmissionKey {
        ojudge_version: env!("CARGO_PKG_VERSION"),
        is_isolated: job.engine.sandbox.isolates(),
        candidates: fingerprints.into_iter().map(with_error_text).collect(),
        allowed_languages: problem.definition().build_rules.languages.clone(),
        problem: None,
        calls: calls_digest(problem.definition()),
    };
    if selection.best.len() > 1 {
        key.problem = Some(problem_digest(&with_only_samples(problem))?);
    }
    Ok(SubmissionFingerprint { digest: Digest::of_key(&key), refusal })
}
